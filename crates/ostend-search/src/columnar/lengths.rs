//! The columnar engine's prior as a distribution: choose which families of words are in play, then how many atoms a
//! rule has, then a rule of that length in proportion to its weight, which is `exp(-cost)`.
//!
//! So a long rule of few kinds of word does not pay for the many that it could have used.

use ostend_lang::relational::{Comparison, Formula, MAX_PAIRS, Quantity, Variable};

use super::cuts::Cuts;
use super::leaves::Leaves;
use super::prior::Costs;
use super::symbol::{Scope, Symbol, visit};
use crate::Examples;

/// The lengths whose weights are summed exactly. Past it, each atom multiplies them as the last did.
const SUMMED: usize = 8;
/// The most variables that a rule binds at once.
const LEVELS: Variable = 3;
/// The comparisons with a constant that a count is taken to have: three for each of the first few numbers.
const TALLIES: f64 = 12.0;

/// The share of those that ask for an exact number.
const EXACT: f64 = 1.0 / 6.0;

/// The chance that a rule has one atom. There are few such rules, and they seldom need teaching.
const ONE_ATOM: f64 = 0.1;
/// The chance of `true`, and of `false`. They have no atom, and nobody means them.
const CONSTANT: f64 = 1e-4;

/// The total weight of the formulas of each length, from 0.
type Series = [f64; SUMMED + 1];

/// A set of the families that may be out of play, one in each bit.
type Families = usize;
const FAMILIES: u32 = 7;
/// The chance that each is in play.
const IN_PLAY: f64 = 0.6;

/// For each set of families and each length, the mean of one over the total weight, over the sets in play that hold it.
pub struct Lengths<'a> {
    costs: &'a Costs<'a>,
    means: Vec<Series>,
}

impl<'a> Lengths<'a> {
    /// Sums the weights of all that can be said about these examples.
    pub fn new(examples: &Examples<'_>, costs: &'a Costs<'a>) -> Self {
        let cuts = Cuts::new(examples);
        let slots = examples.scenes.iter().map(|scene| scene.objects.len()).fold(1, usize::max);
        let leaves = Leaves::new(examples, slots, costs, &cuts, 4);
        let places = [(0, Scope::Scene), (1, Scope::Object), (2, Scope::Object), (1, Scope::Pair), (2, Scope::Pair)];
        let atoms = places.map(|(objects, scope)| {
            let mut weights = vec![0.0; 1 << FAMILIES];
            leaves
                .about(objects, scope)
                .iter()
                .for_each(|it| weights[used(&it.formula, scope)] += f64::from(-it.cost).exp());
            steps().for_each(|(smaller, larger)| weights[larger] += weights[smaller]);
            weights
        });

        let inverse = |set: Families| {
            let chance =
                IN_PLAY.powi(set.count_ones() as i32) * (1.0 - IN_PLAY).powi((FAMILIES - set.count_ones()) as i32);
            let weight = |symbol: Symbol| {
                if family(&symbol) & !set == 0 { f64::from(-costs.of_symbol(&symbol)).exp() } else { 0.0 }
            };
            totals(&weight, atoms.each_ref().map(|it| it[set]))
                .map(|total| if total > 0.0 { chance / total } else { 0.0 })
        };
        let mut means: Vec<Series> = (0..1 << FAMILIES).map(inverse).collect();
        steps().for_each(|(smaller, larger)| (0..=SUMMED).for_each(|n| means[smaller][n] += means[larger][n]));
        Self { costs, means }
    }

    /// Minus the log of a rule's probability.
    pub fn surprise(&self, rule: &Formula) -> f32 {
        if matches!(rule, Formula::Constant(_)) {
            return -CONSTANT.ln() as f32;
        }
        let (length, means) = (atoms(rule), &self.means[used(rule, Scope::Scene)]);
        let (last, further) = (length.min(SUMMED), length.saturating_sub(SUMMED) as f64);
        let total = |n: usize| -means[n].max(f64::MIN_POSITIVE).ln();
        let toll = total(last) + further * (total(SUMMED) - total(SUMMED - 1))
            - ((1.0 - 2.0 * CONSTANT) * chance(length)).ln();
        self.costs.of(rule) - self.costs.reuse(rule) + (toll - comparisons(rule).ln()) as f32
    }
}

/// Each two sets that differ in one family, the smaller first, family by family.
fn steps() -> impl Iterator<Item = (Families, Families)> {
    let without = |bit: Families| (0..1 << FAMILIES).filter(move |set| set & bit == 0).map(move |set| (set, set | bit));
    (0..FAMILIES).flat_map(move |family| without(1 << family))
}

/// The family of a choice; none for those that are always in play.
fn family(symbol: &Symbol) -> Families {
    match symbol {
        Symbol::Or | Symbol::Implies => 1,
        Symbol::Not | Symbol::No | Symbol::NotEvery => 2,
        Symbol::Every => 4,
        Symbol::CountConstant | Symbol::CountCount => 8,
        Symbol::FirstPair | Symbol::FurtherPair => 16,
        Symbol::Same(_) | Symbol::PairSame(_) | Symbol::AllSame(_) | Symbol::Order(_) => 32,
        Symbol::GridIs
        | Symbol::GridBound
        | Symbol::GridDiagonal
        | Symbol::GridSame
        | Symbol::GridOrder
        | Symbol::Threshold
        | Symbol::BuiltIn(_) => 64,
        _ => 0,
    }
}

fn used(formula: &Formula, scope: Scope) -> Families {
    let mut used = 0;
    visit(formula, scope, &mut |symbol| used |= family(&symbol));
    used
}

/// The total weight of the rules of each length, given that of the atoms about a scene, one object and two, and of the
/// last two in a pair.
fn totals(weight: &dyn Fn(Symbol) -> f64, [scene, one, two, one_of_pair, pair]: [f64; 5]) -> Series {
    let (and, or, implies) = (weight(Symbol::And), weight(Symbol::Or), weight(Symbol::Implies));
    let joined = |units| joined(units, and, or, implies);
    let binders = [Symbol::Some, Symbol::Every, Symbol::No, Symbol::NotEvery].map(weight).iter().sum::<f64>();
    let counted = weight(Symbol::CountConstant) * TALLIES;

    let mut inner = [0.0; SUMMED + 1];
    for depth in (0..=LEVELS).rev() {
        let ranges = if depth == 0 { 1.0 } else { weight(Symbol::NestOthers) + weight(Symbol::NestAll) };
        let (mut units, compared) = (inner.map(|it| it * ranges * (binders + counted)), product(&inner, &inner));
        (0..=SUMMED).for_each(|n| units[n] += 1.5 * weight(Symbol::CountCount) * ranges * ranges * compared[n]);
        units[1] += if depth == 0 { scene } else { one + f64::from(depth - 1) * two };
        if depth == 0 {
            let mut body = [0.0; SUMMED + 1];
            body[1] = 2.0 * one_of_pair + pair;
            let body = joined(body);
            let mut pairs = body.map(|it| it * weight(Symbol::FirstPair));
            for count in 1..=MAX_PAIRS {
                (0..=SUMMED).for_each(|n| units[n] += pairs[n]);
                pairs = product(&pairs, &body).map(|it| it * weight(Symbol::FurtherPair) / (count + 1) as f64);
            }
        }
        inner = joined(units);
    }
    inner
}

/// The chance that a rule has so many atoms.
fn chance(length: usize) -> f64 {
    if length == 1 { ONE_ATOM } else { 2.0 * (1.0 - ONE_ATOM) / (length * (length + 1)) as f64 }
}

/// How much likelier a formula's comparisons of counts with constants are than if all three were as likely.
fn comparisons(formula: &Formula) -> f64 {
    let own = match formula {
        Formula::Compare(Comparison::Equal, Quantity::Count(..), Quantity::Number(_)) => 3.0 * EXACT,
        Formula::Compare(_, Quantity::Count(..), Quantity::Number(_)) => 1.5 * (1.0 - EXACT),
        _ => 1.0,
    };
    own * formula.parts().into_iter().map(|(part, _)| comparisons(part)).product::<f64>()
}

fn atoms(formula: &Formula) -> usize {
    formula.parts().into_iter().map(|(part, _)| atoms(part)).sum::<usize>().max(1)
}

fn product(a: &Series, b: &Series) -> Series {
    std::array::from_fn(|n| (0..=n).map(|k| a[k] * b[n - k]).sum())
}

/// The formulas that connectives of these weights make of some units. A conjunction is a set of two or more formulas
/// that are no conjunctions, so their series is an exponential's; and so is a disjunction.
fn joined(units: Series, and: f64, or: f64, implies: f64) -> Series {
    let mut all = [0.0; SUMMED + 1];
    // For each connective, the formulas that it can join, and the sets of any number of those.
    let mut joints = [and, or].map(|weight| (weight, [0.0; SUMMED + 1], [1.0; SUMMED + 1]));
    for n in 1..=SUMMED {
        let own =
            joints.map(|(_, parts, sets)| (1..n).map(|k| k as f64 * parts[k] * sets[n - k]).sum::<f64>() / n as f64);
        all[n] = units[n] + own[0] + own[1] + implies * (1..n).map(|k| all[k] * all[n - k]).sum::<f64>();
        for ((weight, parts, sets), own) in joints.iter_mut().zip(own) {
            (parts[n], sets[n]) = (all[n] - own, *weight * all[n]);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_of_all_lengths_sum_to_one() {
        assert!(((1..2_000_000).map(chance).sum::<f64>() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn connectives_count_each_set_of_parts_once() {
        let mut atoms = [0.0; SUMMED + 1];
        atoms[1] = 3.0;
        // With `and` alone, n atoms of weight 3 in all make sets of weight 0.5^(n - 1) 3^n / n!.
        assert_eq!(joined(atoms, 0.5, 0.0, 0.0)[1..4], [3.0, 2.25, 1.125]);
        // Implications are binary trees, which the Catalan numbers count.
        assert_eq!(joined(atoms, 0.0, 0.0, 1.0)[1..5], [3.0, 9.0, 54.0, 405.0]);
    }
}
