//! How well an extractor finds annotated objects: COCO's average precision, and each attribute's accuracy.

mod precision;

use std::collections::BTreeMap;

use ostend_base::sort_by;
use ostend_scene::{Attributes, Conformer, Kind, Object, Scene, SceneSet, Schema};
use rayon::prelude::*;
use serde::Serialize;

use precision::{AREAS, Boxes, THRESHOLDS, average_precisions};

use crate::error::refused;
use crate::{AnnotatedImages, Batch, Extractor, Input, Result};

/// The flag by which annotations mark a box around a crowd.
const CROWD: &str = "iscrowd";

/// An extractor's scores, each from 0 to 100. One is absent if there was nothing to measure it on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of images.
    pub images: usize,
    /// The number of annotated objects.
    pub objects: usize,
    /// Average precision over IoU 0.5 to 0.95. The categories are the values of `class`, or else of every attribute.
    pub ap: Option<f64>,
    /// At IoU 0.5.
    pub ap50: Option<f64>,
    /// At IoU 0.75.
    pub ap75: Option<f64>,
    /// For boxes up to 32 x 32 pixels.
    pub ap_small: Option<f64>,
    /// For boxes in between.
    pub ap_medium: Option<f64>,
    /// For boxes from 96 x 96 pixels.
    pub ap_large: Option<f64>,
    /// AP50 for each category, named `attribute=value`.
    pub categories: BTreeMap<String, f64>,
    /// The score from which detections count in the figures below.
    pub threshold: f32,
    /// The objects that a detection matches at IoU 0.5.
    pub found: Option<f64>,
    /// The objects that are found with every attribute right.
    pub all_right: Option<f64>,
    /// The detections that match no object.
    pub false_objects: Option<f64>,
    /// Each attribute's accuracy on the objects found.
    pub attributes: BTreeMap<String, f64>,
}

/// An image's true objects, and those found.
pub(crate) type Pair = (Vec<Object>, Vec<Object>);

/// Runs an extractor on annotated images and scores it. Attributes and values match by name.
pub fn evaluate(extractor: &Extractor, truth: &AnnotatedImages, batch: &Batch) -> Result<Evaluation> {
    let names = |schema: &Attributes| schema.attributes.iter().map(|a| a.name.as_str()).collect::<Vec<_>>().join(", ");
    let given = &extractor.schema().attributes;
    if !given.is_empty() && given.iter().all(|attribute| truth.schema.attribute(&attribute.name).is_none()) {
        return Err(refused(format!(
            "the extractor gives {}, and the annotations {}; they need an attribute of the same name",
            names(extractor.schema()),
            names(&truth.schema)
        )));
    }
    let files: Vec<_> = truth.images.iter().map(|(path, _)| Input::File(path)).collect();
    let found = batch.extract(extractor, &files)?.set;
    for loss in Conformer::losses(&found.schema, &truth.schema) {
        batch.control.warn(loss.warning("the annotations'"));
    }
    Ok(score(&truth.schema, truth.images.iter().map(|(_, scene)| scene), found, extractor.decoder().threshold()))
}

/// Scores detections against true scenes, in the same order.
pub fn score<'a>(
    schema: &Schema,
    truth: impl Iterator<Item = &'a Scene>,
    found: SceneSet,
    threshold: f32,
) -> Evaluation {
    let is_shared = |&at: &usize| {
        schema.attributes[at].kind != Kind::Numeric && found.schema.attribute(&schema.attributes[at].name).is_some()
    };
    let shared: Vec<usize> = (0..schema.attributes.len()).filter(is_shared).collect();
    let pairs = truth.zip(found.conform(schema).scenes).map(|(truth, mut found)| {
        let (across, down) = (found.width / truth.width, found.height / truth.height);
        let scaled = |object: &Object| {
            let mut object = object.clone();
            object.place(object.bounds.scaled(across, down));
            object
        };
        sort_by(&mut found.objects, |a, b| b.score.total_cmp(&a.score));
        (truth.objects.iter().map(scaled).collect(), found.objects)
    });
    let pairs: Vec<Pair> = pairs.collect();
    let crowd = schema.position(CROWD);
    let is_crowd = |object: &Object| crowd.is_some_and(|at| object.value(at).position() == Some(1));

    let class = schema.position("class").filter(|class| shared.contains(class));
    let categories = shared.iter().filter(|&&at| class.is_none_or(|class| class == at));
    let categories: Vec<(usize, usize)> =
        categories.flat_map(|&at| (0..schema.attributes[at].values.len()).map(move |value| (at, value))).collect();
    let tables = categories.par_iter().map(|&(at, value)| {
        let is_member = |object: &&Object| object.value(at).position() == Some(value);
        let images = pairs.iter().map(|(truth, found)| Boxes {
            truth: truth.iter().filter(is_member).map(|object| (object.bounds, is_crowd(object))).collect(),
            found: found.iter().filter(is_member).map(|object| (object.bounds, object.score)).collect(),
        });
        let images: Vec<Boxes> = images.filter(|image| !image.truth.is_empty() || !image.found.is_empty()).collect();
        AREAS.each_ref().map(|areas| average_precisions(&images, areas))
    });
    let tables: Vec<_> = tables.collect();
    let mean = |area: usize, steps: std::ops::Range<usize>| {
        let values: Vec<f64> =
            tables.iter().filter_map(|table| table[area]).flat_map(|row| row[steps.clone()].to_vec()).collect();
        percent(values.iter().sum(), values.len())
    };
    let categories = categories.iter().zip(&tables).filter_map(|(&(at, value), table)| {
        Some((format!("{}={}", schema.attributes[at].name, schema.attributes[at].values[value]), 100.0 * table[0]?[0]))
    });

    let objects = pairs.iter().flat_map(|(truth, _)| truth).count();
    let matches: Vec<_> = pairs.iter().flat_map(matched).filter(|(found, _)| found.score >= threshold).collect();
    let hits: Vec<(&Object, &Object)> = matches.iter().filter_map(|&(found, truth)| Some((found, truth?))).collect();
    let agrees = |(found, truth): (&Object, &Object), at: usize| {
        (!truth.value(at).is_missing()).then(|| truth.value(at) == found.value(at))
    };
    let all_right = hits.iter().filter(|&&hit| shared.iter().all(|&at| agrees(hit, at) != Some(false))).count();
    let attributes = shared.iter().filter_map(|&at| {
        let verdicts: Vec<bool> = hits.iter().filter_map(|&hit| agrees(hit, at)).collect();
        let right = verdicts.iter().filter(|&&right| right).count();
        Some((schema.attributes[at].name.clone(), percent(right as f64, verdicts.len())?))
    });
    Evaluation {
        images: pairs.len(),
        objects,
        ap: mean(0, 0..THRESHOLDS),
        ap50: mean(0, 0..1),
        ap75: mean(0, 5..6),
        ap_small: mean(1, 0..THRESHOLDS),
        ap_medium: mean(2, 0..THRESHOLDS),
        ap_large: mean(3, 0..THRESHOLDS),
        categories: categories.collect(),
        threshold,
        found: percent(hits.len() as f64, objects),
        all_right: percent(all_right as f64, objects),
        false_objects: percent((matches.len() - hits.len()) as f64, matches.len()),
        attributes: attributes.collect(),
    }
}

fn percent(part: f64, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part / whole as f64)
}

/// Each detection, best first, with the free true object that it overlaps most, from IoU 0.5.
fn matched((truth, found): &Pair) -> Vec<(&Object, Option<&Object>)> {
    let mut free: Vec<&Object> = truth.iter().collect();
    let matches = found.iter().map(|found| {
        let overlaps = free.iter().map(|truth| truth.bounds.iou(&found.bounds)).enumerate();
        let best = overlaps.filter(|&(_, iou)| iou >= 0.5).max_by(|a, b| a.1.total_cmp(&b.1));
        (found, best.map(|(at, _)| free.swap_remove(at)))
    });
    matches.collect()
}

/// The middle of the score thresholds whose F1 is about the best; none if nothing is ever found.
pub(crate) fn best_threshold(pairs: &[Pair]) -> Option<f32> {
    let matches: Vec<_> = pairs.iter().flat_map(matched).collect();
    let objects = pairs.iter().map(|(truth, _)| truth.len()).sum::<usize>();
    let f1 = |threshold: f32| {
        let kept = || matches.iter().filter(|(found, _)| found.score >= threshold);
        2.0 * kept().filter(|(_, truth)| truth.is_some()).count() as f32 / (objects + kept().count()) as f32
    };
    let scored: Vec<(f32, f32)> =
        (2..=18).map(|step| step as f32 / 20.0).map(|threshold| (threshold, f1(threshold))).collect();
    let best = scored.iter().map(|&(_, f1)| f1).fold(0.0, f32::max);
    let good: Vec<f32> =
        scored.iter().filter(|&&(_, f1)| f1 > 0.0 && f1 >= best - 0.003).map(|&(threshold, _)| threshold).collect();
    good.get(good.len() / 2).copied()
}
