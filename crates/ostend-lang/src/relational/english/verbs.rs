//! What is said of a subject: "is left of every other object".

use super::nouns::{Determiner, fact};
use super::phrase::{Phrase, Verb, degree, indefinite, list, plural};
use super::{Writer, conjuncts, percepts, restricted};
use crate::relational::{Comparison, Formula, Quantifier, Quantity, Range, Swapped, Values, Variable};

/// The name of what a quantity reads from one object, and that object.
pub(super) fn property(quantity: &Quantity) -> Option<(&str, Variable)> {
    let (Some(feature), &[object]) = (quantity.feature(), quantity.objects()) else { return None };
    Some((&feature.english, object))
}

/// A number or a named value.
pub(super) fn constant(quantity: &Quantity) -> Option<String> {
    match quantity {
        Quantity::Number(number) => Some(number.to_string()),
        Quantity::Value(value) => Some(value.to_string()),
        _ => None,
    }
}

/// A comparison with any constant on the right, or else with the subject's property on the left.
pub(super) fn oriented(formula: &Formula, subject: Variable) -> Option<(Comparison, &Quantity, &Quantity)> {
    let Formula::Compare(comparison, left, right) = formula else { return None };
    let is_subjects = |side| property(side).is_some_and(|(_, object)| object == subject);
    match constant(left).is_some() || (is_subjects(right) && !is_subjects(left)) {
        true => Some((comparison.mirrored(), right, left)),
        false => Some((*comparison, left, right)),
    }
}

fn is_cell(quantity: &Quantity) -> bool {
    quantity.feature().is_some_and(|feature| feature.values == Values::Cell)
}

/// The verb that leads from the subject to another object, if the formula is about just those two.
fn link(formula: &Formula, subject: Variable, object: Variable) -> Option<Verb> {
    let is_forward =
        |a, b| if (a, b) == (subject, object) { Some(true) } else { ((b, a) == (subject, object)).then_some(false) };

    match formula {
        _ if subject == object => None,
        Formula::Holds(feature, objects) => {
            match (<[Variable; 2]>::try_from(&**objects).ok().and_then(|[a, b]| is_forward(a, b))?, feature.swapped) {
                (true, _) | (_, Swapped::Same) => Verb::of(&feature.english),
                (_, Swapped::Converse(_, english)) => Verb::of(english),
                (_, Swapped::Unnamed) => None,
            }
        }
        Formula::Not(inner) => {
            let name = shared(inner, subject, object)?;
            Verb::of(&format!("differ in {name} from"))
        }

        _ => {
            let (comparison, left, right) = oriented(formula, subject)?;
            if let (Some(feature), &[a, b]) = (left.feature(), left.objects()) {
                if feature.english.contains("{x}") {
                    return None;
                }
                let amount =
                    is_forward(a, b).filter(|&it| it || feature.swapped == Swapped::Same).and(constant(right))?;
                let (measure, amount) = (indefinite(&feature.english), measuring(comparison, &amount));
                return Some(Verb::Be(format!("at {measure} {amount} from")));
            }
            let ((name, a), (other, b)) = (property(left)?, property(right)?);
            is_forward(a, b).map(|_| match comparison {
                _ if name != other => Verb::have(format!("{} {} the {other} of", indefinite(name), degree(comparison))),
                Comparison::Equal if is_cell(left) => Verb::Be(format!("in the same {name} as")),
                Comparison::Equal => Verb::have(format!("the same {name} as")),
                Comparison::Less => Verb::have(format!("a lower {name} than")),
                Comparison::Greater => Verb::have(format!("a greater {name} than")),
                Comparison::AtMost => Verb::have(format!("at most the {name} of")),
                Comparison::AtLeast => Verb::have(format!("at least the {name} of")),
            })
        }
    }
}

/// The property in `property(a) = property(b)`.
pub(super) fn shared(formula: &Formula, a: Variable, b: Variable) -> Option<&str> {
    let (Comparison::Equal, left, right) = oriented(formula, a)? else { return None };
    let (name, _) = property(left).filter(|&(_, object)| object == a)?;
    (property(right)? == (name, b)).then_some(name)
}

/// "of at least 3", "less than 3"
fn measuring(comparison: Comparison, amount: &str) -> String {
    match comparison {
        Comparison::Equal => format!("of {amount}"),
        Comparison::AtLeast | Comparison::AtMost => format!("of {} {amount}", degree(comparison)),
        _ => format!("{} {amount}", degree(comparison)),
    }
}

/// Joins what is said of one subject. At most one part may be open, and it goes last.
pub(super) fn joined(mut parts: Vec<(Phrase, bool)>, is_conjunction: bool) -> Option<Phrase> {
    for (part, _) in parts.iter_mut().filter(|(_, is_compound)| *is_compound) {
        *part = Phrase::closed(format!("({})", part.text));
    }
    ostend_base::sort_by_key(&mut parts, |(part, _)| part.open);
    let open = parts.iter().filter(|(part, _)| part.open).count();
    let texts: Vec<String> = parts.into_iter().map(|(part, _)| part.text).collect();
    (open < 2).then(|| Phrase { text: list(&texts, if is_conjunction { "and" } else { "or" }), open: open > 0 })
}

/// Says once what is said in turn of a figure's left and of its right: "has a knee–ankle distance ... on both sides".
fn with_sides_together(parts: Vec<(Phrase, bool)>, is_conjunction: bool) -> Vec<(Phrase, bool)> {
    let mut said: Vec<(Phrase, bool)> = Vec::new();
    for (part, is_compound) in parts {
        let is_mirrored = |left: &str| {
            left.contains("left ")
                && !left.contains("right ")
                && !left.contains("not ")
                && left.replace("left ", "right ") == part.text
        };
        match said.last_mut().filter(|(last, _)| !is_compound && is_mirrored(&last.text)) {
            Some((last, _)) => {
                let sides = if is_conjunction { "both sides" } else { "either side" };
                let sideless = match last.text.split_once("a left ") {
                    Some((verb, measure)) => format!("{verb}{}", indefinite(measure)),
                    None => last.text.clone(),
                };
                last.text = format!("{} on {sides}", sideless.replace("left ", ""));
            }
            None => said.push((part, is_compound)),
        }
    }
    said
}

/// Whether the formula joins several statements.
pub(super) fn is_compound(formula: &Formula) -> bool {
    match formula {
        Formula::Not(inner) => is_compound(inner),
        _ => matches!(formula, Formula::And(_) | Formula::Or(_) | Formula::Implies(..)),
    }
}

impl Writer<'_> {
    /// The formula, or its opposite, as something said of the subject; `None` if it has no such form.
    pub(super) fn predicate(
        &self,
        formula: &Formula,
        subject: Variable,
        negated: bool,
        is_plural: bool,
    ) -> Option<Phrase> {
        if let Some(kinds) = self.kinds(formula, subject).filter(|_| !is_plural) {
            let kinds = list(&Vec::from_iter(kinds.iter().map(ToString::to_string)), "or");
            return Some(Phrase::closed(Verb::Be(indefinite(&kinds)).conjugated(negated, false)));
        }
        match formula {
            Formula::Not(inner) if link(formula, subject, other(inner, subject)).is_none() || negated => {
                self.predicate(inner, subject, !negated, is_plural)
            }

            Formula::And(parts) | Formula::Or(parts) => {
                let part = |part| Some((self.predicate(part, subject, negated, is_plural)?, is_compound(part)));
                let mut phrases = parts.iter().map(part).collect::<Option<_>>()?;
                let is_conjunction = matches!(formula, Formula::And(_)) != negated;
                if !negated && parts.iter().all(|it| !it.names().points.is_empty()) {
                    phrases = with_sides_together(phrases, is_conjunction);
                }
                joined(phrases, is_conjunction)
            }
            Formula::Quantified(Quantifier::Some, range, body) => {
                let determiner = if negated { Determiner::one("no") } else { Determiner::Indefinite };
                self.linked(subject, is_plural, &determiner, *range, body)
            }
            Formula::Quantified(Quantifier::Every, range, body) => {
                let (concerned, said) = restricted(body);
                let verb = link(&said, subject, self.next())?.conjugated(negated, is_plural);
                Some(self.unnamed(&Determiner::one("every"), *range, &conjuncts(&concerned))?.0.after(&verb))
            }
            _ => match oriented(formula, subject) {
                Some((comparison, Quantity::Count(range, body), number)) if !negated => {
                    self.linked(subject, is_plural, &Determiner::counting(comparison, &constant(number)?), *range, body)
                }
                _ => self.simple(formula, subject, negated, is_plural).map(Phrase::closed),
            },
        }
    }

    /// "overlaps a helmet": one conjunct gives the verb, and the rest describe its object.
    fn linked(
        &self,
        subject: Variable,
        is_plural: bool,
        determiner: &Determiner,
        range: Range,
        body: &Formula,
    ) -> Option<Phrase> {
        let mut rest = conjuncts(body);
        let found = rest.iter().enumerate().find_map(|(at, part)| Some((at, link(part, subject, self.next())?)));
        let is_part = |it: &&Formula| matches!(it, Formula::Holds(feature, objects) if feature.is_built_in() && **objects == [self.next(), subject]);
        let verb = match found {
            Some((at, verb)) => {
                rest.remove(at);
                verb
            }
            // "has a helmet that is in its top third"
            None => Verb::of("have").filter(|_| rest.iter().any(is_part))?,
        };
        Some(self.unnamed(determiner, range, &rest)?.0.after(&verb.conjugated(false, is_plural)))
    }

    fn simple(&self, atom: &Formula, subject: Variable, negated: bool, is_plural: bool) -> Option<String> {
        let other = other(if let Formula::Not(inner) = atom { inner } else { atom }, subject);
        if let Some(verb) = link(atom, subject, other) {
            let (verb, other) = (verb.conjugated(negated, is_plural), self.reference(other)?);
            return Some(match verb.strip_suffix(" of").and_then(|it| it.split_once(" in the ")) {
                Some((start, part)) if other == "it" => format!("{start} in its {part}"),
                _ => format!("{verb} {other}"),
            });
        }
        let verb = match (atom, fact(atom, subject)) {
            (_, Some((attribute, value))) => match Self::flag(attribute, value) {
                Some(adjective) => Verb::Be(adjective),
                None if !self.is_noun(attribute, value) => Verb::have(format!("the {attribute} {value}")),
                None => Verb::Be(if is_plural { plural(value) } else { indefinite(value) }),
            },
            (Formula::Holds(feature, objects), _) if **objects == [subject] => Verb::of(&feature.english)?,
            _ => percepts::verb(atom, &[subject]).or_else(|| own_comparison(atom, subject, is_plural))?,
        };
        Some(verb.conjugated(negated, is_plural))
    }
}

/// A comparison of one of the subject's properties with a constant or with another of them.
fn own_comparison(atom: &Formula, subject: Variable, is_plural: bool) -> Option<Verb> {
    let (comparison, left, right) = oriented(atom, subject)?;
    let (name, _) = property(left).filter(|&(_, object)| object == subject)?;
    let Some(amount) = constant(right) else {
        let (other, _) = property(right).filter(|&(_, object)| object == subject)?;
        let own = if is_plural { "their own" } else { "its own" };
        return Some(Verb::have(format!("{} {} {own} {other}", indefinite(name), degree(comparison))));
    };
    if let (Some([verb, whole]), Quantity::Number(share)) = (left.feature()?.share, right) {
        // Moving the point in the text keeps the digits as they were typed.
        let percent: f32 = format!("{share}e2").parse().ok()?;
        let degree = degree(comparison).replace("greater", "more").replace("equal to", "exactly");
        return Verb::of(&format!("{verb} {degree} {percent}% of {whole}"));
    }
    let [before, after] = left.feature()?.ends.unwrap_or(["before", "after"]);
    Some(match comparison {
        _ if !is_cell(left) => {
            Verb::have(format!("{} {}{}", indefinite(name), measuring(comparison, &amount), left.feature()?.unit))
        }
        Comparison::Equal => Verb::Be(format!("in {name} {amount}")),
        Comparison::Less => Verb::Be(format!("{before} {name} {amount}")),
        Comparison::AtMost => Verb::Be(format!("in or {before} {name} {amount}")),
        Comparison::Greater => Verb::Be(format!("{after} {name} {amount}")),
        Comparison::AtLeast => Verb::Be(format!("in or {after} {name} {amount}")),
    })
}

/// The object besides the subject that an atom is about; the subject if there is none.
fn other(atom: &Formula, subject: Variable) -> Variable {
    atom.objects().iter().copied().find(|&level| level != subject).unwrap_or(subject)
}
