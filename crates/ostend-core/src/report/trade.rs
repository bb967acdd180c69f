//! How misses trade against false alarms as the threshold moves.

use maud::{Markup, html};
use ostend_base::words::percent;
use ostend_scene::Label;

use crate::{OperatingPoint, Prediction};

/// Into how many steps the probabilities are cut.
const STEPS: usize = 100;
/// The thresholds of the table, in steps.
const LISTED: [usize; 7] = [5, 10, 25, 50, 75, 90, 95];

/// How many scenes of each label have each probability.
#[derive(Debug)]
pub(super) struct Trade {
    /// By the labels that the scenes came with: false, then true.
    labelled: [[f64; STEPS]; 2],
    /// By their probabilities alone.
    expected: [[f64; STEPS]; 2],
}

impl Trade {
    pub fn new() -> Self {
        Self { labelled: [[0.0; STEPS]; 2], expected: [[0.0; STEPS]; 2] }
    }

    pub fn add(&mut self, given: Option<&Label>, prediction: &Prediction) {
        let Some(Label::Truth(_)) = prediction.label else { return };
        let step = ((prediction.probability * STEPS as f64) as usize).min(STEPS - 1);
        self.expected[0][step] += 1.0 - prediction.probability;
        self.expected[1][step] += prediction.probability;
        if let Some(Label::Truth(truth)) = given.cloned().map(Label::as_truth_if_any) {
            self.labelled[usize::from(truth)][step] += 1.0;
        }
    }

    /// Nothing, unless there are answers of both kinds to trade.
    pub fn section(&self, point: OperatingPoint) -> Markup {
        let has_both = |counts: &[[f64; STEPS]; 2]| counts.iter().all(|it| it.iter().sum::<f64>() > 0.0);
        let is_measured = has_both(&self.labelled);
        let Some([no, yes]) = [&self.labelled, &self.expected].into_iter().find(|it| has_both(it)) else {
            return html! {};
        };
        let under =
            |counts: &[f64; STEPS], step: usize| counts[..step].iter().sum::<f64>() / counts.iter().sum::<f64>();
        let (misses, alarms) = (|step| under(yes, step), |step| 1.0 - under(no, step));
        let line = |share: &dyn Fn(usize) -> f64| {
            String::from_iter((0..=STEPS).map(|at| format!("{},{:.1} ", 3 * at, 100.0 * (1.0 - share(at)))))
        };
        html! {
            h2 { "Misses against false alarms" }
            p {
                "With " code { "--threshold P" } ", the answer is true from the probability P up. "
                @if is_measured { "These shares are counted on the labelled scenes." }
                @else { "The scenes do not have both labels, so these shares are what the probabilities lead one to expect." }
            }
            div.trade {
                svg viewBox="-32 -8 345 136" role="img" font-size="8" {
                    title { "The shares of misses and of false alarms at each threshold" }
                    path.axis d="M0 0V100H300" {}
                    @for tick in [0, 25, 50, 75, 100] {
                        text x="-4" y=(103 - tick) text-anchor="end" { (tick) "%" }
                        text x=(3 * tick) y="111" text-anchor="middle" { (f64::from(tick) / 100.0) }
                    }
                    text x="150" y="124" text-anchor="middle" { "threshold" }
                    @if let Some(threshold) = point.threshold { path.axis d=(format!("M{:.1} 0V100", 300.0 * threshold)) stroke-dasharray="3" {} }
                    polyline.misses points=(line(&misses)) {}
                    polyline.alarms points=(line(&alarms)) {}
                }
                table {
                    tr { th { "Threshold" } th.misses { "True ones missed" } th.alarms { "False ones taken for true" } }
                    @for step in LISTED { tr { td { (step as f64 / STEPS as f64) } td { (percent(misses(step))) } td { (percent(alarms(step))) } } }
                }
            }
        }
    }
}
