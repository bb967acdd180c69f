//! From how far a score is past its threshold to a probability.

use std::collections::BTreeMap;

use ostend_lang::relational::{Comparison, Formula, Quantifier, Quantity, Range, holds_of};
use ostend_scene::{Scene, Schema};

use crate::weights::normalise;

/// However clear a photo, its label is the other one this often.
const LAPSE: f64 = 0.005;
/// How far tasks differ in the log of their slope.
const SLOPE_SPREAD: f64 = 0.5;

/// For each percept by name, the log odds that one unit of it is worth.
pub type Slopes = BTreeMap<String, f32>;

/// The probability of `true` at these log odds.
pub fn probability(log_odds: f64) -> f64 {
    LAPSE + (1.0 - 2.0 * LAPSE) / (1.0 + (-log_odds).exp())
}

/// The log odds that a margin of 1 is worth, going by held-out margins, and by what is `usual`. Both labels count alike.
pub fn slope(margins: &[f64], labels: &[bool], usual: f64) -> f64 {
    let count = |label: bool| labels.iter().filter(|&&it| it == label).count() as f64;
    let weights = [false, true].map(|label| 2.0 * count(!label) / labels.len() as f64);
    let steps: Vec<f64> = (-24..=16).map(|step| f64::from(step) / 4.0).collect();
    let score = |step: &f64| {
        let slope = usual * (SLOPE_SPREAD * step).exp();
        let each = |(margin, &label): (&f64, &bool)| {
            weights[usize::from(label)] * probability(if label { slope * margin } else { -slope * margin }).ln()
        };
        margins.iter().zip(labels).map(each).sum::<f64>() - step * step / 2.0
    };
    let shares = normalise(&Vec::from_iter(steps.iter().map(score))).unwrap_or_default();
    usual * (SLOPE_SPREAD * steps.iter().zip(shares).map(|(step, share)| step * share).sum::<f64>()).exp()
}

/// How firmly a rule holds: a conjunction as its weakest part, and a disjunction as its strongest. A part with no slope
/// is certain.
pub fn log_odds(rule: &Formula, schema: &Schema, scene: &Scene, slopes: &Slopes) -> f64 {
    Grader { schema, scene, slopes }.grade(rule, &[])
}

struct Grader<'a> {
    schema: &'a Schema,
    scene: &'a Scene,
    slopes: &'a Slopes,
}

impl Grader<'_> {
    fn grade(&self, formula: &Formula, bound: &[usize]) -> f64 {
        let grade = |part: &Formula| self.grade(part, bound);
        match formula {
            Formula::Not(inner) => -grade(inner),
            Formula::And(parts) => parts.iter().map(grade).fold(f64::INFINITY, f64::min),
            Formula::Or(parts) => parts.iter().map(grade).fold(f64::NEG_INFINITY, f64::max),
            Formula::Implies(premise, conclusion) => grade(conclusion).max(-grade(premise)),
            Formula::Quantified(quantifier, range, body) => {
                let objects = (0..self.scene.objects.len()).filter(|at| *range == Range::All || !bound.contains(at));
                let each = objects.map(|at| self.grade(body, &[bound, &[at]].concat()));
                match quantifier {
                    Quantifier::Some => each.fold(f64::NEG_INFINITY, f64::max),
                    Quantifier::Every => each.fold(f64::INFINITY, f64::min),
                }
            }
            _ => self.compared(formula, bound).unwrap_or_else(|| {
                if holds_of(formula, self.schema, self.scene, bound) { f64::INFINITY } else { f64::NEG_INFINITY }
            }),
        }
    }

    fn compared(&self, formula: &Formula, bound: &[usize]) -> Option<f64> {
        let Formula::Compare(comparison, Quantity::Of(feature, objects), Quantity::Number(threshold)) = formula else {
            return None;
        };
        let slope = self.slopes.get(&*feature.name)?;
        let value = match objects.first() {
            Some(&level) => self.scene.objects[bound[usize::from(level)]].value(self.schema.position(&feature.name)?),
            None => self.scene.value(self.schema.scene.position(&feature.name)?),
        };
        let excess = Some(f64::from(slope * (value.as_f32() - threshold))).filter(|it| !it.is_nan())?;
        match comparison {
            Comparison::Greater | Comparison::AtLeast => Some(excess),
            Comparison::Less | Comparison::AtMost => Some(-excess),
            Comparison::Equal => None,
        }
    }
}
