//! The three accounts of the labels, and the probability of each: a crisp rule, a sum of weak cues, or nothing in reach.

use ostend_lang::relational::Formula;
use ostend_search::{Candidate, Confusion, Examples};

use super::cues::{Sum, vote};
use super::score::chance;
use super::study::check;
use super::weighing::{Scale, Weighed, total};
use super::{Likelihood, Noise, Program, Settings, Study};
use crate::weights::{log_sum_exp, normalise};

/// With fewer of either label than this the labels say next to nothing, and only a rule's narrowness is evidence.
pub(super) const FEW: u32 = 3;
/// Under this probability, a sum of cues is not worth working out.
const NEGLIGIBLE: f64 = 1e-3;
/// How far the size principle counts between accounts. It favours crisp rules even where none is true.
const NARROWNESS: f64 = 0.5;
/// The least evidence for which a rule is trusted: no worse than chance.
const TRUSTED: f64 = 0.0;
/// The least probability that nothing in reach is true, where the rules do no better than chance.
const DISTRUST: f64 = 0.02;

/// The probabilities of the accounts, which sum to 1.
pub(super) struct Accounts<P> {
    pub rules: f64,
    pub cues: Option<Cues<P>>,
    pub unexplained: f64,
    /// The log of how much better the first two explain the labels than chance does.
    pub evidence: f64,
    /// The same for the crisp rules, with as little of the size principle as the examples allow.
    pub plain_evidence: f64,
}

/// The best sum of cues.
pub(super) struct Cues<P> {
    /// Its card, with the probability of all sums.
    pub card: Weighed<P>,
    pub sum: Sum,
}

impl<P> Accounts<P> {
    pub fn is_trusted(&self) -> bool {
        self.evidence >= TRUSTED
    }

    /// The card, if it is the rule to show.
    pub fn shown(&self) -> Option<&Weighed<P>> {
        let cards = self.cues.as_ref().map(|it| &it.card);
        cards.filter(|card| card.probability > self.rules.max(self.unexplained / 2.0))
    }
}

impl Study<'_> {
    /// Weighs the accounts, given all the crisp rules that were found.
    pub(super) fn accounts<P: Program>(
        &self,
        examples: &Examples<'_>,
        scale: &Scale<'_>,
        likelihood: &Likelihood,
        rules: &[Weighed<P>],
    ) -> Accounts<P> {
        let perfect = Confusion::perfect(examples.labels);
        // A coin draws each label from as large a share of all scenes as it has of the examples.
        let coin = likelihood.scenes(&perfect, f64::from(perfect.positives()) / examples.labels.len() as f64);
        // From the log of an account's prior times the probability of the labels, and that of the scenes.
        let evidence = |labels: f64, scenes: f64| match perfect.negatives() {
            FEW.. => labels - chance(&perfect) + NARROWNESS * (scenes - coin),
            _ => labels + scenes,
        };
        let labels = total(rules, |it| it.labels - f64::from(it.cost));
        let (crisp, none) =
            (evidence(labels, total(rules, |it| it.score) - labels), f64::from(self.families.none).ln());

        let cues = self.sum::<P>(examples, &perfect, log_sum_exp(&[crisp, none])).and_then(|(labels, sum)| {
            let mut card = [Candidate { program: sum.tariff.card.clone(), cost: 0.0, confusion: perfect }];
            check(examples, &mut card);
            let card = Candidate { program: P::card(&sum.tariff.card)?, cost: 0.0, confusion: card[0].confusion };
            let card = scale.weighed(&[card], likelihood).remove(0);
            Some((evidence(labels, likelihood.scenes(&card.confusion, card.size)), Cues { card, sum }))
        });
        let scores = [crisp, cues.as_ref().map_or(f64::NEG_INFINITY, |(score, _)| *score), none];
        let shares = normalise(&scores).unwrap_or_else(|| vec![0.0, 0.0, 1.0]);
        let together = log_sum_exp(&scores[..2]);
        let added = if together >= TRUSTED { 0.0 } else { DISTRUST };
        let share = |account: usize| (1.0 - added) * shares[account];
        Accounts {
            rules: share(0),
            cues: cues.map(|(_, it)| Cues { card: Weighed { probability: share(1), ..it.card }, ..it }),
            unexplained: share(2) + added,
            evidence: together,
            plain_evidence: if perfect.negatives() < FEW { crisp } else { labels - chance(&perfect) },
        }
    }

    /// The log of the prior of a sum of cues times the probability of the labels, and the best sum; unless that is
    /// negligible beside the `evidence` for other accounts.
    fn sum<P: Program>(&self, examples: &Examples<'_>, perfect: &Confusion, evidence: f64) -> Option<(f64, Sum)> {
        let Settings { crisp, cheapest, noise, seed, prior, .. } = self.settings;
        let is_barred =
            *crisp || *cheapest || *noise == Noise::Rate(0.0) || prior.forbidden.iter().any(|it| &**it == "card");
        let prior = f64::from(self.families.cues).ln();
        let is_negligible = |labels: f64| labels - chance(perfect) - evidence < NEGLIGIBLE.ln();
        if P::card(&Formula::Constant(true)).is_none()
            || is_barred
            || perfect.positives().min(perfect.negatives()) < FEW
            || is_negligible(prior)
        {
            return None;
        }
        let (table, labels) = (self.cues(examples), self.labels(examples));
        // What is gained over a coin on the examples studied stands for all.
        let scaled = |evidence: f64| prior + evidence * chance(perfect) / chance(&Confusion::perfect(&labels));
        let explained = scaled(table.evidence(&labels));
        let voted = self.listing(examples).and_then(|listing| vote(listing, &labels));
        match voted.map(|(evidence, sum)| (scaled(evidence), sum)).filter(|it| it.0 > explained) {
            Some(voted) => Some(voted).filter(|it| !is_negligible(it.0)),
            None if is_negligible(explained) => None,
            None => Some((explained, table.sum(&labels, *seed)?)),
        }
    }
}
