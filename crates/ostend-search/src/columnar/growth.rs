//! The ways in which a promising rule is changed in one place.

use std::sync::Arc;

use ostend_lang::relational::{Comparison, Formula, MAX_PAIRS, Quantifier, Quantity, Range, Variable};

use super::cuts::Cuts;
use super::template::{GAP, every, no, some, tally};

/// Where a part of a rule stands.
#[derive(Clone, Copy)]
struct Place<'f> {
    parent: Option<&'f Formula>,
    depth: Variable,
}

/// The templates that replace one part of a rule, or join a term or a new clause to it.
pub(super) fn templates(rule: &Formula) -> Vec<Formula> {
    rewritten(rule, Place { parent: None, depth: 0 }, &|node, Place { parent, depth }| {
        let mut grown = Vec::new();
        if let Formula::Pairs(bodies) = node
            && bodies.len() < MAX_PAIRS
        {
            grown.push(Formula::Pairs([bodies.as_slice(), &[GAP]].concat()));
        }
        if matches!(parent, Some(Formula::Not(_))) {
            return grown;
        }
        grown.extend(parent.map(|_| GAP));
        let additions = if depth == 0 { vec![GAP, some(GAP), every(GAP), no(GAP)] } else { vec![GAP] };
        if !matches!(parent, Some(Formula::And(_))) {
            grown.extend(additions.iter().map(|addition| Formula::and([node.clone(), addition.clone()])));
        }
        if !matches!(parent, Some(Formula::Or(_))) {
            grown.extend(additions.iter().map(|addition| Formula::or([node.clone(), addition.clone()])));
        }
        if matches!(parent, Some(Formula::Quantified(Quantifier::Every, ..))) && !matches!(node, Formula::Implies(..)) {
            grown.push(Formula::implies(GAP, node.clone()));
        }
        grown
    })
}

/// The whole rules that lack one part of a rule, or differ from it in one quantifier, comparison or constant.
pub(super) fn variations(rule: &Formula, cuts: &Cuts) -> Vec<Formula> {
    rewritten(rule, Place { parent: None, depth: 0 }, &|node, place| match node {
        Formula::And(parts) => without_one(parts).map(Formula::and).collect(),
        Formula::Or(parts) => without_one(parts).map(Formula::or).collect(),
        Formula::Pairs(bodies) if bodies.len() > 1 => without_one(bodies).map(Formula::Pairs).collect(),
        Formula::Implies(premise, conclusion) => {
            vec![(**conclusion).clone(), Formula::implies((**conclusion).clone(), (**premise).clone())]
        }
        Formula::Quantified(quantifier, range, body) => requantified(*quantifier, *range, body, place),
        Formula::Compare(comparison, left, right) => recompared(*comparison, left, right, cuts),
        _ => Vec::new(),
    })
}

/// Every formula in which one node has given way to one of its `edits`.
fn rewritten<'f>(
    node: &'f Formula,
    place: Place<'f>,
    edits: &impl Fn(&Formula, Place<'_>) -> Vec<Formula>,
) -> Vec<Formula> {
    let mut all = edits(node, place);
    if matches!(node, Formula::Compare(_, Quantity::Group(..), _)) {
        return all;
    }
    for (at, (part, bound)) in node.parts().into_iter().enumerate() {
        for new in rewritten(part, Place { parent: Some(node), depth: place.depth + bound }, edits) {
            let mut positions = 0..;
            all.push(match node {
                Formula::Not(_) => new.negated(),
                _ => node.map_parts(&mut |part, _| if positions.next() == Some(at) { &new } else { part }.clone()),
            });
        }
    }
    all
}

fn without_one(parts: &[Formula]) -> impl Iterator<Item = Vec<Formula>> {
    (0..parts.len()).map(|at| [&parts[..at], &parts[at + 1..]].concat())
}

fn requantified(quantifier: Quantifier, range: Range, body: &Arc<Formula>, place: Place<'_>) -> Vec<Formula> {
    let mut all = Vec::new();
    if place.depth > 0 {
        let other = if range == Range::All { Range::Others } else { Range::All };
        all.push(Formula::Quantified(quantifier, other, body.clone()));
    }
    match (quantifier, &**body) {
        (Quantifier::Every, Formula::Implies(premise, conclusion)) => {
            all.push(Formula::some(range, Formula::and([(**premise).clone(), (**conclusion).clone()])));
        }
        (Quantifier::Every, _) => all.push(Formula::Quantified(Quantifier::Some, range, body.clone())),
        (Quantifier::Some, _) => {
            all.push(Formula::Quantified(Quantifier::Every, range, body.clone()));
            if let Formula::And(parts) = &**body {
                let implied = |(premise, rest): (&Formula, _)| Formula::implies(premise.clone(), Formula::and(rest));
                all.extend(parts.iter().zip(without_one(parts)).map(|pair| Formula::every(range, implied(pair))));
            }
            let tallies =
                [(Comparison::Equal, 1), (Comparison::Equal, 2), (Comparison::Equal, 3), (Comparison::AtLeast, 2)];
            all.extend(tallies.map(|(comparison, number)| tally(range, body.clone(), comparison, number)));
        }
    }
    all
}

fn recompared(comparison: Comparison, left: &Quantity, right: &Quantity, cuts: &Cuts) -> Vec<Formula> {
    let with = |comparison, right| Formula::Compare(comparison, left.clone(), right);
    let numbers = match (left, right) {
        (Quantity::Count(..) | Quantity::Group(..), Quantity::Number(number)) => {
            let steps = std::iter::successors(Some(1.0), |step| Some(2.0 * step))
                .take_while(|&step| step == 1.0 || step <= number / 5.0);
            steps.flat_map(|step| [number - step, number + step]).filter(|number| *number >= 1.0).collect()
        }
        (_, Quantity::Number(number)) if comparison != Comparison::Equal => {
            left.feature().map(|it| cuts.around(it, *number)).unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let mut all: Vec<_> = numbers.into_iter().map(|number| with(comparison, Quantity::Number(number))).collect();
    if let Quantity::Count(range, body) = left {
        let others = [Comparison::Equal, Comparison::AtLeast, Comparison::AtMost].into_iter();
        all.extend(others.filter(|other| *other != comparison).map(|other| with(other, right.clone())));
        if **body != Formula::Constant(true) {
            all.push(Formula::Quantified(Quantifier::Some, *range, body.clone()));
        }
    }
    all
}
