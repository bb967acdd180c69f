//! Profile-likelihood intervals, which stay meaningful when an estimate sits on its bound.

use rayon::prelude::*;

use super::ascent::climb;
use super::{Interval, Optimum, Problem};

/// The normal quantile of a 95% interval: the root of twice the fall in log likelihood at its ends.
const Z: f64 = 1.959_964;

/// For each parameter, the values that a likelihood-ratio test at 5% keeps, with the others refitted.
pub fn profile_intervals(problem: &Problem, optimum: &Optimum) -> Vec<Interval> {
    let interval = |index: usize| {
        let (low, high) = problem.bounds[index].ends();
        let towards = |end| problem.bounds[index].value(edge(problem, optimum, index, end));
        let (low, high) = rayon::join(|| towards(low), || towards(high));
        Interval { low, high }
    };
    (0..problem.bounds.len()).into_par_iter().map(interval).collect()
}

/// The coordinate between the optimum and `end` at which the profile has fallen far enough, else `end`.
fn edge(problem: &Problem, optimum: &Optimum, index: usize, end: f64) -> f64 {
    let mut ends: Vec<_> = problem.bounds.iter().map(|bounds| bounds.ends()).collect();
    let mut nearest_inside = problem.point(&optimum.values);
    let mut inside = (nearest_inside[index], 0.0);
    let mut z_at = |coordinate: f64| {
        ends[index] = (coordinate, coordinate);
        let mut start = nearest_inside.clone();
        start[index] = coordinate;
        let (peak, score) = climb(problem, &ends, start);
        let z = (2.0 * (optimum.score - score)).clamp(0.0, 1e6).sqrt();
        if z < Z {
            nearest_inside = peak;
        }
        z
    };
    let mut step = 0.25;
    let mut outside = loop {
        if inside.0 == end {
            return end;
        }
        let next = end.clamp(inside.0 - step, inside.0 + step);
        let z = z_at(next);
        if z >= Z {
            break (next, z);
        }
        inside = (next, z);
        step *= 3.0;
    };
    // z is nearly linear in the coordinate, so false position needs few steps.
    for _ in 0..12 {
        let share = ((Z - inside.1) / (outside.1 - inside.1)).clamp(0.1, 0.9);
        let next = inside.0 + share * (outside.0 - inside.0);
        match z_at(next) {
            z if (z - Z).abs() < 0.02 => return next,
            z if z < Z => inside = (next, z),
            z => outside = (next, z),
        }
    }
    (inside.0 + outside.0) / 2.0
}
