//! The grammar's derivations summed in closed form.
//!
//! A program's prior is the chance of its [`Form`], which depends only on the weights, times a share that depends
//! only on geometry. So a fit enumerates programs once, and then only evaluates a few dozen forms.

use crate::geometry::MAX_PARTS;
use crate::model::Parameter::{Body, Config, Diff, Fix, Has, Map, More, Open, Orient, Third, Var};
use crate::model::Parameters;

/// The rules at the top of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Head {
    Oriented,
    /// `rotations(FIXED)` with one item, or `rotations(any(...))` with more.
    Plain,
    /// A map that ignores its variable, over any set that is not empty.
    Constant,
    /// A map over a set that lacks this many given primitives.
    Map {
        variables: usize,
        removed: usize,
    },
    /// `has` or `only` of a list whose primitives are this many given ones.
    List {
        has: bool,
        kinds: usize,
    },
}

/// All that the weights can tell about a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Form {
    pub head: Head,
    /// How many of its items have one, two and three parts. A list's primitives are counted by its head.
    pub items: [u8; MAX_PARTS],
}

impl Form {
    /// The chance of this form in a trial of `slots` primitives.
    pub fn probability(&self, weights: &Parameters, slots: usize) -> f64 {
        let pick = |weight, first: bool| if first { weights[weight] } else { 1.0 - weights[weight] };
        let (join, primitive) = (pick(Fix, true), pick(Fix, false));
        let sizes = [primitive, join * primitive.powi(2), 2.0 * join.powi(2) * primitive.powi(3)];
        let items: f64 = sizes.iter().zip(self.items).map(|(size, count)| size.powi(count.into())).product();
        let count = usize::from(self.items.iter().sum::<u8>());
        let arity = |arguments: usize| if arguments == 1 { 1.0 } else { pick(Third, arguments == 3) };
        let plain = pick(Open, false) * pick(Map, false);
        let map = |variables: usize| {
            let parts = pick(Var, true).powi(variables as i32) * pick(Var, false).powi(count as i32);
            pick(Open, false) * pick(Map, true) * pick(Body, variables + count > 1) * arity(variables + count) * parts
        };
        let set =
            |removed| pick(Diff, false) * weights[Diff].powi(removed as i32) * covering(removed, slots, weights[Diff]);
        let head = match self.head {
            Head::Oriented => plain * pick(Config, false) * pick(Orient, false),
            Head::Plain if count == 1 => plain * pick(Config, false) * pick(Orient, true),
            Head::Plain => plain * pick(Config, true) * arity(count),
            Head::Constant => map(0) * (1.0 - set(slots)),
            Head::Map { variables, removed } => map(variables) * set(removed),
            Head::List { has, kinds } => {
                let again = weights[More] * primitive;
                let draws = match count {
                    0 => primitive * again.powi(kinds as i32 - 1),
                    // Among n primitives the other item has n + 1 places, which differentiates the series.
                    _ => again.powi(kinds as i32) * (1.0 + repeats(kinds, slots, again).sum::<f64>()),
                };
                pick(Open, true) * pick(Has, has) * pick(More, false) * draws * covering(kinds, slots, again)
            }
        };
        head * items
    }
}

/// The sum over n of `again^(n - kinds)` times the chance that n even draws from `slots` hit exactly `kinds` given
/// ones. Written as a product, because inclusion-exclusion cancels to noise when `again` is small.
fn covering(kinds: usize, slots: usize, again: f64) -> f64 {
    repeats(kinds, slots, again).zip(1..).map(|(repeats, new)| repeats * f64::from(new) / slots as f64).product()
}

/// The geometric series of repeated draws once 1, 2, ..., `kinds` primitives have been seen.
fn repeats(kinds: usize, slots: usize, again: f64) -> impl Iterator<Item = f64> {
    (1..=kinds).map(move |seen| 1.0 / (1.0 - again * seen as f64 / slots as f64))
}
