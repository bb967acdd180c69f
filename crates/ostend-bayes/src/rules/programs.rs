//! The posterior over `pix2code` programs, with the same background and likelihood as that over relational rules.

use ostend_lang::Term;
use ostend_scene::Scene;
use ostend_search::typed::Scenes;
use ostend_search::{Candidate, Examples};

use super::background::{Background, evenly};
use super::score::{Likelihood, chance};
use super::{Separating, Settings, diagnosis};
use crate::weights::{log_sum_exp, normalise};

/// How many positives join the background.
const ADDED_POSITIVES: usize = 64;
/// The evidence, in nats, from which a program is worth trusting.
const TRUSTED: f64 = 3.0;

/// A program and how it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct WeighedProgram {
    /// The program, its cost and its answers on the examples.
    pub candidate: Candidate<Term>,
    /// The posterior probability of it and of the programs that answer as it does on the background.
    pub probability: f64,
    /// For a rival, a scene on which it and the shown program disagree.
    pub separating: Option<Separating>,
}

/// What the examples say about some programs.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramInference {
    /// The program to show, then its rivals.
    pub programs: Vec<WeighedProgram>,
    /// The examples that the first gets wrong.
    pub misses: Vec<usize>,
    /// The estimated share of wrong labels.
    pub noise: f64,
    /// The log of how much better the programs explain the labels than chance does.
    pub evidence: f64,
    /// Whether that is enough.
    pub trusted: bool,
    /// Pairs of a positive and a negative example with the same objects.
    pub indistinguishable: Vec<(usize, usize)>,
}

struct Measured {
    candidate: Candidate<Term>,
    /// On the background; `None` where it fails.
    answers: Vec<Option<bool>>,
    /// The log of prior times likelihood.
    score: f64,
}

/// Weighs the candidates that do best on the examples, and shows the most probable. `None` if there is none.
pub fn weigh_programs(
    examples: &Examples<'_>,
    mut candidates: Vec<Candidate<Term>>,
    settings: &Settings<'_>,
) -> Option<ProgramInference> {
    // The search keeps few near misses, so a sum over them would not be a posterior over wrong labels.
    let best = candidates.iter().map(|each| each.confusion.balanced_accuracy()).reduce(f64::max)?;
    candidates.retain(|each| each.confusion.balanced_accuracy() == best);
    let (likelihood, background) = (Likelihood::new(settings), Background::new(examples, settings.pool, settings.seed));
    let support = |each: &Candidate<Term>| likelihood.labels(&each.confusion) - f64::from(each.cost);
    let evidence = log_sum_exp(&candidates.iter().map(support).collect::<Vec<_>>()) - chance(&candidates[0].confusion);

    let positives: Vec<&Scene> = examples.labelled(true).collect();
    let scenes: Vec<Scene> = background.scenes().chain(evenly(&positives, ADDED_POSITIVES).copied()).cloned().collect();
    let laid_out = Scenes::new(examples.schema, &scenes);
    let measured = candidates.into_iter().filter_map(|candidate| {
        let answers = laid_out.each_answer(&candidate.program)?;
        // To fail on a scene must not make a program look narrow.
        let inside = answers.iter().filter(|answer| **answer != Some(false)).count();
        let size = (inside + 1) as f64 / (scenes.len() + 2) as f64;
        Some(Measured {
            score: support(&candidate) + likelihood.scenes(&candidate.confusion, size),
            candidate,
            answers,
        })
    });
    let programs = merged(measured.collect());
    let probabilities = normalise(&programs.iter().map(|each| each.score).collect::<Vec<_>>())?;

    let (shown, made_up) = (&programs[0], background.pooled.len()..background.scenes().count());
    let separating = |rival: &Measured| {
        let disputed =
            (0..scenes.len()).filter(|&at| shown.answers[at].is_some_and(|it| rival.answers[at] == Some(!it)));
        let at = disputed.min_by_key(|at| (made_up.contains(at), scenes[*at].objects.len()))?;
        Some(Separating { scene: scenes[at].clone(), made_up: made_up.contains(&at), shown: shown.answers[at]? })
    };
    let answers = Scenes::new(examples.schema, examples.scenes).each_answer(&shown.candidate.program)?;
    let misses: Vec<usize> = (0..answers.len()).filter(|&at| answers[at] != Some(examples.labels[at])).collect();
    let weighed = |(each, probability): (&Measured, f64)| WeighedProgram {
        candidate: each.candidate.clone(),
        probability,
        separating: separating(each),
    };
    Some(ProgramInference {
        programs: programs.iter().zip(probabilities).map(weighed).collect(),
        noise: likelihood.noise(&shown.candidate.confusion),
        evidence,
        trusted: evidence >= TRUSTED,
        indistinguishable: if misses.is_empty() { Vec::new() } else { diagnosis::indistinguishable(examples) },
        misses,
    })
}

/// Of programs with the same answers, the best with the weight of all; the most probable first.
fn merged(mut programs: Vec<Measured>) -> Vec<Measured> {
    programs.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut merged = Vec::<Measured>::new();
    for program in programs {
        match merged.iter_mut().find(|known| known.answers == program.answers) {
            Some(known) => known.score = log_sum_exp(&[known.score, program.score]),
            None => merged.push(program),
        }
    }
    merged.sort_by(|a, b| b.score.total_cmp(&a.score));
    merged
}
