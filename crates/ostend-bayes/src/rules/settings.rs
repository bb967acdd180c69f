//! What an inference assumes.

use ostend_lang::relational::Feature;
use ostend_scene::Scene;
use ostend_search::columnar::Prior;

use super::Noise;

/// How the negative examples were picked, which decides how much they say about a rule's size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Negatives {
    /// Unknown: as near misses if they share a rare trait with the positives, else as random ones.
    #[default]
    Estimated,
    /// To be close to the positives, as people pick them. They say little of how wide a rule is.
    NearMisses,
    /// At random from all scenes that are not examples.
    Random,
    /// They count as this many random ones: the `k` that training fits.
    Worth(f64),
}

impl Negatives {
    /// What a model's `k` says. Negatives that are worth few random ones are near misses. The fit is noisy, and either
    /// kind can land in the middle, so there each task's own are judged.
    pub fn fitted(k: f64) -> Self {
        match k {
            ..8.0 => Self::NearMisses,
            ..16.0 => Self::Estimated,
            _ => Self::Worth(k),
        }
    }
}

/// What an inference assumes.
#[derive(Clone, Debug, Default)]
pub struct Settings<'a> {
    /// Unlabelled scenes of the examples' schema, on which a rule's size is measured. With few or none, scenes are made
    /// up.
    pub pool: &'a [Scene],
    /// Learnt costs, further leaves and forbidden words.
    pub prior: Prior,
    /// Costs that only steer the search, such as a recognition network's; rules are still weighed by `prior`.
    pub guide: Option<Prior>,
    /// How the negatives were picked.
    pub negatives: Negatives,
    /// How often a label is wrong.
    pub noise: Noise,
    /// The objects were read from pixels, so even stimuli may not follow their rule exactly.
    pub perceived: bool,
    /// A detector's usual threshold was set from the labels already, so no other is tried.
    pub keeps_threshold: bool,
    /// The seed of the made-up scenes.
    pub seed: u64,
    /// Show the cheapest rule that fits, with no size principle, which is quicker and less accurate.
    pub cheapest: bool,
    /// Weigh no score cards.
    pub crisp: bool,
    /// The user's own entries of the prior. One that fits exactly is what they meant.
    pub definitions: Vec<Feature>,
}
