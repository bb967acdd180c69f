//! Patterns that English has shorter words for.

use super::nouns::Determiner;
use super::phrase::{Phrase, Verb};
use super::verbs::{is_compound, joined, shared};
use super::{Writer, conjunction, conjuncts, restricted};
use crate::relational::{Formula, Quantifier, Range, Swapped, Variable};

impl Writer<'_> {
    pub(super) fn idiom(&self, formula: &Formula, negated: bool) -> Option<Phrase> {
        let Formula::Quantified(quantifier, Range::All, body) = formula else { return None };
        match quantifier {
            _ if !self.objects.is_empty() => None,
            Quantifier::Every => self.all_alike(body, negated),
            Quantifier::Some => {
                self.two_objects(body, negated).or_else(|| superlative(self, body).filter(|_| !negated))
            }
        }
    }

    /// What the next two objects do together, such as "have the same color", if their order makes no difference.
    pub(super) fn mutual(&self, formula: &Formula, negated: bool) -> Option<Phrase> {
        let (a, b) = (self.next(), self.next() + 1);
        let verb = match formula {
            Formula::Not(inner) => return self.mutual(inner, !negated),
            Formula::And(parts) | Formula::Or(parts) => {
                let parts = parts.iter().map(|part| Some((self.mutual(part, negated)?, is_compound(part))));
                return joined(parts.collect::<Option<_>>()?, matches!(formula, Formula::And(_)) != negated);
            }
            Formula::Holds(feature, objects) if [[a, b], [b, a]].iter().any(|it| **objects == *it) => {
                match Verb::of(&feature.english).filter(|_| feature.swapped == Swapped::Same)? {
                    Verb::Be(rest) => Verb::Be(format!("{rest} each other")),
                    verb => verb,
                }
            }
            _ if negated => return Some(Phrase::closed(format!("differ in {}", shared(formula, a, b)?))),
            _ => Verb::have(format!("the same {}", shared(formula, a, b)?)),
        };
        Some(Phrase::closed(verb.conjugated(negated, true)))
    }

    /// "all objects have the same color", "no two cubes overlap"
    fn all_alike(&self, body: &Formula, negated: bool) -> Option<Phrase> {
        let (first, inner) = restricted(body);
        let (range, said, second) = match &inner {
            Formula::Quantified(Quantifier::Every, range, body) => match &**body {
                Formula::Implies(premise, said) => (*range, (**said).clone(), (**premise).clone()),
                said => (*range, said.clone(), Formula::Constant(true)),
            },
            _ => return None,
        };
        let ((noun, rest), (other, other_rest)) = (self.noun(&conjuncts(&first), 0), self.noun(&conjuncts(&second), 1));
        if noun != other || !rest.is_empty() || !other_rest.is_empty() {
            return None;
        }
        let (objects, not) = (noun.words(true), if negated { "not " } else { "" });
        let alike: Option<Vec<String>> =
            conjuncts(&said).iter().map(|part| shared(part, 0, 1).map(str::to_owned)).collect();
        let text = match (alike.filter(|names| !names.is_empty()), &said) {
            (Some(names), _) => format!("{not}all {objects} have the same {}", super::list(&names, "and")),
            _ if range == Range::All => return None,
            (_, Formula::Not(inner)) => {
                format!("{} two {objects} {}", if negated { "some" } else { "no" }, self.mutual(inner, false)?.text)
            }
            _ => format!("{not}every two {objects} {}", self.mutual(&said, false)?.text),
        };
        Some(Phrase::closed(text))
    }

    /// "two cubes have the same color"
    fn two_objects(&self, body: &Formula, negated: bool) -> Option<Phrase> {
        let (noun, rest) = self.noun(&conjuncts(body), 0);
        let [Formula::Quantified(Quantifier::Some, Range::Others, inner)] = rest[..] else { return None };
        let (other, said) = self.noun(&conjuncts(inner), 1);
        let start = format!("{} two {}", if negated { "no" } else { "some" }, noun.words(true));
        Some(self.mutual(&conjunction(&said), false).filter(|_| noun == other)?.after(&start))
    }
}

/// "the leftmost cube has the color red"
fn superlative(writer: &Writer, body: &Formula) -> Option<Phrase> {
    let mut parts = conjuncts(body);
    let (at, (words, among)) = parts.iter().enumerate().find_map(|(at, part)| Some((at, extreme(part)?)))?;
    parts.remove(at);
    // The object must itself be one of those that it is compared with.
    let among = among.map_variables(&|level: Variable| level.saturating_sub(1));
    let own = conjuncts(&among);
    let (noun, unsaid) = writer.noun(&own, 0);
    if !unsaid.is_empty() || !own.iter().all(|part| parts.contains(part)) {
        return None;
    }
    parts.retain(|part| !own.contains(part));
    let subject = writer.determined(&Determiner::one(&words), Range::All, &noun);
    Some(writer.inside_unnamed(&noun, false).predicate(&conjunction(&parts), 0, false, false)?.after(&subject))
}

/// The words for an object that outdoes every other, or that none outdoes; and which objects it is compared with.
fn extreme(formula: &Formula) -> Option<(String, Formula)> {
    let (is_strict, among, relation) = match formula {
        Formula::Quantified(Quantifier::Every, range, body) => match restricted(body) {
            (among, Formula::Not(relation)) => (false, among, (*relation).clone()),
            (among, relation) if *range == Range::Others => (true, among, relation),
            _ => return None,
        },
        Formula::Not(inner) => {
            let Formula::Quantified(Quantifier::Some, _, body) = &**inner else { return None };
            let (relations, among): (Vec<_>, Vec<_>) = conjuncts(body).into_iter().partition(|part| part.mentions(0));
            (false, conjunction(&among), conjunction(&relations))
        }
        _ => return None,
    };
    let Formula::Holds(feature, objects) = relation else { return None };
    let [a, b] = objects[..] else { return None };
    let ends = feature.ends.filter(|_| a != b && !among.mentions(0))?;
    // With ties allowed there may be several such objects.
    Some((format!("{} {}", if is_strict { "the" } else { "a" }, ends[usize::from((a == 0) != is_strict)]), among))
}
