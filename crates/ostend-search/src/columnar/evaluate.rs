//! A formula's value on all the scenes of a table at once.

use ostend_lang::relational::{Comparison, Cue, Formula, Prepared, Quantifier, Quantity, Variable, holds_of, matching};

use super::counter::{self, MAX_PLANES, planes_for};
use super::pairs::Matcher;
use super::table::{Column, MAX_DEPTH, Table, combine, complement};
use super::vector::{LANES, Word, pack};

/// The longest column, in words, that is worth making; past it, scene by scene is quicker and needs no memory.
const MAX_LENGTH: usize = 1 << 20;

impl Table<'_> {
    /// A rule's answers, a bit for each scene. A scene on which it would take too long counts as false.
    pub(super) fn answers(&self, rule: &Formula) -> Column<'_> {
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
        let mut can = own && depth <= MAX_DEPTH && self.length(depth) <= MAX_LENGTH;
        formula.each_part(|part, bound| can = can && self.can_tabulate(part, depth + bound));
        can
    }

    /// About how much work a formula's column takes, in the units of the budget.
    pub(super) fn effort(&self, formula: &Formula, depth: Variable) -> u64 {
        let own = match formula {
            Formula::Pairs(bodies) => self.length(2 * bodies.len() as Variable) >> bodies.len(),
            _ => self.length(depth) / 2,
        };
        let mut effort = 100 + own.min(MAX_LENGTH << 4) as u64;
        formula.each_part(|part, bound| effort = effort.saturating_add(self.effort(part, depth + bound)));
        effort
    }

    /// The value of a formula that stands under `depth` binders.
    pub(super) fn column(&self, formula: &Formula, depth: Variable) -> Column<'_> {
        match formula {
            Formula::Constant(truth) => self.filled(*truth, depth),
            Formula::Not(inner) => complement(self.column(inner, depth)),
            Formula::And(parts) => self.joined(parts.iter(), true, depth),
            Formula::Or(parts) => self.joined(parts.iter(), false, depth),
            Formula::Implies(premise, conclusion) => {
                combine(self.column(premise, depth), &self.column(conclusion, depth), |a, b| !a | b)
            }
            Formula::Quantified(Quantifier::Some, range, body) => {
                self.witnessed(self.range(*range, depth), &self.column(body, depth + 1), 0, depth)
            }
            Formula::Quantified(Quantifier::Every, range, body) => {
                complement(self.witnessed(self.range(*range, depth), &self.column(body, depth + 1), !0, depth))
            }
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
    pub(super) fn joined<'f>(
        &self,
        parts: impl Iterator<Item = &'f Formula>,
        all: bool,
        depth: Variable,
    ) -> Column<'_> {
        let join = |a, b: Column<'_>| if all { combine(a, &b, |a, b| a & b) } else { combine(a, &b, |a, b| a | b) };
        parts.map(|part| self.column(part, depth)).reduce(join).unwrap_or_else(|| self.filled(all, depth))
    }

    /// Where the body, with the bits of `flip` flipped, holds of some object in the range.
    pub(super) fn witnessed(&self, range: &[Word], body: &[Word], flip: Word, depth: Variable) -> Column<'_> {
        let mut any = vec![0; self.length(depth)];
        for (block, mask) in body.chunks_exact(any.len()).zip(range.chunks_exact(any.len())) {
            any.iter_mut().zip(block.iter().zip(mask)).for_each(|(any, (word, mask))| *any |= (word ^ flip) & mask);
        }
        any.into()
    }

    /// The scenes where each object that satisfies the premise has another of its own for the body.
    fn matched(&self, premise: &Formula, body: &Formula) -> Column<'_> {
        let (premise, body) = (self.column(premise, 1), self.column(body, 2));
        Column::from(self.lanes(|lane| {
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

    fn scored(&self, cues: &[Cue], least: i32, depth: Variable) -> Column<'_> {
        let mut totals = vec![[0; LANES]; self.length(depth)];
        for (points, cue) in cues {
            for (totals, word) in totals.iter_mut().zip(self.column(cue, depth).iter()) {
                (0..LANES).for_each(|lane| totals[lane] += points * (word >> lane & 1) as i32);
            }
        }
        totals.iter().map(|totals| pack(|lane| totals[lane] >= least)).collect()
    }

    fn compared_counts(&self, formula: &Formula, depth: Variable) -> Option<Column<'_>> {
        let Formula::Compare(comparison, left, right) = formula else { return None };
        if !matches!((left, right), (Quantity::Count(..), _) | (_, Quantity::Count(..))) {
            return None;
        }
        Some(self.compared(*comparison, &self.count(left, depth)?, &self.count(right, depth)?))
    }

    /// Where one count stands in this comparison to another.
    pub(super) fn compared(&self, comparison: Comparison, left: &[Word], right: &[Word]) -> Column<'_> {
        let counts = left.chunks_exact(self.planes()).zip(right.chunks_exact(self.planes()));
        counts.map(|(left, right)| counter::compare(comparison, left, right)).collect()
    }

    /// The planes of the number of objects in the range of which the body holds.
    pub(super) fn counted(&self, range: &[Word], body: &[Word], depth: Variable) -> Vec<Word> {
        let (planes, length) = (self.planes(), self.length(depth));
        let mut counts = vec![0; planes * length];
        for (block, mask) in body.chunks_exact(length).zip(range.chunks_exact(length)) {
            let words = block.iter().zip(mask).map(|(word, mask)| word & mask);
            let adding = counts.chunks_exact_mut(planes).zip(words).filter(|(_, word)| *word != 0);
            adding.for_each(|(count, word)| counter::increment(count, word));
        }
        counts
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
                Some(self.counted(self.range(*range, depth), &self.column(body, depth + 1), depth))
            }
            _ => None,
        }
    }
}
