//! Zipped exports, which are read as the folders that they hold.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;
use zip::ZipArchive;

use crate::files::{has_extension, name_of, visible_entries};
use crate::{Error, Label, Result};

/// An archive may unpack to so many times its size, and so many bytes more.
const MAX_RATIO: u64 = 200;
const ALLOWANCE: u64 = 64 << 20;
const MAX_FILES: usize = 2_000_000;

/// The temporary folders of the archives that have been read. They are removed when the last clone is dropped.
#[derive(Clone, Debug, Default)]
pub struct Archives(Arc<Mutex<Vec<TempDir>>>);

impl Archives {
    /// The folder that `path` holds, if it is an archive.
    pub(crate) fn unpack(&self, path: &Path) -> Result<Option<PathBuf>> {
        if !has_extension(path, &["zip"]) || !path.is_file() {
            return Ok(None);
        }
        let failed = |cause: io::Error| {
            Error::new(path, format_args!("this zip archive cannot be unpacked: {cause}"))
                .cure("unpack it yourself, and give the folder")
        };
        let temporary = TempDir::with_prefix("ostend").map_err(failed)?;
        // So deep that the search for files above some labels finds no other program's.
        let mut folder = temporary.path().join("a/b/c/d").join(name_of(path));
        extract(path, &folder).map_err(failed)?;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(temporary);
        // Zipping a folder puts everything under its name.
        while let [only] = &visible_entries(&folder)?[..]
            && only.is_dir()
            && Label::truth_of(&name_of(only)).is_none()
        {
            folder = only.clone();
        }
        Ok(Some(folder))
    }
}

fn extract(path: &Path, folder: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    let mut room = file.metadata()?.len().saturating_mul(MAX_RATIO) + ALLOWANCE;
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    if archive.len() > MAX_FILES {
        return Err(io::Error::other(format!("it has over {MAX_FILES} files")));
    }
    fs::create_dir_all(folder)?;
    for at in 0..archive.len() {
        let entry = archive.by_index(at)?;
        let name = entry.enclosed_name().ok_or_else(|| io::Error::other("a name in it leads out of it"))?;
        if entry.is_file() {
            let target = folder.join(name);
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            room -= io::copy(&mut entry.take(room), &mut File::create(target)?)?;
        }
        if room == 0 {
            return Err(io::Error::other(format!("it holds over {MAX_RATIO} times its size")));
        }
    }
    Ok(())
}
