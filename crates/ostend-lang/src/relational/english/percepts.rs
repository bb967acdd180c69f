//! What is said of a photo, or of an object's part of it.

use super::phrase::{Verb, degree, list};
use super::verbs::{constant, oriented};
use crate::relational::{Comparison, Formula, Percept, Quantity, Variable};

/// The percept that a quantity reads.
pub(super) fn percept(quantity: &Quantity) -> Option<Percept> {
    Percept::named(&quantity.feature()?.name)
}

fn phrases(phrases: &[String], against: &[String]) -> String {
    let quoted = |texts: &[String]| list(&Vec::from_iter(texts.iter().map(|it| format!("\"{it}\""))), "or");
    if against.is_empty() { quoted(phrases) } else { format!("{} rather than {}", quoted(phrases), quoted(against)) }
}

/// What its number is called.
pub(in crate::relational) fn noun(percept: &Percept) -> String {
    match percept {
        Percept::Shows { phrases: own, against } => format!("score for {}", phrases(own, against)),
        Percept::Likeness(label) => format!("likeness to the examples labelled {label}"),
        Percept::Missing(label) => format!("want of what the examples labelled {label} have"),
        Percept::Odd(label) => format!("distance from the examples labelled {label}"),
    }
}

/// The verb for a percept against a constant, if the percept is of just these objects.
pub(super) fn verb(atom: &Formula, objects: &[Variable]) -> Option<Verb> {
    let (comparison, left, right) = oriented(atom, objects.first().copied().unwrap_or(0))?;
    let (percept, amount) = (percept(left).filter(|_| left.objects() == objects)?, constant(right)?);
    let is_bare = comparison == Comparison::Greater && amount == "0";
    let bound = if is_bare { String::new() } else { format!(" (its score is {} {amount})", degree(comparison)) };
    match (percept, matches!(comparison, Comparison::Greater | Comparison::AtLeast)) {
        _ if comparison == Comparison::Equal => None,
        (Percept::Shows { phrases: own, against }, true) => {
            Verb::of(&format!("show {}{bound}", phrases(&own, &against)))
        }
        (Percept::Shows { phrases: own, against }, false) if against.is_empty() => {
            Verb::of(&format!("show little of {}{bound}", phrases(&own, &[])))
        }
        (Percept::Likeness(label), true) => {
            Some(Verb::Be(format!("more like the examples labelled {label} than like the others{bound}")))
        }
        (Percept::Missing(label), true) => {
            Verb::of(&format!("lack what the examples labelled {label} have there{bound}"))
        }
        (Percept::Odd(label), true) => Some(Verb::Be(format!("unlike any in the examples labelled {label}{bound}"))),
        _ => None,
    }
}

/// Whether a statement about an object makes it an odd spot.
pub(super) fn is_odd(formula: &Formula, object: Variable) -> bool {
    oriented(formula, object)
        .is_some_and(|(_, left, _)| left.objects() == [object] && percept(left).is_some_and(|it| it.is_of_spots()))
}
