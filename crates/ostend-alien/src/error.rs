//! What can be wrong with a request about alien figures.

use std::sync::atomic::{AtomicBool, Ordering};

use ostend_base::ErrorKind;

/// The result of anything in this module that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in the input. The message names the item and says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A token does not name a figure.
    #[error("the token `{token}` {cause}")]
    Token {
        /// The token as given, cut short if it is long.
        token: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A typed program cannot be read or run.
    #[error("in the program `{program}`: {cause}")]
    Program {
        /// The program, or the part at fault, cut short if it is long.
        program: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A trial's primitives, or a primitive's outline, cannot be used.
    #[error("{0}")]
    Primitives(String),
    /// Some placed parts do not make a figure.
    #[error("the parts do not make a figure: {0}")]
    Placement(String),
    /// A concept was asked for with no example of it.
    #[error("there are no examples; give at least one token, such as A+0")]
    NoExamples,
    /// A model, parameter, condition or setting is unknown, out of range or does not suit the task.
    #[error("{0}")]
    Setting(String),
    /// The network behind the pixel-GCM failed.
    #[error("cannot compute image features: {0}")]
    Features(String),
    /// The caller stopped the work.
    #[error("cancelled")]
    Cancelled,
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] ostend_scene::Error),
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Checks that a count of `things` is from 1 to `most`.
pub(crate) fn within(things: &str, count: usize, most: usize) -> Result<usize> {
    let outside = || Error::Setting(format!("the number of {things} is {count}; it must be from 1 to {most}"));
    Some(count).filter(|count| (1..=most).contains(count)).ok_or_else(outside)
}

/// Fails once the caller has set `cancel`.
pub(crate) fn proceed(cancel: &AtomicBool) -> Result<()> {
    if cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
}

impl From<Error> for ostend_base::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::File(error) => error.into(),
            Error::Program { .. } => Self::new(ErrorKind::Rule, error),
            Error::Cancelled => Self::new(ErrorKind::Cancelled, error),
            Error::Setting(_) => Self::new(ErrorKind::Setting, error),
            Error::Features(_) => Self::new(ErrorKind::Extractor, error),
            _ => Self::new(ErrorKind::Input, error),
        }
    }
}
