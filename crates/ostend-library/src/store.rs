//! The model folder.
//!
//! `model.json` names the other files, and each of those is named by its contents. They are written first and
//! `model.json` last, so a kill at any moment leaves a whole model.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use ostend_base::{Error, Result};
use ostend_lang::VocabularyName;
use ostend_neural::recognition::Recognition;
use ostend_scene::{
    Error as FileError, Label, SceneReader, SceneSet, SceneWriter, Schema, check_magnitudes, read_text, write_atomic,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::experience::{Experience, Task};
use crate::frontier::Frontier;
use crate::knowledge::grammar_of;
use crate::library::{Entry, Library, refuse};
use crate::state::{Snapshot, State, StoredEntry, StoredState, StoredTask};
use crate::{Model, dream};

const FORMAT: &str = "ostend-model";
const VERSION: u64 = 1;
const MANIFEST: &str = "model.json";
const PLOT: &str = "training.svg";
const LOCK: &str = ".lock";
/// The start and end of the name of each kind of file that [`MANIFEST`] names.
const NETWORK: Kind = ("network-", ".safetensors");
const SCENES: Kind = ("scenes-", ".jsonl");
const UNDO: Kind = ("undo-", ".json");
const DIGITS: usize = 16;
const CURE: &str = "restore the folder from a copy, or train again";

type Kind = (&'static str, &'static str);

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: String,
    version: u64,
    vocabulary: String,
    schema: Schema,
    /// The tasks' examples in order, and then the pool.
    scenes: String,
    undo: Vec<String>,
    #[serde(flatten)]
    state: StoredState,
}

impl Snapshot {
    pub fn of(model: &Model, revision: String) -> Result<Self> {
        let State { library, k, network, network_file, solutions, rounds } = &model.state;
        let network: Option<Arc<[u8]>> =
            network.as_ref().map(|it| network_file.clone().unwrap_or_else(|| it.to_bytes().into()));
        let grammar = grammar_of(library.clone())?;
        let entry = |(at, &Entry { written, .. })| StoredEntry { definition: grammar.write_entry(at), written };
        let task = |(task, solutions): (&Task, &Frontier<String>)| StoredTask {
            name: task.name.clone(),
            examples: task.scenes.len(),
            solutions: solutions.clone(),
        };
        let state = StoredState {
            k: *k,
            network: network.as_ref().map(|bytes| name_of(NETWORK, bytes)),
            entries: library.entries.iter().enumerate().map(entry).collect(),
            removed: library.removed.clone(),
            rejected: library.rejected.iter().map(ToString::to_string).collect(),
            fixed_weights: library.fixed.clone(),
            weights: library.weights.clone(),
            rounds: rounds.clone(),
            tasks: model.experience.tasks.iter().zip(solutions).map(task).collect(),
        };
        Ok(Self { revision, state, network })
    }

    /// The state, checked against the vocabulary, the schema and the tasks of `model`.
    pub fn restore(&self, model: &Model) -> Result<State> {
        let stored = self.state.clone();
        let mut library = Model::new(model.vocabulary(), model.schema().clone()).state.library;
        for (number, StoredEntry { definition, written }) in (1..).zip(&stored.entries) {
            let entry = grammar_of(library.clone())?.read_entry(definition);
            let entry = entry.map_err(|error| Error::input(format!("entry {number}: {error}")))?;
            library.entries.push(Entry { written: *written, ..entry });
        }
        let rejected = stored.rejected.iter().map(|term| term.parse()).collect::<Result<_, _>>()?;
        let (weights, fixed, removed) = (stored.weights, stored.fixed_weights, stored.removed);
        let library = Library { weights, fixed, removed, rejected, ..library };
        let most = if library.vocabulary == VocabularyName::Relational { -0.05 } else { 100.0 };
        let mut weights = library.weights.iter().chain(&library.fixed);
        if let Some((name, weight)) = weights.find(|(_, weight)| !(-100.0..=most).contains(*weight)) {
            return refuse(format!("the weight of `{name}` is {weight}, outside -100 to {most}"));
        }
        let is_sound = |task: &StoredTask| {
            task.solutions.iter().all(|each| 0.0 < each.size && each.size < 1.0 && each.confusion.is_in_range())
        };
        if !(0.0..=1e6).contains(&stored.k) || !stored.tasks.iter().all(is_sound) {
            return refuse("`k`, or the size or a count of a solution, is out of range");
        } else if stored.tasks.len() != model.experience.tasks.len() {
            return refuse("the tasks are not those of the model's scenes");
        }
        let layout = grammar_of(library.clone())?.layout();
        let mut network = self.network.as_deref().map(Recognition::from_bytes).transpose().map_err(dream::failure)?;
        if let Some(network) = &mut network {
            if network.features() != dream::feature_count(model.schema()) || stored.tasks.is_empty() {
                return refuse("the network was trained for another schema or other tasks");
            } else if network.contexts() != layout.contexts || network.children() != layout.children {
                network.revise(layout.contexts, layout.children);
            }
        }
        let solutions = stored.tasks.into_iter().map(|task| task.solutions).collect();
        let (network, network_file) = (network.map(Arc::new), self.network.clone());
        Ok(State { library, k: stored.k, network, network_file, solutions, rounds: stored.rounds })
    }
}

impl Model {
    /// Whether a folder has a model's main file.
    pub fn exists(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    /// Reads a model folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if folder.exists() && !path.is_file() {
            let error = FileError::new(folder, format_args!("not a model: it is no folder with a {MANIFEST}"));
            return Err(error.cure("give the folder that `ostend train --out` wrote").into());
        }
        fs::metadata(folder).map_err(|error| FileError::reading(folder, &error))?;
        // A writer's tidying would delete the files that this has yet to read. A folder that cannot be locked has no writer.
        let _lock = File::open(folder.join(LOCK)).and_then(|lock| lock.lock_shared().map(|()| lock));
        let text = read_manifest(&path)?;
        let damaged = |error| FileError::json(&path, &error).cure(CURE);
        let manifest: Manifest = serde_json::from_str(&text).map_err(damaged)?;
        check_magnitudes(&path, &serde_json::from_str(&text).map_err(damaged)?).map_err(|error| error.cure(CURE))?;
        let at_fault = |cause: String| FileError::new(&path, cause).cure(CURE);
        manifest.schema.check().map_err(at_fault)?;
        let vocabulary = manifest.vocabulary.parse().map_err(|error: Error| at_fault(error.to_string()))?;
        let mut model = Self::new(vocabulary, manifest.schema);
        model.experience = Arc::new(read_scenes(folder, &manifest.scenes, model.schema(), &manifest.state.tasks)?);
        let with_network = |mut snapshot: Snapshot| {
            let bytes = snapshot.state.network.as_ref().map(|name| read_named(folder, NETWORK, name));
            snapshot.network = bytes.transpose()?.map(Arc::from);
            Ok::<_, Error>(snapshot)
        };
        for name in &manifest.undo {
            let snapshot = serde_json::from_slice(&read_named(folder, UNDO, name)?);
            model.undo.push(with_network(snapshot.map_err(|error| FileError::json(folder.join(name), &error))?)?);
        }
        let current = with_network(Snapshot { revision: String::new(), state: manifest.state, network: None })?;
        model.state = current.restore(&model).map_err(|error| at_fault(error.to_string()))?;
        Ok(model)
    }

    /// Makes the folder if need be, and checks that [`Self::save`] would replace nothing but a model.
    pub fn prepare_folder(folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(|error| FileError::writing(folder, &error))?;
        if Self::exists(folder) {
            read_manifest(&folder.join(MANIFEST))?;
        }
        Ok(())
    }

    /// Writes the model and the plot of its training, in place of any model that the folder holds.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Self::prepare_folder(folder)?;
        let failed = |error| FileError::writing(folder, &error);
        // Another writer's tidying would delete the files that this one has written and not yet named.
        let lock = File::create(folder.join(LOCK)).map_err(failed)?;
        lock.lock().map_err(failed)?;
        let mut kept = BTreeSet::new();
        let mut put = |kind, bytes: &[u8]| {
            let name = name_of(kind, bytes);
            if kept.insert(name.clone()) && fs::read(folder.join(&name)).ok().as_deref() != Some(bytes) {
                write_atomic(folder.join(&name), bytes)?;
            }
            Ok::<_, Error>(name)
        };
        let current = Snapshot::of(self, String::new())?;
        for network in self.undo.iter().chain([&current]).filter_map(|snapshot| snapshot.network.as_ref()) {
            put(NETWORK, network)?;
        }
        let path = folder.join(MANIFEST);
        let json = |text: serde_json::Result<String>| text.map_err(|error| FileError::json(&path, &error));
        let undo = self.undo.iter().map(|each| put(UNDO, json(serde_json::to_string_pretty(each))?.as_bytes()));
        let manifest = Manifest {
            format: FORMAT.to_owned(),
            version: VERSION,
            vocabulary: self.vocabulary().to_string(),
            schema: self.schema().clone(),
            undo: undo.collect::<Result<_>>()?,
            scenes: put(SCENES, &self.scene_lines().map_err(failed)?)?,
            state: current.state,
        };
        write_atomic(&path, json(serde_json::to_string_pretty(&manifest))? + "\n")?;
        write_atomic(folder.join(PLOT), self.plot()?)?;
        for file in fs::read_dir(folder).map_err(failed)? {
            let name = file.map_err(failed)?.file_name().to_string_lossy().into_owned();
            if [NETWORK, SCENES, UNDO].iter().any(|&kind| is_named(kind, &name)) && !kept.contains(&name) {
                fs::remove_file(folder.join(name)).map_err(failed)?;
            }
        }
        Ok(())
    }

    fn scene_lines(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = SceneWriter::new(Vec::new(), self.schema());
        for task in &self.experience.tasks {
            for (scene, &label) in task.scenes.iter().zip(&task.labels) {
                writer.write(scene, Some(&Label::Truth(label)))?;
            }
        }
        self.experience.pool.iter().try_for_each(|scene| writer.write(scene, None))?;
        Ok(writer.into_inner())
    }
}

/// The text of a manifest that is Ostend's, and of a version that it can read.
fn read_manifest(path: &Path) -> Result<String> {
    let text = read_text(path)?;
    match serde_json::from_str(&text).map_err(|error| FileError::json(path, &error).cure(CURE))? {
        Header { format: Some(format), version: Some(version) } if format == FORMAT && version > VERSION => {
            Err(FileError::newer_version(path, version, VERSION).into())
        }
        Header { format: Some(format), .. } if format == FORMAT => Ok(text),
        _ => Err(FileError::new(path, "this is not the file of an Ostend model").cure("choose another folder").into()),
    }
}

fn name_of((start, end): Kind, bytes: &[u8]) -> String {
    let digits: String = Sha256::digest(bytes).iter().take(DIGITS / 2).map(|byte| format!("{byte:02x}")).collect();
    format!("{start}{digits}{end}")
}

fn is_named((start, end): Kind, name: &str) -> bool {
    let digits = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    digits.is_some_and(|digits| digits.len() == DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// The contents of a file that the manifest names, if they are those that it was named by.
fn read_named(folder: &Path, kind: Kind, name: &str) -> Result<Vec<u8>> {
    if !is_named(kind, name) {
        let cause = format!("`{name}` is not the name of one of a model's files");
        return Err(FileError::new(folder.join(MANIFEST), cause).cure(CURE).into());
    }
    let path = folder.join(name);
    let mut bytes = fs::read(&path).map_err(|error| FileError::reading(&path, &error))?;
    if kind != NETWORK {
        // Git and editors on Windows change line ends, and JSON holds no other carriage return.
        bytes.retain(|&byte| byte != b'\r');
    }
    if name_of(kind, &bytes) != name {
        return Err(FileError::new(path, "damaged: it is not as it was written").cure(CURE).into());
    }
    Ok(bytes)
}

fn read_scenes(folder: &Path, name: &str, schema: &Schema, tasks: &[StoredTask]) -> Result<Experience> {
    let bytes = read_named(folder, SCENES, name)?;
    let path = folder.join(name);
    let mut set = SceneSet::default();
    if !bytes.is_empty() {
        set = SceneReader::new(&path, Cursor::new(bytes), schema).read_all()?.0.conform(schema);
        if set.schema != *schema {
            return Err(FileError::new(path, "its scenes have values that the model's schema lacks").cure(CURE).into());
        }
    }
    let (mut scenes, mut labels) = (set.scenes.into_iter(), set.labels.into_iter());
    let task = |stored: &StoredTask| {
        let scenes: Vec<_> = scenes.by_ref().take(stored.examples).collect();
        let labels: Vec<_> =
            labels.by_ref().take(stored.examples).map(|each| each == Some(Label::Truth(true))).collect();
        if scenes.len() < stored.examples || !labels.contains(&true) {
            return Err(FileError::new(&path, format_args!("lacks examples of `{}`", stored.name)).cure(CURE).into());
        }
        Ok(Task { name: stored.name.clone(), scenes, labels })
    };
    Ok(Experience { tasks: tasks.iter().map(task).collect::<Result<_>>()?, pool: scenes.collect() })
}
