//! A detector's doubt: an example's label may be that of its scene with some weak boxes kept, or some dropped.

use ostend_scene::{Scene, believed};
use ostend_search::columnar::Panel;
use ostend_search::{Confusion, Examples};

use super::weighing::Weighed;
use super::{Likelihood, Program};

/// The thresholds that a scene may be read at, besides the one in force.
pub(super) const THRESHOLDS: [f32; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// Over what distance in score a threshold becomes e times less likely to be the true one, for a scene or a task.
const DRIFT: f64 = 0.15;

/// By how many nats a threshold is less likely than the usual one.
pub(super) fn toll(threshold: f32, usual: f32) -> f64 {
    f64::from(threshold - usual).abs() / DRIFT
}

/// The thresholds at which a scene may truly read, each with its probability, if `threshold` is the usual one.
pub(super) fn readings(threshold: f32) -> Vec<(f32, f64)> {
    let all = [threshold].into_iter().chain(THRESHOLDS.into_iter().filter(|&it| it != threshold));
    let weights: Vec<_> = all.map(|it| (it, (-toll(it, threshold)).exp())).collect();
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(it, weight)| (it, weight / total)).collect()
}

/// The examples with all their boxes, and the threshold that they were searched at.
#[derive(Clone, Copy)]
pub(super) struct Detections<'a> {
    pub scenes: &'a [Scene],
    pub threshold: f32,
}

impl Detections<'_> {
    /// Weighs the rules again, now that another reading of the boxes may excuse a miss.
    pub fn excuse<P: Program>(&self, examples: &Examples<'_>, rules: &mut [Weighed<P>], likelihood: &Likelihood) {
        let programs: Vec<&P> = rules.iter().map(|it| &it.rule).collect();
        // For each rule and example, the probability of the readings on which the rule gives the label.
        let mut agreeing = vec![vec![0.0f32; self.scenes.len()]; rules.len()];
        for (threshold, probability) in readings(self.threshold) {
            // A rule that is right as the boxes stand needs no excuse.
            let probability = if threshold == self.threshold { 1.0 } else { probability };
            let scenes = believed(self.scenes.into(), threshold);
            let panel = Panel::new(examples.schema, scenes.iter());
            let negatives = panel.select(|at| !examples.labels[at]);
            for (answers, agreeing) in P::answers(&panel, &programs).iter().zip(&mut agreeing) {
                panel.members(&answers.holds.difference(&negatives)).for_each(|at| agreeing[at] += probability as f32);
            }
        }
        for (rule, agreeing) in rules.iter_mut().zip(&agreeing) {
            let confusion =
                Confusion::of(agreeing.iter().zip(examples.labels).map(|(&it, &label)| (label == (it > 0.0), label)));
            // A reading that is less likely than an outright miss is no dearer than one.
            let rate = (f64::from(confusion.errors()) + 1.0) / (agreeing.len() as f64 + 8.0);
            let excuses =
                agreeing.iter().filter(|&&it| it > 0.0).map(|&it| (rate + (1.0 - rate) * f64::from(it.min(1.0))).ln());
            let labels = likelihood.labels(&confusion) + excuses.sum::<f64>();
            (rule.score, rule.labels, rule.unexcused) = (rule.score - rule.labels + labels, labels, confusion);
        }
    }
}
