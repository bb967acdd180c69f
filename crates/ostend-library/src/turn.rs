//! Taking turns at a model folder, so that no change is written over another.

use std::fs::{File, TryLockError};
use std::path::Path;

use ostend_base::Result;
use ostend_scene::Error as FileError;

/// Held from reading a model to writing it again; and for the whole of a training.
const REVISING: &str = ".revising";
const TRAINING: &str = ".training";

/// The right to change a folder's model, until it is dropped or the process ends.
#[derive(Debug)]
pub struct Turn(#[expect(dead_code, reason = "closing the file gives up its lock")] File);

impl Turn {
    /// Waits for any other revision. Training may go on for hours, so that is refused.
    pub fn to_revise(folder: &Path) -> Result<Self> {
        let revising = open(folder, REVISING)?;
        revising.lock().map_err(|error| FileError::writing(folder, &error))?;
        free_for_training(folder).map(|_| Self(revising))
    }

    /// The same for training.
    pub fn to_train(folder: &Path) -> Result<Self> {
        let _revising = Self::to_revise(folder)?;
        free_for_training(folder).map(Self)
    }
}

fn open(folder: &Path, name: &str) -> Result<File> {
    Ok(File::create(folder.join(name)).map_err(|error| FileError::writing(folder, &error))?)
}

fn free_for_training(folder: &Path) -> Result<File> {
    let file = open(folder, TRAINING)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(FileError::writing(folder, &error).into()),
        Err(TryLockError::WouldBlock) => {
            let error = FileError::new(folder, "this model is being trained, which would write over any change");
            Err(error.cure("try again when that ends, or stop it with Ctrl-C and go on later with --resume").into())
        }
    }
}
