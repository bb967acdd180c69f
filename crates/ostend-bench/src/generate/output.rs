//! Writing what is generated.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use image::RgbImage;
use image::codecs::png::PngEncoder;
use ostend_scene::{Error, Result, write_atomic_with};

use crate::Control;

/// The least and greatest width of a generated image.
const WIDTHS: std::ops::RangeInclusive<u32> = 32..=4096;

/// Makes the folder to generate into. One that holds anything is refused: old files would mix with the new.
pub(super) fn start(folder: &Path, width: Option<u32>) -> Result<()> {
    if let Some(width) = width.filter(|width| !WIDTHS.contains(width)) {
        let cure = format!("choose a width from {} to {}", WIDTHS.start(), WIDTHS.end());
        return Err(Error::new(folder, format_args!("cannot draw images {width} pixels wide")).cure(cure));
    }
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::new(folder, "this folder is not empty").cure("choose a new or empty one"));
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
        Err(Error::new(self.folder, "stopped before it was whole").cure("remove it and generate it again"))
    }
}
