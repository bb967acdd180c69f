//! Terms as recipes. Nearly all are dropped unread, so a term's formula is written out only when it is asked for.

use std::sync::{Arc, OnceLock};

use ostend_lang::relational::{Comparison, Formula, Quantity, Range, Variable, Variables};

use super::table::{Column, Table, combine, complement};
use super::template::{fill, is_gap, tally};
use super::vector::Word;

/// A formula, perhaps with free variables, and its cost. It belongs to one table.
#[derive(Clone)]
pub(super) struct Term {
    made: Arc<Made>,
    pub cost: f32,
    /// What orders it among the others: its cost, less a head start for common values.
    pub rank: f32,
}

struct Made {
    recipe: Recipe,
    column: OnceLock<Vec<Word>>,
}

enum Recipe {
    Written(Formula),
    Joined(Joint, Term, Term),
    /// Under so many binders, where it reads these variables.
    Moved(Term, Variables, Variable),
    Bound(Binder, Term),
    /// In the gap of a template.
    Filled(Arc<Formula>, Term),
}

/// A connective between two terms.
#[derive(Clone, Copy)]
pub(super) enum Joint {
    And,
    Or,
    Implies,
}

/// A binder over the other objects.
#[derive(Clone, Copy)]
pub(super) enum Binder {
    Some,
    No,
    Every,
    Count(Comparison, usize),
}

impl Binder {
    pub fn over(self, body: Formula) -> Formula {
        match self {
            Self::Some => Formula::some(Range::Others, body),
            Self::No => Formula::some(Range::Others, body).negated(),
            Self::Every => Formula::every(Range::Others, body),
            Self::Count(comparison, number) => tally(Range::Others, body, comparison, number),
        }
    }

    fn column<'t>(self, table: &'t Table<'_>, body: &[Word], depth: Variable) -> Option<Column<'t>> {
        let others = table.range(Range::Others, depth);
        Some(match self {
            Self::Some => table.witnessed(others, body, 0, depth),
            Self::No => complement(table.witnessed(others, body, 0, depth)),
            Self::Every => complement(table.witnessed(others, body, !0, depth)),
            Self::Count(comparison, number) => {
                let number = table.count(&Quantity::Number(number as f32), depth)?;
                table.compared(comparison, &table.counted(others, body, depth), &number)
            }
        })
    }
}

impl Term {
    fn new(recipe: Recipe, cost: f32, rank: f32) -> Self {
        Self { made: Arc::new(Made { recipe, column: OnceLock::new() }), cost, rank }
    }

    pub fn written(formula: Formula, cost: f32, rank: f32) -> Self {
        Self::new(Recipe::Written(formula), cost, rank)
    }

    /// `extra` is what the joint costs.
    pub fn joined(&self, joint: Joint, other: &Self, extra: f32) -> Self {
        let recipe = Recipe::Joined(joint, self.clone(), other.clone());
        Self::new(recipe, self.cost + other.cost + extra, self.rank + other.rank + extra)
    }

    /// As [`Formula::rebind`].
    pub fn moved(&self, variables: &[Variable], depth: Variable) -> Self {
        if variables.iter().copied().eq(0..depth) {
            return self.clone();
        }
        Self::new(Recipe::Moved(self.clone(), variables.iter().copied().collect(), depth), self.cost, self.rank)
    }

    /// `extra` is what the binder costs.
    pub fn bound(&self, binder: Binder, extra: f32) -> Self {
        Self::new(Recipe::Bound(binder, self.clone()), self.cost + extra, self.rank + extra)
    }

    /// `extra` is what the template costs.
    pub fn within(self, template: &Arc<Formula>, extra: f32) -> Self {
        let cost = self.cost + extra;
        Self::new(Recipe::Filled(template.clone(), self), cost, cost)
    }

    pub fn formula(&self) -> Formula {
        match &self.made.recipe {
            Recipe::Written(formula) => formula.clone(),
            Recipe::Joined(Joint::And, a, b) => Formula::and([a.formula(), b.formula()]),
            Recipe::Joined(Joint::Or, a, b) => Formula::or([a.formula(), b.formula()]),
            Recipe::Joined(Joint::Implies, a, b) => Formula::implies(a.formula(), b.formula()),
            Recipe::Moved(term, variables, depth) => term.formula().rebind(variables, *depth),
            Recipe::Bound(binder, body) => binder.over(body.formula()),
            Recipe::Filled(template, term) => fill(template, &term.formula()),
        }
    }

    /// Its value under `depth` binders, from those of its parts.
    pub fn column<'t>(&'t self, table: &'t Table<'_>, depth: Variable) -> Column<'t> {
        let of = |formula: &Formula| if depth == 0 { table.answers(formula) } else { table.column(formula, depth) };
        match (self.made.column.get(), &self.made.recipe) {
            (Some(column), _) => column.into(),
            (_, Recipe::Written(formula)) => of(formula),
            (_, Recipe::Joined(joint, a, b)) => {
                let (a, b) = (a.column(table, depth), b.column(table, depth));
                match joint {
                    Joint::And => combine(a, &b, |a, b| a & b),
                    Joint::Or => combine(a, &b, |a, b| a | b),
                    Joint::Implies => combine(a, &b, |a, b| !a | b),
                }
            }
            (_, Recipe::Moved(term, variables, _)) => {
                table.spread(&term.column(table, variables.len() as Variable), variables, depth)
            }
            (_, Recipe::Bound(binder, body)) => {
                binder.column(table, &body.column(table, depth + 1), depth).unwrap_or_else(|| of(&self.formula()))
            }
            (_, Recipe::Filled(..)) => of(&self.formula()),
        }
    }

    /// Keeps its value, for the terms that are made of it. Only the bits for different objects of a scene need be right.
    pub fn remember(&self, column: Vec<Word>) {
        self.made.column.get_or_init(|| column);
    }

    /// About how much work its column takes, in the units of the budget.
    pub fn effort(&self, table: &Table<'_>, depth: Variable) -> u64 {
        let parts = match (self.made.column.get(), &self.made.recipe) {
            (Some(_), _) | (_, Recipe::Moved(..) | Recipe::Filled(..)) => 0,
            (_, Recipe::Written(formula)) => return table.effort(formula, depth),
            (_, Recipe::Joined(_, a, b)) => a.effort(table, depth) + b.effort(table, depth),
            (_, Recipe::Bound(_, body)) => body.effort(table, depth + 1),
        };
        100 + table.length(depth) as u64 / 2 + parts
    }

    /// Whether it is no conjunction or disjunction.
    pub fn is_clause(&self) -> bool {
        match &self.made.recipe {
            Recipe::Written(formula) => is_clause(formula),
            Recipe::Joined(joint, ..) => matches!(joint, Joint::Implies),
            Recipe::Bound(..) => true,
            Recipe::Filled(template, _) if !is_gap(template) => is_clause(template),
            Recipe::Moved(term, ..) | Recipe::Filled(_, term) => term.is_clause(),
        }
    }

    /// As [`Formula::ranges_over_others`].
    pub fn ranges_over_others(&self) -> bool {
        match &self.made.recipe {
            Recipe::Written(formula) => formula.ranges_over_others(),
            Recipe::Joined(_, a, b) => a.ranges_over_others() || b.ranges_over_others(),
            Recipe::Moved(term, ..) => term.ranges_over_others(),
            Recipe::Bound(..) => true,
            Recipe::Filled(template, term) => template.ranges_over_others() || term.ranges_over_others(),
        }
    }
}

pub(super) fn is_clause(rule: &Formula) -> bool {
    !matches!(rule, Formula::And(_) | Formula::Or(_))
}
