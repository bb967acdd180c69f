//! A person's work, on disk: the labels in their CSV, and all else in a hidden file beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ostend::{Error, ErrorKind, Gallery, Label, LabelFile, NamedObject, Result};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// Everything but the labels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub forbidden: BTreeSet<String>,
    /// The rule that a person typed, which stands in place of the learnt one.
    pub typed: Option<String>,
    /// The true objects of images, by id.
    pub corrections: BTreeMap<String, Vec<NamedObject>>,
    pub alien: Board,
}

/// The alien figures on the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    pub primitives: Vec<usize>,
    pub examples: Vec<String>,
    pub tests: Vec<String>,
    pub seed: u32,
}

impl Default for Board {
    fn default() -> Self {
        Self { primitives: vec![0, 4, 6, 7], examples: Vec::new(), tests: Vec::new(), seed: 0 }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u64,
    #[serde(flatten)]
    notes: T,
}

/// Each change reaches the disk before it shows here, so what was acknowledged survives a kill.
pub struct Notebook {
    file: LabelFile,
    labels: BTreeMap<String, bool>,
    /// The label file as it was last seen, to notice an edit by hand.
    stamp: Option<(SystemTime, u64)>,
    notes: Notes,
    lock: Option<File>,
}

impl Notebook {
    /// Reads the work so far. The first time, the labels are those that the input gives.
    pub fn open(file: LabelFile, gallery: &Gallery) -> Result<Self> {
        let lock = lock(&file)?;
        let (stamp, notes) = (stamp(file.path()), read_notes(&beside(&file, "studio"))?);
        let given = gallery.ids().iter().enumerate().filter_map(|(position, id)| match gallery.label(position)? {
            Label::Truth(truth) => Some((id.clone(), *truth)),
            _ => None,
        });
        let (labels, is_new) = match file.read()? {
            Some(labels) => (labels, false),
            None if notes.is_some() => (BTreeMap::new(), false),
            None => (given.collect(), true),
        };
        let mut notebook = Self { file, labels, stamp, notes: notes.unwrap_or_default(), lock: Some(lock) };
        if is_new {
            notebook.save_labels(notebook.labels.clone())?;
        }
        // That there are notes says that a missing label file means no labels.
        notebook.save_notes(notebook.notes.clone())?;
        Ok(notebook)
    }

    /// Lets another studio have the label file.
    pub fn close(&mut self) {
        self.lock = None;
    }

    pub fn labels(&self) -> &BTreeMap<String, bool> {
        &self.labels
    }

    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// Takes in any edit that was made to the label file from outside, and says whether there was one.
    pub fn refresh(&mut self) -> Result<bool> {
        let now = stamp(self.file.path());
        if now == self.stamp {
            return Ok(false);
        }
        (self.labels, self.stamp) = (self.file.read()?.unwrap_or_default(), now);
        Ok(true)
    }

    pub fn set_label(&mut self, id: &str, label: Option<bool>) -> Result<()> {
        let mut labels = self.labels.clone();
        match label {
            Some(label) => labels.insert(id.to_owned(), label),
            None => labels.remove(id),
        };
        self.save_labels(labels)
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Notes)) -> Result<()> {
        let mut notes = self.notes.clone();
        change(&mut notes);
        self.save_notes(notes)
    }

    fn save_labels(&mut self, labels: BTreeMap<String, bool>) -> Result<()> {
        self.file.write(&labels)?;
        (self.labels, self.stamp) = (labels, stamp(self.file.path()));
        Ok(())
    }

    fn save_notes(&mut self, notes: Notes) -> Result<()> {
        let text =
            serde_json::to_string_pretty(&Stored { version: VERSION, notes: &notes }).map_err(io::Error::from)?;
        ostend::write_atomic(beside(&self.file, "studio"), text + "\n")?;
        self.notes = notes;
        Ok(())
    }
}

/// A hidden file that belongs to the label file.
fn beside(file: &LabelFile, ending: &str) -> PathBuf {
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    file.path().with_file_name(format!(".{name}.{ending}"))
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Two servers on one label file would write over each other's labels.
fn lock(file: &LabelFile) -> Result<File> {
    let refuse = |kind, cause: String| {
        let message = format!("{}: {cause} name another file with --labels", file.path().display());
        Error::new(ErrorKind::Io(kind), message)
    };
    let unwritable = |error: io::Error| refuse(error.kind(), format!("cannot keep labels here: {error};"));
    let lock = File::options().append(true).create(true).open(beside(file, "lock")).map_err(unwritable)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::Error(error)) => Err(unwritable(error)),
        Err(TryLockError::WouldBlock) => {
            Err(refuse(io::ErrorKind::ResourceBusy, "another studio is writing to it; use that one, or".to_owned()))
        }
    }
}

fn read_notes(path: &Path) -> Result<Option<Notes>> {
    let refuse = |cause: String| Error::input(format!("{}: {cause}", path.display()));
    let damaged = |error| refuse(format!("{error}; mend it, or delete it to keep only the labels"));
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(|error| refuse(format!("cannot read it: {error}")))?,
    };
    let Stored { version, notes } = serde_json::from_slice::<Stored<serde_json::Value>>(&bytes).map_err(damaged)?;
    if version != VERSION {
        return Err(refuse(format!("has version {version}, and this Ostend reads {VERSION}; upgrade Ostend")));
    }
    serde_json::from_value(notes).map(Some).map_err(damaged)
}
