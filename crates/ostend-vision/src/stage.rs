//! The two stages of perception, which anyone can implement.

use ostend_base::Control;
use ostend_scene::{Scene, Schema};
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::{Features, Image, Result};

/// What a rule file says of one stage: enough for the stage's own code to make it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// What it is called.
    pub name: String,
    /// Change it whenever the stage's output may change. A stage with none is neither cached nor stored.
    pub version: Option<String>,
    /// Whatever else its output depends on, such as prompts or prototypes.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub settings: serde_json::Value,
}

impl Stage {
    /// A stage with no settings.
    pub fn new(name: impl Into<String>, version: Option<&str>) -> Self {
        Self { name: name.into(), version: version.map(str::to_owned), settings: serde_json::Value::Null }
    }

    /// This stage with these settings.
    #[must_use]
    pub fn with_settings(self, settings: serde_json::Value) -> Self {
        Self { settings, ..self }
    }

    /// A short name for all of it, if it has a version.
    pub(crate) fn digest(&self) -> Option<String> {
        Some(digest(&[&self.name, self.version.as_ref()?, &self.settings.to_string()].map(String::as_bytes)))
    }
}

/// The costly stage, from an image to features. They are cached by the image's content and [`Self::stage`].
pub trait Encoder: Send + Sync {
    /// Its name, version and settings.
    fn stage(&self) -> Stage;

    /// The features of an image.
    fn encode(&self, image: &Image) -> Result<Features>;

    /// Fetches and loads what [`Self::encode`] needs. It is not called for images that are all in the cache.
    fn prepare(&self, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// What keys its entries in the cache.
    #[doc(hidden)]
    fn key(&self) -> Option<String> {
        self.stage().digest()
    }
}

/// The cheap stage, from features to a scene. It runs each time, so that other words or thresholds read no image again.
pub trait Decoder: Send + Sync {
    /// Its name, version and settings.
    fn stage(&self) -> Stage;

    /// The scene, with boxes in the image's pixels and any id. Doubtful objects are included, with low scores.
    fn decode(&self, features: &Features) -> Result<Scene>;

    /// The attributes that the scenes' values refer to. If it [`Self::is_serial`], attributes and values may be added
    /// after the others as images come.
    fn schema(&self) -> Schema;

    /// The score from which to believe an object, when no examples say better.
    fn threshold(&self) -> f32 {
        0.0
    }

    /// Whether both stages must see one image at a time, in order.
    fn is_serial(&self) -> bool {
        false
    }
}
