//! Predicting with weighted rules.

use ostend_lang::relational::{Formula, Prepared, TooMuchWork};
use ostend_scene::{Scene, Schema};
use ostend_search::columnar::Panel;
use rayon::prelude::*;

/// Weighted rules; the first is the one shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior {
    /// Each rule with its probability.
    pub rules: Vec<(Formula, f64)>,
}

/// An answer for one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The shown rule's answer.
    pub label: bool,
    /// The posterior probability of `true`.
    pub probability: f64,
}

impl Posterior {
    /// One answer for each scene, unless the scene has too many objects for the shown rule. Batches of some thousands
    /// of scenes are the quickest.
    pub fn predict(&self, schema: &Schema, scenes: &[Scene]) -> Vec<Result<Prediction, TooMuchWork>> {
        let Some(((shown, own), rivals)) = self.rules.split_first() else { return Vec::new() };
        let panel = Panel::new(schema, scenes);
        let mut support = vec![0.0; scenes.len()];
        let extensions = panel.extensions(&rivals.iter().map(|(rule, _)| rule).collect::<Vec<_>>());
        for ((_, probability), extension) in rivals.iter().zip(&extensions) {
            panel.members(extension).for_each(|at| support[at] += probability);
        }
        let shown = Prepared::new(shown, schema);
        let predict = |(scene, support): (&Scene, f64)| {
            let label = shown.holds(scene)?;
            Ok(Prediction { label, probability: (support + if label { *own } else { 0.0 }).clamp(0.0, 1.0) })
        };
        scenes.par_iter().zip(support).with_min_len(256).map(predict).collect()
    }
}
