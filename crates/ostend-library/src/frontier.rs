//! The best programs found for a task.

use ostend_bayes::rules::{Likelihood, Negatives, Noise, Settings};
use ostend_bayes::weights::{log_sum_exp, normalise};
use ostend_lang::Term;
use ostend_lang::relational::Formula;
use ostend_search::Confusion;
use serde::{Deserialize, Serialize};

/// The least balanced accuracy of a program that is worth learning from.
const LEAST_ACCURACY: f64 = 0.8;
/// The log evidence of a task with no solution.
const UNEXPLAINED: f64 = -60.0;

/// How the tasks' examples are taken to have been labelled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Labelling {
    /// How many random negatives a task's own count as.
    pub k: f32,
    /// The share of wrong labels, if it is known.
    pub noise: Option<f64>,
}

impl Labelling {
    pub fn settings(self) -> Settings<'static> {
        let noise = self.noise.map_or(Noise::Estimated, Noise::Rate);
        Settings { negatives: Negatives::Worth(self.k.into()), noise, crisp: true, ..Settings::default() }
    }
}

/// A program of either vocabulary. A grammar is only ever given those of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Program {
    Formula(Formula),
    Term(Term),
}

impl Program {
    pub fn term(&self) -> Term {
        match self {
            Self::Formula(formula) => formula.to_term(),
            Self::Term(term) => term.clone(),
        }
    }

    pub fn formula(&self) -> &Formula {
        let Self::Formula(formula) = self else { unreachable!("a relational library has only formulas") };
        formula
    }
}

/// A program, with what its likelihood needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solution<P = Program> {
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
}

/// A task's solutions, most probable first.
pub(crate) type Frontier<P = Program> = Vec<Solution<P>>;

/// The `most` solutions that are best worth keeping, with no repeats: those that fit, or else those that nearly do.
pub(crate) fn best(
    mut solutions: Frontier,
    most: usize,
    labelling: Labelling,
    cost: &dyn Fn(&Program) -> f32,
) -> Frontier {
    let least = if is_solved(&solutions) { 1.0 } else { LEAST_ACCURACY };
    solutions.retain(|each| each.confusion.balanced_accuracy() >= least);
    let scores = Scores::of(&solutions, labelling, cost).0;
    let mut scored: Vec<_> = solutions.into_iter().zip(scores).filter(|(_, score)| score.is_finite()).collect();
    ostend_base::sort_by(&mut scored, |(_, a), (_, b)| b.total_cmp(a));
    let mut ranked: Frontier = Vec::new();
    for (solution, _) in scored {
        if ranked.len() < most && ranked.iter().all(|known| known.program != solution.program) {
            ranked.push(solution);
        }
    }
    ranked
}

pub(crate) fn is_solved(frontier: &[Solution]) -> bool {
    frontier.iter().any(|each| each.confusion.errors() == 0)
}

/// The share of true answers, smoothed away from 0 and 1.
pub(crate) fn share(answers: &[bool]) -> f32 {
    ostend_bayes::rules::share(answers.iter().filter(|&&answer| answer).count(), answers.len()) as f32
}

/// Each solution's log prior plus log likelihood.
pub(crate) struct Scores(pub Vec<f64>);

impl Scores {
    pub fn of(frontier: &[Solution], labelling: Labelling, cost: &dyn Fn(&Program) -> f32) -> Self {
        let likelihood = Likelihood::new(&labelling.settings());
        let score = |each: &Solution| likelihood.score(&each.confusion, each.size.into(), cost(&each.program));
        Self(frontier.iter().map(score).collect())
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
