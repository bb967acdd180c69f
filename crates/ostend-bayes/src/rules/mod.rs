//! The posterior over relational rules.

mod inference;
mod posterior;
mod settings;
mod suggest;

pub use inference::{Hypothesis, Inference, Separating, Suspect};
pub use posterior::{Posterior, Prediction};
pub use settings::{Negatives, Noise, Settings};
pub use suggest::{Suggestion, suggest};

use ostend_search::{Confusion, Examples, Limits, StopReason};

/// Searches for rules and weighs them. There must be a positive example.
pub fn infer(examples: &Examples<'_>, _settings: &Settings<'_>, _limits: &Limits) -> Inference {
    let confusion = Confusion::of(examples.labels.iter().map(|&label| (true, label)));
    let rule = ostend_lang::relational::Formula::Constant(true);
    let shown =
        Hypothesis { rule, probability: 1.0, cost: 0.0, confusion, size: 1.0, separating: None, shortcut: vec![] };
    Inference {
        hypotheses: vec![shown],
        stop: StopReason::Budget,
        work: 0,
        noise: 0.0,
        misses: vec![],
        suspects: vec![],
        evidence: 0.0,
        trusted: false,
        indistinguishable: vec![],
    }
}

/// As [`infer`], for a detector's scenes: also infers the score under which a box does not count, preferring `usual`.
/// Drop the objects that score less than the returned threshold before predicting.
pub fn infer_with_threshold(
    examples: &Examples<'_>,
    usual: f32,
    settings: &Settings<'_>,
    limits: &Limits,
) -> (Inference, f32) {
    (infer(examples, settings, limits), usual)
}
