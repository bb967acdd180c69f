//! DETR-style models: a row of class logits and a box, in shares of the image, for each query.

use std::path::Path;

use image::RgbImage;
use ostend_neural::hub::CONFIG;
use ostend_neural::{Image, best};
use serde::Deserialize;

use super::names::companion;
use super::{Candidate, Levels, Onnx, corners, is_usable};
use crate::Result;
use crate::error::unfit;
use crate::extractors::coco::DETR_THRESHOLD;
use crate::extractors::network::{LOWEST_SCORE, read_json};
use crate::resize::{opencv, pillow};

/// The score from which to believe a model that scores each class by itself.
const SIGMOID_THRESHOLD: f32 = 0.5;
/// The kinds of model whose classes compete in a softmax with "no object".
const SOFTMAX_KINDS: [&str; 3] = ["detr", "yolos", "table-transformer"];
/// How the names start of the kinds whose processor, unless told otherwise, makes a square and does not normalise.
const SQUARE_KINDS: [&str; 2] = ["rt_detr", "d_fine"];
const SQUARE: Size = Size::Exact { width: 640, height: 640 };
/// The shorter side and the longest, for the others.
const EDGES: [u32; 2] = [800, 1333];

/// What a Hugging Face `preprocessor_config.json` says of pixels.
#[derive(Debug, Default, Deserialize)]
struct Processor {
    do_normalize: Option<bool>,
    do_rescale: Option<bool>,
    image_mean: Option<[f32; 3]>,
    image_std: Option<[f32; 3]>,
    size: Option<Size>,
    max_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "a `size` of `height` and `width`, of `shortest_edge`, or of `max_height` and `max_width`"
)]
enum Size {
    Exact { width: u32, height: u32 },
    Within { max_width: u32, max_height: u32 },
    Edges { shortest_edge: u32, longest_edge: Option<u32> },
    Shortest(u32),
}

#[derive(Debug, Deserialize)]
struct Config {
    model_type: Option<String>,
}

#[derive(Debug)]
pub struct Detr {
    fixed: Option<(u32, u32)>,
    processor: Processor,
    kind: Option<String>,
    is_rf_detr: bool,
}

impl Detr {
    pub fn new(model: &Path, fixed: Option<(u32, u32)>, is_rf_detr: bool) -> Result<Self> {
        let processor = companion(model, "preprocessor_config.json").map(|path| read_json(&path)).transpose()?;
        let config: Option<Config> = companion(model, CONFIG).map(|path| read_json(&path)).transpose()?;
        Ok(Self {
            fixed,
            processor: processor.unwrap_or_default(),
            kind: config.and_then(|it| it.model_type),
            is_rf_detr,
        })
    }

    /// What rule files hold a digest of, so it stays as it is.
    pub fn signature(&self) -> String {
        let (Processor { do_normalize, .. }, Levels { mean, deviation }) = (&self.processor, self.normal_levels());
        let levels =
            format!("do_normalize: {}, image_mean: {mean:?}, image_std: {deviation:?}", do_normalize.unwrap_or(true));
        format!("Detr(Detr {{ size: {:?}, levels: Levels {{ {levels} }}, kind: {:?} }})", self.fixed, self.kind)
    }

    pub fn threshold(&self) -> f32 {
        let is_overconfident = self.kind.as_deref().is_some_and(|kind| SOFTMAX_KINDS.contains(&kind));
        if is_overconfident { DETR_THRESHOLD } else { SIGMOID_THRESHOLD }
    }

    fn is_square(&self) -> bool {
        self.kind.as_deref().is_some_and(|kind| SQUARE_KINDS.iter().any(|start| kind.starts_with(start)))
    }

    fn normal_levels(&self) -> Levels {
        Levels {
            mean: self.processor.image_mean.unwrap_or(Image::MEAN),
            deviation: self.processor.image_std.unwrap_or(Image::DEVIATION),
        }
    }

    fn levels(&self) -> Levels {
        let plain = Levels { mean: [0.0; 3], deviation: [1.0; 3] };
        let Levels { mean, deviation } =
            if self.processor.do_normalize.unwrap_or(!self.is_square()) { self.normal_levels() } else { plain };
        let white = if self.processor.do_rescale == Some(false) { 255.0 } else { 1.0 };
        Levels { mean: mean.map(|it| it / white), deviation: deviation.map(|it| it / white) }
    }

    /// The size that the processor gives an image.
    fn size(&self, own: (u32, u32)) -> (u32, u32) {
        let usual = if self.is_square() { SQUARE } else { Size::Shortest(EDGES[0]) };
        let (sides, longest) = (<[u32; 2]>::from(own).map(f64::from), self.processor.max_size.unwrap_or(EDGES[1]));
        let (short, long) = (sides[0].min(sides[1]), sides[0].max(sides[1]));
        let between = |shortest: u32, longest: u32| {
            let wanted = f64::from(shortest).min(f64::from(longest) * short / long);
            let is_kept = wanted.round() == short;
            sides.map(|side| {
                if is_kept {
                    side
                } else if side == short {
                    wanted.round()
                } else {
                    wanted * side / short
                }
            })
        };
        let sides = match self.processor.size.unwrap_or(usual) {
            Size::Exact { width, height } => [width, height].map(f64::from),
            Size::Within { max_width, max_height } => {
                sides.map(|it| it * (f64::from(max_width) / sides[0]).min(f64::from(max_height) / sides[1]))
            }
            Size::Edges { shortest_edge, longest_edge } => between(shortest_edge, longest_edge.unwrap_or(u32::MAX)),
            Size::Shortest(shortest) => between(shortest, longest),
        };
        sides.map(|it| (it as u32).max(1)).into()
    }

    pub(super) fn detect(&self, onnx: &Onnx, image: &RgbImage) -> Result<Vec<Candidate>> {
        let (width, height) = self.fixed.unwrap_or_else(|| self.size(image.dimensions()));
        if !is_usable(width as usize, height as usize) {
            return Err(unfit(&onnx.path)(format!(
                "its processor asks for an image of {width} x {height}; give it a smaller `size`"
            )));
        }
        // RF-DETR resizes with no smoothing.
        let input = if self.is_rf_detr { opencv::bilinear } else { pillow::bilinear }(image, width, height);
        let ([logits, boxes], ids) = (onnx.run(&input, self.levels())?, onnx.classes.ids());
        if !(ids..=ids + 1).contains(&logits.columns) || (boxes.rows, boxes.columns) != (logits.rows, 4) {
            return Err(unfit(&onnx.path)(format!(
                "its {} logits and {} coordinates a box do not suit {ids} class names; list one name for each id",
                logits.columns, boxes.columns
            )));
        }
        // One logit more than there are classes is "no object", in a softmax; but RF-DETR's is only left over.
        let is_softmax = logits.columns > ids && !self.is_rf_detr && !self.is_square();
        let extent = [image.width() as f32, image.height() as f32];
        let read = |(row, bounds): (&[f32], &[f32])| {
            let bounds = std::array::from_fn(|side| corners(bounds)[side] * extent[side % 2]);
            let share =
                |logit: f32, rivals: &[f32]| 1.0 / rivals.iter().map(|rival| (rival - logit).exp()).sum::<f32>();
            let scores = match best(&row[..ids]) {
                (id, logit) if is_softmax => vec![(id, share(logit, row))],
                _ => row[..ids].iter().map(|&logit| share(logit, &[logit, 0.0])).enumerate().collect(),
            };
            scores.into_iter().map(move |(id, score)| Candidate { bounds, score, id, points: Vec::new() })
        };
        let found = logits.values.chunks(logits.columns).zip(boxes.values.chunks(4)).flat_map(read);
        Ok(found.filter(|candidate| candidate.score >= LOWEST_SCORE).collect())
    }
}
