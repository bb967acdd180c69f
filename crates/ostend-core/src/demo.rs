//! A small task to try Ostend on.

use std::fs;
use std::path::{Path, PathBuf};

use ostend_scene::{Error as FileError, write_atomic};

use crate::Result;

/// Marks a folder that an earlier demo made, and that may be drawn into again.
const MARK: &str = ".ostend-demo";

/// A task of drawings on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Demo {
    /// What the true images have in common.
    pub concept: &'static str,
    /// The examples to learn from, in `true/` and `false/`.
    pub support: PathBuf,
    /// Other images to test on, sorted the same way.
    pub query: PathBuf,
}

impl Demo {
    /// What the true images have in common.
    pub const CONCEPT: &str = ostend_vision::demo::CONCEPT;

    /// Draws the task into a folder that is new, empty, or an earlier demo's.
    pub fn draw(folder: impl AsRef<Path>, seed: u64) -> Result<Self> {
        let folder = folder.as_ref();
        claim(folder)?;
        ostend_vision::demo::draw_task(folder, seed)?;
        Ok(Self { concept: Self::CONCEPT, support: folder.join("support"), query: folder.join("query") })
    }

    /// Draws `count` unlabelled images of the same concept under such a folder, and says where they are.
    pub fn draw_unlabelled(folder: impl AsRef<Path>, count: usize) -> Result<PathBuf> {
        claim(folder.as_ref())?;
        let images = folder.as_ref().join("unlabelled");
        ostend_vision::demo::draw_unlabelled(&images, count, 0)?;
        Ok(images)
    }
}

fn claim(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| FileError::writing(folder, &error))?;
    let mut entries = fs::read_dir(folder).map_err(|error| FileError::reading(folder, &error))?.flatten();
    // The temporary file of a write that was killed starts as the mark does.
    let is_own = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(".ostend");
    if !folder.join(MARK).exists() && !entries.all(is_own) {
        return Err(FileError::new(folder, "holds other files").cure("name a new or empty folder").into());
    }
    write_atomic(folder.join(MARK), "")?;
    Ok(())
}
