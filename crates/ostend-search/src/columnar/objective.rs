//! What makes one rule's answers better than another's.

use crate::Confusion;

/// How a search weighs a rule's answers against its cost. A rule's score is its fit, less its cost, plus what its
/// narrowness earns.
pub trait Objective: Sync {
    /// The log likelihood of the labels, in nats.
    fn fit(&self, confusion: &Confusion) -> f32;

    /// The nats that a rule earns for each nat by which it holds on fewer scenes: the strength of the size principle.
    fn size_weight(&self, _confusion: &Confusion) -> f32 {
        0.0
    }
}

/// The cheapest rule that gets no more than this many labels wrong; failing that, the one that gets the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance(pub u32);

impl Objective for Allowance {
    fn fit(&self, confusion: &Confusion) -> f32 {
        /// More than any rule that the engine builds costs.
        const MISS: f32 = 200.0;
        -MISS * confusion.errors().saturating_sub(self.0) as f32
    }
}

/// The most nats that a rule gains by erring on one side only.
const PURITY: f32 = 4.0;

/// The information, in nats, that a rule's answers give about the labels. A rule that holds on every positive, or on no
/// negative, gains much even where it is often wrong, and so marks a part of the right rule.
pub(crate) fn gain(confusion: &Confusion) -> f32 {
    let weighted = |count: u32| count as f32 * (count.max(1) as f32).ln();
    let entropy = |yes: u32, no: u32| weighted(yes + no) - weighted(yes) - weighted(no);
    let information = entropy(confusion.positives(), confusion.negatives())
        - entropy(confusion.true_positives, confusion.false_positives)
        - entropy(confusion.false_negatives, confusion.true_negatives);
    let is_pure = confusion.false_negatives == 0 || confusion.false_positives == 0;
    if is_pure { information + information.min(PURITY) } else { information }
}
