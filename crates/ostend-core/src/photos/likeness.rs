//! A predicate that the examples define: the ways in which photos are compared, and what a rule keeps of them.

use std::sync::Arc;

use ostend_bayes::photos::{self as fitted, View, WordScores};
use ostend_bayes::weights::normalise;
use ostend_scene::BoundingBox;
use ostend_vision::sight::{Gist, Look, Pooled, dot, similarities};
use serde::{Deserialize, Serialize};

use super::packed::Numbers;
use super::patches::{Compared, Pairs, least, oddest};

/// SigLIP's embedding is the best single view, and no other says the same, so it starts with this many views' weight.
pub(super) const SUBJECT_PRIOR: f64 = 2.0;
/// One number says less than an embedding, so it starts with this share of another view's weight.
const NOVELTY_PRIOR: f64 = 0.15;
/// The view of words weighs each by how well it describes an example, flattened by this power to take in its kin.
const RELEVANCE: f64 = 0.5;

/// A photo as two models see it.
pub(crate) struct Sample {
    pub gist: Gist,
    pub pooled: Pooled,
}

impl Sample {
    /// The vectors that are compared as wholes. `pooled` ones stand in for the patches.
    fn vectors(&self, pooled: bool) -> Vec<&[f32]> {
        let of_patches = self.pooled.vectors().iter().map(Vec::as_slice).take(if pooled { 3 } else { 1 });
        [self.gist.subject(), self.gist.parts()].into_iter().chain(of_patches).collect()
    }
}

/// The log odds that a photo has a label.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Likeness {
    offset: f32,
    /// The weights of each of a photo's vectors.
    weights: Vec<Numbers>,
    /// Absent if the examples were too many to keep their patches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patches: Option<ByPatches>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ByPatches {
    /// For each example, what the two measures of being unlike it take away.
    costs: Vec<[f32; 2]>,
    /// The weight of how far the oddest patches are from all the examples, and the range that the examples gave that.
    novelty: f32,
    range: [f32; 2],
}

/// The examples under each view: those of vectors, that of words, and then any of patches.
pub(crate) struct Views {
    pub views: Vec<View>,
    /// For each view but those of pairs of patches, a row for each example.
    points: Vec<Vec<Vec<f32>>>,
    /// From an embedding to its point in the view of words.
    projection: Vec<f32>,
    vectors: usize,
}

impl Views {
    /// `embeddings` has a row for each phrase of `scores`.
    pub fn new(samples: &[Sample], pairs: Option<&Pairs>, scores: &WordScores, embeddings: &[f32]) -> Self {
        let (size, each): (_, Vec<_>) = (samples.len(), samples.iter().map(|it| it.vectors(pairs.is_none())).collect());
        let mut points: Vec<Vec<_>> =
            (0..each[0].len()).map(|at| each.iter().map(|it| it[at].to_vec()).collect()).collect();
        let (vectors, width) = (points.len(), points[0][0].len());
        let projection = projection(scores, embeddings, width);
        let projected = similarities(&points[0].concat(), &projection, width);
        points.push(projected.chunks(projected.len() / size).map(<[f32]>::to_vec).collect());
        let mut views: Vec<_> = points.iter().map(|it| View { distances: squared_distances(it), prior: 1.0 }).collect();
        views[0].prior = SUBJECT_PRIOR;
        if let Some(pairs) = pairs {
            let novelties: Vec<_> = (0..size).map(|at| vec![oddest(&pairs.against(at, 0..size))]).collect();
            views.push(View { distances: squared_distances(&novelties), prior: NOVELTY_PRIOR });
            points.push(novelties);
            let both: Vec<[f32; 2]> = (0..size * size).map(|at| pairs.apart(at / size, at % size)).collect();
            views.extend(
                [0, 1].map(|way| View { distances: both.iter().map(|it| it[way].into()).collect(), prior: 1.0 }),
            );
        }
        Self { views, points, projection, vectors }
    }

    /// A fitted score, times `slope`, as a rule keeps it.
    pub fn likeness(&self, fitted: &fitted::Likeness, slope: f64) -> Likeness {
        // Coefficients sum to 0, so their squared distances are linear in the photo's point.
        let (mut offset, mut weights) = (fitted.offset, Vec::new());
        for (points, coefficients) in self.points.iter().zip(&fitted.coefficients) {
            let mut sums = vec![0.0; points[0].len()];
            for (point, coefficient) in points.iter().zip(coefficients) {
                sums.iter_mut().zip(point).for_each(|(sum, &it)| *sum += 2.0 * slope * coefficient * f64::from(it));
                offset -= coefficient * point.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>();
            }
            weights.push(Vec::from_iter(sums.into_iter().map(|it| it as f32)));
        }
        let further = weights.split_off(self.vectors);
        for (row, weight) in self.projection.chunks(weights[0].len()).zip(&further[0]) {
            weights[0].iter_mut().zip(row).for_each(|(sum, it)| *sum += weight * it);
        }
        let patches = further.get(1).map(|novelty| {
            let (by_pairs, novelties) =
                (&fitted.coefficients[self.points.len()..], self.points[self.vectors + 1].concat());
            ByPatches {
                costs: (0..novelties.len()).map(|at| [0, 1].map(|way| (slope * by_pairs[way][at]) as f32)).collect(),
                novelty: novelty[0],
                range: novelties.iter().fold([f32::MAX, f32::MIN], |[low, high], &it| [low.min(it), high.max(it)]),
            }
        });
        Likeness { offset: (slope * offset) as f32, weights: weights.into_iter().map(Numbers).collect(), patches }
    }
}

/// A row for each phrase: how it differs from the others that describe the examples, weighed by how well it does.
fn projection(scores: &WordScores, embeddings: &[f32], width: usize) -> Vec<f32> {
    let mut relevance = vec![0.0; embeddings.len() / width];
    for row in &scores.rows {
        let shares = normalise(&Vec::from_iter(row.iter().map(|&it| RELEVANCE * f64::from(it)))).unwrap_or_default();
        relevance.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share as f32 / scores.rows.len() as f32);
    }
    let mut centre = vec![0.0; width];
    for (row, share) in embeddings.chunks(width).zip(&relevance) {
        centre.iter_mut().zip(row).for_each(|(sum, it)| *sum += share * it);
    }
    // In about the units of scores, so that the distances are far above rounding.
    let mut rows = Vec::with_capacity(embeddings.len());
    for (row, share) in embeddings.chunks(width).zip(&relevance) {
        let scale = 100.0 * share.sqrt();
        rows.extend(row.iter().zip(&centre).map(|(it, centre)| scale * (it - centre)));
    }
    rows
}

fn squared_distances(points: &[Vec<f32>]) -> Vec<f64> {
    // From the first point, so that what all have in common costs no precision.
    let moved: Vec<f32> = points.iter().flat_map(|point| point.iter().zip(&points[0]).map(|(a, b)| a - b)).collect();
    let (products, size) = (similarities(&moved, &moved, points[0].len()), points.len());
    let product = |a: usize, b: usize| f64::from(products[a.min(b) * size + a.max(b)]);
    (0..size * size)
        .map(|at| (at / size, at % size))
        .map(|(a, b)| product(a, a) + product(b, b) - 2.0 * product(a, b))
        .collect()
}

/// What made a likeness's answer for one photo.
#[derive(Clone, Debug, Default)]
pub(crate) struct Glance {
    /// The positions of the nearest examples, the nearest first.
    pub nearest: Vec<usize>,
    /// Each patch, as shares of the photo's sides, with how much it speaks for the label; against, if negative.
    pub heat: Vec<(BoundingBox, f32)>,
}

impl Likeness {
    pub(super) fn uses_patches(&self) -> bool {
        self.patches.is_some()
    }

    pub(super) fn suits(&self, examples: usize, has_patches: bool) -> bool {
        let is_sound = |it: &ByPatches| has_patches && it.costs.len() == examples && it.range[0] <= it.range[1];
        self.patches.as_ref().is_none_or(is_sound)
    }

    /// `compared` has the photo against each example. It gives `None` if the photo was seen by models of other sizes.
    pub(super) fn log_odds(&self, sample: &Sample, compared: &[Arc<Compared>]) -> Option<f32> {
        let (vectors, mut sum) = (sample.vectors(self.patches.is_none()), self.offset);
        if !vectors.iter().map(|it| it.len()).eq(self.weights.iter().map(|it| it.0.len())) {
            return None;
        }
        sum += vectors.iter().zip(&self.weights).map(|(vector, weights)| dot(vector, &weights.0)).sum::<f32>();
        if let Some(ByPatches { costs, novelty, range }) = &self.patches {
            sum -= costs.iter().zip(compared).map(|(costs, it)| dot(costs, &it.apart)).sum::<f32>();
            // A copy of an example has no novelty at all, which the examples never showed.
            sum += novelty * oddest(&least(compared.iter().map(|it| &it.own[..]))).clamp(range[0], range[1]);
        }
        Some(sum)
    }

    /// For each patch, how much nearer it is to those of the label's examples, as far as each of them counts.
    pub(super) fn heat(&self, look: &Look, compared: &[Arc<Compared>]) -> Vec<(BoundingBox, f32)> {
        let (rows, width) = (look.patches().rows(), look.patches().width());
        let heat = |(at, row): (usize, &[f32])| match &self.patches {
            Some(by) => {
                -by.costs.iter().zip(compared).map(|(costs, it)| (costs[0] + costs[1]) * it.own[at]).sum::<f32>()
            }
            None => self.weights.get(3).map_or(0.0, |of_mean| dot(row, &of_mean.0)),
        };
        rows.chunks(width).enumerate().map(|patch| (look.cell(patch.0), heat(patch))).collect()
    }
}
