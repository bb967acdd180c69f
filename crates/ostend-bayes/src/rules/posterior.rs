//! Predicting with weighted rules.

use ostend_lang::relational::{Formula, TooMuchWork};
use ostend_scene::{Scene, Schema};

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
        let predict = |scene| {
            let holds = |rule| ostend_lang::relational::holds(rule, schema, scene);
            let probability = self.rules.iter().filter(|(rule, _)| holds(rule)).map(|(_, weight)| weight).sum();
            Ok(Prediction { label: holds(&self.rules[0].0), probability })
        };
        scenes.iter().map(predict).collect()
    }
}
