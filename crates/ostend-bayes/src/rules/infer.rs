//! From examples to a posterior.

use ostend_lang::relational::Formula;
use ostend_search::columnar::{Columnar, Costs};
use ostend_search::{Examples, Limits, Outcome};

use super::background::Background;
use super::weighing::{Scale, Weighed};
use super::{Hypothesis, Inference, Likelihood, Program, Settings, diagnosis, resemblance};

/// How many rules are weighed once the clock or a cancellation has stopped the search.
const HURRIED: usize = 8;
/// The evidence, in nats, that makes a rule worth trusting. Chance gives as much about once in a hundred tasks.
const TRUSTED: f64 = 4.5;
/// How many rules, from the one shown on, the reference interpreter checks.
const CONFIRMED: usize = 4;

/// Searches for relational rules and weighs them. There must be a positive example.
pub fn infer(examples: &Examples<'_>, settings: &Settings<'_>, limits: &Limits) -> Inference<Formula> {
    let likelihood = Likelihood::new(settings);
    let engine = Columnar { prior: settings.guide.as_ref().unwrap_or(&settings.prior), objective: &likelihood };
    let mut outcome = engine.search(examples, limits);
    let costs = Costs::for_examples(&settings.prior, examples);
    outcome.candidates.iter_mut().for_each(|candidate| candidate.cost = costs.of(&candidate.program));
    if limits.interruption().is_some() {
        outcome.candidates.truncate(HURRIED);
    }
    rayon::scope(|_| weigh(examples, outcome, settings))
}

/// The posterior over the rules that a search found. There must be one.
pub fn weigh<P: Program>(examples: &Examples<'_>, found: Outcome<P>, settings: &Settings<'_>) -> Inference<P> {
    let Outcome { mut candidates, stop, work } = found;
    if !P::FINDS_NEAR_FITS {
        let best = candidates.iter().map(|each| each.confusion.balanced_accuracy()).fold(0.0, f64::max);
        candidates.retain(|each| each.confusion.balanced_accuracy() == best);
    }
    let background = Background::new(examples, settings.pool, settings.seed);
    let scale = Scale::new(examples, &background);
    let likelihood = Likelihood::new(settings).given(|| resemblance(examples, |rules| scale.sizes(rules)));
    let rules = loop {
        let rules = scale.weigh(&candidates, &likelihood, settings.cheapest);
        // The rule that a person reads must be the rule that was measured.
        match P::refuted(examples, &rules.iter().take(CONFIRMED).map(|each| &each.rule).collect::<Vec<_>>()) {
            Some(refuted) if candidates.len() > 1 => candidates.retain(|each| each.program != *refuted),
            _ => break rules,
        }
    };
    let evidence = diagnosis::evidence(&rules, &likelihood);
    let trusted = evidence >= TRUSTED;
    let (misses, suspects) = diagnosis::misses_and_suspects(examples, &rules);
    let hypothesis = |rule: &Weighed<P>| Hypothesis {
        rule: rule.rule.clone(),
        probability: rule.probability,
        cost: rule.cost,
        confusion: rule.confusion,
        size: rule.size,
        separating: scale.separating(&rules[0], rule),
        shortcut: diagnosis::shortcut(&rules[0], rule),
    };
    Inference {
        hypotheses: rules.iter().map(hypothesis).collect(),
        stop,
        work,
        noise: rules.iter().map(|rule| rule.probability * likelihood.noise(&rule.confusion)).sum(),
        indistinguishable: if misses.is_empty() { Vec::new() } else { diagnosis::indistinguishable(examples) },
        misses,
        suspects: if trusted && P::FINDS_NEAR_FITS { suspects } else { Vec::new() },
        evidence,
        trusted,
    }
}

/// The size that [`weigh`] would give each of these rules.
pub fn sizes<P: Program>(examples: &Examples<'_>, rules: &[&P], settings: &Settings<'_>) -> Vec<f64> {
    Scale::new(examples, &Background::new(examples, settings.pool, settings.seed)).sizes(rules)
}
