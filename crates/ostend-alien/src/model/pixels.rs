//! Image features for the pixel-GCM.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::geometry::{Figure, Kit, Point};
use crate::picture::as_seen;
use crate::{Error, Result};

type Network = dyn Fn(&[u8]) -> Result<Vec<f32>, String> + Send + Sync;
type Memory = HashMap<Vec<Vec<Point>>, Arc<[f32]>>;

/// A function from a figure's image to its features. Each distinct figure is encoded once.
#[derive(Clone)]
pub struct Encoder {
    network: Arc<Network>,
    memory: Arc<Mutex<Memory>>,
    cache: Option<PathBuf>,
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("cache", &self.cache).finish_non_exhaustive()
    }
}

impl Encoder {
    /// The width and height of the images, in pixels.
    pub const SIZE: u32 = 224;

    /// The encoder that calls `network` with an image's RGB bytes, row by row: black outlines on white.
    pub fn new(network: impl Fn(&[u8]) -> Result<Vec<f32>, String> + Send + Sync + 'static) -> Self {
        Self { network: Arc::new(network), memory: Arc::default(), cache: None }
    }

    /// The encoder that also keeps features between runs in `folder`, which must serve this network alone.
    #[must_use]
    pub fn cached_in(self, folder: impl AsRef<Path>) -> Self {
        Self { cache: Some(folder.as_ref().to_owned()), ..self }
    }

    /// The cosine distance between two figures' features.
    pub(crate) fn distance(&self, kit: &Kit, a: Figure, b: Figure) -> Result<f64> {
        let (a, b) = (self.features(kit, a)?, self.features(kit, b)?);
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
        let cosine = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        if a.len() != b.len() || !cosine.is_finite() {
            return Err(Error::Features("they must be finite, not all zero, and as many for every image".into()));
        }
        Ok((1.0 - cosine).max(0.0))
    }

    fn features(&self, kit: &Kit, figure: Figure) -> Result<Arc<[f32]>> {
        let mut key: Vec<_> = figure.parts().iter().map(|&part| kit.outline(part)).collect();
        key.sort_unstable();
        // The kit's span sets the scale of the image.
        key.push(vec![[kit.catalogue_span; 2]]);
        let memory = || self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = memory().get(&key) {
            return Ok(known.clone());
        }
        let features: Arc<[f32]> = self.encode(&as_seen(&key[..key.len() - 1], kit.catalogue_span, Self::SIZE))?.into();
        memory().insert(key, features.clone());
        Ok(features)
    }

    fn encode(&self, image: &[u8]) -> Result<Vec<f32>> {
        let Some(folder) = &self.cache else { return (self.network)(image).map_err(Error::Features) };
        let path = folder.join(format!("{:032x}.v1.json", fnv1a(image)));
        if let Some(features) = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(features);
        }
        let features = (self.network)(image).map_err(Error::Features)?;
        // A cache that cannot be written only costs time.
        if let (Ok(()), Ok(text)) = (std::fs::create_dir_all(folder), serde_json::to_vec(&features)) {
            ostend_scene::write_atomic(path, text).ok();
        }
        Ok(features)
    }
}

/// A hash that is the same in every release, unlike the standard library's.
fn fnv1a(bytes: &[u8]) -> u128 {
    let step = |hash: u128, &byte: &u8| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b);
    bytes.iter().fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, step)
}
