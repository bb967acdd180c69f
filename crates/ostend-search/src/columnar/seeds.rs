//! The templates that a pass starts from: a binder, with at most one condition beside the gap.

use ostend_lang::relational::{Comparison, Formula, Quantity, Range};

use super::leaves::tallies;
use super::stock::Stock;
use super::template::{GAP, every, no, some, tally};
use super::term::Term;

/// Templates, the plainest first, each with how many terms of a bank to try in it. The first `conditions` terms about
/// one object stand beside the gap, and the later of them meet fewer terms.
pub(super) fn seeds(stock: &Stock, slots: usize, conditions: usize) -> Vec<(Formula, usize)> {
    let plain = [GAP, some(GAP), every(GAP), no(GAP), every(GAP).negated(), Formula::Pairs(vec![GAP])];
    let mut seeds: Vec<_> = plain.into_iter().map(|template| (template, usize::MAX)).collect();
    for number in tallies(slots) {
        let comparisons = [Comparison::Equal, Comparison::AtLeast, Comparison::AtMost];
        seeds.extend(comparisons.map(|each| (tally(Range::All, GAP, each, number), 16 * conditions)));
    }
    let share = |position: usize| (conditions * conditions * 16 / (position + 1)).max(256);
    for (position, condition) in stock.flat.terms.iter().take(conditions).map(Term::formula).enumerate() {
        let (both, either) = (Formula::and([condition.clone(), GAP]), Formula::or([condition.clone(), GAP]));
        let implied = Formula::implies(condition.clone(), GAP);
        let bound =
            [some(both.clone()), no(both.clone()), every(implied), every(either.clone()), every(both), some(either)];
        seeds.extend(bound.map(|template| (template, share(position))));
        let count = |body: &Formula| Quantity::Count(Range::All, body.clone().into());
        let comparisons = [Comparison::Equal, Comparison::Greater, Comparison::AtLeast];
        seeds.extend(comparisons.map(|each| (Formula::Compare(each, count(&condition), count(&GAP)), 2 * conditions)));
    }
    let bodies = Vec::from_iter(stock.pair_links.terms.iter().take(conditions / 4).map(Term::formula));
    for (position, first) in bodies.iter().enumerate() {
        seeds.push((Formula::Pairs(vec![first.clone(), GAP]), conditions));
        let seconds = bodies[..=position].iter().filter(|_| position < conditions / 12);
        let third = |second: &Formula| Formula::Pairs(vec![second.clone(), first.clone(), GAP]);
        seeds.extend(seconds.map(|second| (third(second), conditions)));
    }
    seeds
}

/// Templates with a condition on each of two objects, whose gap is for how the two stand to each other. A clause of
/// this form is often too dear for any bank, while each of its parts alone tells nothing about the labels.
pub(super) fn couples(first: &Formula, second: &Formula) -> Vec<Formula> {
    let linked = |condition: &Formula| Formula::some(Range::Others, Formula::and([condition.rebind(&[1], 2), GAP]));
    let body = Formula::and([first.clone(), linked(second)]);
    let mut templates = vec![some(body.clone()), no(body)];
    for (outer, inner) in &[(first, second), (second, first)][..if first == second { 1 } else { 2 }] {
        let all_linked = Formula::every(Range::Others, Formula::implies(inner.rebind(&[1], 2), GAP));
        templates.push(every(Formula::implies((*outer).clone(), linked(inner))));
        templates.push(some(Formula::and([(*outer).clone(), all_linked])));
    }
    templates
}
