//! What can go wrong.

use std::path::PathBuf;

/// The result of anything here that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A model is not in the cache and could not be fetched.
    #[error(
        "cannot download {model}: {reason}. Without a network, copy config.json and model.safetensors from \
         https://huggingface.co/{model} into a folder and name that folder instead, or set HF_ENDPOINT to a mirror"
    )]
    Download {
        /// The model's name on the hub.
        model: String,
        /// Why not.
        reason: String,
    },
    /// A pretrained model's file is damaged or holds another model.
    #[error("{}: {reason}; delete the file and download it again", path.display())]
    Pretrained {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Weights that Ostend wrote do not read back.
    #[error("the weights are damaged ({0}); restore the file or train again")]
    Damaged(String),
    /// Weights come from a later release.
    #[error("the weights have format version {0}, which is newer than this release reads; upgrade Ostend")]
    Newer(u32),
    /// Data does not suit the network.
    #[error("{0}")]
    Input(String),
    /// The loss or its gradient is not finite. The weights are those from before the step.
    #[error("training stopped at step {step}: the loss is not finite; look for extreme values in the training data")]
    Diverged {
        /// The step that failed, from 1.
        step: u64,
    },
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}

/// Refuses input that does not meet `condition`.
pub(crate) fn require(condition: bool, message: impl FnOnce() -> String) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Input(message())) }
}
