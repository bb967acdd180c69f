//! Inferring the score under which a detector's box does not count.

use std::time::Instant;

use ostend_lang::relational::Formula;
use ostend_scene::{Scene, believed};
use ostend_search::columnar::DEFAULT_BUDGET;
use ostend_search::{Examples, Limits, StopReason};

use super::detector::{Detections, THRESHOLDS, toll};
use super::{Inference, Noise, Settings, Study};

/// As [`infer`](super::infer), for a detector's scenes: also infers the score under which a box does not count, preferring `usual`.
/// Drop the objects that score less than the returned threshold before predicting.
pub fn infer_with_threshold(
    examples: &Examples<'_>,
    usual: f32,
    settings: &Settings<'_>,
    limits: &Limits,
) -> (Inference<Formula>, f32) {
    let mut others = alternatives(examples.scenes, usual);
    // A detector that is unsure of some boxes also misses and misnames objects, which no rule should be bent to fit.
    let is_fallible = settings.noise == Noise::Estimated && !others.is_empty();
    others.retain(|_| !settings.keeps_threshold);
    let settings = &Settings { noise: if is_fallible { Noise::Detected } else { settings.noise }, ..settings.clone() };
    let mut budget = limits.budget.unwrap_or(DEFAULT_BUDGET);
    let mut families = None;
    let mut attempt = |threshold: f32, shares: u32| {
        let (scenes, pool) = (believed(examples.scenes.into(), threshold), believed(settings.pool.into(), threshold));
        let now = Instant::now();
        let deadline = limits.deadline.map(|end| now + end.saturating_duration_since(now) / shares);
        let limits = Limits { budget: Some(budget / u64::from(shares)), deadline, ..limits.clone() };
        let detections = is_fallible.then_some(Detections { scenes: examples.scenes, threshold });
        let (examples, settings) =
            (Examples { scenes: &scenes, ..*examples }, Settings { pool: &pool, ..settings.clone() });
        let mut study = Study::new(&examples, &settings);
        // Thresholds compare only under one prior.
        study.families = *families.get_or_insert(study.families);
        let inference = study.infer_from(&examples, detections, &limits);
        budget = budget.saturating_sub(inference.work);
        inference
    };
    let first = attempt(usual, if others.is_empty() { 1 } else { 2 });
    let (mut work, mut needed) = (first.work, first.plain_evidence);
    let mut best = (first, usual);
    for (tried, &threshold) in others.iter().enumerate() {
        if limits.interruption().is_some() {
            break;
        }
        let inference = attempt(threshold, (others.len() - tried) as u32);
        work += inference.work;
        let evidence = inference.plain_evidence - toll(threshold, usual);
        if evidence > needed {
            (needed, best) = (evidence, (inference, threshold));
        }
    }
    let stop: StopReason = limits.interruption().unwrap_or(best.0.stop);
    (Inference { work, stop, ..best.0 }, best.1)
}

/// The thresholds of the grid that each keep other boxes, the nearest to the usual one first.
fn alternatives(scenes: &[Scene], usual: f32) -> Vec<f32> {
    let kept = |threshold: f32| scenes.iter().flat_map(|scene| &scene.objects).filter(|o| o.score >= threshold).count();
    let mut grid = THRESHOLDS.to_vec();
    ostend_base::sort_by(&mut grid, |a, b| (a - usual).abs().total_cmp(&(b - usual).abs()));
    let mut seen = std::collections::HashSet::from([kept(usual), 0]);
    grid.retain(|&threshold| seen.insert(kept(threshold)));
    grid
}
