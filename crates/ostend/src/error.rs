//! The one error type.

use std::{fmt, io};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused to read or write, for this reason.
    Io(io::ErrorKind),
    /// A file or the data given cannot be used.
    Input,
    /// A rule or definition does not parse, or cannot run.
    Rule,
    /// An extractor cannot be opened or run.
    Extractor,
    /// A user's own predicate failed.
    Predicate,
    /// A setting is out of range, or does not go with another.
    Setting,
    /// The caller cancelled the work before there was a result.
    Cancelled,
}

/// A failure. Its text is whole: it names the file, the cause and the cure.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    /// A failure of this kind, from a message or another error.
    pub fn new(kind: ErrorKind, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { kind, cause: cause.into() }
    }

    pub(crate) fn input(message: String) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// The bytes at fault, if a rule's text does not parse.
    pub fn span(&self) -> Option<std::ops::Range<usize>> {
        self.downcast_ref::<ostend_lang::ParseError>().map(|error| error.span.clone())
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The error that this was made from, if it has the type `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<ostend_scene::Error> for Error {
    fn from(error: ostend_scene::Error) -> Self {
        Self::new(error.io_kind().map_or(ErrorKind::Input, ErrorKind::Io), error)
    }
}

impl From<ostend_vision::Error> for Error {
    fn from(error: ostend_vision::Error) -> Self {
        use ostend_vision::Error::{Cancelled, DamagedImage, File, NotAnImage, TooManyPixels, UnsupportedImage};
        match error {
            File(error) => error.into(),
            Cancelled => Self::new(ErrorKind::Cancelled, error),
            DamagedImage { .. } | NotAnImage { .. } | TooManyPixels { .. } | UnsupportedImage { .. } => {
                Self::new(ErrorKind::Input, error)
            }
            _ => Self::new(ErrorKind::Extractor, error),
        }
    }
}

impl From<ostend_lang::ParseError> for Error {
    fn from(error: ostend_lang::ParseError) -> Self {
        Self::new(ErrorKind::Rule, error)
    }
}

impl From<ostend_lang::TermError> for Error {
    fn from(error: ostend_lang::TermError) -> Self {
        Self::new(ErrorKind::Rule, error)
    }
}
