//! How probable the examples are under a rule: label noise and the size principle.

use ostend_search::Confusion;
use ostend_search::columnar::Objective;

use super::noise::{FORBIDDEN_MISS, at_unknown_rate};
use super::{Negatives, Noise, Settings};
use crate::likelihood::size_principle;

/// Up to this many positives count in full. No background is exactly where the examples came from, so beyond it the
/// size principle would pay a rule for every quirk that they share.
const TRUSTED_POSITIVES: f64 = 6.0;
/// People pick telling examples, so each says a little more of a rule's size than a random one would.
const TELLING: f64 = 1.1;
/// More so where positives alone must carry the idea.
const TELLING_ALONE: f64 = 1.5;
/// How many random negatives any number of near misses are worth.
const NEAR_MISSES: f64 = 1.0;
/// A background cannot measure a very narrow rule, so this much is added to every size.
const LEAST_INSIDE: f64 = 0.005;
/// It errs most on rules that nearly always hold, so no smaller share of it counts as outside a rule.
const LEAST_OUTSIDE: f64 = 0.05;

/// How well a rule explains some examples. All that weighs a rule, in learning or in training, goes through
/// [`Self::score`].
///
/// ```
/// use ostend_bayes::rules::{Likelihood, Settings};
/// use ostend_search::Confusion;
///
/// let (likelihood, fits) = (Likelihood::new(&Settings::default()), Confusion::of([(true, true); 3]));
/// // Each of three positives more than doubles the odds of a rule that holds half as often.
/// let odds = (likelihood.score(&fits, 0.2, 5.0) - likelihood.score(&fits, 0.4, 5.0)).exp();
/// assert_eq!(odds.round(), 21.0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Likelihood {
    pub(super) noise: Noise,
    pub(super) negatives: Negatives,
    /// Whether the size principle counts.
    sized: bool,
}

impl Likelihood {
    /// The likelihood under these assumptions.
    pub fn new(settings: &Settings<'_>) -> Self {
        Self { noise: settings.noise, negatives: settings.negatives, sized: !settings.cheapest }
    }

    /// The likelihood if the negatives were picked so.
    pub(super) fn given(self, negatives: Negatives) -> Self {
        Self { negatives, ..self }
    }

    /// The log of prior times likelihood, for a rule of this cost that holds on this share of the background.
    pub fn score(&self, confusion: &Confusion, size: f64, cost: f32) -> f64 {
        self.labels(confusion) + self.scenes(confusion, size) - f64::from(cost)
    }

    /// The log likelihood of the labels, given the scenes.
    pub(super) fn labels(&self, confusion: &Confusion) -> f64 {
        // A rule that holds on no positive is no account of them, however few they are.
        let empty = if confusion.true_positives == 0 { FORBIDDEN_MISS * f64::from(confusion.positives()) } else { 0.0 };
        self.noise.labels(confusion) - empty
    }

    /// The log likelihood of the scenes, for a rule that holds on this share of the background.
    pub(super) fn scenes(&self, confusion: &Confusion, size: f64) -> f64 {
        let (inside, outside) = self.draws(confusion);
        let size = size + LEAST_INSIDE;
        size_principle(size, inside) + size_principle((1.0 - size).max(LEAST_OUTSIDE), outside)
    }

    /// How far the size principle counts. Where both labels abound they can speak for themselves, and a clause that no
    /// negative calls for is a quirk.
    pub(super) fn sizing(&self, confusion: &Confusion) -> f64 {
        let scarcer = f64::from(confusion.positives().min(confusion.negatives()));
        let telling = if confusion.negatives() == 0 { TELLING_ALONE } else { TELLING };
        f64::from(self.sized) * telling * (TRUSTED_POSITIVES / scarcer).min(1.0)
    }

    /// How many random draws from inside the rule, and from outside it, the examples are worth.
    fn draws(&self, confusion: &Confusion) -> (f64, f64) {
        let (positives, negatives) = (f64::from(confusion.positives()), f64::from(confusion.negatives()));
        let tempered = |count: f64| count.min(TRUSTED_POSITIVES + 2.0 * (count / TRUSTED_POSITIVES).max(1.0).ln());
        let worth = match self.negatives {
            Negatives::Estimated | Negatives::NearMisses => negatives.min(NEAR_MISSES),
            Negatives::Worth(worth) => negatives.min(worth),
            Negatives::Random => negatives,
        };
        let fading = self.sizing(confusion);
        let each_positive = fading * tempered(positives) / positives.max(1.0);
        let each_negative = fading * worth / negatives.max(1.0);
        let count = f64::from;
        (
            each_positive * count(confusion.true_positives),
            each_positive * count(confusion.false_negatives) + each_negative * count(confusion.true_negatives),
        )
    }
}

impl Objective for Likelihood {
    fn fit(&self, confusion: &Confusion) -> f32 {
        self.labels(confusion) as f32
    }

    fn size_weight(&self, confusion: &Confusion) -> f32 {
        self.draws(confusion).0 as f32
    }
}

/// The size of a rule that holds on `inside` of `all` scenes, smoothed away from 0 and 1.
pub fn share(inside: usize, all: usize) -> f64 {
    (inside + 1) as f64 / (all + 2) as f64
}

/// The log likelihood of the labels if they are tosses of a coin of unknown bias.
pub(super) fn chance(confusion: &Confusion) -> f64 {
    at_unknown_rate(confusion.positives().into(), confusion.negatives().into(), 1.0).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_positives_and_near_misses_follow_the_size_principle() {
        let confusion = Confusion { true_positives: 5, true_negatives: 20, ..Confusion::default() };
        let expected = TELLING * (-5.0 * 0.105f64.ln() - 0.895f64.ln());
        assert!((Likelihood::new(&Settings::default()).scenes(&confusion, 0.1) - expected).abs() < 1e-12);
    }
}
