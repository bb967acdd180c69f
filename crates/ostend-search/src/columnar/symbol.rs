//! The choices that make up a relational rule. A rule's cost is the sum of theirs.

use ostend_lang::relational::{Comparison, Formula, Measure, Name, Quantifier, Quantity, Range, Relation};
use serde::{Deserialize, Serialize};

/// One choice in writing a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symbol {
    /// Each conjunct after the first.
    And,
    /// Each disjunct after the first.
    Or,
    /// An implication.
    Implies,
    /// A negation, but for that of a quantifier.
    Not,
    /// `some`.
    Some,
    /// `every`.
    Every,
    /// `not some`.
    No,
    /// `not every`.
    NotEvery,
    /// A binder inside another, over the other objects.
    NestOthers,
    /// A binder inside another, over all objects.
    NestAll,
    /// A count against a constant.
    CountConstant,
    /// A count against a count.
    CountCount,
    /// The objects on a line against a constant.
    Line,
    /// The first of some disjoint pairs.
    FirstPair,
    /// Each further pair.
    FurtherPair,
    /// This attribute against a value.
    Is(Name),
    /// The value that an attribute is compared with.
    Value(Name, Name),
    /// This attribute above or below a constant.
    Bound(Name),
    /// Two objects are alike in this attribute.
    Same(Name),
    /// The two objects of a pair are alike in this attribute.
    PairSame(Name),
    /// All objects are alike in this attribute.
    AllSame(Name),
    /// One object is less than another in this attribute.
    Order(Name),
    /// A column or row equals a constant.
    GridIs,
    /// A column or row above or below a constant.
    GridBound,
    /// An object's column against its own row.
    GridDiagonal,
    /// Two objects share a column, or a row.
    GridSame,
    /// Any other comparison between the measures of two objects.
    GridOrder,
    /// A position, size or distance against a threshold.
    Threshold,
    /// Which measure a comparison reads, by its word in the rule language.
    Measure(Name),
    /// A relation between boxes, by its word in the rule language.
    Relation(Name),
    /// A library entry or a user's predicate.
    Entry(Name),
}

impl Symbol {
    /// The symbol of a measure.
    pub fn measure(measure: Measure) -> Self {
        Self::Measure(measure.name().into())
    }

    /// The symbol of a relation.
    pub fn relation(relation: Relation) -> Self {
        Self::Relation(relation.name().into())
    }

    /// The word of the rule language that brings this choice in, by which it can be forbidden.
    pub fn word(&self) -> Option<&str> {
        Some(match self {
            Self::And => "and",
            Self::Or => "or",
            Self::Implies => "implies",
            Self::Not | Self::NotEvery => "not",
            Self::Some => "some",
            Self::Every => "every",
            Self::No => "no",
            Self::CountConstant | Self::CountCount => "count",
            Self::Line => "line",
            Self::FirstPair | Self::FurtherPair => "pair",
            Self::Is(name) | Self::Bound(name) | Self::Order(name) | Self::Value(_, name) => name,
            Self::Same(name) | Self::PairSame(name) | Self::AllSame(name) => name,
            Self::Measure(name) | Self::Relation(name) | Self::Entry(name) => name,
            _ => return None,
        })
    }
}

/// Where a formula stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scope {
    /// Under no binder.
    #[default]
    Scene,
    /// Under a quantifier or a count.
    Object,
    /// In the body of a pair.
    Pair,
}

/// The choices that a rule makes, with repeats.
pub fn symbols(rule: &Formula) -> Vec<Symbol> {
    let mut all = Vec::new();
    visit(rule, Scope::Scene, &mut |symbol| all.push(symbol));
    all
}

pub(super) fn visit(formula: &Formula, scope: Scope, emit: &mut impl FnMut(Symbol)) {
    if let Some(attribute) = shared_attribute(formula).filter(|_| scope == Scope::Scene) {
        return emit(Symbol::AllSame(attribute.clone()));
    }
    match formula {
        Formula::Constant(_) => {}
        Formula::Not(inner) => match &**inner {
            Formula::Quantified(quantifier, range, body) if shared_attribute(inner).is_none() => {
                emit(if *quantifier == Quantifier::Some { Symbol::No } else { Symbol::NotEvery });
                bind(*range, body, scope, emit);
            }
            _ => {
                emit(Symbol::Not);
                visit(inner, scope, emit);
            }
        },
        Formula::And(parts) | Formula::Or(parts) => {
            let joint = if matches!(formula, Formula::And(_)) { Symbol::And } else { Symbol::Or };
            parts.iter().skip(1).for_each(|_| emit(joint.clone()));
            parts.iter().for_each(|part| visit(part, scope, emit));
        }
        Formula::Implies(premise, conclusion) => {
            emit(Symbol::Implies);
            visit(premise, scope, emit);
            visit(conclusion, scope, emit);
        }
        Formula::Quantified(quantifier, range, body) => {
            emit(if *quantifier == Quantifier::Some { Symbol::Some } else { Symbol::Every });
            bind(*range, body, scope, emit);
        }
        Formula::Compare(comparison, left, right) => {
            // Pairs are for what two objects share; a condition on one of them is as dear as under a nested binder.
            let is_constant = matches!(right, Quantity::Value(_) | Quantity::Number(_));
            if scope == Scope::Pair && is_constant && matches!(left, Quantity::Attribute(..) | Quantity::Measure(..)) {
                emit(Symbol::NestAll);
            }
            compare(*comparison, left, right, scope, emit);
        }
        Formula::Relation(relation, ..) => emit(Symbol::relation(*relation)),
        Formula::Pairs(bodies) => {
            for (position, body) in bodies.iter().enumerate() {
                emit(if position == 0 { Symbol::FirstPair } else { Symbol::FurtherPair });
                visit(body, Scope::Pair, emit);
            }
        }
        Formula::Call(call) => {
            emit(Symbol::Entry(call.definition.name.clone()));
            for symbol in super::prior::argument_symbols(call) {
                emit(symbol);
            }
        }
    }
}

fn bind(range: Range, body: &Formula, scope: Scope, emit: &mut impl FnMut(Symbol)) {
    if scope != Scope::Scene {
        emit(if range == Range::Others { Symbol::NestOthers } else { Symbol::NestAll });
    }
    visit(body, Scope::Object, emit);
}

fn compare(comparison: Comparison, left: &Quantity, right: &Quantity, scope: Scope, emit: &mut impl FnMut(Symbol)) {
    let equal = comparison == Comparison::Equal;
    let on_grid = |measure: &Measure| matches!(measure, Measure::Column | Measure::Row);
    match (left, right) {
        (Quantity::Attribute(name, _), Quantity::Value(value)) => {
            emit(if equal { Symbol::Is(name.clone()) } else { Symbol::Bound(name.clone()) });
            return emit(Symbol::Value(name.clone(), value.clone()));
        }
        (Quantity::Attribute(name, _), Quantity::Attribute(..)) => {
            return emit(match (equal, scope) {
                (true, Scope::Pair) => Symbol::PairSame(name.clone()),
                (true, _) => Symbol::Same(name.clone()),
                (false, _) => Symbol::Order(name.clone()),
            });
        }
        (Quantity::Count(..), Quantity::Count(..)) => emit(Symbol::CountCount),
        (Quantity::Count(..), _) | (_, Quantity::Count(..)) => emit(Symbol::CountConstant),
        (Quantity::Line(..) | Quantity::Attribute(..), _) | (_, Quantity::Line(..) | Quantity::Attribute(..)) => {}
        (Quantity::Measure(a, x), Quantity::Measure(b, y)) => emit(match (x == y, equal && a == b) {
            (true, _) => Symbol::GridDiagonal,
            (false, true) => Symbol::GridSame,
            (false, false) => Symbol::GridOrder,
        }),
        (Quantity::Measure(measure, _), _) | (_, Quantity::Measure(measure, _)) if on_grid(measure) => {
            emit(if equal { Symbol::GridIs } else { Symbol::GridBound });
        }
        _ => emit(Symbol::Threshold),
    }
    for side in [left, right] {
        match side {
            Quantity::Number(_) | Quantity::Value(_) => {}
            Quantity::Attribute(name, _) => emit(Symbol::Bound(name.clone())),
            Quantity::Measure(measure, _) => emit(Symbol::measure(*measure)),
            Quantity::Distance(..) => emit(Symbol::Measure("distance".into())),
            Quantity::Count(range, body) => bind(*range, body, scope, emit),
            Quantity::Line(_, body) => {
                emit(Symbol::Line);
                bind(Range::All, body, scope, emit);
            }
        }
    }
}

/// The attribute of `every x: every other y: a(x) = a(y)`, which people think of as one idea.
fn shared_attribute(formula: &Formula) -> Option<&Name> {
    let Formula::Quantified(Quantifier::Every, _, outer) = formula else { return None };
    let Formula::Quantified(Quantifier::Every, _, inner) = &**outer else { return None };
    match &**inner {
        Formula::Compare(Comparison::Equal, Quantity::Attribute(name, _), Quantity::Attribute(..)) => Some(name),
        _ => None,
    }
}
