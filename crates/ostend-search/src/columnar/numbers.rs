//! Arithmetic and aggregates on all the scenes of a table at once.

use ostend_lang::relational::{Comparison, Formula, Quantity, Variable, is_number};

use super::columns::compared;
use super::table::{Column, MAX_DEPTH, Table, combine};
use super::vector::LANES;

/// A number in place of each bit of a column.
type Numbers = Vec<[f32; LANES]>;

/// The longest column, in words, that is worth making numbers for.
const MAX_LENGTH: usize = 1 << 16;

impl Table<'_> {
    /// Whether [`Self::worked_out`] is a fair way to evaluate a comparison.
    pub(super) fn can_work_out(&self, comparison: &Formula, depth: Variable) -> bool {
        let mut can = true;
        comparison.each_quantity(&mut |it, bound| {
            can &= !matches!(it, Quantity::Group(..))
                && depth + bound <= MAX_DEPTH
                && self.length(depth + bound) <= MAX_LENGTH;
        });
        can
    }

    pub(super) fn worked_out(&self, comparison: Comparison, sides: [&Quantity; 2], depth: Variable) -> Column<'static> {
        let [left, right] = sides.map(|side| self.numbers(side, depth));
        compared(comparison, left.iter().zip(&right))
    }

    fn numbers(&self, quantity: &Quantity, depth: Variable) -> Numbers {
        let length = self.length(depth);
        let among = |range, body| combine(self.column(body, depth + 1), self.range(range, depth), |a, b| a & b);
        match quantity {
            Quantity::Number(number) => vec![[*number; LANES]; length],
            Quantity::Of(feature, variables) if is_number(quantity, self.schema) => {
                let (values, sources) = (self.feature(feature), self.sources(variables, depth));
                sources
                    .into_iter()
                    .flat_map(|source| &values[source as usize * self.words..][..self.words])
                    .copied()
                    .collect()
            }
            Quantity::Count(range, body) => {
                let mut counts = vec![[0.0; LANES]; length];
                for (at, word) in among(*range, body).iter().enumerate().filter(|(_, word)| **word != 0) {
                    (0..LANES).for_each(|lane| counts[at % length][lane] += (word >> lane & 1) as f32);
                }
                counts
            }
            Quantity::Aggregate(statistic, range, body, measure) => {
                let (members, measures) = (among(*range, body), self.numbers(measure, depth + 1));
                let of = |word: usize, lane: usize| {
                    let places = (word..members.len()).step_by(length).filter(|&at| members[at] >> lane & 1 == 1);
                    statistic.of(places.map(|at| measures[at][lane]))
                };
                (0..length).map(|word| std::array::from_fn(|lane| of(word, lane))).collect()
            }
            Quantity::Arithmetic(operator, operands) => {
                let each = Vec::from_iter(operands.iter().map(|operand| self.numbers(operand, depth)));
                let pairs = each[0].iter().zip(&each[each.len() - 1]);
                pairs.map(|(first, last)| std::array::from_fn(|lane| operator.of(first[lane], last[lane]))).collect()
            }
            Quantity::Of(..) | Quantity::Value(_) | Quantity::Group(..) => vec![[f32::NAN; LANES]; length],
        }
    }
}
