//! How many there are of each part.

use std::sync::Arc;

use ostend_lang::relational::{Comparison, Formula, Quantity, Range};
use ostend_scene::{Kind, Scene};

use super::Good;
use crate::statistics::{mean, variance};

/// How many standard deviations a count that varies may stray, where the examples are many.
const ALLOWANCE: f64 = 2.5;
/// With fewer examples, an attribute's count may stay the same by chance.
const FEW: usize = 3;

/// The count of each kind; and of each value of another attribute, if that never varies.
pub(super) fn checks(good: &Good<'_>) -> Vec<Formula> {
    let named = (0..good.schema.attributes.len()).filter(|&at| good.schema.attributes[at].kind != Kind::Numeric);
    let mut checks = Vec::new();
    for at in [good.noun].into_iter().chain(named.filter(|&at| at != good.noun && good.scenes.len() >= FEW)) {
        let (attribute, tallies) = (&good.schema.attributes[at], good.tallies(at));
        let used = Vec::from_iter(attribute.values.iter().zip(&tallies).filter(|(_, counts)| !counts.is_empty()));
        for (value, counts) in &used {
            if at == good.noun || (used.len() > 1 && counts.iter().all(|count| *count == counts[0])) {
                checks.extend(bounds(Formula::has(&attribute.name, 0, value), counts));
            }
        }
    }
    checks
}

/// The count of all objects, for scenes whose objects have no names.
pub(super) fn total(scenes: &[Scene]) -> Vec<Formula> {
    let counts = Vec::from_iter(scenes.iter().map(|scene| scene.objects.len()));
    if counts.iter().all(|count| *count == 0) { Vec::new() } else { bounds(Formula::Constant(true), &counts) }
}

fn bounds(counted: Formula, counts: &[usize]) -> Vec<Formula> {
    let (counted, counts) = (Arc::new(counted), Vec::from_iter(counts.iter().map(|&it| it as f64)));
    let bound = |comparison, number: f64| {
        Formula::against(comparison, Quantity::Count(Range::All, counted.clone()), number as f32)
    };
    let (least, most) = counts.iter().fold((f64::MAX, 0.0_f64), |(least, most), &it| (least.min(it), most.max(it)));
    if least == most {
        return vec![bound(Comparison::Equal, least)];
    }
    // A few examples tell the spread only roughly.
    let (centre, size) = (mean(&counts).unwrap_or(0.0), counts.len() as f64);
    let reach = ALLOWANCE * (1.0 + 2.0 / size) * (variance(&counts).unwrap_or(0.0) * (1.0 + 1.0 / size)).sqrt();
    // What every one of many examples has is needed, however much its count varies.
    let needed = if least > 0.0 && counts.len() > FEW * FEW { 1.0 } else { 0.0 };
    let low = (centre - reach).ceil().min(least).max(needed);
    let at_least = (low > 0.0).then(|| bound(Comparison::AtLeast, low));
    at_least.into_iter().chain([bound(Comparison::AtMost, (centre + reach).floor().max(most))]).collect()
}

/// That there is no other kind of thing; unless some kind came only once, so that new ones are to be expected.
pub(super) fn known_kinds(good: &Good<'_>) -> Option<Formula> {
    let (attribute, tallies) = (&good.schema.attributes[good.noun], good.tallies(good.noun));
    let is_open = tallies.iter().any(|counts| counts.len() > 1 && counts.iter().filter(|it| **it > 0).count() == 1);
    let seen =
        attribute.values.iter().zip(&tallies).filter(|(_, counts)| !counts.is_empty()).map(|(value, _)| value.as_str());
    Some(Formula::every(Range::All, Formula::among(&attribute.name, 0, seen)))
        .filter(|it| !is_open && good.all_pass(it))
}
