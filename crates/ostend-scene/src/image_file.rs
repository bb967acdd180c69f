//! Image files, as far as they can be known without decoding them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use ostend_base::sort_by;

use crate::files::has_extension;
use crate::{Error, Label, Result};

pub(crate) const IMAGE_EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "jpe", "jfif", "webp", "bmp", "gif", "tif", "tiff", "heic", "heif", "hif"];
/// Pictures that no extractor opens. They count as images, so that none is passed over unseen.
const FOREIGN_EXTENSIONS: [&str; 14] =
    ["avif", "jxl", "jp2", "svg", "psd", "dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "dcm"];

/// An image whose objects are yet to be found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageFile {
    /// The path as given or found.
    pub id: String,
    /// Where to open it.
    pub path: PathBuf,
    /// What a person said about it.
    pub label: Option<Label>,
}

impl ImageFile {
    pub(crate) fn found(path: PathBuf, label: Option<Label>) -> Self {
        Self { id: path.to_string_lossy().into_owned(), path, label }
    }
}

/// Whether a path ends as an image does.
pub fn is_image(path: &Path) -> bool {
    has_extension(path, &IMAGE_EXTENSIONS) || is_foreign(path)
}

/// Whether it ends as an image of a format that Ostend does not decode.
pub fn is_foreign(path: &Path) -> bool {
    has_extension(path, &FOREIGN_EXTENSIONS)
}

/// How an image's pixels are stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub stored: (f32, f32),
    /// EXIF's number for how a viewer turns and mirrors them; 1 for not at all.
    pub orientation: u32,
}

impl Header {
    pub fn of(path: &Path) -> Option<Self> {
        let size = imagesize::size(path).ok().filter(|size| size.width > 0 && size.height > 0)?;
        // A HEIF file is turned by its container, which the size allows for, and its EXIF only repeats that.
        let orientation = if has_extension(path, &["heic", "heif", "hif", "avif"]) { None } else { orientation(path) };
        Some(Self { stored: (size.width as f32, size.height as f32), orientation: orientation.unwrap_or(1) })
    }

    /// The width and height at which it is shown.
    pub fn shown(self) -> (f32, f32) {
        if matches!(self.orientation, 5..=8) { (self.stored.1, self.stored.0) } else { self.stored }
    }

    /// Where a stored pixel is shown.
    pub fn show(self, (x, y): (f32, f32)) -> (f32, f32) {
        let (across, down) = (self.stored.0 - x, self.stored.1 - y);
        match self.orientation {
            2 => (across, y),
            3 => (across, down),
            4 => (x, down),
            5 => (y, x),
            6 => (down, x),
            7 => (down, across),
            8 => (y, across),
            _ => (x, y),
        }
    }
}

fn orientation(path: &Path) -> Option<u32> {
    let exif = exif::Reader::new().read_from_container(&mut BufReader::new(File::open(path).ok()?)).ok()?;
    exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// Refuses an image that is in two classes, under any names. Only files of equal length are read.
pub(crate) fn check_no_image_in_two_classes(images: &[ImageFile]) -> Result<()> {
    let length = |image: &ImageFile| fs::metadata(&image.path).map_or(0, |metadata| metadata.len());
    let mut by_length: Vec<_> = images.iter().map(|image| (length(image), image)).collect();
    // An empty or unreadable file is the decoder's to report.
    by_length.retain(|&(length, _)| length > 0);
    sort_by(&mut by_length, |a, b| a.0.cmp(&b.0));
    for group in by_length.chunk_by(|a, b| a.0 == b.0) {
        if group.iter().all(|(_, image)| image.label == group[0].1.label) {
            continue;
        }
        let mut seen = HashMap::new();
        for &(_, image) in group {
            let mut hasher = DefaultHasher::new();
            hasher.write(&fs::read(&image.path).map_err(|error| Error::reading(&image.path, &error))?);
            let first = *seen.entry(hasher.finish()).or_insert(image);
            if first.label != image.label {
                return Err(in_two_classes(first, image));
            }
        }
    }
    Ok(())
}

pub(crate) fn in_two_classes(first: &ImageFile, second: &ImageFile) -> Error {
    let [one, other] = [first, second].map(|image| image.label.as_ref().map(Label::to_string).unwrap_or_default());
    let cause = format!("this image is in both classes: `{other}` here and `{one}` as {}", first.path.display());
    Error::new(&second.path, cause).cure("keep it in one")
}
