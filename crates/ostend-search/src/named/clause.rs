//! One statement about one kind of thing.

use ostend_lang::relational::{Comparison, Feature, Formula, Name, Quantity, Range};

/// A value of the attribute that names things, by position.
pub(super) type Noun = usize;

/// What is asked of an object besides its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    None,
    /// The test of this position passes.
    Passes(usize),
    /// The measure of this position stands so to a threshold.
    Measures(usize, Comparison, f32),
    /// It has the relation of this position to some object of a kind; or, if false, to none.
    Linked(usize, Noun, bool),
}

/// A statement about a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Clause {
    /// Some thing of a kind has a property.
    Some(Noun, Property),
    /// So many things of a kind, or of any, have a property.
    Count(Option<Noun>, Property, Comparison, usize),
    /// There are more of one kind than of another.
    More(Noun, Noun),
    /// The test of the whole scene at this position passes.
    Scene(usize),
}

/// What the positions in clauses refer to.
#[derive(Default)]
pub(super) struct Words {
    pub attribute: Name,
    pub nouns: Vec<Name>,
    /// About object 0.
    pub tests: Vec<Formula>,
    pub measures: Vec<Feature>,
    /// About objects 0 and 1.
    pub relations: Vec<Formula>,
    pub scene_tests: Vec<Formula>,
}

impl Words {
    /// A clause, or its opposite, as a person would write it.
    pub fn formula(&self, clause: Clause, negated: bool) -> Formula {
        let count = |noun: Option<Noun>, property| {
            let body = noun.map(|noun| self.is(noun, 0)).into_iter().chain(self.property(noun, property));
            Quantity::Count(Range::All, Formula::and(body).into())
        };
        let formula = match (clause, negated) {
            (Clause::Some(noun, Property::Linked(relation, other, false)), true) => {
                let linked = Formula::and(self.property(Some(noun), Property::Linked(relation, other, true)));
                return Formula::every(Range::All, Formula::implies(self.is(noun, 0), linked));
            }
            (Clause::Count(noun, property, Comparison::AtLeast, number), true) => {
                return Formula::against(Comparison::AtMost, count(noun, property), number as f32 - 1.0);
            }
            (Clause::More(a, b), _) => {
                let comparison = if negated { Comparison::AtMost } else { Comparison::Greater };
                return Formula::Compare(comparison, count(Some(a), Property::None), count(Some(b), Property::None));
            }
            (Clause::Some(noun, property), _) => Formula::some(
                Range::All,
                Formula::and([self.is(noun, 0)].into_iter().chain(self.property(Some(noun), property))),
            ),
            (Clause::Count(noun, property, comparison, number), _) => {
                Formula::against(comparison, count(noun, property), number as f32)
            }
            (Clause::Scene(test), _) => self.scene_tests[test].clone(),
        };
        if negated { formula.negated() } else { formula }
    }

    fn is(&self, noun: Noun, object: u8) -> Formula {
        Formula::has(&self.attribute, object, &self.nouns[noun])
    }

    fn property(&self, noun: Option<Noun>, property: Property) -> Option<Formula> {
        Some(match property {
            Property::None => return None,
            Property::Passes(test) => self.tests[test].clone(),
            Property::Measures(measure, comparison, threshold) => {
                Formula::against(comparison, Quantity::of(&self.measures[measure], &[0]), threshold)
            }
            Property::Linked(relation, other, is_linked) => {
                let body = Formula::and([self.is(other, 1), self.relations[relation].clone()]);
                let linked = Formula::some(if noun == Some(other) { Range::Others } else { Range::All }, body);
                if is_linked { linked } else { linked.negated() }
            }
        })
    }
}
