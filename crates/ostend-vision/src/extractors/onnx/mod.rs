//! A user's own detector, exported to ONNX. Its outputs tell which family it is of.

mod detr;
mod names;
mod rows;
mod suppression;
mod yolo;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use image::RgbImage;
use ostend_base::sort_by;
use ostend_neural::Image;
use ostend_scene::{Attribute, Object, Outline, Schema};
use rten::{DataType, Dimension, Model, ModelOptions, NodeId, RunOptions, ThreadPool, Value, ValueType};

use crate::digest::digest;
use crate::error::{reading, unfit};
use crate::extractors::network::{Classes, object};
use crate::{Error, Extractor, Finder, Identity, Result};

/// Raise this when the objects found may change: it keys the cache.
const REVISION: &str = "3";

/// The name of the second input of some DETR exports, which marks the pixels that are not padding.
const MASK: &str = "pixel_mask";

#[derive(Debug)]
enum Family {
    Yolo(yolo::Yolo),
    Detr(detr::Detr),
}

/// A box in the pixels of the original image.
#[derive(Clone, Debug)]
struct Candidate {
    bounds: [f32; 4],
    score: f32,
    id: usize,
    points: Vec<(String, (f32, f32))>,
}

/// A model takes each level, from 0 to 1, less a mean and over a deviation.
#[derive(Clone, Copy)]
struct Levels {
    mean: [f32; 3],
    deviation: [f32; 3],
}

/// An output for one image.
struct Table {
    rows: usize,
    columns: usize,
    values: Vec<f32>,
}

struct Onnx {
    path: PathBuf,
    classes: Classes,
    family: Family,
    model: Model,
    pixels: NodeId,
    mask: Option<NodeId>,
    outputs: Vec<NodeId>,
    suppression: Option<suppression::Suppression>,
    /// As many threads as the pool that first extracts, so that a limit on threads holds here too.
    pool: OnceLock<Arc<ThreadPool>>,
}

pub(crate) fn open(path: &Path) -> Result<Extractor> {
    let refuse = |cause: String, cure: &str| Error::from(ostend_scene::Error::new(path, cause).cure(cure));
    let file = fs::read(path).map_err(reading(path))?;
    let content = digest(&[&file]);
    let suppression = suppression::find(&file);
    let model =
        ModelOptions::with_all_ops().enable_optimization(suppression.is_none()).load_file(path).map_err(|cause| {
            refuse(format!("it does not load as an ONNX model ({cause})"), "export it again, in 32-bit floats")
        })?;
    let name = |id: NodeId| model.node_info(id).and_then(|node| node.name()).unwrap_or_default();
    let (masks, inputs): (Vec<NodeId>, Vec<NodeId>) = model.input_ids().iter().partition(|&&id| name(id) == MASK);
    let &[pixels] = &inputs[..] else {
        let names: Vec<&str> = inputs.iter().map(|&id| name(id)).collect();
        return Err(refuse(format!("its inputs are {names:?}"), "export it with the image as its only input"));
    };
    let size = fixed_size(&model, pixels)
        .map_err(|cause| refuse(cause, "export it for one image of floats, as [1, 3, height, width]"))?;
    let classes = Classes::new(&names::by_id(path, model.metadata())?);
    let named = |names: &[&str]| model.output_ids().iter().copied().find(|&id| names.contains(&name(id)));
    let (family, outputs) = match (named(&["logits", "pred_logits", "labels"]), named(&["pred_boxes", "boxes", "dets"]))
    {
        (Some(logits), Some(boxes)) => {
            (Family::Detr(detr::Detr::new(path, size, name(boxes) == "dets")?), vec![logits, boxes])
        }
        _ => {
            let first = Vec::from_iter(model.output_ids().iter().copied().take(1));
            let rows = first.first().and_then(|&id| fixed(model.node_info(id)?.shape()?.get(1)?));
            let yolo = yolo::Yolo::new(model.metadata(), size, (first.first().map_or("", |&id| name(id)), rows));
            (Family::Yolo(yolo.map_err(unfit(path))?), first)
        }
    };
    let (signature, threshold) = match &family {
        Family::Yolo(yolo) => (yolo.signature(), yolo::THRESHOLD),
        Family::Detr(detr) => (detr.signature(), detr.threshold()),
    };
    let settings = format!("onnx-1 {signature} {:?} {}", classes.names, classes.ids());
    let identity = Identity::of_path(path, digest(&[settings.as_bytes(), content.as_bytes()]))?;
    let schema = Schema::new(vec![Attribute::categorical("class", &classes.names)]);

    let (path, mask, pool) = (path.to_owned(), masks.first().copied(), OnceLock::new());
    let suppression = suppression.and_then(|found| suppression::Suppression::new(found, &model));
    let onnx = Onnx { path, classes, family, model, pixels, mask, outputs, suppression, pool };
    Ok(Extractor::of(identity, schema, threshold, Box::new(onnx)))
}

impl Onnx {
    fn run<const N: usize>(&self, image: &RgbImage, Levels { mean, deviation }: Levels) -> Result<[Table; N]> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let plane = |c: usize| image.pixels().map(move |pixel| (f32::from(pixel[c]) / 255.0 - mean[c]) / deviation[c]);
        let pixels = Value::from_shape([1, 3, height, width], (0..3).flat_map(plane).collect::<Vec<f32>>());
        let mut inputs = vec![(self.pixels, pixels.map_err(unfit(&self.path))?)];
        if let Some(mask) = self.mask {
            // Some exports fix the mask's size; the model scales it to its maps.
            let shape = self.model.node_info(mask).and_then(|node| node.shape()).unwrap_or_default();
            let side = |axis: usize, free: usize| shape.get(axis).and_then(fixed).unwrap_or(free);
            let shape = [1, side(1, height), side(2, width)];
            let ones = Value::from_shape(shape, vec![1_i32; shape.iter().product()]);
            inputs.push((mask, ones.map_err(unfit(&self.path))?));
        }
        let pool = self.pool.get_or_init(|| Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads())));
        let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
        if let Some(suppression) = &self.suppression {
            inputs.extend(suppression.run(&self.model, &inputs, options.clone()).map_err(unfit(&self.path))?);
        }
        let inputs = inputs.into_iter().map(|(id, value)| (id, value.into())).collect();
        let outputs = self.model.run(inputs, &self.outputs, Some(options)).map_err(unfit(&self.path))?;
        let tables = outputs.into_iter().map(|output| {
            let ([1, rows, columns], values) = output.into_shape_vec::<f32, 3>().ok()? else { return None };
            (columns > 0).then_some(Table { rows, columns, values })
        });
        tables.collect::<Option<Vec<_>>>().and_then(|tables| tables.try_into().ok()).ok_or_else(|| {
            unfit(&self.path)(
                "its outputs are neither YOLO's one table of boxes nor DETR's `logits` and `pred_boxes`; \
                 export a detector of one of those kinds",
            )
        })
    }
}

fn fixed(dimension: &Dimension) -> Option<usize> {
    match dimension {
        Dimension::Fixed(length) => Some(*length),
        Dimension::Symbolic(_) => None,
    }
}

/// The width and height that the model's input must have, unless they are free.
fn fixed_size(model: &Model, input: NodeId) -> Result<Option<(u32, u32)>, String> {
    let node = model.node_info(input);
    if let Some(kind) = node.as_ref().and_then(|node| node.dtype())
        && kind != ValueType::Tensor(DataType::Float)
    {
        return Err(format!("its input is a {kind}"));
    }
    let Some(shape) = node.and_then(|node| node.shape()) else { return Ok(None) };
    match shape.iter().map(fixed).collect::<Vec<_>>()[..] {
        [None | Some(1), None | Some(3), Some(height), Some(width)] if is_usable(width, height) => {
            Ok(Some((width as u32, height as u32)))
        }
        [None | Some(1), None | Some(3), None, None] => Ok(None),
        _ => Err(format!("its input has the shape {shape:?}")),
    }
}

fn is_usable(width: usize, height: usize) -> bool {
    (1..=Image::MAX_PIXELS).contains(&(width as u64).saturating_mul(height as u64))
}

fn corners(centre_and_sides: &[f32]) -> [f32; 4] {
    std::array::from_fn(|side| centre_and_sides[side % 2] + centre_and_sides[2 + side % 2] * [-0.5, 0.5][side / 2])
}

impl Finder for Onnx {
    fn revision(&self) -> String {
        format!("{REVISION} {:?}", self.family)
    }

    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        let mut found = match &self.family {
            Family::Yolo(yolo) => yolo.detect(self, image)?,
            Family::Detr(detr) => detr.detect(self, image)?,
        };
        sort_by(&mut found, |a, b| b.score.total_cmp(&a.score));
        let objects = found.into_iter().filter_map(|Candidate { bounds, score, id, mut points }| {
            points.retain(|(_, (x, y))| (x + y).is_finite());
            Some(
                object(image, bounds, score.min(1.0), [self.classes.position(id)?])?
                    .with_outline(Outline::new(Vec::new(), points)),
            )
        });
        Ok(objects.collect())
    }
}
