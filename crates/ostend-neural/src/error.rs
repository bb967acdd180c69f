//! The failures that several modules share.

use std::fmt::Display;
use std::path::Path;

use ostend_base::ErrorKind;
pub use ostend_base::{Error, Result};

/// Any failure of this crate.
pub(crate) fn failure(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Extractor, message.into())
}

/// A file could not be read or written.
pub(crate) fn in_file(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| failure(format!("{}: {cause}", path.display()))
}

/// A pretrained model's file is damaged or holds another model.
pub(crate) fn bad_download(path: &Path, reason: impl Display) -> Error {
    // A file outside the hub's cache may be the user's only copy.
    let cure = match path.iter().any(|part| part == "snapshots") {
        true => "delete the file and download it again",
        false => "give a whole copy of a model of this architecture and size, or export a detector to ONNX",
    };
    failure(format!("{}: {reason}; {cure}", path.display()))
}

/// Refuses input that does not meet `condition`.
pub(crate) fn require(condition: bool, message: impl FnOnce() -> String) -> Result<()> {
    if condition { Ok(()) } else { Err(failure(message())) }
}
