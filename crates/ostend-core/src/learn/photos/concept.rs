//! From the accounts of a class to its rule, its rivals and its doubts.

use ostend_bayes::photos::probability;
use ostend_bayes::rules::{Expectation, Record};
use ostend_bayes::weights::log_sum_exp;
use ostend_lang::Program;
use ostend_lang::relational::{Formula, Percept};
use ostend_search::Confusion;

use super::accounts::Account;
use super::{Study, shortcuts};
use crate::learn::Forecast;
use crate::photos::Memory;
use crate::rule::{Concept, Hypothesis};
use crate::{Diagnosis, Error, Result, Suspect};

/// A less probable rival is dropped, since a likeness that is kept must be stored and run.
const PLAUSIBLE: f64 = 0.02;
/// The least evidence for which a rule is trusted: odds of three to one against chance.
const TRUSTED: f64 = 1.1;
/// Words or odd spots claim to say what the difference is, so they take a likeness's place only at odds of twenty to one
/// against chance. Short of that, they lose probability by as much as they fall short.
const DECISIVE: f64 = 3.0;
/// The share of wrong labels to expect.
const SLIPS: f64 = 0.02;
/// A label this likely to be wrong is worth a look.
const SUSPECT: f64 = 0.5;

const LONE: &str =
    "A label's only example cannot be held out, so the counts and the forecast are too low. Add another.";

/// `memory` gains the slopes and any likeness of the rules that are kept.
pub(super) fn weigh(
    mut accounts: Vec<Account>,
    study: &Study<'_>,
    labels: &[bool],
    memory: &mut Memory,
) -> Result<(Concept, Forecast)> {
    if accounts.is_empty() {
        return Err(Error::setting("nothing that is allowed tells these photos apart; leave out a --forbid"));
    }
    let evidence = total(&accounts);
    if accounts.iter().any(|it| it.likeness.is_some()) {
        accounts
            .iter_mut()
            .filter(|it| it.likeness.is_none())
            .for_each(|it| it.evidence -= (DECISIVE - it.of_kind).max(0.0));
    }
    let rank = |it: &Account| if it.likeness.is_some() { it.of_kind.max(DECISIVE) } else { it.of_kind };
    ostend_base::sort_by(&mut accounts, |a, b| rank(b).total_cmp(&rank(a)).then(b.evidence.total_cmp(&a.evidence)));

    let (left, mut rivals) = (total(&accounts), accounts.split_off(1));
    rivals.retain(|it| (it.evidence - left).exp() >= PLAUSIBLE);
    ostend_base::sort_by(&mut rivals, |a, b| b.evidence.total_cmp(&a.evidence));
    accounts.extend(rivals);
    let shares: Vec<f64> = accounts.iter().map(|it| (it.evidence - total(&accounts)).exp()).collect();

    let mixed = |at: usize| accounts.iter().zip(&shares).map(|(it, share)| share * probability(it.held_out[at])).sum();
    let held_out: Vec<f64> = (0..labels.len()).map(mixed).collect();
    let counts =
        |it: &Account| Confusion::of(it.held_out.iter().zip(labels).map(|(&odds, &label)| (odds > 0.0, label)));
    let (shown, trusted) = (counts(&accounts[0]), evidence >= TRUSTED);
    let misses = (0..labels.len()).filter(|&at| (accounts[0].held_out[at] > 0.0) != labels[at]);
    let mut found = Diagnosis {
        trusted,
        evidence,
        noise: SLIPS,
        misses: misses.map(|at| study.example(at)).collect(),
        suspects: if trusted { suspects(study, labels, &held_out) } else { Vec::new() },
        shortcuts: shortcuts::found(study, labels, shown.balanced_accuracy()),
        held_out: true,
        ..diagnosis(study)
    };
    if shown.positives().min(shown.negatives()) < 2 {
        found.limits.push(LONE.to_owned());
    }
    ostend_base::sort_by_key(&mut found.misses, |example| example.position);
    let record =
        Record::held_out(&[(shown.true_positives, shown.positives()), (shown.true_negatives, shown.negatives())]);
    let forecast = Forecast {
        alone: Expectation::of(&[(1.0, record)]),
        labels: labels.to_vec(),
        held_out,
        unseen_errors: 0.0,
        evidence,
    };

    let mut hypotheses = Vec::new();
    for (account, share) in accounts.into_iter().zip(shares) {
        hypotheses.push(Hypothesis { confusion: Some(counts(&account)), ..hypothesis(account.rule, share) });
        memory.slopes.insert(account.percept.to_string(), account.slope as f32);
        if let (Percept::Likeness(label), Some(likeness)) = (account.percept, account.likeness) {
            memory.likenesses.insert(label, likeness);
        }
    }
    Ok((Concept { class: None, score_threshold: None, hypotheses, diagnosis: Some(found), hedge: None }, forecast))
}

fn total(accounts: &[Account]) -> f64 {
    log_sum_exp(&Vec::from_iter(accounts.iter().map(|it| it.evidence)))
}

pub(super) fn hypothesis(rule: Formula, probability: f64) -> Hypothesis {
    Hypothesis {
        program: Program::Relational(rule),
        probability,
        confusion: None,
        shortcut: Vec::new(),
        separating: None,
    }
}

/// One that finds nothing amiss but the study's limits.
pub(super) fn diagnosis(study: &Study<'_>) -> Diagnosis {
    Diagnosis { limits: study.limits.clone(), ..Diagnosis::sound() }
}

fn suspects(study: &Study<'_>, labels: &[bool], held_out: &[f64]) -> Vec<Suspect> {
    let suspect = |at: usize| {
        let agreeing = if labels[at] { held_out[at] } else { 1.0 - held_out[at] };
        let (wrong, right) = (SLIPS * (1.0 - agreeing), (1.0 - SLIPS) * agreeing);
        Suspect { example: study.example(at), probability: wrong / (wrong + right) }
    };
    let mut all: Vec<_> = (0..labels.len()).map(suspect).filter(|it| it.probability > SUSPECT).collect();
    ostend_base::sort_by(&mut all, |a, b| b.probability.total_cmp(&a.probability));
    all
}
