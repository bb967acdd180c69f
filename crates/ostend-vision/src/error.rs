//! Failures that name a file.

use std::io;
use std::path::Path;

use ostend_base::{Error, ErrorKind};

/// An extractor cannot be opened, trained or run.
pub(crate) fn refused(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Extractor, message.into())
}

/// The same, for a fault in a model's file.
pub(crate) fn unfit<C: ToString>(path: &Path) -> impl FnOnce(C) -> Error {
    move |cause| refused(format!("{}: {}", path.display(), cause.to_string()))
}

pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| ostend_scene::Error::reading(path, &cause).into()
}

pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| ostend_scene::Error::writing(path, &cause).into()
}
