//! The posterior over concepts: exactly, or by sampling programs.

mod case;
mod sampled;
mod space;

use std::hash::Hash;

use ostend_bayes::likelihood::size_principle;
use rustc_hash::FxHashMap;

pub(crate) use case::Case;
pub use sampled::{Diagnostics, Sampler};
pub(crate) use space::Space;

use crate::geometry::{FigureId, FigureSet, MAX_PARTS};
use crate::model::{Parameter, Parameters};
use crate::program::Program;

/// A set of figures, a program that denotes it, and its posterior probability.
#[derive(Clone, Debug)]
pub(crate) struct Concept {
    pub program: Program,
    pub extension: FigureSet,
    pub weight: f64,
}

/// The posterior mass of the concepts that hold `figure`; `None` if there is no concept.
pub(crate) fn membership(concepts: &[Concept], figure: FigureId) -> Option<f64> {
    let holding = concepts.iter().filter(|concept| concept.extension.contains(figure));
    (!concepts.is_empty()).then(|| holding.map(|concept| concept.weight).sum())
}

/// Scores the extensions that hold all the examples.
struct Scoring {
    /// How many examples they count as.
    examples: f64,
    growth: f64,
    prior_temperature: f64,
}

impl Scoring {
    fn new(values: &Parameters, examples: usize) -> Self {
        Self {
            examples: (examples as f64).powf(values[Parameter::Evidence]) / values[Parameter::LikelihoodTemperature],
            growth: values[Parameter::Growth],
            prior_temperature: values[Parameter::PriorTemperature],
        }
    }

    /// `sizes` counts the extension's figures by their number of parts.
    fn log_likelihood(&self, sizes: [u32; MAX_PARTS]) -> f64 {
        size_principle(sizes.iter().rfold(0.0, |larger, &size| larger * self.growth + f64::from(size)), self.examples)
    }

    fn log_prior(&self, prior: f64) -> f64 {
        prior.ln() / self.prior_temperature
    }
}

/// The number of `key`, in order of first sight.
fn number<K: Eq + Hash>(numbers: &mut FxHashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

/// The keys that [`number`] has seen, each at its number.
fn in_order<K>(numbers: FxHashMap<K, usize>) -> Vec<K> {
    let mut keys: Vec<_> = numbers.keys().map(|_| None).collect();
    numbers.into_iter().for_each(|(key, number)| keys[number] = Some(key));
    keys.into_iter().flatten().collect()
}
