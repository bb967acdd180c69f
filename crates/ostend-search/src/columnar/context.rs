//! What the rest of a rule makes of the term that fills its gap.

use ostend_lang::relational::{Comparison, Formula, Quantifier, Quantity, Range, Variable};

use super::pairs::Matcher;
use super::symbol::Scope;
use super::table::{Column, Table, combine, complement};
use super::template::{has_gap, is_gap};
use super::vector::Word;

/// How a binder makes one truth of those of its objects.
pub(super) enum Reduction {
    /// Whether there is any.
    Any,
    /// Their number against these counts.
    Count(Comparison, Vec<Word>),
}

/// The connectives between one binder and the next, as the two columns that they give if the inner value is false, and
/// if it is true.
pub(super) struct Level<'t> {
    /// How the binder that opens this level reduces it.
    pub reduction: Reduction,
    pub if_false: Column<'t>,
    pub if_true: Column<'t>,
}

impl Level<'_> {
    /// Its column, if this is the inner one.
    fn given(&self, inner: &[Word]) -> impl Iterator<Item = Word> {
        let sides = self.if_false.iter().zip(&*self.if_true);
        sides.zip(inner).map(|((if_false, if_true), inner)| (if_false & !inner) | (if_true & inner))
    }
}

/// The way from the top of a template down to its gap: a level for the scene, and one for each binder on the way.
pub(super) struct Context<'t> {
    pub levels: Vec<Level<'t>>,
    pub scope: Scope,
}

impl<'t> Context<'t> {
    /// `None` if the gap stands where no kernel reaches.
    pub fn new(table: &'t Table<'_>, template: &Formula) -> Option<Self> {
        let mut context = Self { levels: Vec::with_capacity(4), scope: Scope::Scene };
        context.open(table, Reduction::Any, (&table.everywhere).into());
        let mut node = template;
        while !is_gap(node) {
            node = context.enter(table, node)?;
        }
        Some(context)
    }

    /// How many binders the gap stands under.
    pub fn depth(&self) -> Variable {
        self.levels.len() as Variable - 1
    }

    /// The scenes on which the rule must hold, and those on which it may, whatever fills the gap.
    pub fn bounds(&self, table: &'t Table<'_>) -> [Column<'t>; 2] {
        let mut inner: Option<[Column<'t>; 2]> = None;
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let [low, high] = match &inner {
                Some(bounds) => bounds.each_ref().map(|bound| level.given(bound).collect()),
                None => [Column::from(&*level.if_false), Column::from(&*level.if_true)],
            };
            let must = combine((&*low).into(), &high, |a, b| a & b);
            let bounds = [must, combine(low, &high, |a, b| a | b)];
            let Some(outer) = (depth as Variable).checked_sub(1) else { return bounds };
            // The level has masked them already.
            let all = table.range(Range::All, outer);
            inner = Some(match &level.reduction {
                Reduction::Any => bounds.map(|bound| table.witnessed(all, &bound, 0, outer)),
                Reduction::Count(comparison, rival) => {
                    let [least, most] = bounds.map(|bound| table.counted(all, &bound, outer));
                    let is = |count: &[Word], comparison| table.compared(comparison, count, rival);
                    let must = combine(is(&least, *comparison), &is(&most, *comparison), |a, b| a & b);
                    let may = match comparison {
                        Comparison::Equal => {
                            combine(is(&least, Comparison::AtMost), &is(&most, Comparison::AtLeast), |a, b| a & b)
                        }
                        _ => combine(is(&least, *comparison), &is(&most, *comparison), |a, b| a | b),
                    };
                    [must, may]
                }
            });
        }
        [false, true].map(|truth| table.filled(truth, 0))
    }

    /// Goes one step towards the gap.
    fn enter<'f>(&mut self, table: &'t Table<'_>, node: &'f Formula) -> Option<&'f Formula> {
        let depth = self.depth();
        match node {
            Formula::Not(inner) => {
                self.negate();
                Some(inner)
            }
            Formula::And(parts) | Formula::Or(parts) => {
                let (inner, others) = split(parts)?;
                let all = matches!(node, Formula::And(_));
                self.join(all, table.joined(others, all, depth));
                Some(inner)
            }
            Formula::Implies(premise, conclusion) if has_gap(premise) => {
                self.join(false, table.column(conclusion, depth));
                self.negate();
                Some(premise)
            }
            Formula::Implies(premise, conclusion) => {
                self.join(false, complement(table.column(premise, depth)));
                Some(conclusion)
            }
            Formula::Quantified(quantifier, range, body) => {
                // `every` is `not some not`.
                let flip = |context: &mut Self| (*quantifier == Quantifier::Every).then(|| context.negate());
                flip(self);
                self.bind(table, Reduction::Any, *range);
                flip(self);
                Some(body)
            }
            Formula::Compare(comparison, left, right) => {
                let (comparison, count, other) = match left.body().is_some_and(has_gap) {
                    true => (*comparison, left, right),
                    false => (comparison.mirrored(), right, left),
                };
                let Quantity::Count(range, body) = count else { return None };
                self.bind(table, Reduction::Count(comparison, table.count(other, depth)?), *range);
                Some(body)
            }
            Formula::Pairs(bodies) if depth == 0 => {
                let (inner, others) = split(bodies)?;
                self.bind(table, Reduction::Any, Range::All);
                self.open(table, Reduction::Any, Matcher::new(table, others).leaving_room());
                self.scope = Scope::Pair;
                Some(inner)
            }
            _ => None,
        }
    }

    fn bind(&mut self, table: &'t Table<'_>, reduction: Reduction, range: Range) {
        self.open(table, reduction, table.range(range, self.depth()).into());
        self.scope = Scope::Object;
    }

    fn open(&mut self, table: &'t Table<'_>, reduction: Reduction, range: Column<'t>) {
        let if_false = table.filled(false, self.levels.len() as Variable);
        self.levels.push(Level { reduction, if_false, if_true: range });
    }

    fn innermost(&mut self) -> &mut Level<'t> {
        let last = self.levels.len() - 1;
        &mut self.levels[last]
    }

    fn negate(&mut self) {
        let level = self.innermost();
        std::mem::swap(&mut level.if_false, &mut level.if_true);
    }

    /// Puts the gap in a conjunction with `other` if `all`, else in a disjunction.
    fn join(&mut self, all: bool, other: Column<'_>) {
        let level = self.innermost();
        let given_other = level.given(&other).collect();
        *if all { &mut level.if_true } else { &mut level.if_false } = given_other;
    }
}

/// The part that has the gap, and the others.
fn split(parts: &[Formula]) -> Option<(&Formula, impl Iterator<Item = &Formula>)> {
    let at = parts.iter().position(has_gap)?;
    Some((&parts[at], parts[..at].iter().chain(&parts[at + 1..])))
}
