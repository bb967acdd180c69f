//! One measure, cut between the labels.

use super::class_means;
use crate::statistics::{mean, variance};

/// A measure that is greater where the label is true.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cut {
    /// Half way between the labels' means.
    pub threshold: f64,
    /// From there to either mean; negative if the measure is less where the label is true.
    pub unit: f64,
    /// The log of how much better it explains the labels than chance does; negative if it is the wrong way round.
    pub evidence: f64,
}

impl Cut {
    /// `jitter` is the variance that the measure has for no reason at all, however closely the examples agree.
    pub fn of(values: &[f64], labels: &[bool], jitter: f64) -> Self {
        let (means, all) = (class_means(values, labels), values.len() as f64);
        let (gap, positives) = (means[1] - means[0], labels.iter().filter(|&&it| it).count() as f64);
        if !gap.is_finite() {
            return Self::default();
        }
        let within: f64 = values.iter().zip(labels).map(|(it, &label)| (it - means[usize::from(label)]).powi(2)).sum();
        let between = gap * gap * positives * (all - positives) / all;
        let evidence = gap.signum() * (all - 1.0) / 2.0 * (between / (within + all * jitter)).ln_1p();
        Self { threshold: means[0] + gap / 2.0, unit: gap / 2.0, evidence }
    }

    /// How far a value is past the threshold, with the labels' means at 1 and -1; 0 if the cut is of no use.
    pub fn margin(&self, value: f64) -> f64 {
        if self.unit > 0.0 { (value - self.threshold) / self.unit } else { 0.0 }
    }

    /// Each value's margin under the cut of the others.
    pub fn held_out(values: &[f64], labels: &[bool]) -> Vec<f64> {
        let margin = |at: usize| {
            let (values_left, labels_left) =
                ([&values[..at], &values[at + 1..]].concat(), [&labels[..at], &labels[at + 1..]].concat());
            Self::of(&values_left, &labels_left, 1.0).margin(values[at])
        };
        (0..values.len()).map(margin).collect()
    }
}

/// What to expect of a measure on further examples of one label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The mean.
    pub centre: f64,
    /// The standard deviation of a new value about it.
    pub deviation: f64,
}

impl Spread {
    /// `usual` is the variance to expect, and counts as two examples.
    pub fn of(values: &[f64], usual: f64) -> Self {
        let count = values.len() as f64;
        let variance = (variance(values).unwrap_or(0.0) * (count - 1.0) + 2.0 * usual) / (count + 1.0);
        Self { centre: mean(values).unwrap_or(0.0), deviation: (variance * (1.0 + 1.0 / count)).sqrt() }
    }
}
