//! Dream sleep: trains the recognition network on solved tasks, and on programs from the library run on real scenes.

use ostend_base::{Error, Result, evenly};
use ostend_lang::relational::GRID;
use ostend_neural::recognition::{Choice, Example, Lesson, Recognition};
use ostend_scene::{Kind, Object, Scene, Schema};
use ostend_search::Examples;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::experience::{Experience, Task};
use crate::frontier::Program;
use crate::grammar::{Grammar, Layout};
use crate::knowledge::Knowledge;

/// The most examples of each label that the network reads.
const MAX_EXAMPLES: usize = 24;
/// The most objects of a scene that it reads.
const MAX_OBJECTS: usize = 32;
/// Dreams are made in groups that share their scenes: this many scenes, and this many programs tried on them.
const GROUP: (usize, usize) = (400, 200);
/// The most dreams kept from a group.
const DREAMS_IN_GROUP: usize = 24;
/// Lessons in one step of training, half of them dreams.
const DREAMS_IN_STEP: usize = 8;

/// The network's correction of the grammar's weights for one task.
pub(crate) fn logits(network: &Recognition, schema: &Schema, examples: &Examples<'_>) -> Result<Vec<f32>> {
    let of_label = |label| {
        let all: Vec<_> = examples.labelled(label).collect();
        evenly(&all, MAX_EXAMPLES).map(|scene| example(schema, scene, label)).collect::<Vec<_>>()
    };
    network.logits(&[true, false].into_iter().flat_map(of_label).collect::<Vec<_>>()).map_err(failure)
}

/// A failure of the network is one of the model or its data, not of an extractor.
pub(crate) fn failure(error: impl ToString) -> Error {
    Error::input(error.to_string())
}

/// Trains a new network, or goes on from an old one whose library may have been another.
pub(crate) fn train(
    old: Option<&Recognition>,
    knowledge: &Knowledge,
    experience: &Experience,
    steps: usize,
    seed: u64,
) -> Result<Recognition> {
    ostend_neural::require_device()?;
    let grammar = &*knowledge.grammar;
    let Layout { contexts, children, prior } = grammar.layout();
    let mut network = match old {
        Some(old) => {
            let mut network = old.clone();
            network.revise(contexts, children);
            network
        }
        None => Recognition::new(feature_count(&grammar.library().schema), contexts, children, seed),
    };
    let mut rng = Pcg64::seed_from_u64(seed);
    let seeds: Vec<u64> = (0..(steps * DREAMS_IN_STEP).div_ceil(2 * DREAMS_IN_GROUP)).map(|_| rng.random()).collect();
    let dreams = seeds.into_par_iter().flat_map_iter(|seed| dreams(grammar, experience, Pcg64::seed_from_u64(seed)));
    let mut lessons: Vec<Lesson> = dreams.collect();
    let replays = replays(knowledge, experience);
    let repeats = lessons.len();
    for (task, choices) in replays.iter().cycle().take(repeats.max(replays.len())) {
        // Each replay leaves some examples out, so that the network cannot know a task by its scenes.
        let kept = [true, false].into_iter().flat_map(|label| {
            let mut positions = task.positions(label);
            positions.shuffle(&mut rng);
            positions.truncate((positions.len() * 3).div_ceil(4).min(MAX_EXAMPLES));
            positions
        });
        let examples = kept.map(|at| example(&grammar.library().schema, &task.scenes[at], task.labels[at]));
        lessons.push(Lesson { examples: examples.collect(), choices: choices.clone() });
    }
    network.train(&lessons, &prior, steps, seed).map_err(failure)?;
    Ok(network)
}

/// Each task that has solutions, with their choices weighted by their probabilities.
fn replays<'a>(knowledge: &Knowledge, experience: &'a Experience) -> Vec<(&'a Task, Vec<Choice>)> {
    let mut replays = Vec::new();
    for ((task, frontier), posterior) in experience.tasks.iter().zip(&knowledge.frontiers).zip(knowledge.posteriors()) {
        let probable = frontier.iter().zip(posterior).filter(|(_, probability)| *probability >= 0.1);
        let choices = probable.flat_map(|(solution, probability)| {
            let weighted = move |choice: Choice| Choice { count: choice.count * probability as f32, ..choice };
            knowledge.grammar.choices(&solution.program).into_iter().map(weighted)
        });
        replays.push((task, choices.collect::<Vec<_>>()));
    }
    replays.retain(|(_, choices)| !choices.is_empty());
    replays
}

/// Made-up tasks in the likeness of a real one: its numbers of objects, of positives and of negatives.
fn dreams(grammar: &dyn Grammar, experience: &Experience, mut rng: Pcg64) -> Vec<Lesson> {
    let model = &experience.tasks[rng.random_range(0..experience.tasks.len())];
    let mut scenes = experience.background(&model.scenes);
    scenes.shuffle(&mut rng);
    scenes.truncate(GROUP.0);
    let programs = grammar.sample(&mut rng, GROUP.1);
    let answers = programs.chunks(DREAMS_IN_GROUP).flat_map(|some| grammar.run(&Vec::from_iter(some), &scenes));
    let dream = |(program, answers): (&Program, Option<Vec<bool>>)| {
        let mut order: Vec<(&Scene, bool)> = scenes.iter().zip(answers?).collect();
        // A concept is the exception among scenes, yet has examples.
        let positives = order.iter().filter(|(_, label)| *label).count();
        if positives < 3 || 3 * positives > 2 * order.len() {
            return None;
        }
        order.shuffle(&mut rng);
        let examples = [true, false].into_iter().flat_map(|label| {
            let wanted = model.positions(label).len().min(MAX_EXAMPLES);
            order.iter().filter(move |(_, answer)| *answer == label).take(wanted)
        });
        let examples = examples.map(|&(scene, label)| example(&grammar.library().schema, scene, label));
        Some(Lesson { examples: examples.collect(), choices: grammar.choices(program) })
    };
    programs.iter().zip(answers).filter_map(dream).take(DREAMS_IN_GROUP).collect()
}

fn example(schema: &Schema, scene: &Scene, label: bool) -> Example {
    let mut objects: Vec<_> = scene.objects.iter().map(|object| features(schema, scene, object)).collect();
    // Sorted, so that which objects of a crowd are read does not depend on their order.
    ostend_base::sort_by(&mut objects, |a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    objects.truncate(MAX_OBJECTS);
    Example { objects, label }
}

pub(crate) fn feature_count(schema: &Schema) -> usize {
    features(schema, &Scene::default(), &Object::new(Default::default(), [])).len()
}

/// An object's box and cell, its values, and how many of the others share each value.
fn features(schema: &Schema, scene: &Scene, object: &Object) -> Vec<f32> {
    // Stored networks take these measures and no others, whatever the table of features gains.
    let ((x, y), width, height) = (object.bounds.centre(), object.bounds.width(), object.bounds.height());
    let mut features = vec![x / scene.width, y / scene.height, width / scene.width, height / scene.height];
    for share in [features[0], features[1]] {
        let cell = (share * f32::from(GRID)).floor().clamp(0.0, f32::from(GRID - 1));
        features.extend((0..GRID).map(|each| f32::from(cell == f32::from(each))));
    }
    for (position, attribute) in schema.attributes.iter().enumerate() {
        let value = object.value(position);
        match attribute.kind {
            Kind::Numeric => features.push(value.as_f32().asinh() / 5.0),
            _ => features.extend((0..attribute.values.len()).map(|each| f32::from(value.position() == Some(each)))),
        }
        let alike = scene.objects.iter().filter(|other| other.value(position) == value).count();
        features.push(alike.saturating_sub(1) as f32 / (scene.objects.len().max(2) - 1) as f32);
    }
    features.into_iter().map(|feature| if feature.is_finite() { feature } else { 0.0 }).collect()
}
