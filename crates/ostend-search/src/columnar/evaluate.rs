//! A formula's value on all the scenes of a table at once.

use std::sync::Arc;

use ostend_lang::relational::{Cue, Formula, Prepared, Quantifier, Quantity, Range, Variable, holds_of, matching};

use super::counter::{self, MAX_PLANES, planes_for};
use super::pairs::Matcher;
use super::table::{Column, MAX_DEPTH, Table, combine, complement};
use super::vector::{LANES, Word, pack};

/// The longest column, in words, that is worth making; past it, scene by scene is quicker and needs no memory.
const MAX_LENGTH: usize = 1 << 20;

impl Table<'_> {
    /// A rule's answers, a bit for each scene. A scene on which it would take too long counts as false.
    pub(super) fn answers(&self, rule: &Formula) -> Column {
        if self.can_tabulate(rule, 0) {
            return self.column(rule, 0);
        }
        let rule = Prepared::new(rule, self.schema);
        self.tabulate(0, |scene, _| rule.holds(scene).unwrap_or(false))
    }

    /// Whether [`Self::column`] is a fair way to evaluate a formula.
    pub(super) fn can_tabulate(&self, formula: &Formula, depth: Variable) -> bool {
        let own = match formula {
            Formula::Pairs(bodies) => depth == 0 && Matcher::is_quick(self.slots, bodies.len()),
            Formula::Holds(feature, _) => feature.body().is_none_or(|body| self.can_tabulate(body, feature.objects)),
            Formula::Matched(..) => depth == 0,
            Formula::Compare(_, left, right) if left.is_compound() || right.is_compound() => {
                self.can_work_out(formula, depth)
            }
            Formula::Compare(_, left, right) => {
                [left, right].iter().all(|side| !matches!(side, Quantity::Group(..)) || self.slots <= 64)
            }
            _ => true,
        };
        own && depth <= MAX_DEPTH
            && self.length(depth) <= MAX_LENGTH
            && formula.parts().into_iter().all(|(part, bound)| self.can_tabulate(part, depth + bound))
    }

    /// About how much work a formula's column takes, in the units of the budget.
    pub(super) fn effort(&self, formula: &Formula, depth: Variable) -> u64 {
        let own = match formula {
            Formula::Pairs(bodies) => self.length(2 * bodies.len() as Variable) >> bodies.len(),
            _ => self.length(depth) / 2,
        };
        let parts = formula.parts().into_iter().map(|(part, bound)| self.effort(part, depth + bound));
        parts.fold(200 + own.min(MAX_LENGTH << 4) as u64, u64::saturating_add)
    }

    /// The value of a formula that stands under `depth` binders.
    pub(super) fn column(&self, formula: &Formula, depth: Variable) -> Column {
        match formula {
            Formula::Constant(truth) => self.filled(*truth, depth),
            Formula::Not(inner) => complement(self.column(inner, depth)),
            Formula::And(parts) => self.joined(parts.iter(), true, depth),
            Formula::Or(parts) => self.joined(parts.iter(), false, depth),
            Formula::Implies(premise, conclusion) => {
                combine(self.column(premise, depth), &self.column(conclusion, depth), |a, b| !a | b)
            }
            Formula::Quantified(Quantifier::Some, range, body) => self.witnessed(*range, body, 0, depth),
            Formula::Quantified(Quantifier::Every, range, body) => complement(self.witnessed(*range, body, !0, depth)),
            Formula::Pairs(bodies) if depth == 0 => Matcher::new(self, bodies.iter()).matched(),
            Formula::Matched(premise, body) if depth == 0 => self.matched(premise, body),
            Formula::Card(cues, least) => self.scored(cues, *least, depth),
            Formula::Compare(comparison, left, right) if left.is_compound() || right.is_compound() => {
                self.worked_out(*comparison, [left, right], depth)
            }
            _ => self
                .atom(formula, depth)
                .or_else(|| self.compared_counts(formula, depth))
                .unwrap_or_else(|| self.tabulate(depth, |scene, bound| holds_of(formula, self.schema, scene, bound))),
        }
    }

    /// The conjunction of some parts if `all`, else their disjunction.
    pub(super) fn joined<'f>(&self, parts: impl Iterator<Item = &'f Formula>, all: bool, depth: Variable) -> Column {
        let join = |a, b: Column| if all { combine(a, &b, |a, b| a & b) } else { combine(a, &b, |a, b| a | b) };
        parts.map(|part| self.column(part, depth)).reduce(join).unwrap_or_else(|| self.filled(all, depth))
    }

    /// Where the body, with the bits of `flip` flipped, holds of some object in the range.
    fn witnessed(&self, range: Range, body: &Formula, flip: Word, depth: Variable) -> Column {
        let mut any = vec![0; self.length(depth)];
        let (body, mask) = (self.column(body, depth + 1), self.range(range, depth));
        for (block, mask) in body.chunks_exact(any.len()).zip(mask.chunks_exact(any.len())) {
            any.iter_mut().zip(block.iter().zip(mask)).for_each(|(any, (word, mask))| *any |= (word ^ flip) & mask);
        }
        Arc::new(any)
    }

    /// The scenes where each object that satisfies the premise has another of its own for the body.
    fn matched(&self, premise: &Formula, body: &Formula) -> Column {
        let (premise, body) = (self.column(premise, 1), self.column(body, 2));
        Arc::new(self.lanes(|lane| {
            let has =
                |column: &[Word], cell: usize| column[cell * self.words + lane / LANES] >> (lane % LANES) & 1 == 1;
            let objects = 0..self.scenes[lane].objects.len();
            let choices = |x| {
                let choices = Vec::from_iter(objects.clone().filter(|&y| y != x && has(&body, y * self.slots + x)));
                Some(choices).filter(|it| !it.is_empty())
            };
            let choices: Option<Vec<_>> = objects.clone().filter(|&x| has(&premise, x)).map(choices).collect();
            choices.is_some_and(|it| it.len() < 2 || !matching(&it).contains(&None))
        }))
    }

    fn scored(&self, cues: &[Cue], least: i32, depth: Variable) -> Column {
        let mut totals = vec![[0; LANES]; self.length(depth)];
        for (points, cue) in cues {
            for (totals, word) in totals.iter_mut().zip(self.column(cue, depth).iter()) {
                (0..LANES).for_each(|lane| totals[lane] += points * (word >> lane & 1) as i32);
            }
        }
        Arc::new(totals.iter().map(|totals| pack(|lane| totals[lane] >= least)).collect())
    }

    fn compared_counts(&self, formula: &Formula, depth: Variable) -> Option<Column> {
        let Formula::Compare(comparison, left, right) = formula else { return None };
        if !matches!((left, right), (Quantity::Count(..), _) | (_, Quantity::Count(..))) {
            return None;
        }
        let (left, right) = (self.count(left, depth)?, self.count(right, depth)?);
        let counts = left.chunks_exact(self.planes()).zip(right.chunks_exact(self.planes()));
        Some(Arc::new(counts.map(|(left, right)| counter::compare(*comparison, left, right)).collect()))
    }

    /// How many planes a count has here: enough for a constant that no count reaches.
    pub(super) fn planes(&self) -> usize {
        planes_for(self.slots + 1)
    }

    /// The planes of a count or a whole number, for each word of a column; `None` for any other quantity.
    pub(super) fn count(&self, quantity: &Quantity, depth: Variable) -> Option<Vec<Word>> {
        let (planes, length) = (self.planes(), self.length(depth));
        match quantity {
            _ if planes > MAX_PLANES => None,
            Quantity::Number(number) if *number >= 0.0 && number.fract() == 0.0 => {
                let number = (*number as usize).min(self.slots + 1);
                let one: Vec<Word> = (0..planes).map(|plane| if number >> plane & 1 == 1 { !0 } else { 0 }).collect();
                Some(one.repeat(length))
            }
            Quantity::Count(range, body) => {
                let counted = combine(self.column(body, depth + 1), self.range(*range, depth), |a, b| a & b);
                let mut counts = vec![0; planes * length];
                for block in counted.chunks_exact(length) {
                    let adding = counts.chunks_exact_mut(planes).zip(block).filter(|(_, word)| **word != 0);
                    adding.for_each(|(count, &word)| counter::increment(count, word));
                }
                Some(counts)
            }
            _ => None,
        }
    }
}
