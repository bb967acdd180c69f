//! What can stop an experiment.

/// The result of an experiment.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read, written or used.
    #[error(transparent)]
    File(#[from] ostend_scene::Error),
    /// The baseline cannot be trained or run.
    #[error(transparent)]
    Network(#[from] ostend_neural::Error),
    /// The caller asked to stop.
    #[error("interrupted")]
    Stopped,
}
