//! Extractors that Ostend trained, and the folder that holds one.

use std::fs;
use std::path::Path;

use image::RgbImage;
use ostend_neural::detector::Detector;
use ostend_scene::{Object, Schema, read_text, write_atomic};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::network::{LOWEST_SCORE, detect_at, fitted};
use crate::training::SIZES;
use crate::{Error, Extractor, Identity, Result};

pub(crate) const MANIFEST: &str = "extractor.json";
const WEIGHTS: &str = "weights.safetensors";

/// The version of the manifest and of checkpoints.
pub(crate) const VERSION: u64 = 1;

/// What the weights do not say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) version: u64,
    /// The longer side at which images are read.
    pub(crate) size: u32,
    pub(crate) threshold: f32,
    #[serde(flatten)]
    pub(crate) schema: Schema,
}

/// Parses JSON that has a `version`, which is checked first because a newer file may differ in anything else.
pub(crate) fn parse_versioned<T: DeserializeOwned>(json: &[u8], path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    let malformed = |error| ostend_scene::Error::json(path, &error);
    let Header { version } = serde_json::from_slice(json).map_err(malformed)?;
    if version > VERSION {
        return Err(ostend_scene::Error::newer_version(path, version, VERSION).into());
    }
    Ok(serde_json::from_slice(json).map_err(malformed)?)
}

impl Manifest {
    /// Writes an extractor's folder.
    pub(crate) fn save(&self, detector: &Detector, folder: &Path) -> Result<()> {
        let path = folder.join(MANIFEST);
        let json = serde_json::to_string_pretty(self).map_err(Error::model(&path))?;
        write_atomic(folder.join(WEIGHTS), detector.to_bytes())?;
        Ok(write_atomic(path, json + "\n")?)
    }
}

pub(crate) struct Trained {
    manifest: Manifest,
    identity: Identity,
    detector: Detector,
}

impl Trained {
    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        let (manifest, weights) = (read_text(&folder.join(MANIFEST))?, folder.join(WEIGHTS));
        let trained = Self::from_parts(folder, &manifest, &fs::read(&weights).map_err(Error::reading(&weights))?)?;
        Ok(Self { identity: Identity::of_path(folder, trained.identity.fingerprint)?, ..trained })
    }

    /// From the contents of a folder's two files.
    pub(crate) fn from_parts(name: &Path, manifest: &str, weights: &[u8]) -> Result<Self> {
        let manifest: Manifest = parse_versioned(manifest.as_bytes(), &name.join(MANIFEST))?;
        let detector = Detector::from_bytes(weights).map_err(Error::model(&name.join(WEIGHTS)))?;
        let counts: Vec<usize> = manifest.schema.attributes.iter().map(|attribute| attribute.values.len()).collect();
        if counts != detector.design().attributes {
            let cause = format!("its attributes do not suit {WEIGHTS}; restore both files from the same training run");
            return Err(Error::model(&name.join(MANIFEST))(cause));
        }
        if !SIZES.contains(&manifest.size) {
            let cause = format!("`size` must be from {} to {}", SIZES.start(), SIZES.end());
            return Err(Error::model(&name.join(MANIFEST))(cause));
        }
        let meaning = serde_json::to_vec(&(manifest.size, &manifest.schema)).map_err(Error::model(name))?;
        let identity = Identity { name: name.display().to_string(), fingerprint: digest(&[&meaning, weights]) };
        Ok(Self { manifest, identity, detector })
    }
}

impl Extractor for Trained {
    fn schema(&self) -> &Schema {
        &self.manifest.schema
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn threshold(&self) -> f32 {
        self.manifest.threshold
    }

    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        let size = fitted(image.dimensions(), self.manifest.size);
        detect_at(image, size, |input| self.detector.detect(input, LOWEST_SCORE))
    }
}
