//! The one error type.

use std::ops::Range;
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
    span: Option<Range<usize>>,
}

impl Error {
    /// A failure of this kind, from a message or another error.
    pub fn new(kind: ErrorKind, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { kind, cause: cause.into(), span: None }
    }

    /// A file or the data given cannot be used.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    /// A setting is out of range, or does not go with another.
    pub fn setting(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setting, message.into())
    }

    /// This failure, with the bytes of a rule's text that are at fault.
    #[must_use]
    pub fn with_span(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// The bytes at fault, if a rule's text does not parse.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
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
