//! Extractors that Ostend trained, and the folder that holds one.

use std::fs;
use std::path::Path;

use image::RgbImage;
use ostend_neural::detector::Detector;
use ostend_scene::{Object, Schema, parse_versioned, read_text, write_atomic};

use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::error::{reading, unfit};
use crate::extractors::network::{LOWEST_SCORE, detect_at, fitted};

use crate::{Extractor, Finder, Identity, Result};

pub(crate) const MANIFEST: &str = "extractor.json";
/// The longer sides at which a trained extractor can read images.
pub(crate) const SIZES: std::ops::RangeInclusive<u32> = 32..=2048;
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

impl Manifest {
    fn check(&self) -> Result<(), String> {
        if !SIZES.contains(&self.size) {
            return Err(format!("`size` must be from {} to {}", SIZES.start(), SIZES.end()));
        } else if !(0.0..=1.0).contains(&self.threshold) {
            return Err("`threshold` must be from 0 to 1".to_owned());
        }
        self.schema.check().map_err(|cause| format!("{cause}; correct it, or train the extractor again"))
    }

    /// Writes an extractor's folder.
    pub(crate) fn save(&self, detector: &Detector, folder: &Path) -> Result<()> {
        let path = folder.join(MANIFEST);
        let json = serde_json::to_string_pretty(self).map_err(unfit(&path))?;
        write_atomic(folder.join(WEIGHTS), detector.to_bytes())?;
        Ok(write_atomic(path, json + "\n")?)
    }
}

/// The `clevr` extractor, which lies inside the binary. `scripts/train_clevr` makes its files.
pub(crate) fn clevr() -> Result<Extractor> {
    const BYTES: &[u8] = include_bytes!("../../weights/clevr/weights.safetensors");
    const _: () = assert!(BYTES.len() <= 5_000_000, "every user carries these weights");
    let manifest = include_str!("../../weights/clevr/extractor.json");
    from_parts(Path::new("clevr"), manifest, BYTES, &|fingerprint| Ok(Identity::new("clevr", fingerprint)))
}

pub(crate) fn from_folder(folder: &Path) -> Result<Extractor> {
    let (manifest, weights) = (read_text(&folder.join(MANIFEST))?, folder.join(WEIGHTS));
    let weights = fs::read(&weights).map_err(reading(&weights))?;
    from_parts(folder, &manifest, &weights, &|fingerprint| Identity::of_path(folder, fingerprint))
}

/// From the contents of a folder's two files.
fn from_parts(
    name: &Path,
    manifest: &str,
    weights: &[u8],
    identity: &dyn Fn(String) -> Result<Identity>,
) -> Result<Extractor> {
    let manifest: Manifest = parse_versioned(&name.join(MANIFEST), manifest.as_bytes(), VERSION, |error| error)?;
    let detector = Detector::from_bytes(weights).map_err(unfit(&name.join(WEIGHTS)))?;
    let counts: Vec<usize> = manifest.schema.attributes.iter().map(|attribute| attribute.values.len()).collect();
    if counts != detector.design().attributes {
        let cause = format!("its attributes do not suit {WEIGHTS}; restore both files from the same training run");
        return Err(unfit(&name.join(MANIFEST))(cause));
    }
    manifest.check().map_err(unfit(&name.join(MANIFEST)))?;
    let meaning = serde_json::to_vec(&(manifest.size, &manifest.schema)).map_err(unfit(name))?;
    let Manifest { size, threshold, schema, .. } = manifest;
    Ok(Extractor::of(identity(digest(&[&meaning, weights]))?, schema, threshold, Box::new(Trained { size, detector })))
}

struct Trained {
    size: u32,
    detector: Detector,
}

impl Finder for Trained {
    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        detect_at(image, fitted(image.dimensions(), self.size), |input| self.detector.detect(input, LOWEST_SCORE))
    }
}
