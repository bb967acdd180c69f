//! What went wrong with a file: where, why, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a file, shown as `file, place: cause; cure`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Detail>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Detail {
    path: PathBuf,
    place: Option<String>,
    cause: String,
    cure: Option<String>,
    io_kind: Option<ErrorKind>,
}

impl Error {
    /// A fault in the file at `path`.
    pub fn new(path: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        let path = path.as_ref().to_owned();
        Self(Box::new(Detail { path, place: None, cause: cause.to_string(), cure: None, io_kind: None }))
    }

    /// A failure to read `path`.
    pub fn reading(path: impl AsRef<Path>, error: &io::Error) -> Self {
        let mut this = match error.kind() {
            ErrorKind::NotFound => Self::new(path, "no such file or folder").cure("check the path"),
            ErrorKind::InvalidData => {
                Self::new(path, "its encoding is not UTF-8, but perhaps Windows-1252").cure("save it as UTF-8")
            }
            _ => Self::new(path, format_args!("cannot read it: {error}")),
        };
        this.0.io_kind = Some(error.kind());
        this
    }

    /// A failure to write `path`.
    pub fn writing(path: impl AsRef<Path>, error: &io::Error) -> Self {
        let mut this = match error.kind() {
            ErrorKind::NotFound => Self::new(path, "cannot write it: its folder does not exist")
                .cure("create the folder or choose another path"),
            ErrorKind::StorageFull => {
                Self::new(path, "cannot write it: the disk is full").cure("free some space, or choose another path")
            }
            // The kind alone, because the full text would name the temporary file.
            kind => Self::new(path, format_args!("cannot write it: {kind}")).cure("choose another path"),
        };
        this.0.io_kind = Some(error.kind());
        this
    }

    /// A JSON fault in `path`, with its line and column.
    pub fn json(path: impl AsRef<Path>, error: &serde_json::Error) -> Self {
        let place = format!("line {} column {}", error.line(), error.column());
        let text = error.to_string();
        let cause = text.strip_suffix(&format!(" at {place}")).unwrap_or(&text);
        let this = if error.is_eof() {
            Self::new(path, "the JSON ends too early").cure("it may be cut off: copy or export it again")
        } else if cause == "expected value" {
            Self::new(path, "not valid JSON: expected value, and NaN, a comment or a bare word is none")
        } else if error.is_syntax() {
            Self::new(path, format_args!("not valid JSON: {cause}"))
        } else {
            Self::new(path, in_plain_words(cause))
        };
        if error.line() == 0 { this } else { this.at(place) }
    }

    /// A file of a format version that this release cannot read.
    pub fn newer_version(path: impl AsRef<Path>, found: u64, supported: u64) -> Self {
        Self::new(path, format_args!("this is format version {found}, and this Ostend reads up to version {supported}"))
            .cure("install a newer Ostend")
    }

    /// Says where in the file the fault is.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = Some(place.to_string());
        self
    }

    /// Says on which line, counted from 1, the fault is.
    #[must_use]
    pub fn at_line(self, line: impl fmt::Display) -> Self {
        self.at(format_args!("line {line}"))
    }

    /// Says what to do, unless that has been said.
    #[must_use]
    pub fn cure(mut self, cure: impl fmt::Display) -> Self {
        self.0.cure.get_or_insert_with(|| cure.to_string());
        self
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.0.path
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.path.display())?;
        if let Some(place) = &self.0.place {
            write!(f, ", {place}")?;
        }
        write!(f, ": {}", self.0.cause)?;
        self.0.cure.as_ref().map_or(Ok(()), |cure| write!(f, "; {cure}"))
    }
}

impl std::error::Error for Error {}

/// Serde's message with Rust's names for numbers put as a user knows them.
fn in_plain_words(cause: &str) -> String {
    match cause.rsplit_once("expected ") {
        Some((found, "f32" | "f64")) => format!("{found}expected a number"),
        Some((found, "u8" | "u16" | "u32" | "u64" | "usize")) => format!("{found}expected a whole number from 0"),
        _ => cause.to_owned(),
    }
}

impl From<Error> for ostend_base::Error {
    fn from(error: Error) -> Self {
        Self::new(error.0.io_kind.map_or(ostend_base::ErrorKind::Input, ostend_base::ErrorKind::Io), error)
    }
}
