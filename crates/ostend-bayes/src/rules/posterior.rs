//! Predicting with weighted rules.

use ostend_lang::relational::Formula;
use ostend_lang::{Program, RunError};
use ostend_scene::{Scene, Schema, believed};
use ostend_search::columnar::Panel;
use rayon::prelude::*;

use super::cues::sigmoid;
use super::detector::readings;
use super::{Answers, Tariff};
use crate::weights::normalise;

/// Weighted rules of one vocabulary; the first is the one shown.
///
/// A label always comes from the rule shown, so that what a person reads is what runs. The probability is the share of
/// the weight of the rules that hold, among those that run on the scene, hedged by what else may be true.
///
/// ```
/// use ostend_bayes::rules::Posterior;
/// use ostend_lang::Program;
/// use ostend_lang::relational::Formula;
/// use ostend_scene::{Scene, Schema};
///
/// let [never, always] = [false, true].map(|truth| Program::Relational(Formula::Constant(truth)));
/// let posterior = Posterior { rules: vec![(&never, 0.25), (&always, 0.75)], ..Posterior::default() };
/// let answer = posterior.predict(&Schema::default(), &[Scene::default()]).remove(0)?;
/// assert_eq!((answer.label, answer.probability), (false, 0.75));
/// # Ok::<(), ostend_lang::RunError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posterior<'a> {
    /// Each rule with its weight, in proportion to its probability. There is at least one.
    pub rules: Vec<(&'a Program, f64)>,
    /// What else may be true.
    pub hedge: Hedge,
}

/// What a posterior allows besides its crisp rules being exactly true. The default allows nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hedge {
    /// The share of scenes whose labels differ from the right rule's answer: where that is false, and where true.
    pub errors: [f64; 2],
    /// The probability that nothing in reach explains the labels.
    pub unexplained: f64,
    /// The probability that the concept is a sum of weak cues, and the card that states it.
    pub cues: Option<(f64, Tariff)>,
}

impl Tariff {
    /// The probability of `true` for each scene.
    fn probabilities(&self, panel: &Panel<'_>) -> Vec<f64> {
        let (mut log_odds, alone) = (vec![self.offset; panel.size()], [(1, self.card.clone())]);
        let cues = if let Formula::Card(cues, _) = &self.card { &cues[..] } else { &alone };
        for ((points, _), holds) in
            cues.iter().zip(panel.extensions(&cues.iter().map(|(_, cue)| cue).collect::<Vec<_>>()))
        {
            panel.members(&holds).for_each(|at| log_odds[at] += self.slope * f64::from(*points));
        }
        log_odds.into_iter().map(sigmoid).collect()
    }
}

/// The probability of each class, from that of each against the rest, were the two as common. The classes' rules share
/// their cues, so the odds are raised to a `sharpness` that [`fit_sharpness`] finds.
pub fn among_classes(probabilities: &[f64], sharpness: f64) -> Vec<f64> {
    let others = probabilities.len() as f64 - 1.0;
    let shares = probabilities.iter().map(|it| it.clamp(1e-9, 1.0)).map(|it| it / (it + others * (1.0 - it)));
    normalise(&shares.map(|share| sharpness * share.ln()).collect::<Vec<_>>()).unwrap_or_default()
}

/// The sharpness that best tells how often the likeliest class is right. Each example is given as its class and its held-out
/// probabilities. Which of the others it is does not count, or a few odd labels would soften every answer.
pub fn fit_sharpness(examples: &[(usize, Vec<f64>)]) -> f64 {
    let cost = |log: f64| {
        let losses = examples.iter().map(|(class, each)| {
            let shares = among_classes(each, log.exp());
            let best = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
            let outcome = (0..shares.len()).filter(|&at| (Some(at) == best) == (Some(*class) == best));
            -outcome.map(|at| shares[at]).sum::<f64>().ln()
        });
        // A little over 1 is usual. Rules that fit are right on their own examples, so only errors may move it far.
        losses.sum::<f64>() + ((log - 0.1) / 0.2).powi(2) / 2.0
    };
    let logs = (-14..=10).map(|step| f64::from(step) / 20.0).map(|log| (cost(log), log));
    logs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, log)| log.exp())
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
    /// As [`Self::predict`], with no object under a score. A hedged probability allows that a scene reads otherwise.
    pub fn detected(&self, schema: &Schema, scenes: &[Scene], threshold: f32) -> Vec<Result<Prediction, RunError>> {
        let at = |threshold| self.predict(schema, &believed(scenes.into(), threshold));
        let mut answers = at(threshold);
        let is_weak = scenes.iter().flat_map(|scene| &scene.objects).any(|object| object.score < 1.0);
        if is_weak && self.hedge != Hedge::default() {
            let usual = answers.clone();
            for (other, share) in readings(threshold).into_iter().skip(1) {
                for ((answer, usual), other) in answers.iter_mut().zip(&usual).zip(at(other)) {
                    if let (Ok(answer), Ok(usual), Ok(other)) = (answer, usual, other) {
                        answer.probability += share * (other.probability - usual.probability);
                    }
                }
            }
        }
        answers
    }

    /// One answer for each scene, unless the shown rule fails on it. Batches of some thousands are the quickest.
    pub fn predict(&self, schema: &Schema, scenes: &[Scene]) -> Vec<Result<Prediction, RunError>> {
        let Some(((shown, own), rivals)) = self.rules.split_first() else { return Vec::new() };
        let panel = Panel::new(schema, scenes);
        let Hedge { errors, unexplained, cues } = &self.hedge;
        // A card that is shown speaks through its points.
        let own = if cues.as_ref().is_some_and(|(_, it)| shown.as_formula() == Some(&it.card)) { 0.0 } else { *own };
        // The weight that says yes to each scene, and the weight that runs on it.
        let mut votes = vec![(0.0, rivals.iter().map(|(_, weight)| weight).sum::<f64>() + own); scenes.len()];
        for ((_, weight), Answers { holds, fails }) in rivals.iter().zip(answers(&panel, rivals)) {
            panel.members(&holds).for_each(|at| votes[at].0 += weight);
            fails.iter().flat_map(|fails| panel.members(fails)).for_each(|at| votes[at].1 -= weight);
        }
        let (of_cues, by_cues) =
            cues.as_ref().map_or((0.0, vec![0.5; scenes.len()]), |(share, it)| (*share, it.probabilities(&panel)));
        let shown = shown.prepare(schema);
        let predict = |((scene, (yes, all)), by_cues): ((&Scene, (f64, f64)), f64)| {
            let label = shown.holds(scene)?;
            let holds = if all > 1e-12 { ((yes + f64::from(label) * own) / all).clamp(0.0, 1.0) } else { label.into() };
            let by_rules = holds * (1.0 - errors[1]) + (1.0 - holds) * errors[0];
            let probability = (1.0 - of_cues - unexplained) * by_rules + of_cues * by_cues + unexplained / 2.0;
            Ok(Prediction { label, probability: probability.clamp(0.0, 1.0) })
        };
        scenes.par_iter().zip(votes).zip(by_cues).with_min_len(256).map(predict).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_as_sure_as_it_is_right_whichever_class_the_misses_are() {
        let each = vec![0.8, 0.5, 0.001];
        for missed in [1, 2] {
            let examples = Vec::from_iter((0..1000).map(|at| (if at % 4 == 0 { missed } else { 0 }, each.clone())));
            let sure = among_classes(&each, fit_sharpness(&examples))[0];
            assert!((sure - 0.75).abs() < 0.02, "{sure} where the misses are of class {missed}");
        }
    }
}
