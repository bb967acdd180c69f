//! The suites that experiments run on: the user's, or generated when first needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use ostend_scene::{Error, Result, SchemaFile};

use super::Plan;
use crate::Control;
use crate::generate::curi::{Curi, Split};
use crate::generate::{AnnotatedScenes, Recipe, Sizes, SuiteWriter, USUAL_TASKS, World, relkp};

/// The data stay the same from seed to seed, as in the paper.
const DATA_SEED: u64 = 0;
/// CURI-B alone reads training images, and reads them small.
const TRAINING_WIDTH: u32 = 96;

/// A family of tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataSet {
    /// RelKP.
    Relkp,
    /// One of CURI's splits.
    Curi(Split),
    /// CURI-EG.
    Enlarged,
    /// CURI-Hans.
    Confounded,
}

impl DataSet {
    /// The kind of its pictures.
    pub fn world(self) -> World {
        if self == Self::Relkp { World::Relkp } else { World::Clevr }
    }
}

impl fmt::Display for DataSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Relkp => f.write_str("relkp"),
            Self::Curi(split) => write!(f, "curi-{}", split.name()),
            Self::Enlarged => f.write_str("curi-eg"),
            Self::Confounded => f.write_str("curi-hans"),
        }
    }
}

/// One of a data set's suites.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The training tasks.
    Train,
    /// The test tasks.
    Test,
    /// The test tasks with other support sets.
    Redrawn,
    /// The training tasks as images.
    TrainImages,
    /// The test tasks as images.
    TestImages,
}

impl Part {
    /// Whether its tasks are images.
    pub fn is_images(self) -> bool {
        matches!(self, Self::TrainImages | Self::TestImages)
    }

    fn is_training(self) -> bool {
        matches!(self, Self::Train | Self::TrainImages)
    }

    fn name(self) -> &'static str {
        ["train", "test", "redrawn", "train-images", "test-images"][self as usize]
    }
}

/// A suite that may not be on disk yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    /// Its family.
    pub data: DataSet,
    /// Which of the family's suites it is.
    pub part: Part,
    given: Option<PathBuf>,
}

impl Suite {
    /// The user's suites if all these parts are there, else generated ones: two sources may split concepts differently.
    pub(super) fn all<const N: usize>(plan: &Plan, data: DataSet, parts: [Part; N]) -> [Self; N] {
        let given = parts.map(|part| {
            let name = Path::new(&data.to_string()).join(part.name());
            let found = plan.given(Path::new("suites").join(&name)).or_else(|| plan.given(name));
            found.filter(|_| plan.tasks.is_none() || !part.is_images())
        });
        let is_whole = given.iter().all(Option::is_some);
        std::array::from_fn(|at| Self { data, part: parts[at], given: given[at].clone().filter(|_| is_whole) })
    }

    pub(super) fn is_given(&self) -> bool {
        self.given.is_some()
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}-{}", if self.is_given() { "given-" } else { "" }, self.data, self.part.name())
    }
}

/// A folder of generated data. An entry is whole or absent.
pub struct Store {
    folder: PathBuf,
    plan: Plan,
    curi: OnceCell<Curi>,
}

impl Store {
    /// A store in this folder.
    pub fn new(folder: PathBuf, plan: Plan) -> Self {
        Self { folder, plan, curi: OnceCell::new() }
    }

    /// Where a suite is. The tests of CURI-EG and CURI-Hans hang on one or two support sets, so each seed draws its own.
    pub fn suite(&self, suite: &Suite, seed: u64, control: &Control) -> Result<PathBuf> {
        let Suite { data, part, given } = suite;
        let (side, counts) = (usize::from(!part.is_training()), self.plan.tasks.unwrap_or(USUAL_TASKS));
        match given {
            Some(given) if self.plan.tasks.is_none() => return Ok(given.clone()),
            Some(given) => return self.entry(&suite.to_string(), |folder| thin(given, counts[side], folder)),
            None => {}
        }
        let is_seeded = matches!(data, DataSet::Enlarged | DataSet::Confounded) && *part == Part::Test;
        let name = if is_seeded { format!("{suite}-{seed}") } else { suite.to_string() };
        let mut recipe = if *data == DataSet::Enlarged { Recipe::enlarged() } else { Recipe::default() };
        recipe.support_draw = if is_seeded { seed as usize } else { usize::from(*part == Part::Redrawn) };
        let (counts, width) = match part {
            Part::TestImages => ([counts[0], counts[1].min(self.plan.pictured_tasks())], Some(data.world().size().0)),
            Part::TrainImages => {
                recipe.query = Sizes { positives: 10, negatives: 15 };
                (counts, Some(TRAINING_WIDTH))
            }
            _ => (counts, None),
        };
        let folder = self.entry(&name, |folder| {
            let pick = |[train, test]: [_; 2]| if side == 0 { train } else { test };
            let tasks = match data {
                DataSet::Relkp => pick(relkp::tasks(DATA_SEED, counts, recipe)),
                DataSet::Curi(split) => pick(self.curi()?.split(*split, counts, recipe)),
                DataSet::Enlarged => self.curi()?.enlarged(recipe),
                DataSet::Confounded => pick(self.curi()?.confounded(recipe)),
            };
            SuiteWriter::new(folder, width)?.write("tasks", &tasks, control).map(drop)
        })?;
        Ok(folder.join(if part.is_images() { "tasks-images" } else { "tasks" }))
    }

    /// The scene file of annotated images to train an extractor on, or to test one on.
    pub fn scenes(&self, world: World, to_train: bool, control: &Control) -> Result<PathBuf> {
        let (train, test, _) = self.plan.extractor_sizes();
        let (part, count, seed) = if to_train { ("train", train, DATA_SEED) } else { ("test", test, DATA_SEED + 1) };
        let write = |folder: &Path| AnnotatedScenes::new(world, seed).write(folder, count, control);
        Ok(self.entry(&format!("{world}-scenes-{part}"), write)?.join("scenes.jsonl"))
    }

    /// A schema file that gives an extractor's values the integers of the task files.
    pub fn schema(&self, world: World) -> Result<PathBuf> {
        let write = |folder: &Path| world.schema().write(&folder.join("schema.json"));
        Ok(self.entry(&format!("{world}-schema"), write)?.join("schema.json"))
    }

    fn curi(&self) -> Result<&Curi> {
        if let Some(curi) = self.curi.get() {
            return Ok(curi);
        }
        let [concepts, splits] = ["curi/concepts.txt", "curi/splits.json"].map(|name| self.plan.given(name));
        let curi = Curi::new(concepts.as_deref(), splits.as_deref(), DATA_SEED)?;
        Ok(self.curi.get_or_init(|| curi))
    }

    fn entry(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let (whole, partial) = (self.folder.join(name), self.folder.join("partial"));
        if !whole.exists() {
            let cleared = if partial.exists() { fs::remove_dir_all(&partial) } else { Ok(()) };
            cleared.and_then(|()| fs::create_dir_all(&partial)).map_err(|error| Error::writing(&partial, &error))?;
            make(&partial)?;
            fs::rename(&partial, &whole).map_err(|error| Error::writing(&whole, &error))?;
        }
        Ok(whole)
    }
}

/// Copies at most `count` tasks, evenly spaced, of a suite of task files.
fn thin(suite: &Path, count: usize, folder: &Path) -> Result<()> {
    let tasks = ostend_scene::Suite::open(suite)?.tasks;
    if let Some(schema) = SchemaFile::find(&tasks[0].support) {
        SchemaFile::read(&schema)?.write(&folder.join("schema.json"))?;
    }
    for task in ostend_base::evenly(&tasks, count) {
        for (part, file) in [("support", task.support.as_path()), ("query", task.query()?)] {
            let (bytes, part) = (fs::read(file).map_err(|error| Error::reading(file, &error))?, folder.join(part));
            let copy = part.join(file.file_name().unwrap_or_default());
            fs::create_dir_all(part).and_then(|()| fs::write(&copy, bytes)).map_err(|it| Error::writing(&copy, &it))?;
        }
    }
    Ok(())
}
