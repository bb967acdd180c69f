//! Predicting with weighted rules.

use ostend_lang::{Program, RunError};
use ostend_scene::{Scene, Schema};
use ostend_search::columnar::Panel;
use rayon::prelude::*;

use super::Answers;

/// Weighted rules of one vocabulary; the first is the one shown.
///
/// A label always comes from the rule shown, so that what a person reads is what runs. The probability is the share of
/// the weight of the rules that hold, among those that run on the scene.
///
/// ```
/// use ostend_bayes::rules::Posterior;
/// use ostend_lang::Program;
/// use ostend_lang::relational::Formula;
/// use ostend_scene::{Scene, Schema};
///
/// let [never, always] = [false, true].map(|truth| Program::Relational(Formula::Constant(truth)));
/// let posterior = Posterior { rules: vec![(&never, 0.25), (&always, 0.75)] };
/// let answer = posterior.predict(&Schema::default(), &[Scene::default()]).remove(0)?;
/// assert_eq!((answer.label, answer.probability), (false, 0.75));
/// # Ok::<(), ostend_lang::RunError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior<'a> {
    /// Each rule with its probability. There is at least one, and the probabilities sum to 1.
    pub rules: Vec<(&'a Program, f64)>,
}

/// An answer for one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The shown rule's answer.
    pub label: bool,
    /// The posterior probability of `true`.
    pub probability: f64,
}

impl Posterior<'_> {
    /// One answer for each scene, unless the shown rule fails on it. Batches of some thousands are the quickest.
    pub fn predict(&self, schema: &Schema, scenes: &[Scene]) -> Vec<Result<Prediction, RunError>> {
        let Some(((shown, own), rivals)) = self.rules.split_first() else { return Vec::new() };
        let panel = Panel::new(schema, scenes);
        // The weight that says yes to each scene, and the weight that runs on it.
        let mut votes = vec![(0.0, 1.0); scenes.len()];
        for ((_, weight), Answers { holds, fails }) in rivals.iter().zip(answers(&panel, rivals)) {
            panel.members(&holds).for_each(|at| votes[at].0 += weight);
            fails.iter().flat_map(|fails| panel.members(fails)).for_each(|at| votes[at].1 -= weight);
        }
        let shown = shown.prepare(schema);
        let predict = |(scene, (yes, all)): (&Scene, (f64, f64))| {
            let label = shown.holds(scene)?;
            let probability = if all > 0.0 { (yes + f64::from(label) * own) / all } else { label.into() };
            Ok(Prediction { label, probability: probability.clamp(0.0, 1.0) })
        };
        scenes.par_iter().zip(votes).with_min_len(256).map(predict).collect()
    }
}

/// Formulas run bit-parallel, and other programs scene by scene.
pub(super) fn answers(panel: &Panel<'_>, rules: &[(&Program, f64)]) -> Vec<Answers> {
    if let Some(formulas) = rules.iter().map(|(rule, _)| rule.as_formula()).collect::<Option<Vec<_>>>() {
        return super::Program::answers(panel, &formulas);
    }
    let in_turn = |(rule, _): &(&Program, f64)| {
        let rule = rule.prepare(panel.schema);
        Answers::of(panel, &panel.scenes.iter().map(|scene| rule.holds(scene).ok()).collect::<Vec<_>>())
    };
    rules.iter().map(in_turn).collect()
}
