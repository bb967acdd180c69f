//! The syntax tree of a relational rule.

use std::sync::Arc;

use super::{Feature, Name, Quantity, Variable, Variables};

/// How many objects must satisfy a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Quantifier {
    /// At least one.
    Some,
    /// All, which holds where there is no object.
    Every,
}

/// The objects that a binder runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Range {
    /// Every object of the scene.
    All,
    /// The objects that no enclosing binder holds.
    Others,
}

/// How two quantities compare. Every comparison with a missing value is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Every comparison.
    pub const ALL: [Self; 5] = [Self::Equal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    /// The sign for it in a rule.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// Compares two numbers; false if either is NaN.
    #[inline]
    pub fn holds(self, left: f32, right: f32) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }

    /// The comparison that says the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal => Self::Equal,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

/// A statement about a scene and about the objects bound so far. A rule is a formula with no free variable.
///
/// A variable is a level, so a formula with free ones means something only at a known depth, and [`Self::rebind`] moves
/// it to another. A feature has as many variables as it takes objects, and stands in [`Self::Holds`] exactly if its
/// value is a truth. Conjunctions and disjunctions are flat.
///
/// ```
/// use ostend_lang::relational::{Formula, Range};
///
/// let (red, round) = (Formula::has("color", 0, "red"), Formula::has("shape", 0, "ball"));
/// let both = Formula::and([red.clone(), Formula::and([round.clone(), red.rebind(&[1], 2)])]);
/// assert_eq!((both.parts().len(), both.free_levels()), (3, 2));
/// assert_eq!(Formula::some(Range::All, round).to_string(), "some x: shape(x) = ball");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// Always or never.
    Constant(bool),
    /// Negation.
    Not(Arc<Formula>),
    /// Two or more conjuncts, none itself a conjunction; build it with [`Formula::and`].
    And(Vec<Formula>),
    /// Two or more disjuncts, none itself a disjunction; build it with [`Formula::or`].
    Or(Vec<Formula>),
    /// The second holds if the first does.
    Implies(Arc<Formula>, Arc<Formula>),
    /// A body that binds the next level.
    Quantified(Quantifier, Range, Arc<Formula>),
    /// A comparison.
    Compare(Comparison, Quantity, Quantity),
    /// A feature whose value is a truth: a relation, a library entry or a user's predicate.
    Holds(Feature, Variables),
    /// There are one to three pairs of objects, one for each body, with no object used twice or held by an enclosing
    /// binder. Each body binds the next two levels.
    Pairs(Vec<Formula>),
    /// Each object that satisfies the first has another of its own with which it satisfies the second; no two share one.
    /// The first binds the next level, and the second the next two.
    Matched(Arc<Formula>, Arc<Formula>),
    /// A score card: the points of the cues that hold add up to at least the threshold. There is at least one cue.
    Card(Vec<Cue>, i32),
}

/// A line of a score card: its points, and when they are given.
pub type Cue = (i32, Formula);

impl Formula {
    /// The conjunction, flattened; true if there are no parts.
    pub fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    /// The disjunction, flattened; false if there are no parts.
    pub fn or(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut flat = Vec::new();
        parts.into_iter().for_each(|part| match (part, all) {
            (Self::And(inner), true) | (Self::Or(inner), false) => flat.extend(inner),
            (part, _) => flat.push(part),
        });
        let join = if all { Self::And } else { Self::Or };
        if flat.len() > 1 { join(flat) } else { flat.pop().unwrap_or(Self::Constant(all)) }
    }

    /// The opposite, with no double negation.
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => Arc::unwrap_or_clone(inner),
            Self::Constant(truth) => Self::Constant(!truth),
            other => Self::Not(Arc::new(other)),
        }
    }

    /// `premise -> conclusion`.
    pub fn implies(premise: Self, conclusion: Self) -> Self {
        Self::Implies(Arc::new(premise), Arc::new(conclusion))
    }

    /// `some x: body`.
    pub fn some(range: Range, body: Self) -> Self {
        Self::Quantified(Quantifier::Some, range, Arc::new(body))
    }

    /// `every x: body`.
    pub fn every(range: Range, body: Self) -> Self {
        Self::Quantified(Quantifier::Every, range, Arc::new(body))
    }

    /// `attribute(object) = value`.
    pub fn has(attribute: &str, object: Variable, value: &str) -> Self {
        Self::Compare(Comparison::Equal, Quantity::attribute(attribute, object), Quantity::Value(value.into()))
    }

    /// `attribute(object) in (values)`.
    pub fn among<'a>(attribute: &str, object: Variable, values: impl IntoIterator<Item = &'a str>) -> Self {
        Self::or(values.into_iter().map(|value| Self::has(attribute, object, value)))
    }

    /// The attribute and its values, if it says that the attribute has one of three or more.
    pub fn as_membership(&self) -> Option<(&Quantity, Vec<&Name>)> {
        let Self::Or(parts) = self else { return None };
        let [Self::Compare(_, attribute, _), _, _, ..] = &parts[..] else { return None };
        let mut values = Vec::new();
        for part in parts {
            match part {
                Self::Compare(Comparison::Equal, left, Quantity::Value(value)) if left == attribute => {
                    values.push(value)
                }
                _ => return None,
            }
        }
        matches!(attribute, Quantity::Of(..)).then_some((attribute, values))
    }

    /// That a feature holds of these objects.
    pub fn holds(feature: &Feature, objects: &[Variable]) -> Self {
        Self::Holds(feature.clone(), objects.iter().copied().collect())
    }

    /// `side comparison number`.
    pub fn against(comparison: Comparison, side: Quantity, number: f32) -> Self {
        Self::Compare(comparison, side, Quantity::Number(number))
    }
}
