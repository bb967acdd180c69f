//! Ways to write one formula, so that equal parts of different rules look equal.

use ostend_lang::relational::{Comparison, Formula, Quantifier, Quantity, Range, Swapped, Variable};

/// The formula with its conjuncts and disjuncts sorted, simplest first, and each comparison turned one way.
pub(super) fn sorted(formula: &Formula) -> Formula {
    let mut formula = formula.map_parts(&mut |part, _| sorted(part));
    match &mut formula {
        Formula::And(parts) | Formula::Or(parts) => {
            parts.sort_by_cached_key(|part| (binds(part), part.free_levels(), part.expanded_size(), key(part)));
        }
        Formula::Pairs(bodies) => bodies.sort_by_cached_key(key),
        Formula::Holds(feature, objects) if feature.swapped == Swapped::Same && !objects.is_sorted() => {
            *objects = objects.iter().rev().copied().collect();
        }
        Formula::Compare(comparison, left, right) if is_reversed(*comparison, left, right) => {
            *comparison = comparison.mirrored();
            std::mem::swap(left, right);
        }
        _ => {}
    }
    formula
}

/// Text that is equal for equal formulas and for no others.
pub(super) fn key(formula: &Formula) -> String {
    format!("{formula:?}")
}

fn binds(formula: &Formula) -> bool {
    formula.parts().into_iter().any(|(part, bound)| bound > 0 || binds(part))
}

fn is_reversed(comparison: Comparison, left: &Quantity, right: &Quantity) -> bool {
    match (left, right) {
        (Quantity::Of(a, x), Quantity::Of(b, y)) if a.is_built_in() == b.is_built_in() => (x, a) > (y, b),
        (Quantity::Count(_, a), Quantity::Count(_, b)) if comparison == Comparison::Equal => key(a) > key(b),
        (Quantity::Count(..), Quantity::Count(..)) => matches!(comparison, Comparison::Less | Comparison::AtMost),
        _ => false,
    }
}

fn conjuncts(formula: &Formula) -> Vec<Formula> {
    if let Formula::And(parts) = formula { parts.clone() } else { vec![formula.clone()] }
}

/// `some x: A and some y: B` at the top of a rule, with each object bound first in turn and each conjunct under as few
/// binders as it can be. Any other formula has no other form.
pub(super) fn exchanges(formula: &Formula) -> Vec<Formula> {
    let Formula::Quantified(Quantifier::Some, _, body) = formula else { return Vec::new() };
    let (binders, mut parts): (Vec<_>, Vec<_>) = conjuncts(body).into_iter().partition(binds);
    let [Formula::Quantified(Quantifier::Some, range, inner)] = &binders[..] else { return Vec::new() };
    if binds(inner) {
        return Vec::new();
    }
    parts.extend(conjuncts(inner));
    let ordered = |order: [Variable; 2]| {
        let (inside, mut outside): (Vec<_>, Vec<_>) =
            parts.iter().map(|part| part.rebind(&order, 2)).partition(|part| part.mentions(1));
        outside.push(Formula::some(*range, Formula::and(inside)));
        Formula::some(Range::All, Formula::and(outside))
    };
    [[0, 1], [1, 0]].map(ordered).into_iter().filter(|other| other != formula).collect()
}
