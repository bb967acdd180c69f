//! Noun phrases: "another red cube that is in row 3".

use super::phrase::{Phrase, how_many, indefinite, list, plural};
use super::{CATEGORY, Writer, conjunction, percepts};
use crate::relational::{Comparison, Formula, Name, Quantity, Range, Variable, variable_name};

/// What some conjuncts call an object.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Noun {
    adjectives: Vec<String>,
    /// The attribute and the value that stand in place of "object".
    pub head: Option<(Name, Name)>,
    /// In place of a head, the nouns of which it is one.
    kinds: Vec<Name>,
}

impl Noun {
    pub fn words(&self, is_plural: bool) -> String {
        let inflected = |noun: &str| if is_plural { plural(noun) } else { noun.to_owned() };
        let head = match &self.kinds[..] {
            [] => inflected(self.head.as_ref().map_or("object", |(_, value)| value)),
            kinds => list(&Vec::from_iter(kinds.iter().map(|it| inflected(it))), "or"),
        };
        self.adjectives.iter().cloned().chain([head]).collect::<Vec<_>>().join(" ")
    }
}

/// What comes before a noun.
#[derive(Clone)]
pub(super) enum Determiner {
    Indefinite,
    /// Words before a singular, such as "every".
    One(String),
    /// Words before a plural, or none.
    Many(String),
}

impl Determiner {
    pub fn one(words: &str) -> Self {
        Self::One(words.to_owned())
    }

    pub fn counting(comparison: Comparison, number: &str) -> Self {
        let words = how_many(comparison, number);
        if words == "no" || words.ends_with(" one") { Self::One(words) } else { Self::Many(words) }
    }

    pub fn is_plural(&self) -> bool {
        matches!(self, Self::Many(_))
    }
}

/// The attribute and the value in `attribute(object) = value`.
pub(super) fn fact(formula: &Formula, object: Variable) -> Option<(&Name, &Name)> {
    let Formula::Compare(Comparison::Equal, left, Quantity::Value(value)) = formula else { return None };
    left.as_attribute().filter(|&(_, level)| level == object).map(|(name, _)| (name, value))
}

impl Writer<'_> {
    /// Whether the value alone tells its attribute.
    fn is_telling(&self, value: &str) -> bool {
        let owners =
            self.style.schema.iter().flat_map(|schema| &schema.attributes).filter(|a| a.position(value).is_some());
        value.starts_with(char::is_alphabetic)
            && (value.chars().count() > 1 || value.starts_with(char::is_uppercase))
            && owners.count() < 2
    }

    pub(super) fn is_noun(&self, attribute: &str, value: &str) -> bool {
        (attribute == CATEGORY || self.style.nouns.contains(&attribute)) && self.is_telling(value)
    }

    /// The adjective for a yes/no attribute's value.
    pub(super) fn flag(attribute: &str, value: &str) -> Option<String> {
        value.parse().ok().map(|truth| if truth { attribute.to_owned() } else { format!("non-{attribute}") })
    }

    /// The nouns in `class(object) in (a, b, c)`.
    pub(super) fn kinds(&self, formula: &Formula, object: Variable) -> Option<Vec<Name>> {
        let (attribute, values) = formula.as_membership()?;
        let (attribute, _) = attribute.as_attribute().filter(|&(_, level)| level == object)?;
        values.into_iter().map(|value| self.is_noun(attribute, value).then(|| value.clone())).collect()
    }

    /// The noun that some conjuncts give an object, and the conjuncts that it leaves unsaid.
    pub(super) fn noun<'f>(&self, conjuncts: &[&'f Formula], object: Variable) -> (Noun, Vec<&'f Formula>) {
        let position = |conjunct: &&Formula| Some((fact(conjunct, object)?.0.clone(), self.style.schema?));
        let mut conjuncts = conjuncts.to_vec();
        conjuncts.sort_by_key(|conjunct| position(conjunct).and_then(|(name, schema)| schema.position(&name)));
        let mut noun = Noun::default();
        conjuncts.retain(|conjunct| {
            let Some((attribute, value)) = fact(conjunct, object) else { return true };
            match Self::flag(attribute, value) {
                Some(adjective) => noun.adjectives.push(adjective),
                None if self.is_noun(attribute, value) && noun.head.is_none() => {
                    noun.head = Some((attribute.clone(), value.clone()));
                }
                None if self.is_telling(value) && !self.is_noun(attribute, value) => {
                    noun.adjectives.push(value.to_string())
                }
                None => return true,
            }
            false
        });
        let kinds = conjuncts.iter().enumerate().find_map(|(at, it)| Some((at, self.kinds(it, object)?)));
        if let Some((at, kinds)) = kinds.filter(|_| noun.head.is_none() && noun.adjectives.is_empty()) {
            noun.kinds = kinds;
            conjuncts.remove(at);
        } else if noun.head.is_none() && conjuncts.iter().any(|it| percepts::is_odd(it, object)) {
            noun.head = Some(("odd".into(), "spot".into()));
        }
        (noun, conjuncts)
    }

    pub(super) fn determined(&self, determiner: &Determiner, range: Range, noun: &Noun) -> String {
        // A helmet is never the person that it overlaps, so "another" would only puzzle.
        let may_be_bound = self.objects.iter().any(|bound| match (&bound.noun, &noun.head) {
            (Some((attribute, value)), Some((same, other))) => attribute != same || value == other,
            _ => true,
        });
        let (is_other, words) = (range == Range::Others && may_be_bound, noun.words(determiner.is_plural()));
        match determiner {
            Determiner::Indefinite if is_other => format!("another {words}"),
            Determiner::Indefinite => indefinite(&words),
            Determiner::One(start) | Determiner::Many(start) => {
                format!("{start} {}{words}", if is_other { "other " } else { "" }).trim_start().to_owned()
            }
        }
    }

    /// The next binder's objects that satisfy the conjuncts, if that can be said with no letter; and the place inside.
    pub(super) fn unnamed(
        &self,
        determiner: &Determiner,
        range: Range,
        conjuncts: &[&Formula],
    ) -> Option<(Phrase, Self)> {
        let (noun, rest) = self.noun(conjuncts, self.next());
        let (start, inner) =
            (self.determined(determiner, range, &noun), self.inside_unnamed(&noun, determiner.is_plural()));
        if rest.is_empty() {
            return Some((Phrase::closed(start), inner));
        }
        let relative = inner.predicate(&conjunction(&rest), self.next(), false, determiner.is_plural())?;
        Some((Phrase::open(format!("{start} that {}", relative.text)), inner))
    }

    /// The same with a letter: "a cube x such that ...".
    pub(super) fn named(&self, determiner: &Determiner, range: Range, conjuncts: &[&Formula]) -> (Phrase, Self) {
        let (noun, rest) = self.noun(conjuncts, self.next());
        let start = format!("{} {}", self.determined(determiner, range, &noun), variable_name(self.objects.len()));
        let inner = self.inside_named(&noun);
        if rest.is_empty() {
            return (Phrase::closed(start), inner);
        }
        (Phrase::open(format!("{start} such that {}", inner.clause(&conjunction(&rest), false).text)), inner)
    }

    /// With no letter if possible.
    pub(super) fn described(&self, determiner: &Determiner, range: Range, conjuncts: &[&Formula]) -> Phrase {
        self.unnamed(determiner, range, conjuncts).unwrap_or_else(|| self.named(determiner, range, conjuncts)).0
    }
}
