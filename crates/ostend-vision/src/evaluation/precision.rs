//! COCO's average precision for one category, computed as `pycocotools` does.

use std::ops::RangeInclusive;

use ostend_scene::BoundingBox;

/// The number of IoU thresholds: 0.5, 0.55, and so on to 0.95.
pub const THRESHOLDS: usize = 10;

/// All, small, medium and large objects, by area in pixels.
pub const AREAS: [RangeInclusive<f32>; 4] = [0.0..=1e10, 0.0..=1024.0, 1024.0..=9216.0, 9216.0..=1e10];

const MAX_DETECTIONS: usize = 100;

/// One category's boxes in one image.
#[derive(Default)]
pub struct Boxes {
    /// Each with whether it marks a crowd, within which detections are neither right nor wrong.
    pub truth: Vec<(BoundingBox, bool)>,
    /// Each with its score, best first.
    pub found: Vec<(BoundingBox, f32)>,
}

/// The average precision at each IoU threshold; none if no true box has such an area.
pub fn average_precisions(images: &[Boxes], areas: &RangeInclusive<f32>) -> Option<[f64; THRESHOLDS]> {
    let counts = |&(bounds, crowd): &(BoundingBox, bool)| !crowd && areas.contains(&bounds.area());
    let total = images.iter().flat_map(|image| &image.truth).filter(|truth| counts(truth)).count();
    if total == 0 {
        return None;
    }
    let mut outcomes: [Vec<(f32, bool)>; THRESHOLDS] = Default::default();
    for image in images {
        let mut taken = vec![[false; THRESHOLDS]; image.truth.len()];
        for &(found, score) in image.found.iter().take(MAX_DETECTIONS) {
            let overlap = |&(bounds, crowd): &(BoundingBox, bool)| {
                f64::from(if crowd { bounds.intersection(&found) / found.area() } else { bounds.iou(&found) })
            };
            let near: Vec<(usize, f64)> =
                image.truth.iter().map(overlap).enumerate().filter(|&(_, iou)| iou >= 0.5).collect();
            for (step, outcomes) in outcomes.iter_mut().enumerate() {
                let least = 0.5 + 0.05 * step as f64 - 1e-7;
                let free = near.iter().filter(|&&(at, iou)| iou >= least && (image.truth[at].1 || !taken[at][step]));
                // A box that counts is matched before one that is ignored.
                let best = free
                    .max_by(|a, b| counts(&image.truth[a.0]).cmp(&counts(&image.truth[b.0])).then(a.1.total_cmp(&b.1)));
                match best {
                    Some(&(at, _)) => {
                        taken[at][step] = true;
                        outcomes.extend(counts(&image.truth[at]).then_some((score, true)));
                    }
                    None => outcomes.extend(areas.contains(&found.area()).then_some((score, false))),
                }
            }
        }
    }
    Some(outcomes.map(|outcomes| interpolated(outcomes, total)))
}

/// The mean, over 101 recalls, of the best precision at that recall or above.
fn interpolated(mut outcomes: Vec<(f32, bool)>, total: usize) -> f64 {
    outcomes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut hits = 0.0;
    let points = outcomes.iter().enumerate().map(|(rank, &(_, hit))| {
        hits += f64::from(hit);
        (hits / total as f64, hits / (rank + 1) as f64)
    });
    let mut curve: Vec<(f64, f64)> = points.collect();
    for rank in (1..curve.len()).rev() {
        curve[rank - 1].1 = curve[rank - 1].1.max(curve[rank].1);
    }
    let precision = |step: u32| {
        curve.get(curve.partition_point(|&(recall, _)| recall < f64::from(step) * 0.01)).map_or(0.0, |point| point.1)
    };
    (0..=100).map(precision).sum::<f64>() / 101.0
}
