//! The choices that make up a relational rule. A rule's cost is the sum of theirs.

use std::fmt;

use ostend_lang::relational::{
    Argument, Call, Comparison, Feature, Formula, Name, Quantifier, Quantity, Range, Statistic, Values,
};

/// One choice in writing a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// An object of one's own.
    Own,
    /// A step of arithmetic.
    Arithmetic,
    /// A statistic over objects.
    Aggregate(Statistic),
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
    /// A built-in feature.
    BuiltIn(Feature),
    /// A library entry or a user's predicate.
    Entry(Name),
}

impl Symbol {
    /// Its kind as model files name it, the word of the rule language that brings it in, and its cost in nats.
    fn row(&self) -> (&'static str, Option<&str>, f32) {
        match self {
            Self::And => ("and", Some("and"), 0.75),
            Self::Or => ("or", Some("or"), 1.0),
            Self::Implies => ("implies", Some("implies"), 1.5),
            Self::Not => ("not", Some("not"), 0.75),
            Self::Some => ("some", Some("some"), 0.75),
            Self::Every => ("every", Some("every"), 0.25),
            Self::No => ("no", Some("no"), 1.75),
            Self::NotEvery => ("not-every", Some("not"), 2.75),
            Self::NestOthers => ("nest-others", None, 1.25),
            Self::NestAll => ("nest-all", None, 1.5),
            Self::CountConstant => ("count-constant", Some("count"), 5.25),
            Self::CountCount => ("count-count", Some("count"), 4.5),
            Self::Own => ("own", Some("own"), 3.0),
            Self::Arithmetic => ("arithmetic", Some("arithmetic"), 4.0),
            Self::Aggregate(statistic) => ("", Some(statistic.word()), 4.0),
            Self::FirstPair => ("first-pair", Some("pair"), 1.0),
            Self::FurtherPair => ("further-pair", Some("pair"), 0.25),
            Self::Is(name) => ("is:", Some(name), 0.0),
            Self::Value(_, value) => ("=", Some(value), 0.0),
            Self::Bound(name) => ("bound:", Some(name), 2.5),
            Self::Same(name) => ("same:", Some(name), 1.0),
            Self::PairSame(name) => ("pair-same:", Some(name), -1.0),
            Self::AllSame(name) => ("all-same:", Some(name), 2.5),
            Self::Order(name) => ("order:", Some(name), 4.0),
            Self::GridIs => ("grid-is", None, 3.25),
            Self::GridBound => ("grid-bound", None, 4.25),
            Self::GridDiagonal => ("grid-diagonal", None, 4.25),
            Self::GridSame => ("grid-same", None, 3.5),
            Self::GridOrder => ("grid-order", None, 4.75),
            Self::Threshold => ("threshold", None, 8.0),
            Self::BuiltIn(feature) => ("", Some(&feature.name), feature.family.cost),
            Self::Entry(name) => ("", Some(name), Feature::DEFINED.cost),
        }
    }

    /// The word of the rule language that brings this choice in, by which it can be forbidden.
    pub fn word(&self) -> Option<&str> {
        self.row().1
    }

    /// What it costs with nothing learnt, besides any choice among a schema's attributes or values.
    pub(super) fn cost(&self) -> f32 {
        self.row().2
    }
}

/// What people and model files call it.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.row()) {
            (Self::Value(attribute, value), _) => write!(f, "{attribute}={value}"),
            (_, (kind, Some(word), _)) if kind.is_empty() || kind.ends_with(':') => write!(f, "{kind}{word}"),
            (_, (kind, ..)) => f.write_str(kind),
        }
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
    if scope == Scope::Scene
        && let Some(attribute) = shared_attribute(formula)
    {
        return emit(Symbol::AllSame(attribute.clone()));
    }
    match formula {
        Formula::Constant(_) => {}
        Formula::Card(cues, _) => cues.iter().for_each(|(_, cue)| visit(cue, scope, emit)),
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
            if scope == Scope::Pair && is_constant && left.objects().len() == 1 {
                emit(Symbol::NestAll);
            }
            compare(*comparison, left, right, scope, emit);
        }
        Formula::Holds(feature, objects) => match feature.call() {
            None => built_in(feature, emit),
            Some(call) => {
                emit(Symbol::Entry(feature.name.clone()));
                call.arguments(objects).filter_map(|argument| chosen(call, argument)).for_each(emit);
            }
        },
        Formula::Matched(premise, body) => {
            [Symbol::Own, Symbol::Every].into_iter().for_each(&mut *emit);
            bind(Range::All, premise, scope, emit);
            bind(Range::Others, body, Scope::Object, emit);
        }
        Formula::Pairs(bodies) => {
            for (position, body) in bodies.iter().enumerate() {
                emit(if position == 0 { Symbol::FirstPair } else { Symbol::FurtherPair });
                visit(body, Scope::Pair, emit);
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
    let is = |side: &Quantity, values| side.feature().is_some_and(|feature| feature.values == values);
    match (left, right) {
        (Quantity::Of(feature, _), Quantity::Value(value)) if is(left, Values::Attribute) => {
            emit(if equal { Symbol::Is(feature.name.clone()) } else { Symbol::Bound(feature.name.clone()) });
            return emit(Symbol::Value(feature.name.clone(), value.clone()));
        }
        (Quantity::Of(feature, _), _) if is(left, Values::Attribute) && is(right, Values::Attribute) => {
            return emit(match (equal, scope) {
                (true, Scope::Pair) => Symbol::PairSame(feature.name.clone()),
                (true, _) => Symbol::Same(feature.name.clone()),
                (false, _) => Symbol::Order(feature.name.clone()),
            });
        }
        (Quantity::Count(..), Quantity::Count(..)) => emit(Symbol::CountCount),
        (Quantity::Count(..), _) | (_, Quantity::Count(..)) => emit(Symbol::CountConstant),
        // The cost of a group, or of a bound on an attribute, covers its constant.
        _ if [left, right].iter().any(|side| side.body().is_some() || is(side, Values::Attribute)) => {}
        (Quantity::Of(a, x), Quantity::Of(b, y)) if x.len() == 1 && y.len() == 1 => {
            emit(match (x == y, equal && a == b) {
                (true, _) => Symbol::GridDiagonal,
                (false, true) => Symbol::GridSame,
                (false, false) => Symbol::GridOrder,
            })
        }
        _ if is(left, Values::Cell) || is(right, Values::Cell) => {
            emit(if equal { Symbol::GridIs } else { Symbol::GridBound })
        }
        _ => emit(Symbol::Threshold),
    }
    for side in [left, right] {
        quantity(side, scope, emit);
    }
}

fn quantity(side: &Quantity, scope: Scope, emit: &mut impl FnMut(Symbol)) {
    match side {
        Quantity::Number(_) | Quantity::Value(_) => {}
        Quantity::Of(feature, _) if feature.values == Values::Attribute => emit(Symbol::Bound(feature.name.clone())),
        Quantity::Of(feature, _) => built_in(feature, emit),
        Quantity::Count(range, body) => bind(*range, body, scope, emit),
        Quantity::Group(feature, body) => {
            // Any tolerance is the same choice.
            emit(Symbol::BuiltIn(Feature::named(&feature.name).unwrap_or(feature).clone()));
            bind(Range::All, body, scope, emit);
        }
        Quantity::Aggregate(statistic, range, body, measure) => {
            emit(Symbol::Aggregate(*statistic));
            bind(*range, body, scope, emit);
            quantity(measure, Scope::Object, emit);
        }
        Quantity::Arithmetic(_, operands) => {
            emit(Symbol::Arithmetic);
            for operand in operands.iter() {
                if matches!(operand, Quantity::Count(..)) {
                    emit(Symbol::CountCount);
                }
                quantity(operand, scope, emit);
            }
        }
    }
}

/// A feature, and each key point that it names.
fn built_in(feature: &Feature, emit: &mut impl FnMut(Symbol)) {
    let row = if feature.points.is_empty() { feature } else { Feature::named(&feature.name).unwrap_or(feature) };
    emit(Symbol::BuiltIn(row.clone()));
    feature.points.iter().for_each(|point| emit(Symbol::Value(feature.name.clone(), point.clone())));
}

/// The choice that an argument of a call makes. A value costs what it does in the body, where its attribute is known.
fn chosen(call: &Call, argument: Argument) -> Option<Symbol> {
    let unowned = |value| Symbol::Value(call.definition.name.clone(), value);
    Some(match argument {
        Argument::Object(_) => return None,
        Argument::Attribute(name) => Symbol::Is(name),
        Argument::Number(_) => unowned("number".into()),
        Argument::Value(value) => {
            let mut within = call.body().into_iter().flat_map(symbols);
            within.find(|symbol| matches!(symbol, Symbol::Value(_, used) if *used == value)).unwrap_or(unowned(value))
        }
    })
}

/// The attribute of `every x: every other y: a(x) = a(y)`, which people think of as one idea.
fn shared_attribute(formula: &Formula) -> Option<&Name> {
    let Formula::Quantified(Quantifier::Every, _, outer) = formula else { return None };
    let Formula::Quantified(Quantifier::Every, _, inner) = &**outer else { return None };
    let Formula::Compare(Comparison::Equal, left, right) = &**inner else { return None };
    right.as_attribute().and(left.as_attribute()).map(|(name, _)| name)
}
