//! The best programs found for a task.

use ostend_bayes::rules::{Negatives, log_likelihood};
use ostend_bayes::weights::{log_sum_exp, normalise};
use ostend_search::Confusion;
use serde::{Deserialize, Serialize};

use crate::grammar::Grammar;

/// The least balanced accuracy of a program that is worth learning from.
const LEAST_ACCURACY: f64 = 0.8;
/// The log evidence of a task with no solution.
const UNEXPLAINED: f64 = -60.0;

/// A program, with what its likelihood needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solution<P> {
    pub program: P,
    pub confusion: Confusion,
    /// The share of the background on which it holds.
    pub size: f32,
}

impl<P> Solution<P> {
    /// The same solution, written another way.
    pub fn written<Q>(&self, program: Q) -> Solution<Q> {
        Solution { program, confusion: self.confusion, size: self.size }
    }

    /// The likelihood of `learn`, where the negatives count as `k` random ones.
    pub fn log_likelihood(&self, k: f32) -> f64 {
        log_likelihood(&self.confusion, self.size.into(), Negatives::Worth(k.into()))
    }
}

/// A task's solutions, most probable first.
pub(crate) type Frontier<P> = Vec<Solution<P>>;

/// The solutions, most probable first, with no repeats.
fn ranked<G: Grammar>(grammar: &G, solutions: Frontier<G::Program>, k: f32) -> Frontier<G::Program> {
    let scores = Scores::of(&solutions, k, |program| grammar.cost(program)).0;
    let mut scored: Vec<_> = solutions.into_iter().zip(scores).filter(|(_, score)| score.is_finite()).collect();
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let mut ranked: Frontier<G::Program> = Vec::new();
    for (solution, _) in scored {
        if ranked.iter().all(|known| known.program != solution.program) {
            ranked.push(solution);
        }
    }
    ranked
}

/// The solutions worth keeping: those that fit, or else those that nearly do.
pub(crate) fn best<G: Grammar>(grammar: &G, mut solutions: Frontier<G::Program>, k: f32) -> Frontier<G::Program> {
    let least = if is_solved(&solutions) { 1.0 } else { LEAST_ACCURACY };
    solutions.retain(|each| each.confusion.balanced_accuracy() >= least);
    ranked(grammar, solutions, k).into_iter().take(G::FRONTIER).collect()
}

pub(crate) fn is_solved<P>(frontier: &[Solution<P>]) -> bool {
    frontier.iter().any(|each| each.confusion.errors() == 0)
}

/// The share of true answers, smoothed away from 0 and 1.
pub(crate) fn share(answers: &[bool]) -> f32 {
    (answers.iter().filter(|&&answer| answer).count() as f32 + 0.5) / (answers.len() as f32 + 1.0)
}

/// Each solution's log prior plus log likelihood.
pub(crate) struct Scores(pub Vec<f64>);

impl Scores {
    pub fn of<P>(frontier: &[Solution<P>], k: f32, cost: impl Fn(&P) -> f32) -> Self {
        Self(frontier.iter().map(|each| each.log_likelihood(k) - f64::from(cost(&each.program))).collect())
    }

    /// Each solution's posterior probability.
    pub fn posterior(&self) -> Vec<f64> {
        normalise(&self.0).unwrap_or_else(|| vec![0.0; self.0.len()])
    }

    /// How many nats the solutions save over taking the examples for background scenes; a task can always do without.
    pub fn evidence(&self) -> f64 {
        log_sum_exp(&[log_sum_exp(&self.0), UNEXPLAINED])
    }
}
