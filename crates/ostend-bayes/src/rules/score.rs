//! How probable the examples are under a rule: label noise and the size principle.

use libm::lgamma;
use ostend_search::Confusion;
use ostend_search::columnar::Objective;

use super::{Negatives, Noise, Settings};
use crate::likelihood::{bernoulli, size_principle};
use crate::weights::log_sum_exp;

/// The prior probability that no label is wrong.
const FLAWLESS: f64 = 0.9;
/// Otherwise the share of wrong labels is drawn from Beta(1, this).
const RIGHT_LABELS: f64 = 9.0;
/// What a miss costs where no label may be wrong: more than any rule, yet finite, so that some rule is always best.
const FORBIDDEN_MISS: f64 = 200.0;
/// Up to this many positives count in full. No background is exactly where the examples came from, so beyond it the
/// size principle would pay a rule for every quirk that they share.
const TRUSTED_POSITIVES: f64 = 6.0;
/// How many random negatives any number of near misses are worth.
const NEAR_MISSES: f64 = 2.0;
/// The same for negatives that share no rare trait with the positives.
const UNLIKE_NEGATIVES: f64 = 14.0;
/// Negatives that share a trait with the positives beyond chance by this many nats are near misses.
const RESEMBLANCE: f64 = 3.0;
/// A background errs most on rules that nearly always hold, so no smaller share of it counts as outside a rule.
const LEAST_OUTSIDE: f64 = 0.1;

/// How well a rule explains some examples. All that weighs a rule, in learning or in training, goes through
/// [`Self::score`].
///
/// ```
/// use ostend_bayes::rules::{Likelihood, Settings};
/// use ostend_search::Confusion;
///
/// let (likelihood, fits) = (Likelihood::new(&Settings::default()), Confusion::of([(true, true); 3]));
/// // Each of three positives doubles the odds of a rule that holds half as often.
/// let odds = (likelihood.score(&fits, 0.1, 5.0) - likelihood.score(&fits, 0.2, 5.0)).exp();
/// assert!((odds - 8.0).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Likelihood {
    noise: Noise,
    negatives: Negatives,
    weighs_size: bool,
}

impl Likelihood {
    /// The likelihood under these assumptions.
    pub fn new(settings: &Settings<'_>) -> Self {
        Self { noise: settings.noise, negatives: settings.negatives, weighs_size: !settings.cheapest }
    }

    /// The likelihood once it is known by how many nats the negatives resemble the positives.
    pub(super) fn given(self, resemblance: impl FnOnce() -> f64) -> Self {
        let are_unlike = self.negatives == Negatives::Estimated && resemblance() < RESEMBLANCE;
        if are_unlike { Self { negatives: Negatives::Worth(UNLIKE_NEGATIVES), ..self } } else { self }
    }

    /// The log of prior times likelihood, for a rule of this cost that holds on this share of the background.
    pub fn score(&self, confusion: &Confusion, size: f64, cost: f32) -> f64 {
        self.labels(confusion) + self.scenes(confusion, size) - stiffness(confusion) * f64::from(cost)
    }

    /// The log likelihood of the labels, given the scenes.
    pub(super) fn labels(&self, confusion: &Confusion) -> f64 {
        let (wrong, right) = wrong_and_right(confusion);
        // A rule that holds on no positive is no account of them, however few they are.
        let empty = if confusion.true_positives == 0 { FORBIDDEN_MISS * f64::from(confusion.positives()) } else { 0.0 };
        -empty
            + match self.noise {
                Noise::Rate(rate) if rate > 0.0 => bernoulli(rate, wrong, right),
                Noise::Rate(_) => -FORBIDDEN_MISS * wrong,
                Noise::Estimated if wrong == 0.0 => log_sum_exp(&[FLAWLESS.ln(), noisy(wrong, right)]),
                Noise::Estimated => noisy(wrong, right),
            }
    }

    /// The log likelihood of the scenes, for a rule that holds on this share of the background.
    fn scenes(&self, confusion: &Confusion, size: f64) -> f64 {
        let (inside, outside) = self.draws(confusion);
        size_principle(size, inside) + size_principle((1.0 - size).max(LEAST_OUTSIDE), outside)
    }

    /// The posterior mean of the share of wrong labels, given the rule.
    pub(super) fn noise(&self, confusion: &Confusion) -> f64 {
        let (wrong, right) = wrong_and_right(confusion);
        let mean = (wrong + 1.0) / (wrong + right + 1.0 + RIGHT_LABELS);
        match self.noise {
            Noise::Rate(rate) => rate,
            Noise::Estimated if wrong == 0.0 => mean / (1.0 + FLAWLESS / noisy(wrong, right).exp()),
            Noise::Estimated => mean,
        }
    }

    /// How many random draws from inside the rule, and from outside it, the examples are worth.
    fn draws(&self, confusion: &Confusion) -> (f64, f64) {
        if !self.weighs_size {
            return (0.0, 0.0);
        }
        let (positives, negatives) = (f64::from(confusion.positives()), f64::from(confusion.negatives()));
        let tempered = |count: f64| {
            let trusted = TRUSTED_POSITIVES;
            count.min(trusted + 2.0 * (count / trusted).max(1.0).ln())
        };
        let worth = match self.negatives {
            Negatives::Estimated | Negatives::NearMisses => negatives.min(NEAR_MISSES),
            Negatives::Worth(worth) => negatives.min(worth),
            Negatives::Random => negatives,
        };
        // Where both labels abound they can speak for themselves, and a clause that no negative calls for is a quirk.
        let fading = scarcity(confusion);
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

/// How much each nat of a rule's cost counts. The costs are not normalised: the clauses that would excuse any one
/// example weigh more than 1 together, so that with many examples they would memorise wrong labels.
fn stiffness(confusion: &Confusion) -> f64 {
    1.0 + 0.3 * (1.0 - scarcity(confusion))
}

/// 1 while either label has few examples, and towards 0 as both abound.
fn scarcity(confusion: &Confusion) -> f64 {
    (TRUSTED_POSITIVES / f64::from(confusion.positives().min(confusion.negatives()))).min(1.0)
}

/// The log likelihood of the labels if they are tosses of a coin of unknown bias.
pub(super) fn chance(confusion: &Confusion) -> f64 {
    log_beta(f64::from(confusion.positives()) + 1.0, f64::from(confusion.negatives()) + 1.0)
}

/// The log probability that some labels may be wrong and that just these are.
fn noisy(wrong: f64, right: f64) -> f64 {
    (1.0 - FLAWLESS).ln() + log_beta(wrong + 1.0, right + RIGHT_LABELS) + RIGHT_LABELS.ln()
}

fn log_beta(a: f64, b: f64) -> f64 {
    lgamma(a) + lgamma(b) - lgamma(a + b)
}

fn wrong_and_right(confusion: &Confusion) -> (f64, f64) {
    (f64::from(confusion.errors()), f64::from(confusion.true_positives + confusion.true_negatives))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimated_noise_is_a_distribution_over_labellings() {
        let likelihood = Likelihood::new(&Settings::default());
        // One positive that the rule finds, so that the rule is not empty, and five answers that may be wrong.
        let with = |wrong: u32| Confusion { true_positives: 6 - wrong, false_positives: wrong, ..Confusion::default() };
        let ways = [1.0, 6.0, 15.0, 20.0, 15.0, 6.0];
        let total: f64 = (0..6).map(|wrong| ways[wrong as usize] * likelihood.labels(&with(wrong)).exp()).sum();
        assert!((total + noisy(6.0, 0.0).exp() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn five_positives_and_near_misses_follow_the_size_principle() {
        let confusion = Confusion { true_positives: 5, true_negatives: 20, ..Confusion::default() };
        let expected = -5.0 * 0.1f64.ln() - 2.0 * 0.9f64.ln();
        assert!((Likelihood::new(&Settings::default()).scenes(&confusion, 0.1) - expected).abs() < 1e-12);
    }
}
