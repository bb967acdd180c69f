//! What can go wrong.

use ostend_lang::{ParseError, TermError};

/// The result of anything here that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file of a model cannot be read or written.
    #[error(transparent)]
    File(#[from] ostend_scene::Error),
    /// An entry's text has a fault.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// An entry or a program is ill-typed.
    #[error(transparent)]
    Term(#[from] TermError),
    /// The recognition network failed.
    #[error(transparent)]
    Network(#[from] ostend_neural::Error),
    /// A search on another machine failed.
    #[error("{0}")]
    Worker(crate::WorkerError),
    /// A request that does not suit the model.
    #[error("{0}")]
    Refused(String),
}

pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Refused(message.into()))
}
