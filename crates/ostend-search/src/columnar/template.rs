//! Templates: rules with one gap, which a term of a bank fills.

use std::sync::Arc;

use ostend_lang::relational::{Comparison, Formula, Quantity, Range, Variable};

/// The gap. The engine builds no other `false` inside a rule, and it costs nothing.
pub(super) const GAP: Formula = Formula::Constant(false);

pub(super) fn is_gap(formula: &Formula) -> bool {
    matches!(formula, Formula::Constant(false))
}

pub(super) fn has_gap(formula: &Formula) -> bool {
    let mut has = is_gap(formula);
    formula.each_part(|part, _| has = has || has_gap(part));
    has
}

/// The template with a term in its gap.
pub(super) fn fill(template: &Formula, term: &Formula) -> Formula {
    match template {
        _ if is_gap(template) => term.clone(),
        Formula::Not(inner) => fill(inner, term).negated(),
        _ => template.map_parts(&mut |part, _| fill(part, term)),
    }
}

/// The same rule as a person would write it: in a conjunction or disjunction, the shallow parts come first, and of
/// those the ones about fewer objects.
pub(super) fn tidy(formula: &Formula) -> Formula {
    let mut formula = formula.map_parts(&mut |part, _| tidy(part));
    if let Formula::And(parts) | Formula::Or(parts) = &mut formula {
        parts.sort_by_cached_key(|part| match nesting(part) {
            0 => (0, (0..part.free_levels()).filter(|&level| part.mentions(level)).count()),
            nesting => (nesting, usize::from(matches!(part, Formula::Not(_)))),
        });
    }
    formula
}

/// The most variables that the formula binds at once.
pub(super) fn nesting(formula: &Formula) -> Variable {
    let mut most = 0;
    formula.each_part(|part, bound| most = most.max(bound + nesting(part)));
    most
}

/// `some x: body`.
pub(super) fn some(body: Formula) -> Formula {
    Formula::some(Range::All, body)
}

/// `no x: body`.
pub(super) fn no(body: Formula) -> Formula {
    some(body).negated()
}

/// `every x: body`.
pub(super) fn every(body: Formula) -> Formula {
    Formula::every(Range::All, body)
}

/// `count(body) comparison number`.
pub(super) fn tally(range: Range, body: impl Into<Arc<Formula>>, comparison: Comparison, number: usize) -> Formula {
    Formula::against(comparison, Quantity::Count(range, body.into()), number as f32)
}
