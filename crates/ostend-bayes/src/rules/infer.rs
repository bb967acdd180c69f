//! From examples to a posterior.

use ostend_lang::relational::Formula;
use ostend_search::{Candidate, Examples, Limits, Outcome};

use super::detector::Detections;
use super::outlook::Outlook;
use super::weighing::{Scale, Weighed, total};
use super::{Hypothesis, Inference, Program, Settings, Study, diagnosis, near_misses};

/// How many rules, from the one shown on, the reference interpreter checks.
const CONFIRMED: usize = 4;
/// By how many nats a user's definition that fits exactly outweighs all other rules, at the least.
const MEANT: f64 = 2.0;

/// Searches for relational rules and weighs them. There must be a positive example.
pub fn infer(examples: &Examples<'_>, settings: &Settings<'_>, limits: &Limits) -> Inference<Formula> {
    Study::new(examples, settings).infer(examples, limits)
}

/// The posterior over the rules that a search found. There must be one.
pub fn weigh<P: Program>(examples: &Examples<'_>, mut found: Outcome<P>, settings: &Settings<'_>) -> Inference<P> {
    if !P::FINDS_NEAR_FITS {
        let best = found.candidates.iter().map(|each| each.confusion.balanced_accuracy()).fold(0.0, f64::max);
        found.candidates.retain(|each| each.confusion.balanced_accuracy() == best);
    }
    Study::new(examples, settings).weigh(examples, found, &[], None)
}

/// The size that [`weigh`] would give each of these rules.
pub fn sizes<P: Program>(examples: &Examples<'_>, rules: &[&P], settings: &Settings<'_>) -> Vec<f64> {
    Scale::new(examples, &Study::new(examples, settings).background).sizes(rules)
}

impl Study<'_> {
    /// As [`infer`], for the scenes that this is a study of.
    pub fn infer(&self, examples: &Examples<'_>, limits: &Limits) -> Inference<Formula> {
        self.infer_from(examples, None, limits)
    }

    pub(super) fn infer_from(
        &self,
        examples: &Examples<'_>,
        detections: Option<Detections<'_>>,
        limits: &Limits,
    ) -> Inference<Formula> {
        self.weigh(examples, self.search(examples, limits), &self.defined(examples), detections)
    }

    fn weigh<P: Program>(
        &self,
        examples: &Examples<'_>,
        Outcome { candidates, stop, work }: Outcome<P>,
        defined: &[Candidate<P>],
        detections: Option<Detections<'_>>,
    ) -> Inference<P> {
        let scale = Scale::new(examples, &self.background);
        let likelihood = self.likelihood();
        let mut found = scale.weighed(&candidates, &likelihood);
        let likelihood = near_misses::settle(examples, &scale, &mut found, likelihood);
        detections.inspect(|it| it.excuse(examples, &mut found, &likelihood));
        let meant = total(&found, |it| it.score) + MEANT;
        found.extend(
            scale.weighed(defined, &likelihood).into_iter().map(|it| Weighed { score: it.score.max(meant), ..it }),
        );

        let mut rules = self.confirmed(examples, &scale, &mut found);
        let accounts = self.accounts(examples, &scale, &likelihood, &found);
        rules.iter_mut().for_each(|rule| rule.probability *= accounts.rules);
        let (card, trusted) = (accounts.shown(), accounts.is_trusted());
        let shown = card.unwrap_or(&rules[0]);

        let misses: Vec<_> = rules.iter().map(|rule| likelihood.noise.misses(&rule.unexcused)).collect();
        let (votes, suspects) = diagnosis::votes_and_suspects(examples, &rules, &misses);
        let outlook = Outlook { examples, rules: &rules, misses: &misses, accounts: &accounts };
        let (expectation, unseen_errors) = outlook.expectation(&scale, shown);
        let hypothesis = |rule: &Weighed<P>| Hypothesis {
            rule: rule.rule.clone(),
            probability: rule.probability,
            cost: rule.cost,
            confusion: rule.confusion,
            size: rule.size,
            separating: scale.separating(shown, rule),
            shortcut: if card.is_some() { Vec::new() } else { diagnosis::shortcut(shown, rule) },
        };
        let misses = diagnosis::misses(examples, shown);
        Inference {
            hypotheses: card.into_iter().chain(&rules).map(hypothesis).collect(),
            hedge: outlook.hedge(),
            expectation,
            held_out: outlook.held_out(self, votes),
            unseen_errors,
            stop,
            work,
            noise: outlook.noise(),
            indistinguishable: if misses.is_empty() { Vec::new() } else { diagnosis::indistinguishable(examples) },
            misses,
            suspects: if trusted && P::FINDS_NEAR_FITS && card.is_none() { suspects } else { Vec::new() },
            evidence: accounts.evidence,
            plain_evidence: accounts.plain_evidence,
            trusted,
        }
    }

    /// The rule to show and its rivals. The rule that a person reads must be the rule that was measured, so any of the
    /// first few that the reference interpreter refutes is dropped from those `found`.
    fn confirmed<P: Program>(
        &self,
        examples: &Examples<'_>,
        scale: &Scale<'_>,
        found: &mut Vec<Weighed<P>>,
    ) -> Vec<Weighed<P>> {
        loop {
            let rules = scale.rank(found.clone(), self.settings);
            match P::refuted(examples, &Vec::from_iter(rules.iter().take(CONFIRMED).map(|each| &each.rule))) {
                Some(refuted) if found.iter().any(|it| it.rule != *refuted) => found.retain(|it| it.rule != *refuted),
                _ => return rules,
            }
        }
    }
}
