//! Passing images to networks, and their detections back as objects.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use image::RgbImage;
use image::imageops::{self, FilterType};
use ostend_neural::{Detection, Image};
use ostend_scene::{BoundingBox, Object, Value, read_text};
use serde::de::DeserializeOwned;

use crate::Result;

/// Detectors report objects down to this score, so that a learner can choose the threshold.
pub(crate) const LOWEST_SCORE: f32 = 0.05;

/// The size of the same proportions whose longer side is `side`.
pub(crate) fn fitted((width, height): (u32, u32), side: u32) -> (u32, u32) {
    let scaled =
        |length: u32| ((f64::from(length) * f64::from(side) / f64::from(width.max(height))).round() as u32).max(1);
    (scaled(width), scaled(height))
}

/// An anti-aliased copy at another size.
pub(crate) fn resized(image: &RgbImage, (width, height): (u32, u32)) -> RgbImage {
    // Averaging boxes of pixels is much quicker, and as good when they are large.
    if image.width() >= 4 * width {
        imageops::thumbnail(image, width, height)
    } else {
        imageops::resize(image, width, height, FilterType::Triangle)
    }
}

pub(crate) fn network_image(image: RgbImage) -> Result<Image> {
    Image::new(image.width(), image.height(), image.into_raw())
}

/// Runs `detect` on a copy of the image at `size`, and scales the boxes back.
pub(crate) fn detect_at(
    image: &RgbImage,
    size: (u32, u32),
    detect: impl FnOnce(&Image) -> Vec<Detection>,
) -> Result<Vec<Object>> {
    let (across, down) = (image.width() as f32 / size.0 as f32, image.height() as f32 / size.1 as f32);
    let found = detect(&network_image(resized(image, size))?).into_iter();
    let objects = found.filter_map(|Detection { bounds: [x0, y0, x1, y1], score, values, .. }| {
        object(image, [x0 * across, y0 * down, x1 * across, y1 * down], score, values)
    });
    Ok(objects.collect())
}

/// The object with this box, cut to the image, unless nothing is left of it.
pub(crate) fn object(
    image: &RgbImage,
    edges: [f32; 4],
    score: f32,
    values: impl IntoIterator<Item = usize>,
) -> Option<Object> {
    object_within([image.width() as f32, image.height() as f32], edges, score, values)
}

/// The same for an image of this width and height.
pub(crate) fn object_within(
    [width, height]: [f32; 2],
    [x0, y0, x1, y1]: [f32; 4],
    score: f32,
    values: impl IntoIterator<Item = usize>,
) -> Option<Object> {
    let cut = |edge: f32, length: f32| (edge.clamp(0.0, length) * 100.0).round() / 100.0;
    let bounds = BoundingBox::new(cut(x0, width), cut(y0, height), cut(x1, width), cut(y1, height));
    let object = Object::new(bounds, values.into_iter().map(Value::named)).with_score(score);
    (bounds.width() > 0.0 && bounds.height() > 0.0).then_some(object)
}

/// A model's classes as the values of an attribute: without unused ids, and each name once.
pub(crate) struct Classes {
    pub(crate) names: Vec<String>,
    /// For each of the model's ids, a position in `names`.
    positions: Vec<Option<usize>>,
}

impl Classes {
    pub(crate) fn new(by_id: &[String]) -> Self {
        let (mut names, mut seen) = (Vec::new(), HashMap::new());
        let positions = by_id.iter().map(|name| {
            (!matches!(name.as_str(), "" | "N/A")).then(|| {
                *seen.entry(name).or_insert_with(|| {
                    names.push(name.clone());
                    names.len() - 1
                })
            })
        });
        Self { positions: positions.collect(), names }
    }

    /// How many ids the model has.
    pub(crate) fn ids(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn position(&self, id: usize) -> Option<usize> {
        self.positions.get(id).copied().flatten()
    }
}

/// Reads `id2label` from a Hugging Face `config.json`.
pub(crate) fn configured_classes(path: &Path) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Config {
        id2label: BTreeMap<u16, String>,
    }
    Ok(listed_by_id(read_json::<Config>(path)?.id2label))
}

/// The names in the order of their ids, with an empty one for each unused id.
pub(crate) fn listed_by_id(mut names: BTreeMap<u16, String>) -> Vec<String> {
    let last = names.keys().next_back().copied();
    last.into_iter().flat_map(|last| 0..=last).map(|id| names.remove(&id).unwrap_or_default()).collect()
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    Ok(serde_json::from_str(&read_text(path)?).map_err(|error| ostend_scene::Error::json(path, &error))?)
}
