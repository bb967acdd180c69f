//! Maximum likelihood: BFGS projected on to the bounds, with restarts.

use rayon::prelude::*;

use super::Problem;
use crate::mcmc::stream;

const MAX_ITERATIONS: usize = 400;
/// The step of a finite difference.
const DIFFERENCE: f64 = 1e-6;
/// An iteration that gains fewer nats than this has stalled.
const STALL: f64 = 1e-4;
/// The furthest that one iteration moves any coordinate.
const MAX_STEP: f64 = 2.0;

/// The best parameters found.
#[derive(Clone, Debug, PartialEq)]
pub struct Optimum {
    /// The parameters.
    pub values: Vec<f64>,
    /// Their log likelihood, less any shrinkage penalty.
    pub score: f64,
    /// How many starts came within 0.1 nats of it. One alone hints that more would find better.
    pub agreeing: usize,
}

/// Climbs from the problem's first guess and from `starts - 1` random points, and keeps the best.
pub fn maximise(problem: &Problem, starts: usize, seed: u64) -> Optimum {
    let ends: Vec<_> = problem.bounds.iter().map(|bounds| bounds.ends()).collect();
    let from = |index: usize| {
        let mut rng = stream(seed, index);
        let scattered = problem.bounds.iter().map(|bounds| bounds.scatter(&mut rng)).collect();
        climb(problem, &ends, if index == 0 { problem.point(&problem.start) } else { scattered })
    };
    let peaks: Vec<_> = (0..starts.max(1)).into_par_iter().map(from).collect();
    let best = peaks.iter().fold(&peaks[0], |best, peak| if peak.1 > best.1 { peak } else { best });
    let agreeing = peaks.iter().filter(|peak| peak.1 >= best.1 - 0.1).count();
    Optimum { values: problem.values(&best.0), score: best.1, agreeing }
}

/// The local maximum above `point` within the coordinates `ends`, and its score.
pub(super) fn climb(problem: &Problem, ends: &[(f64, f64)], mut point: Vec<f64>) -> (Vec<f64>, f64) {
    let mut score = problem.objective(&point);
    if !score.is_finite() {
        return (point, score);
    }
    let mut slope = gradient(problem, ends, &point, score);
    let mut curvature = InverseHessian::new(point.len());
    let mut stalls = 0;
    for _ in 0..MAX_ITERATIONS {
        let movable: Vec<bool> = (0..point.len())
            .map(|i| if slope[i] > 0.0 { point[i] < ends[i].1 } else { slope[i] < 0.0 && point[i] > ends[i].0 })
            .collect();
        let masked = |vector: Vec<f64>| -> Vec<f64> {
            vector.into_iter().zip(&movable).map(|(entry, &free)| if free { entry } else { 0.0 }).collect()
        };
        let direction = masked(curvature.times(&masked(slope.clone())));
        let Some((next, next_score)) = line_search(problem, ends, &point, score, &slope, &direction) else {
            // A stale estimate can point out of bounds, so try the plain gradient before giving up.
            if std::mem::replace(&mut curvature, InverseHessian::new(point.len())).fresh {
                break;
            }
            continue;
        };
        let next_slope = gradient(problem, ends, &next, next_score);
        curvature.update(&difference(&next, &point), &masked(difference(&slope, &next_slope)));
        stalls = if next_score - score < STALL { stalls + 1 } else { 0 };
        (point, score, slope) = (next, next_score, next_slope);
        if stalls == 3 {
            break;
        }
    }
    (point, score)
}

/// One-sided differences, taken inwards at a bound.
fn gradient(problem: &Problem, ends: &[(f64, f64)], point: &[f64], score: f64) -> Vec<f64> {
    let partial = |i: usize| {
        if ends[i].0 == ends[i].1 {
            return 0.0;
        }
        let step = if point[i] + DIFFERENCE > ends[i].1 { -DIFFERENCE } else { DIFFERENCE };
        let mut moved = point.to_vec();
        moved[i] += step;
        Some((problem.objective(&moved) - score) / step).filter(|slope| slope.is_finite()).unwrap_or(0.0)
    };
    (0..point.len()).map(partial).collect()
}

/// Backtracks along the projection of `direction` until Armijo's condition holds.
fn line_search(
    problem: &Problem,
    ends: &[(f64, f64)],
    point: &[f64],
    score: f64,
    slope: &[f64],
    direction: &[f64],
) -> Option<(Vec<f64>, f64)> {
    let longest = direction.iter().fold(0.0, |longest: f64, entry| longest.max(entry.abs()));
    let lengths = std::iter::successors(Some((MAX_STEP / longest).min(1.0)), |length| Some(length / 3.0));
    lengths.take_while(|length| length * longest > DIFFERENCE).find_map(|length| {
        let next: Vec<f64> =
            (0..point.len()).map(|i| (point[i] + length * direction[i]).clamp(ends[i].0, ends[i].1)).collect();
        let next_score = problem.objective(&next);
        (next_score > score + 1e-4 * dot(slope, &difference(&next, point)).max(0.0)).then_some((next, next_score))
    })
}

/// BFGS's estimate of the inverse of the negated Hessian.
struct InverseHessian {
    rows: Vec<Vec<f64>>,
    fresh: bool,
}

impl InverseHessian {
    fn new(size: usize) -> Self {
        Self { rows: (0..size).map(|i| (0..size).map(|j| f64::from(i == j)).collect()).collect(), fresh: true }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|row| dot(row, vector)).collect()
    }

    /// Learns that moving by `step` lowered the gradient by `fall`.
    fn update(&mut self, step: &[f64], fall: &[f64]) {
        let bend = dot(step, fall);
        if bend <= 1e-12 {
            return;
        }
        self.fresh = false;
        let image = self.times(fall);
        let gain = (1.0 + dot(fall, &image) / bend) / bend;
        for (i, row) in self.rows.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                *entry += gain * step[i] * step[j] - (image[i] * step[j] + step[i] * image[j]) / bend;
            }
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
