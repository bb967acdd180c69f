//! What can go wrong between an image and its scene.

use std::io;
use std::path::{Path, PathBuf};

use crate::{CHOICES, MAX_PIXELS};

/// The result of this crate's operations.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is whole: it names the file, the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    #[error(transparent)]
    File(#[from] ostend_scene::Error),

    #[error("{} is not a PNG, JPEG, WebP, BMP, GIF or TIFF image; convert it or remove it", path.display())]
    NotAnImage { path: PathBuf },

    #[error("{} is cut off or damaged ({cause}); copy it again or remove it", path.display())]
    DamagedImage { path: PathBuf, cause: String },

    #[error("{} cannot be decoded ({cause}); save it as PNG or JPEG", path.display())]
    UnsupportedImage { path: PathBuf, cause: String },

    #[error(
        "{} is {width} x {height}, past the limit of {} million pixels; scale it down",
        path.display(), MAX_PIXELS / 1_000_000
    )]
    TooManyPixels { path: PathBuf, width: u32, height: u32 },

    #[error("there is no extractor `{name}`{hint}. The choices for --extractor are:\n{CHOICES}")]
    UnknownExtractor { name: String, hint: String },

    #[error("{} is not a flat drawing, so say how to find its objects with --extractor:\n{CHOICES}", path.display())]
    NoDefaultExtractor { path: PathBuf },

    #[error("the rule's extractor {name} is missing; put it back, or give its new place with --extractor")]
    MissingExtractor { name: String },

    #[error(
        "the rule's extractor {name} has changed since the rule was made; \
         learn the rule again, or name it with --extractor to use it as it is now"
    )]
    ChangedExtractor { name: String },

    #[error("{}: {cause}", path.display())]
    Model { path: PathBuf, cause: String },

    #[error(transparent)]
    Network(#[from] ostend_neural::Error),

    #[error("{0}")]
    Training(String),

    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub(crate) fn model<C: ToString>(path: &Path) -> impl FnOnce(C) -> Self {
        move |cause| Self::Model { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| ostend_scene::Error::reading(path, &cause).into()
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| ostend_scene::Error::writing(path, &cause).into()
    }
}
