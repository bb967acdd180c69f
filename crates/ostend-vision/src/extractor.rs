//! The interface that every way of finding objects shares.

use std::path::{self, Path};

use image::RgbImage;
use ostend_scene::{Object, Schema};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Finds the objects in images. Opening one is cheap: large weights load in [`Self::prepare`].
pub trait Extractor: Send + Sync {
    /// The attributes that its objects have.
    fn schema(&self) -> &Schema;

    /// What a rule file stores to find it again.
    fn identity(&self) -> &Identity;

    /// The objects of an image, with boxes in its pixels. Doubtful ones are included, with low scores.
    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>>;

    /// The score from which to believe an object, when no examples say better.
    fn threshold(&self) -> f32 {
        0.0
    }

    /// Fetches and loads what [`Self::extract`] needs, reporting bytes downloaded and bytes in all.
    fn prepare(&self, _download: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
        Ok(())
    }
}

/// Which extractor, in which state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// What [`crate::open`] takes: a built-in name or an absolute path.
    pub name: String,
    /// Differs whenever the objects found may differ: a digest of the weights and settings, or a revision.
    pub fingerprint: String,
}

impl Identity {
    /// Links are not followed: a model's other files lie beside its name, not beside its content.
    pub(crate) fn of_path(model: &Path, fingerprint: String) -> Result<Self> {
        Ok(Self { name: path::absolute(model).map_err(Error::reading(model))?.display().to_string(), fingerprint })
    }
}
