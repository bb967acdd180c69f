//! A way from images to scenes, made of two stages.

use std::fmt;
use std::path::{self, Path};
use std::sync::Arc;

use image::RgbImage;
use ostend_base::Control;
use ostend_scene::{Attributes, Object, Scene, Schema};
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::error::reading;
use crate::{Decoder, Encoder, Error, Features, Image, Result, Stage};

/// What a rule file stores to find its extractor again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// A built-in name, an absolute path, or the names of the user's stages.
    pub name: String,
    /// Differs whenever the objects found may differ: a digest of the weights and settings, or a revision.
    pub fingerprint: String,
    /// The user's stages, if it is made of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Stage>,
}

impl Identity {
    /// That of one of Ostend's own extractors.
    pub fn new(name: impl Into<String>, fingerprint: String) -> Self {
        Self { name: name.into(), fingerprint, stages: Vec::new() }
    }

    /// Links are not followed: a model's other files lie beside its name, not beside its content.
    pub(crate) fn of_path(model: &Path, fingerprint: String) -> Result<Self> {
        Ok(Self::new(path::absolute(model).map_err(reading(model))?.display().to_string(), fingerprint))
    }
}

/// What makes an extractor whose features are simply its detections.
pub trait Finder: Send + Sync {
    /// The objects of an image, with boxes in its pixels. Doubtful ones are included, with low scores.
    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>>;

    /// See [`Encoder::prepare`].
    fn prepare(&self, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// What else keys the cache than the model's fingerprint, which rule files hold.
    fn revision(&self) -> String {
        String::new()
    }
}

/// A [`Finder`] as both stages.
struct Found {
    about: Arc<(Identity, Schema)>,
    threshold: f32,
    finder: Box<dyn Finder>,
}

impl Encoder for Found {
    fn stage(&self) -> Stage {
        Stage::new(&self.about.0.name, Some(&self.about.0.fingerprint))
    }

    fn encode(&self, image: &Image) -> Result<Features> {
        let image = image.rgb()?;
        let mut features = Features::new(image.width(), image.height());
        features.detections = self.finder.extract(&image)?;
        Ok(features)
    }

    fn prepare(&self, control: &Control) -> Result<()> {
        self.finder.prepare(control)
    }

    /// With no name in it, so that a model keeps its entries when it is moved.
    fn key(&self) -> Option<String> {
        Some(self.about.0.fingerprint.clone() + &self.finder.revision())
    }
}

impl Decoder for Found {
    fn stage(&self) -> Stage {
        Encoder::stage(self)
    }

    fn decode(&self, features: &Features) -> Result<Scene> {
        let scene = Scene::new("", features.width, features.height, features.detections.clone());
        scene.check(&self.about.1).map(|()| scene).map_err(Error::input)
    }

    fn schema(&self) -> Schema {
        self.about.1.clone()
    }

    fn threshold(&self) -> f32 {
        self.threshold
    }
}

/// A way to find the objects in images. Opening one is cheap: weights load at the first image that is not cached.
#[derive(Clone)]
pub struct Extractor {
    encoder: Arc<dyn Encoder>,
    decoder: Arc<dyn Decoder>,
    about: Arc<(Identity, Schema)>,
}

impl Extractor {
    /// The extractor of a finder whose objects have this `schema`, and are to be believed from this `threshold`.
    #[doc(hidden)]
    pub fn of(identity: Identity, schema: Schema, threshold: f32, finder: Box<dyn Finder>) -> Self {
        let about = Arc::new((identity, schema));
        let both = Arc::new(Found { about: about.clone(), threshold, finder });
        Self { encoder: both.clone(), decoder: both, about }
    }

    pub(crate) fn of_both(identity: Identity, both: Arc<impl Encoder + Decoder + 'static>) -> Self {
        Self { about: Arc::new((identity, both.schema())), encoder: both.clone(), decoder: both }
    }

    /// The extractor with these stages. A rule that is learnt with it stores both, if both have versions: see
    /// `Rule::stages`.
    pub fn from_stages(encoder: Arc<dyn Encoder>, decoder: Arc<dyn Decoder>) -> Self {
        let mut stages = vec![encoder.stage(), decoder.stage()];
        stages.dedup();
        let name = stages.iter().map(|stage| &*stage.name).collect::<Vec<_>>().join(" > ");
        let fingerprint = digest(&[stages.iter().filter_map(Stage::digest).collect::<String>().as_bytes()]);
        Self { about: Arc::new((Identity { name, fingerprint, stages }, decoder.schema())), encoder, decoder }
    }

    /// Its first stage, to use with another last one.
    pub fn encoder(&self) -> &Arc<dyn Encoder> {
        &self.encoder
    }

    /// Its last stage.
    pub fn decoder(&self) -> &Arc<dyn Decoder> {
        &self.decoder
    }

    /// The user's stages, as a rule file stores them; none for one of Ostend's own.
    pub fn stages(&self) -> &[Stage] {
        &self.about.0.stages
    }

    /// The built-in name, the path of the model, or the names of its stages.
    pub fn name(&self) -> &str {
        &self.about.0.name
    }

    /// The attributes that its objects are known to have before it runs.
    pub fn schema(&self) -> &Attributes {
        &self.about.1
    }

    /// What a rule file stores; `None` if a stage has no version.
    #[doc(hidden)]
    pub fn identity(&self) -> Option<&Identity> {
        Some(&self.about.0).filter(|it| it.stages.iter().all(|stage| stage.version.is_some()))
    }
}

impl fmt::Debug for Extractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Extractor").field(&self.name()).finish()
    }
}
