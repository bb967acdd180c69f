//! Writing what is generated.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use image::RgbImage;
use image::codecs::png::PngEncoder;
use ostend_scene::{Error, Result, write_atomic, write_atomic_with};

use crate::Control;

/// The least and greatest width of a generated image.
const WIDTHS: std::ops::RangeInclusive<u32> = 32..=4096;

/// Marks a folder whose data set is not whole, and holds what was asked for.
const UNFINISHED: &str = ".ostend-unfinished";

/// Does a job in a new or empty folder, since old files would mix with the new; or in one where the same job was cut short, since it
/// writes the same files again.
pub(super) fn whole<T>(folder: &Path, job: &str, write: impl FnOnce() -> crate::Result<T>) -> crate::Result<T> {
    let marker = folder.join(UNFINISHED);
    let is_empty = || {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .all(|it| it.file_name().to_string_lossy().starts_with(".ostend"))
    };
    match fs::read_to_string(&marker) {
        _ if is_empty() => create_folder(folder).and_then(|()| write_atomic(&marker, job))?,
        Ok(earlier) if earlier == job => {}
        Ok(_) => {
            return Err(Error::new(folder, "this folder holds part of another data set")
                .cure("give the same command again, or remove the folder")
                .into());
        }
        Err(_) => return Err(not_empty(folder).into()),
    }
    let outcome = write();
    if outcome.is_ok() || is_empty() {
        fs::remove_file(&marker).map_err(|error| Error::writing(&marker, &error))?;
    }
    outcome
}

fn not_empty(folder: &Path) -> Error {
    Error::new(folder, "this folder is not empty").cure("choose a new or empty one")
}

/// Makes the folder to generate into. One that holds anything is refused, unless a job in it is unfinished.
pub(super) fn start(folder: &Path, width: Option<u32>) -> Result<()> {
    if let Some(width) = width.filter(|width| !WIDTHS.contains(width)) {
        let cure = format!("choose a width from {} to {}", WIDTHS.start(), WIDTHS.end());
        return Err(Error::new(folder, format_args!("cannot draw images {width} pixels wide")).cure(cure));
    }
    if !folder.join(UNFINISHED).exists() && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(not_empty(folder));
    }
    create_folder(folder)
}

pub(super) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))
}

pub(super) fn write_png(path: &Path, image: &RgbImage) -> Result<()> {
    write_atomic_with(path, |out| image.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other))
}

/// Counts steps, and tells of them.
pub(super) struct Steps<'a> {
    folder: &'a Path,
    done: AtomicUsize,
    total: usize,
    control: &'a Control,
}

impl<'a> Steps<'a> {
    pub fn new(folder: &'a Path, total: usize, control: &'a Control) -> Self {
        control.progress(&format!("generating {}", folder.display()), 0, Some(total as u64));
        Self { folder, done: 0.into(), total, control }
    }

    pub fn step(&self) -> Result<()> {
        let done = self.done.fetch_add(1, Ordering::Relaxed) as u64 + 1;
        self.control.progress(&format!("generating {}", self.folder.display()), done, Some(self.total as u64));
        if !self.control.is_cancelled() {
            return Ok(());
        }
        Err(Error::new(self.folder, "stopped before it was whole").cure("give the same command again"))
    }
}
