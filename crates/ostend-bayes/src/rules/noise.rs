//! Why a rule and a label may differ: the label is a slip, or the rule is only roughly true.

use libm::lgamma;
use ostend_search::Confusion;

use crate::likelihood::bernoulli;
use crate::weights::log_sum_exp;

/// What a miss costs where no label may be wrong: more than any rule, yet finite, so that some rule is always best.
pub(super) const FORBIDDEN_MISS: f64 = 200.0;

/// Slips happen at a rate drawn from Beta(1, this), and a rough rule errs at rates drawn likewise.
const SLIP_STEADINESS: f64 = 35.0;
const ROUGH_STEADINESS: f64 = 6.0;

/// How often a label is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Noise {
    /// Unknown, and most likely never.
    #[default]
    Estimated,
    /// Unknown, and the scenes are an experiment's stimuli, which are made to a rule.
    Designed,
    /// Unknown, and the objects are a detector's, whose mistakes turn even the right rule's answer now and then.
    Detected,
    /// At this rate, from 0 to under a half. At 0, a rule with fewer misses always wins.
    Rate(f64),
}

/// One account of a rule's misses.
struct Account {
    /// The log of its prior times the probability of the labels.
    score: f64,
    /// The expected share of wrong answers where the rule fails, and where it holds.
    errors: [f64; 2],
    /// Whether it takes the labels to be at fault.
    blames: bool,
}

/// What a rule's record says of its misses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Misses {
    /// The expected share of wrong answers where the rule fails, and where it holds.
    pub errors: [f64; 2],
    /// The probability that the labels are at fault, and not the rule.
    pub blame: f64,
}

impl Noise {
    /// The log probability of the labels, given a rule's answers.
    pub(super) fn labels(self, confusion: &Confusion) -> f64 {
        log_sum_exp(&self.accounts(confusion).map(|account| account.score))
    }

    pub(super) fn misses(self, confusion: &Confusion) -> Misses {
        let (total, mut misses) = (self.labels(confusion), Misses::default());
        for Account { score, errors, blames } in self.accounts(confusion) {
            let share = (score - total).exp();
            misses.errors = [0, 1].map(|answer| misses.errors[answer] + share * errors[answer]);
            misses.blame += share * f64::from(blames);
        }
        misses
    }

    /// No label is wrong; a few are, either way alike; or the rule errs at a rate of its own for each answer.
    fn accounts(self, confusion: &Confusion) -> [Account; 3] {
        let &Confusion { true_positives, false_positives, false_negatives, true_negatives } = confusion;
        let (wrong, right) = (f64::from(confusion.errors()), f64::from(true_positives + true_negatives));
        let never = || Account { score: f64::NEG_INFINITY, errors: [0.0; 2], blames: false };
        // The priors of the second account and the third.
        let (slips, rough): (f64, f64) = match self {
            Self::Estimated => (0.17, 0.02),
            Self::Designed => (0.05, 0.001),
            Self::Detected => (0.1, 0.7),
            Self::Rate(rate) => {
                let score = if rate > 0.0 { bernoulli(rate, wrong, right) } else { -FORBIDDEN_MISS * wrong };
                return [Account { score, errors: [rate; 2], blames: true }, never(), never()];
            }
        };
        let (slipped, rate) = at_unknown_rate(wrong, right, SLIP_STEADINESS);
        let sides = [(false_negatives, true_negatives), (false_positives, true_positives)];
        let [fails, holds] = sides.map(|(wrong, right)| at_unknown_rate(wrong.into(), right.into(), ROUGH_STEADINESS));
        [
            if wrong == 0.0 { Account { score: (1.0 - slips - rough).ln(), ..never() } } else { never() },
            Account { score: slips.ln() + slipped, errors: [rate; 2], blames: true },
            Account { score: rough.ln() + fails.0 + holds.0, errors: [fails.1, holds.1], blames: false },
        ]
    }
}

/// The log probability that just these are wrong, at a rate drawn from Beta(1, `steady`); and that rate's mean.
pub(super) fn at_unknown_rate(wrong: f64, right: f64, steady: f64) -> (f64, f64) {
    let (a, b) = (wrong + 1.0, right + steady);
    (lgamma(a) + lgamma(b) - lgamma(a + b) + steady.ln(), a / (a + b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_noise_is_a_distribution_over_labellings() {
        for noise in [Noise::Estimated, Noise::Designed, Noise::Detected, Noise::Rate(0.2)] {
            let chance =
                |labels: u32| noise.labels(&Confusion::of((0..8).map(|at| (at < 3, labels >> at & 1 == 1)))).exp();
            assert!(((0..256).map(chance).sum::<f64>() - 1.0).abs() < 1e-9, "{noise:?}");
        }
    }

    #[test]
    fn one_miss_in_forty_is_a_slip_and_misses_all_one_way_are_the_rules() {
        let blame = |true_positives, false_negatives, true_negatives| {
            Noise::Estimated
                .misses(&Confusion { true_positives, false_negatives, true_negatives, false_positives: 0 })
                .blame
        };
        assert!(blame(19, 1, 20) > 0.8 && blame(200, 40, 240) < 0.01);
    }
}
