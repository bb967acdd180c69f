//! The syntax tree of a relational rule.

use std::sync::Arc;

use super::{Feature, Name, Percept, Values, Variable, Variables};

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

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    /// A constant. Against an attribute with named values, it is the value that is spelled like it.
    Number(f32),
    /// A named value. It stands on the right, and belongs to the attribute on the left; one that the schema lacks is
    /// missing.
    Value(Name),
    /// A feature's value for these objects; missing if it is an attribute that the schema lacks. Named values compare
    /// within one attribute.
    Of(Feature, Variables),
    /// How many objects satisfy the body, which binds the next level.
    Count(Range, Arc<Formula>),
    /// The size of the group that a feature picks from all objects that satisfy the body, which binds the next level.
    Group(Feature, Arc<Formula>),
}

impl Quantity {
    /// A feature's value for these objects.
    pub fn of(feature: &Feature, objects: &[Variable]) -> Self {
        Self::Of(feature.clone(), objects.iter().copied().collect())
    }

    /// An object's attribute.
    pub fn attribute(name: &str, object: Variable) -> Self {
        Self::of(&Feature::attribute(name, 1), &[object])
    }

    /// The name and the object, if it is an object's attribute.
    pub fn as_attribute(&self) -> Option<(&Name, Variable)> {
        let Self::Of(feature, objects) = self else { return None };
        Some((&feature.name, *objects.first().filter(|_| feature.values == Values::Attribute)?))
    }

    /// Whether it reads a [`Percept`].
    pub fn is_percept(&self) -> bool {
        self.feature().is_some_and(|it| Percept::named(&it.name).is_some())
    }

    /// The feature that it reads, if any.
    pub fn feature(&self) -> Option<&Feature> {
        if let Self::Of(feature, _) | Self::Group(feature, _) = self { Some(feature) } else { None }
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

    /// That a feature holds of these objects.
    pub fn holds(feature: &Feature, objects: &[Variable]) -> Self {
        Self::Holds(feature.clone(), objects.iter().copied().collect())
    }

    /// `side comparison number`.
    pub fn against(comparison: Comparison, side: Quantity, number: f32) -> Self {
        Self::Compare(comparison, side, Quantity::Number(number))
    }
}
