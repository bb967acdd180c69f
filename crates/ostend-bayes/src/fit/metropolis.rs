//! The posterior over parameters, by Metropolis steps on one parameter at a time.

use rand::Rng;
use rayon::prelude::*;

use super::{Interval, Problem};
use crate::mcmc::{Convergence, stream};
use crate::statistics::quantile;

/// The best acceptance rate for a random walk in one dimension.
const TARGET_ACCEPTANCE: f64 = 0.44;

/// What the chains found.
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior {
    /// The most probable parameters visited.
    pub mode: Vec<f64>,
    /// Each parameter's own posterior.
    pub marginals: Vec<Marginal>,
}

/// The posterior of one parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Marginal {
    /// Its median.
    pub median: f64,
    /// Its central 95%.
    pub interval: Interval,
    /// How well the chains mixed; `None` if they are too short to tell.
    pub convergence: Option<Convergence>,
}

struct Walk {
    /// For each parameter, its values after warm-up.
    traces: Vec<Vec<f64>>,
    best: (Vec<f64>, f64),
}

/// Runs `chains` from scattered starts for `sweeps` over all parameters. The first third tunes the steps.
pub fn posterior(problem: &Problem, chains: usize, sweeps: usize, seed: u64) -> Posterior {
    let walks: Vec<Walk> =
        (0..chains.max(1)).into_par_iter().map(|index| walk(problem, sweeps, &mut stream(seed, index))).collect();
    let best = walks.iter().fold(&walks[0].best, |best, walk| if walk.best.1 > best.1 { &walk.best } else { best });
    let mode = problem.values(&best.0);
    let marginal = |index: usize| {
        let traces: Vec<Vec<f64>> = walks.iter().map(|walk| walk.traces[index].clone()).collect();
        let mut sorted = traces.concat();
        ostend_base::sort_by(&mut sorted, f64::total_cmp);
        let at = |share| quantile(&sorted, share).unwrap_or(mode[index]);
        let interval = Interval { low: at(0.025), high: at(0.975) };
        Marginal { median: at(0.5), interval, convergence: Convergence::of(&traces) }
    };
    let marginals = (0..mode.len()).map(marginal).collect();
    Posterior { mode, marginals }
}

fn walk(problem: &Problem, sweeps: usize, rng: &mut impl Rng) -> Walk {
    let mut point: Vec<f64> = problem.bounds.iter().map(|bounds| bounds.scatter(rng)).collect();
    let mut score = problem.objective(&point);
    let mut widths = vec![1.0f64; point.len()];
    let mut walk = Walk { traces: vec![Vec::new(); point.len()], best: (point.clone(), score) };
    for sweep in 0..sweeps {
        for (index, bounds) in problem.bounds.iter().enumerate() {
            let (low, high) = bounds.ends();
            let old = point[index];
            point[index] += widths[index] * rng.random_range(-1.0..1.0);
            let proposed =
                if (low..=high).contains(&point[index]) { problem.objective(&point) } else { f64::NEG_INFINITY };
            let log_ratio = proposed - score + bounds.log_prior(point[index]) - bounds.log_prior(old);
            let accepted = rng.random::<f64>() < log_ratio.exp();
            if accepted {
                score = proposed;
            } else {
                point[index] = old;
            }
            if score > walk.best.1 {
                walk.best = (point.clone(), score);
            }
            if sweep < sweeps / 3 {
                widths[index] *= ((f64::from(accepted) - TARGET_ACCEPTANCE) / (1.0 + sweep as f64).sqrt()).exp();
            } else {
                walk.traces[index].push(bounds.value(point[index]));
            }
        }
    }
    walk
}
