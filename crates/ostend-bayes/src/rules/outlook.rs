//! What a posterior says of scenes that it has not seen.

use ostend_search::{Confusion, Examples};

use super::accounts::{Accounts, FEW};
use super::cues::sigmoid;
use super::noise::Misses;
use super::weighing::{Scale, Weighed};
use super::{Expectation, Hedge, Record, Study};

/// How many scenes a rule's agreement with a rival on the background is worth, besides the examples.
const AGREEMENT: f64 = 30.0;
/// How well a rule does where nothing in reach is true.
const GUESS: Record = Record { accuracy: 0.575, scenes: 15.0 };

/// The crisp rules, each with what its record says of its misses, beside the other accounts.
pub(super) struct Outlook<'a, P> {
    pub examples: &'a Examples<'a>,
    pub rules: &'a [Weighed<P>],
    pub misses: &'a [Misses],
    pub accounts: &'a Accounts<P>,
}

impl<P> Outlook<'_, P> {
    /// The share of all labels that are wrong.
    pub fn noise(&self) -> f64 {
        self.accounts.rules * self.mean(|it| it.blame * it.errors[0].midpoint(it.errors[1]))
    }

    pub fn hedge(&self) -> Hedge {
        let cues = self.accounts.cues.as_ref().map(|it| (it.card.probability, it.sum.tariff.clone()));
        Hedge { errors: self.errors(), unexplained: self.accounts.unexplained, cues }
    }

    /// For each example, the probability of `true`, from that of the rules that hold on it and of the held-out cues.
    pub fn held_out(&self, study: &Study<'_>, mut votes: Vec<f64>) -> Vec<f64> {
        let ([missed, false_alarms], all) = (self.errors(), self.accounts.rules);
        votes.iter_mut().for_each(|yes| *yes = *yes * (1.0 - false_alarms) + (all - *yes) * missed + (1.0 - all) / 2.0);
        if let Some(cues) = &self.accounts.cues {
            for (&at, &log_odds) in study.studied.iter().zip(&cues.sum.held_out) {
                votes[at] += cues.card.probability * (sigmoid(log_odds) - 0.5);
            }
        }
        votes
    }

    /// How well the rule shown will do; and the part of its error that comes of a rival's being true.
    pub fn expectation(&self, scale: &Scale<'_>, shown: &Weighed<P>) -> (Expectation, f64) {
        let (errors, seen) = (self.errors(), 2 * shown.confusion.positives().min(shown.confusion.negatives()));
        let (slipped, mut records, mut unseen) = (errors[0].midpoint(errors[1]), Vec::new(), 0.0);
        for truth in self.rules {
            let lost = (1.0 - scale.agreement(shown, truth)).min(0.5) * (1.0 - 2.0 * slipped);
            records.push((
                truth.probability,
                Record { accuracy: 1.0 - slipped - lost, scenes: AGREEMENT + f64::from(seen) },
            ));
            unseen += truth.probability * lost;
        }
        let of_cues = self.accounts.cues.as_ref().map(|it| (it.card.probability, it.sum.record));
        let guess = of_cues.map_or(GUESS.accuracy, |(_, record)| record.accuracy.midpoint(GUESS.accuracy));
        records.extend(of_cues.into_iter().chain([(self.accounts.unexplained, Record { accuracy: guess, ..GUESS })]));
        (Expectation::of(&records), unseen)
    }

    /// [`Hedge::errors`], stated as if both labels were as common, like every other probability.
    fn errors(&self) -> [f64; 2] {
        let labels = Confusion::perfect(self.examples.labels);
        let imbalance =
            if labels.negatives() < FEW { 1.0 } else { f64::from(labels.negatives()) / f64::from(labels.positives()) };
        [(0, imbalance), (1, 1.0 / imbalance)].map(|(answer, odds)| {
            let rate = self.mean(|it| it.errors[answer]);
            (rate * odds / (rate * odds + 1.0 - rate)).min(0.5)
        })
    }

    /// Over the crisp rules.
    fn mean(&self, of: impl Fn(&Misses) -> f64) -> f64 {
        let each = self.rules.iter().zip(self.misses).map(|(rule, misses)| rule.probability * of(misses));
        each.sum::<f64>() / self.accounts.rules.max(f64::MIN_POSITIVE)
    }
}
