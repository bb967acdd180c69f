//! DETR-style models: a row of class logits and a box, in shares of the image, for each query.

use std::path::Path;

use image::RgbImage;
use ostend_neural::best;
use ostend_neural::hub::CONFIG;
use serde::Deserialize;

use super::names::companion;
use super::{Candidate, Onnx, corners};
use crate::Result;
use crate::error::unfit;
use crate::extractors::coco::DETR_THRESHOLD;
use crate::extractors::network::{LOWEST_SCORE, read_json, resized};

/// The score from which to believe a model that scores each class by itself.
const SIGMOID_THRESHOLD: f32 = 0.5;

/// The kinds of model whose classes compete in a softmax with "no object".
const SOFTMAX_KINDS: [&str; 3] = ["detr", "yolos", "table-transformer"];

/// The part of a Hugging Face `preprocessor_config.json` that changes the levels of pixels.
#[derive(Debug, Deserialize)]
#[serde(default)]
struct Levels {
    do_normalize: bool,
    image_mean: [f32; 3],
    image_std: [f32; 3],
}

impl Default for Levels {
    fn default() -> Self {
        Self { do_normalize: true, image_mean: ostend_neural::Image::MEAN, image_std: ostend_neural::Image::DEVIATION }
    }
}

#[derive(Debug, Deserialize)]
struct Config {
    model_type: Option<String>,
}

#[derive(Debug)]
pub struct Detr {
    size: Option<(u32, u32)>,
    levels: Levels,
    kind: Option<String>,
}

impl Detr {
    pub fn new(model: &Path, size: Option<(u32, u32)>) -> Result<Self> {
        let levels = companion(model, "preprocessor_config.json").map(|path| read_json(&path)).transpose()?;
        let config: Option<Config> = companion(model, CONFIG).map(|path| read_json(&path)).transpose()?;
        Ok(Self { size, levels: levels.unwrap_or_default(), kind: config.and_then(|config| config.model_type) })
    }

    pub fn threshold(&self) -> f32 {
        let is_overconfident = self.kind.as_deref().is_some_and(|kind| SOFTMAX_KINDS.contains(&kind));
        if is_overconfident { DETR_THRESHOLD } else { SIGMOID_THRESHOLD }
    }

    pub(super) fn detect(&self, onnx: &Onnx, image: &RgbImage) -> Result<Vec<Candidate>> {
        let size = self.size.unwrap_or_else(|| ostend_neural::Detr::input_size(image.width(), image.height()));
        let Levels { do_normalize, image_mean, image_std } = self.levels;
        let (mean, deviation) = if do_normalize { (image_mean, image_std) } else { ([0.0; 3], [1.0; 3]) };
        let [logits, boxes] = onnx.run(&resized(image, size), mean, deviation)?;
        let ids = onnx.classes.ids();
        if !(ids..=ids + 1).contains(&logits.columns) || (boxes.rows, boxes.columns) != (logits.rows, 4) {
            return Err(unfit(&onnx.path)(format!(
                "its {} logits and {} coordinates a box do not suit {ids} class names; list one name for each id",
                logits.columns, boxes.columns
            )));
        }
        let extent = [image.width() as f32, image.height() as f32];
        let read = |(row, bounds): (&[f32], &[f32])| {
            let (id, logit) = best(&row[..ids]);
            // One logit more than there are classes is "no object", in a softmax.
            let rivals = if row.len() > ids { row } else { &[logit, 0.0] };
            let score = 1.0 / rivals.iter().map(|rival| (rival - logit).exp()).sum::<f32>();
            let bounds = corners(bounds);
            Candidate { bounds: std::array::from_fn(|side| bounds[side] * extent[side % 2]), score, id }
        };
        let found = logits.values.chunks(logits.columns).zip(boxes.values.chunks(4)).map(read);
        Ok(found.filter(|candidate| candidate.score >= LOWEST_SCORE).collect())
    }
}
