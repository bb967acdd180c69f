//! The figures measured so far, which let a run go on where it stopped.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use ostend_scene::{Error, Result, read_text, write_atomic_with};
use serde::{Deserialize, Serialize};

use super::{Figures, Plan, Trial};

const VERSION: u64 = 1;
const FILE: &str = "journal.json";
const LOCK: &str = ".lock";

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    plan: Plan,
    /// By trial, then by seed.
    trials: BTreeMap<String, BTreeMap<u64, Figures>>,
}

/// The journal of an output folder, which one process holds at a time.
pub(super) struct Journal {
    path: PathBuf,
    stored: Stored,
    _lock: File,
}

impl Journal {
    pub fn open(folder: &Path, plan: &Plan) -> Result<Self> {
        let path = folder.join(FILE);
        let is_foreign = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        if !path.exists() && fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(is_foreign)) {
            let error = Error::new(folder, "holds other files than an earlier run's");
            return Err(error.cure("choose a new or empty folder"));
        }
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK)));
        let lock = lock.map_err(|error| Error::writing(folder, &error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::new(folder, "another run is using it").cure("wait, or choose another"),
            TryLockError::Error(error) => Error::writing(folder, &error),
        })?;

        let stored = if path.exists() {
            read(&path)?
        } else {
            Stored { version: VERSION, plan: plan.clone(), trials: BTreeMap::new() }
        };
        if stored.plan != *plan {
            let cause = format!("was measured with other settings ({})", differences(&stored.plan, plan));
            return Err(Error::new(&path, cause).cure("give the same ones to go on, or choose another folder"));
        }
        let journal = Self { path, stored, _lock: lock };
        journal.save()?;
        Ok(journal)
    }

    pub fn get(&self, trial: &Trial, seed: u64) -> Option<&Figures> {
        self.stored.trials.get(&trial.to_string())?.get(&seed)
    }

    pub fn add(&mut self, trial: &Trial, seed: u64, mut figures: Figures) -> Result<()> {
        // JSON has no other numbers.
        figures.retain(|_, figure| figure.is_finite());
        self.stored.trials.entry(trial.to_string()).or_default().insert(seed, figures);
        self.save()
    }

    fn save(&self) -> Result<()> {
        write_atomic_with(&self.path, |out| Ok(serde_json::to_writer_pretty(out, &self.stored)?))
    }
}

fn read(path: &Path) -> Result<Stored> {
    let damaged = |error: Error| error.cure("restore it, or choose another folder");
    ostend_scene::parse_versioned(path, read_text(path)?.as_bytes(), VERSION, damaged)
}

/// The old plan's settings that the new one does not share.
fn differences(old: &Plan, new: &Plan) -> String {
    let [old, new] = [old, new].map(|plan| serde_json::to_value(plan).unwrap_or_default());
    let differing = old.as_object().into_iter().flatten().filter(|(name, value)| new[name] != **value);
    differing.map(|(name, value)| format!("{}: {value}", name.replace('_', "-"))).collect::<Vec<_>>().join(", ")
}
