//! The posterior over relational rules: search for them, weigh them on a background, and say what is in doubt.

mod background;
mod diagnosis;
mod inference;
mod near_misses;
mod posterior;
mod programs;
mod score;
mod settings;
mod suggest;
mod threshold;
mod weighing;

pub use inference::{Hypothesis, Inference, Separating, Suspect};
pub use posterior::{Posterior, Prediction};
pub use programs::{ProgramInference, WeighedProgram, weigh_programs};
pub use settings::{Negatives, Noise, Settings};
pub use suggest::{Suggestion, suggest};
pub use threshold::infer_with_threshold;

use ostend_lang::relational::{Formula, holds};
use ostend_search::columnar::{Columnar, Costs, Panel};
use ostend_search::{Candidate, Engine, Examples, Limits};

use background::{Background, evenly};
use score::Likelihood;
use weighing::{Scale, Weighed};

/// How many rules are weighed once the clock or a cancellation has stopped the search.
const HURRIED: usize = 8;
/// The evidence, in nats, that makes a rule worth trusting. Chance gives as much about once in a hundred tasks.
const TRUSTED: f64 = 4.5;
/// On how many examples the reference interpreter checks the rule shown and its first rivals.
const CHECKED: usize = 64;
/// The interpreter has no bound on its work, so it checks only scenes with up to this many objects.
const UNCROWDED: usize = 24;

/// Searches for rules and weighs them. There must be a positive example.
pub fn infer(examples: &Examples<'_>, settings: &Settings<'_>, limits: &Limits) -> Inference {
    let likelihood = Likelihood::new(settings);
    let engine = Columnar { prior: settings.guide.as_ref().unwrap_or(&settings.prior), objective: &likelihood };
    let mut outcome = engine.search(examples, limits);
    let costs = Costs::for_examples(&settings.prior, examples);
    outcome.candidates.iter_mut().for_each(|candidate| candidate.cost = costs.of(&candidate.program));
    if limits.interruption().is_some() {
        outcome.candidates.truncate(HURRIED);
    }
    let inference = rayon::scope(|_| weigh(examples, outcome.candidates, settings));
    Inference { stop: outcome.stop, work: outcome.work, ..inference }
}

/// The posterior over these rules alone, as if a search had found them. There must be one.
pub fn weigh(examples: &Examples<'_>, mut candidates: Vec<Candidate<Formula>>, settings: &Settings<'_>) -> Inference {
    let background = Background::new(examples, settings.pool, settings.seed);
    let scale = Scale::new(examples, &background);
    let likelihood = Likelihood::new(settings).given(|| near_misses::resemblance(examples, |rules| scale.sizes(rules)));
    let rules = loop {
        let rules = scale.weigh(candidates.clone(), &likelihood, settings.cheapest);
        match rules.iter().take(4).find(|each| !is_confirmed(examples, &each.rule)) {
            Some(refuted) if candidates.len() > 1 => candidates.retain(|each| each.program != refuted.rule),
            _ => break rules,
        }
    };
    let evidence = diagnosis::evidence(&rules, &likelihood);
    let trusted = evidence >= TRUSTED;
    let (misses, suspects) = diagnosis::misses_and_suspects(examples, &rules);
    let hypothesis = |rule: &Weighed| Hypothesis {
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
        stop: ostend_search::StopReason::Settled,
        work: 0,
        noise: rules.iter().map(|rule| rule.probability * likelihood.noise(&rule.confusion)).sum(),
        indistinguishable: if misses.is_empty() { Vec::new() } else { diagnosis::indistinguishable(examples) },
        misses,
        suspects: if trusted { suspects } else { Vec::new() },
        evidence,
        trusted,
    }
}

/// The log likelihood that [`infer`] gives a rule with these answers, which holds on this share of the background.
pub fn log_likelihood(confusion: &ostend_search::Confusion, size: f64, negatives: Negatives) -> f64 {
    let likelihood = Likelihood::new(&Settings { negatives, ..Settings::default() });
    likelihood.labels(confusion) + likelihood.scenes(confusion, size)
}

/// The rule that a person reads must be the rule that was measured, so the reference interpreter has the last word.
fn is_confirmed(examples: &Examples<'_>, rule: &Formula) -> bool {
    let scenes: Vec<_> = evenly(examples.scenes, CHECKED).filter(|scene| scene.objects.len() <= UNCROWDED).collect();
    let panel = Panel::new(examples.schema, scenes.iter().copied());
    panel.extensions(&[rule])[0] == panel.select(|at| holds(rule, examples.schema, scenes[at]))
}
