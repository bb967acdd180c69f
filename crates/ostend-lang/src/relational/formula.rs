//! The syntax tree of a relational rule.

use std::sync::Arc;

use super::{Call, Measure, Name, Relation};

/// An object variable as a de Bruijn level: the outermost binder's is 0.
pub type Variable = u8;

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
    /// An object's attribute; missing if the schema lacks it. Named values of two objects compare within one attribute.
    Attribute(Name, Variable),
    /// A measure of an object's box.
    Measure(Measure, Variable),
    /// The distance between two centres, as [`super::distance`] gives it.
    Distance(Variable, Variable),
    /// How many objects satisfy the body, which binds the next level.
    Count(Range, Arc<Formula>),
    /// Of all objects that satisfy the body, which binds the next level, the most that stand on one line to within
    /// this tolerance.
    Line(f32, Arc<Formula>),
}

/// A statement about a scene and about the objects bound so far. A rule is a formula with no free variable.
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
    /// A relation between two boxes.
    Relation(Relation, Variable, Variable),
    /// There are one to three pairs of objects, one for each body, with no object used twice or held by an enclosing
    /// binder. Each body binds the next two levels.
    Pairs(Vec<Formula>),
    /// A library entry or a user's predicate.
    Call(Arc<Call>),
}

impl Formula {
    /// The conjunction, flattened; true if there are no parts.
    pub fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |part| if let Self::And(inner) = part { inner } else { vec![part] };
        Self::joined(parts.into_iter().flat_map(flatten).collect(), true, Self::And)
    }

    /// The disjunction, flattened; false if there are no parts.
    pub fn or(parts: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |part| if let Self::Or(inner) = part { inner } else { vec![part] };
        Self::joined(parts.into_iter().flat_map(flatten).collect(), false, Self::Or)
    }

    fn joined(mut parts: Vec<Self>, unit: bool, join: fn(Vec<Self>) -> Self) -> Self {
        if parts.len() > 1 { join(parts) } else { parts.pop().unwrap_or(Self::Constant(unit)) }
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
        Self::Compare(Comparison::Equal, Quantity::Attribute(attribute.into(), object), Quantity::Value(value.into()))
    }
}
