//! CURI-B, the neural baseline of Vedantam et al. (2021), trained on one suite and scored on another.

mod tasks;

pub use ostend_neural::prototypical::Pooling;
use ostend_neural::prototypical::{Episode, Prototypical, Stimulus};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
pub use tasks::Suites;

use self::tasks::{Example, Task};
use crate::generate::Random;
use crate::{Control, Result};

/// How long to train, and on how much at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Gradient steps.
    pub steps: usize,
    /// Episodes in a step.
    pub episodes: usize,
    /// The scenes of each label in an episode's query.
    pub queries: usize,
}

/// Trains a network on the training suite, whose query sets it sees too.
pub fn train(
    suites: &Suites,
    pooling: Pooling,
    schedule: Schedule,
    seed: u64,
    control: &Control,
) -> Result<Prototypical> {
    let mut network = Prototypical::new(suites.modality, pooling, seed)?;
    let mut random = Random::seed_from_u64(seed);
    let mut tasks = Vec::new();
    let progress = |step: usize| control.progress("training CURI-B", step as u64, Some(schedule.steps as u64));
    for step in 0..schedule.steps {
        control.check()?;
        progress(step);
        while tasks.len() < schedule.episodes {
            let start = tasks.len();
            tasks.extend(&suites.train);
            tasks[start..].shuffle(&mut random);
        }
        let dealt: Vec<_> = tasks.drain(..schedule.episodes).map(|task| deal(task, schedule, &mut random)).collect();
        let episodes: Vec<_> = dealt
            .iter()
            .map(|[support, query]| Episode { support: borrowed(support), query: borrowed(query) })
            .collect();
        network.step(&episodes, step as f32 / schedule.steps as f32)?;
    }
    progress(schedule.steps);
    Ok(network)
}

/// Each test task's name and balanced accuracy, from 0 to 100.
pub fn score(network: &Prototypical, suites: &Suites) -> Result<Vec<(String, f64)>> {
    let score = |task: &Task| {
        let queries: Vec<_> = task.query.iter().map(|(stimulus, _)| stimulus).collect();
        let chances = network.classify(&borrowed(&task.support), &queries)?;
        let recall = |class: bool| {
            let answers = || chances.iter().zip(&task.query).filter(move |(_, (_, label))| *label == class);
            answers().filter(|(chance, _)| (**chance > 0.5) == class).count() as f64 / answers().count() as f64
        };
        Ok((task.name.clone(), 50.0 * (recall(false) + recall(true))))
    };
    suites.test.par_iter().map(score).collect()
}

fn borrowed(examples: &[Example]) -> Vec<(&Stimulus, bool)> {
    examples.iter().map(|(stimulus, label)| (stimulus, *label)).collect()
}

/// A new support and query set from a task's scenes, so that a hundred tasks do not mean a hundred episodes.
///
/// Positives are dealt afresh. Negatives stay on their side, because only the support's are near misses.
fn deal(task: &Task, schedule: Schedule, random: &mut Random) -> [Vec<Example>; 2] {
    let (shown, mut support): (Vec<&Example>, Vec<_>) = task.support.iter().partition(|(_, label)| *label);
    let (mut positives, negatives): (Vec<&Example>, Vec<_>) = task.query.iter().partition(|(_, label)| *label);
    positives.extend(&shown);
    positives.shuffle(random);
    support.extend(positives.drain(..shown.len()));
    positives.truncate(schedule.queries);
    positives.extend(negatives.choose_multiple(random, schedule.queries));
    [support, positives].map(|examples| examples.into_iter().map(|example| reordered(example, random)).collect())
}

/// The order of objects means nothing, and concatenation has to learn so.
fn reordered(example: &Example, random: &mut Random) -> Example {
    let mut example = example.clone();
    if let Stimulus::Objects(objects) = &mut example.0 {
        objects.shuffle(random);
    }
    example
}
