//! One statement about one kind of thing.

use ostend_lang::relational::{Comparison, Formula, Operator, Quantity, Range, Statistic};

use super::words::Words;

/// A value of the attribute that names things, by position.
pub(super) type Noun = usize;

/// How a number stands to a threshold.
pub(super) type Bound = (Comparison, f32);

/// What is asked of an object besides its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    None,
    /// The test of this position passes.
    Passes(usize),
    /// The measure of this position is within a bound.
    Measures(usize, Bound),
    /// The same, in multiples of its median over the objects of a kind.
    Relative(usize, Noun, Bound),
    /// It has the relation of this position to some object of a kind; or, if false, to none.
    Linked(usize, Noun, bool),
    /// The same for the measure of two objects at this position, within a bound.
    Against(usize, Noun, Bound, bool),
    /// The joint of this position is within a bound.
    Posed(usize, Bound),
}

/// A statement about a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Clause {
    /// Some thing of a kind has a property.
    Some(Noun, Property),
    /// So many things of a kind, or of any, have a property.
    Count(Option<Noun>, Property, Comparison, usize),
    /// At least so many things are of the kinds of the set at this position.
    Several(usize, usize),
    /// There are more of one kind than of another.
    More(Noun, Noun),
    /// The count of one kind against a multiple of that of another, or of all things.
    Ratio(Noun, Option<Noun>, Bound),
    /// The count of one kind less that of another.
    Difference(Noun, Noun, Bound),
    /// Each thing of a kind has, by the relation of this position, its own of another kind.
    Owns(Noun, usize, Noun),
    /// A statistic of the measure of this position over the things of a kind.
    Overall(Noun, Statistic, usize, Bound),
    /// The test of the whole scene at this position passes.
    Scene(usize),
    /// The scene's own number at this position is within a bound.
    SceneMeasures(usize, Bound),
}

impl Words {
    /// A clause, or its opposite, as a person would write it.
    pub fn formula(&self, clause: Clause, negated: bool) -> Formula {
        let count = |noun: Option<Noun>, property| {
            let body = noun.map(|noun| self.is(noun, 0)).into_iter().chain(self.property(noun, property));
            Quantity::Count(Range::All, Formula::and(body).into())
        };
        let all = |noun: Noun| count(Some(noun), Property::None);
        // Counts are never missing, so the opposite comparison is the negation.
        let compared = |comparison, left, right| match (comparison, negated) {
            (Comparison::Greater, true) => Formula::Compare(Comparison::AtMost, left, right),
            (Comparison::AtLeast, true) => Formula::Compare(Comparison::Less, left, right),
            (_, true) => Formula::Compare(comparison, left, right).negated(),
            (_, false) => Formula::Compare(comparison, left, right),
        };
        let at_least = |count, number: usize| match negated {
            true => Formula::against(Comparison::AtMost, count, number as f32 - 1.0),
            false => Formula::against(Comparison::AtLeast, count, number as f32),
        };
        let formula = match clause {
            Clause::Some(noun, lack @ (Property::Linked(.., false) | Property::Against(.., false))) if negated => {
                let linked = Formula::and(self.property(Some(noun), lack)).negated();
                return Formula::every(Range::All, Formula::implies(self.is(noun, 0), linked));
            }
            Clause::Count(noun, property, Comparison::AtLeast, number) => {
                return at_least(count(noun, property), number);
            }
            Clause::Several(set, number) => {
                let kinds = Formula::among(&self.attribute, 0, self.sets[set].iter().map(|&noun| &*self.nouns[noun]));
                return at_least(Quantity::Count(Range::All, kinds.into()), number);
            }
            Clause::More(a, b) => return compared(Comparison::Greater, all(a), all(b)),
            Clause::Ratio(a, b, (comparison, times)) => {
                return compared(
                    comparison,
                    all(a),
                    Quantity::Number(times).with(Operator::Multiply, count(b, Property::None)),
                );
            }
            Clause::Difference(a, b, (comparison, 0.0)) => return compared(comparison, all(a), all(b)),
            Clause::Difference(a, b, (comparison, lead)) => {
                return compared(comparison, all(a).with(Operator::Subtract, all(b)), Quantity::Number(lead));
            }
            Clause::Some(noun, property) => self.some(noun, self.property(Some(noun), property)),
            Clause::Count(noun, property, comparison, number) => {
                Formula::against(comparison, count(noun, property), number as f32)
            }
            Clause::Owns(noun, relation, other) => {
                let body = Formula::and([self.is(other, 1), self.relations[relation].clone()]);
                Formula::Matched(self.is(noun, 0).into(), body.into())
            }
            Clause::Overall(noun, statistic, measure, (comparison, threshold)) => {
                Formula::against(comparison, self.overall(statistic, measure, noun, 0), threshold)
            }
            Clause::Scene(test) => self.scene_tests[test].clone(),
            Clause::SceneMeasures(measure, (comparison, threshold)) => {
                Formula::against(comparison, Quantity::of(&self.scene_measures[measure], &[]), threshold)
            }
        };
        if negated { formula.negated() } else { formula }
    }

    /// The conjunction of some clauses. What they say of the key points of a kind that is always alone is said of one
    /// figure, which answers alike on the examples and is what is meant in a crowd.
    pub fn conjunction(&self, clauses: &[(Clause, bool)]) -> Formula {
        let posed = |clause: &(Clause, bool)| match *clause {
            (Clause::Some(noun, posed @ Property::Posed(..)), false) if self.lone.contains(&noun) => {
                Some((noun, posed))
            }
            _ => None,
        };
        let figure = clauses.iter().find_map(posed).map(|(noun, _)| noun);
        let of_figure = |clause: &(Clause, bool)| posed(clause).filter(|(noun, _)| Some(*noun) == figure);
        let pose = clauses.iter().filter_map(of_figure).flat_map(|(noun, it)| self.property(Some(noun), it));
        let rest =
            clauses.iter().filter(|it| of_figure(it).is_none()).map(|&(clause, negated)| self.formula(clause, negated));
        Formula::and(figure.map(|noun| self.some(noun, pose)).into_iter().chain(rest))
    }

    fn is(&self, noun: Noun, object: u8) -> Formula {
        Formula::has(&self.attribute, object, &self.nouns[noun])
    }

    fn some(&self, noun: Noun, properties: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::some(Range::All, Formula::and([self.is(noun, 0)].into_iter().chain(properties)))
    }

    fn overall(&self, statistic: Statistic, measure: usize, noun: Noun, object: u8) -> Quantity {
        let measure = Quantity::of(&self.measures[measure], &[object]);
        Quantity::Aggregate(statistic, Range::All, self.is(noun, object).into(), measure.into())
    }

    fn property(&self, noun: Option<Noun>, property: Property) -> Option<Formula> {
        let linked = |other: Noun, link: Formula, is_linked: bool| {
            let range = if noun == Some(other) { Range::Others } else { Range::All };
            let linked = Formula::some(range, Formula::and([self.is(other, 1), link]));
            if is_linked { linked } else { linked.negated() }
        };
        Some(match property {
            Property::None => return None,
            Property::Passes(test) => self.tests[test].clone(),
            Property::Measures(measure, (comparison, threshold)) => {
                Formula::against(comparison, Quantity::of(&self.measures[measure], &[0]), threshold)
            }
            Property::Relative(measure, other, (comparison, times)) => {
                let usual = self.overall(Statistic::Median, measure, other, 1);
                let own = Quantity::of(&self.measures[measure], &[0]);
                Formula::Compare(comparison, own, Quantity::Number(times).with(Operator::Multiply, usual))
            }
            Property::Linked(relation, other, is_linked) => linked(other, self.relations[relation].clone(), is_linked),
            Property::Against(measure, other, (comparison, threshold), is_linked) => {
                let (measure, order) = &self.pair_measures[measure];
                linked(other, Formula::against(comparison, Quantity::of(measure, order), threshold), is_linked)
            }
            Property::Posed(joint, bound) => self.joints[joint].formula(bound),
        })
    }
}
