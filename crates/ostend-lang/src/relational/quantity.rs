//! The sides of a comparison: constants, features, counts, and what is worked out from them.

use std::sync::Arc;

use super::{Feature, Formula, Name, Percept, Range, Values, Variable, Variables};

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
    /// A statistic of a measure over the objects that satisfy the body. Both bind the next level.
    Aggregate(Statistic, Range, Arc<Formula>, Arc<Quantity>),
    /// An operator on as many numbers as it takes. A named value is no number, so it is missing here.
    Arithmetic(Operator, Arc<[Quantity]>),
}

/// What many numbers are summed up as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Statistic {
    /// Their sum; 0 for none.
    Sum,
    /// Their mean.
    Mean,
    /// The middle one, or the mean of the middle two.
    Median,
    /// The least.
    Least,
    /// The greatest.
    Greatest,
}

impl Statistic {
    /// Every statistic.
    pub const ALL: [Self; 5] = [Self::Sum, Self::Mean, Self::Median, Self::Least, Self::Greatest];

    /// Its word in a rule.
    pub fn word(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Least => "least",
            Self::Greatest => "greatest",
        }
    }

    /// Its value, whatever the numbers' order. Missing ones are left out.
    pub fn of(self, numbers: impl IntoIterator<Item = f32>) -> f32 {
        let mut numbers: Vec<f32> = numbers.into_iter().filter(|it| !it.is_nan()).collect();
        numbers.sort_unstable_by(f32::total_cmp);
        let (count, sum) = (numbers.len(), || numbers.iter().map(|&it| f64::from(it)).sum::<f64>());
        match self {
            Self::Sum => sum() as f32,
            _ if count == 0 => f32::NAN,
            Self::Mean => (sum() / count as f64) as f32,
            Self::Median => numbers[(count - 1) / 2].midpoint(numbers[count / 2]),
            Self::Least => numbers[0],
            Self::Greatest => numbers[count - 1],
        }
    }
}

/// A step of arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `abs`, of one number.
    Absolute,
}

impl Operator {
    /// Every operator.
    pub const ALL: [Self; 5] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Absolute];

    /// Its sign or word in a rule.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Absolute => "abs",
        }
    }

    /// How many numbers it takes.
    pub fn operands(self) -> usize {
        if self == Self::Absolute { 1 } else { 2 }
    }

    /// How tightly it binds.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Add | Self::Subtract => 0,
            Self::Multiply | Self::Divide => 1,
            Self::Absolute => 2,
        }
    }

    /// Its value for the first and the last of its operands.
    #[inline]
    pub fn of(self, first: f32, last: f32) -> f32 {
        let value = match self {
            Self::Add => first + last,
            Self::Subtract => first - last,
            Self::Multiply => first * last,
            Self::Divide => first / last,
            Self::Absolute => return first.abs(),
        };
        // So that 0.6 * 25 is 15, though 0.6 has no exact binary form.
        let whole = value.round();
        if (value - whole).abs() <= f32::EPSILON * whole.abs() { whole } else { value }
    }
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

    /// `self operator other`.
    #[must_use]
    pub fn with(self, operator: Operator, other: Self) -> Self {
        Self::Arithmetic(operator, [self, other].into())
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

    /// The body of a count, a group or an aggregate.
    #[inline]
    pub fn body(&self) -> Option<&Formula> {
        match self {
            Self::Count(_, body) | Self::Group(_, body) | Self::Aggregate(_, _, body, _) => Some(body),
            _ => None,
        }
    }

    /// The objects that it reads itself, outside any body or operand.
    #[inline]
    pub fn objects(&self) -> &[Variable] {
        if let Self::Of(_, objects) = self { objects } else { &[] }
    }

    /// Whether it has other quantities inside.
    #[inline]
    pub fn is_compound(&self) -> bool {
        matches!(self, Self::Aggregate(..) | Self::Arithmetic(..))
    }

    /// Visits it, and then the operands and measures inside, each with `bound` plus the levels that are bound there.
    pub fn each<'a>(&'a self, bound: Variable, visit: &mut dyn FnMut(&'a Self, Variable)) {
        visit(self, bound);
        match self {
            Self::Aggregate(.., measure) => measure.each(bound + 1, visit),
            Self::Arithmetic(_, operands) => operands.iter().for_each(|it| it.each(bound, visit)),
            _ => {}
        }
    }

    /// Replaces what [`Self::each`] visits, in the same order.
    #[must_use]
    pub fn mapped(&self, bound: Variable, replace: &mut dyn FnMut(&Self, Variable) -> Self) -> Self {
        match replace(self, bound) {
            Self::Aggregate(statistic, range, body, measure) => {
                Self::Aggregate(statistic, range, body, measure.mapped(bound + 1, replace).into())
            }
            Self::Arithmetic(operator, operands) => {
                Self::Arithmetic(operator, operands.iter().map(|it| it.mapped(bound, replace)).collect())
            }
            plain => plain,
        }
    }
}
