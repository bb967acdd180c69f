//! Telling from the examples whether the negatives were picked to resemble the positives.

use ostend_base::evenly;
use ostend_lang::relational::{Comparison, Formula, Range, holds};
use ostend_scene::Scene;
use ostend_search::Examples;
use ostend_search::columnar::{InUse, Panel, atoms};

use crate::likelihood::bernoulli;

/// How many examples of each label are compared.
const COMPARED: usize = 32;

/// The most nats by which some plain trait of all the positives is commoner among the negatives than in the
/// background. `sizes` gives the share of the background on which each rule holds.
pub fn resemblance(examples: &Examples<'_>, sizes: impl Fn(&[&Formula]) -> Vec<f64>) -> f64 {
    let [positives, negatives] = [true, false].map(|label| {
        let all: Vec<&Scene> = examples.labelled(label).collect();
        evenly(&all, COMPARED).copied().collect::<Vec<_>>()
    });
    let mut traits = traits(examples, &positives[..positives.len().min(1)]);
    traits.retain(|rule| positives.iter().all(|scene| holds(rule, examples.schema, scene)));
    let traits: Vec<&Formula> = traits.iter().collect();
    let all = negatives.len() as f64;
    let excess = |(passing, size): (f64, f64)| {
        let surprise = bernoulli(passing / all, passing, all - passing) - bernoulli(size, passing, all - passing);
        if passing > size * all { surprise } else { 0.0 }
    };
    let extensions = Panel::new(examples.schema, negatives).extensions(&traits);
    extensions.iter().map(|extension| f64::from(extension.size())).zip(sizes(&traits)).map(excess).fold(0.0, f64::max)
}

/// That some or every object has one of these scenes' values, or lies in a column or a row.
fn traits(examples: &Examples<'_>, scenes: &[&Scene]) -> Vec<Formula> {
    let is_plain = |atom: &Formula| {
        matches!(atom, Formula::Compare(Comparison::Equal | Comparison::Less | Comparison::Greater, ..))
    };
    let conditions = atoms(examples.schema, &[], 1, &InUse::new(examples.schema, scenes.iter().copied()));
    let bound = |body: Formula| [Formula::some(Range::All, body.clone()), Formula::every(Range::All, body)];
    conditions.into_iter().filter(is_plain).flat_map(bound).collect()
}
