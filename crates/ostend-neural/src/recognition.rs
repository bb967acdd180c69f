//! The recognition network of wake-sleep: from a task's examples to a logit for each choice in a program.
//!
//! A *context* is a (parent, argument) pair, and a *child* is what may fill it. The logits are corrections to the
//! library's own log weights, so an untrained network changes nothing.

use burn_tensor::{IndexingUpdateOp, Tensor};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use crate::backend::{Compute, Infer, Tensor4, cross_entropy, indices, matrix, pick, tensor, values};
use crate::error::{Result, require};
use crate::layers::{Conv, Role, chain, perceptron};
use crate::optimiser::Optimiser;
use crate::parameters::{Parameters, Plan};
use crate::weights::{self, Precision, Stored};

const KIND: &str = "recognition network";
const WIDTH: usize = 64;
/// Lessons in one step.
const BATCH: usize = 16;
/// How many numbers [`summary`] gives for each feature.
const SUMMARIES: usize = 4;
/// The logit of a child that cannot stand in a place.
const FORBIDDEN: f32 = -1e4;

/// A labelled scene.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    /// The features of each object, each roughly from 0 to 1. The order of objects does not matter.
    pub objects: Vec<Vec<f32>>,
    /// Whether the concept holds.
    pub label: bool,
}

/// A choice that a task's program made.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Where it was made.
    pub context: usize,
    /// What was chosen.
    pub child: usize,
    /// Every child that could have stood there, the chosen one among them.
    pub allowed: Vec<usize>,
    /// How often it was made, or its weight.
    pub count: f32,
}

/// A solved or dreamt task.
#[derive(Debug, Clone, PartialEq)]
pub struct Lesson {
    /// The task, in any order.
    pub examples: Vec<Example>,
    /// The choices of its program.
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Description {
    features: usize,
    contexts: Vec<String>,
    children: Vec<String>,
}

#[derive(Debug, Clone)]
struct Layers {
    plan: Plan,
    object: Vec<Conv>,
    scene: Vec<Conv>,
    task: Vec<Conv>,
    /// A child's logit in every context, which lets rare contexts share what common ones learn.
    shared: Conv,
    specific: Conv,
}

impl Layers {
    fn new(Description { features, contexts, children }: &Description) -> Self {
        let mut plan = Plan::default();
        let summary = SUMMARIES * features + 1;
        // A layer needs an output, even for a library with nothing to choose.
        let (contexts, children) = (contexts.len().max(1), children.len().max(1));
        Self {
            object: perceptron(&mut plan, "object", &[*features, WIDTH]),
            scene: perceptron(&mut plan, "scene", &[WIDTH + summary, WIDTH]),
            task: perceptron(&mut plan, "task", &[2 * WIDTH + 4 * summary, WIDTH, WIDTH]),
            shared: Conv::linear(&mut plan, "shared", WIDTH, children, Role::Output),
            specific: Conv::linear(&mut plan, "specific", WIDTH, contexts * children, Role::Output),
            plan,
        }
    }

    /// Logits as `[1, task, context, child]`.
    fn logits<B: Compute>(&self, p: &Parameters<B>, tasks: &[&Task]) -> Tensor4<B> {
        let (mut objects, mut summaries, mut contrasts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut scenes, mut classes) = (Vec::new(), Vec::new());
        for task in tasks {
            objects.extend(&task.objects);
            summaries.extend(&task.summaries);
            contrasts.extend(&task.contrast);
            scenes.extend(&task.object_counts);
            classes.extend(task.class_counts);
        }
        let features = self.plan.specs[0].shape[2];
        // One more object, in no scene, so that no tensor is ever empty.
        objects.extend(vec![0.0; features]);
        let objects = means(&scenes, chain(&self.object, p, matrix(objects, features)));
        let scenes = Tensor::cat(vec![objects, matrix(summaries, SUMMARIES * features + 1)], 3);
        let classes = means(&classes, chain(&self.scene, p, scenes)).reshape([1, 1, tasks.len(), 2 * WIDTH]);
        let task = chain(&self.task, p, Tensor::cat(vec![classes, matrix(contrasts, tasks[0].contrast.len())], 3));
        let shared = self.shared.apply(p, task.clone()).swap_dims(1, 2);
        let specific = self.specific.apply(p, task);
        let children = shared.dims()[3];
        let contexts = specific.dims()[3] / children;
        specific.reshape([1, tasks.len(), contexts, children]) + shared
    }
}

/// The mean row of each group of consecutive rows, given their sizes; zeros for an empty one.
fn means<B: Compute>(sizes: &[usize], rows: Tensor4<B>) -> Tensor4<B> {
    let ([_, _, count, width], groups) = (rows.dims(), sizes.len());
    let mut owners: Vec<usize> = (0..groups).flat_map(|group| std::iter::repeat_n(group, sizes[group])).collect();
    owners.resize(count, groups);
    let zeros = Tensor::<B, 2>::zeros([groups + 1, width], &rows.device());
    let sums = zeros.select_assign(0, indices(&owners), rows.reshape([count, width]), IndexingUpdateOp::Add);
    let shares = sizes.iter().flat_map(|&size| std::iter::repeat_n(1.0 / size.max(1) as f32, width));
    sums.narrow(0, 0, groups).reshape([1, 1, groups, width]) * matrix(shares.collect(), width)
}

/// A task's examples in a canonical order, positives first, with the statistics that need no learning.
struct Task {
    objects: Vec<f32>,
    object_counts: Vec<usize>,
    class_counts: [usize; 2],
    summaries: Vec<f32>,
    /// For each summary: its mean and spread over the positives, and how far those of the negatives lie from them.
    contrast: Vec<f32>,
}

impl Task {
    fn new(examples: &[Example], features: usize) -> Result<Self> {
        require(!examples.is_empty(), || "the recognition network needs at least one example".into())?;
        for object in examples.iter().flat_map(|example| &example.objects) {
            require(object.len() == features, || {
                format!(
                    "the recognition network takes {features} features an object, not {}; it was trained for another schema",
                    object.len()
                )
            })?;
            require(object.iter().all(|value| value.is_finite()), || "an object's feature is not finite".into())?;
        }
        // Sorting makes even the rounding independent of the order given.
        let canonical = |example: &Example| {
            let mut objects: Vec<Vec<u32>> =
                example.objects.iter().map(|object| object.iter().map(|value| value.to_bits()).collect()).collect();
            objects.sort_unstable();
            (!example.label, objects.concat())
        };
        let mut scenes: Vec<_> = examples.iter().map(canonical).collect();
        scenes.sort_unstable();
        let scenes: Vec<Vec<f32>> =
            scenes.into_iter().map(|(_, bits)| bits.into_iter().map(f32::from_bits).collect()).collect();
        let positives = examples.iter().filter(|example| example.label).count();
        let summaries: Vec<f32> = scenes.iter().flat_map(|scene| summary(scene, features)).collect();
        let width = SUMMARIES * features + 1;
        let (yes, no) = summaries.split_at(positives * width);
        let contrast = (0..width).flat_map(|index| {
            let [yes, no] = [yes, no].map(|class| Statistics::of(class, index, width));
            [yes.mean, yes.deviation, yes.mean - no.mean, yes.deviation - no.deviation]
        });
        Ok(Self {
            object_counts: scenes.iter().map(|scene| scene.len() / features).collect(),
            objects: scenes.concat(),
            class_counts: [positives, examples.len() - positives],
            contrast: contrast.collect(),
            summaries,
        })
    }
}

/// What quantifiers and counts can see of a scene: for each feature its extremes, mean and total; and the scene's size.
fn summary(objects: &[f32], features: usize) -> impl Iterator<Item = f32> {
    let count = (objects.len() / features) as f32;
    let each = (0..features).flat_map(move |feature| {
        let Statistics { least, most, mean, .. } = Statistics::of(objects, feature, features);
        [least, most, mean, (mean * count).asinh()]
    });
    each.chain([count.ln_1p() / 2.0])
}

#[derive(Default)]
struct Statistics {
    least: f32,
    most: f32,
    mean: f32,
    deviation: f32,
}

impl Statistics {
    /// Of one column of a row-major table; zeros if it has no rows.
    fn of(table: &[f32], column: usize, width: usize) -> Self {
        let column = || table.chunks(width).map(|row| row[column]);
        let count = (table.len() / width).max(1) as f32;
        let mean = column().sum::<f32>() / count;
        Self {
            least: column().reduce(f32::min).unwrap_or(0.0),
            most: column().reduce(f32::max).unwrap_or(0.0),
            mean,
            deviation: (column().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt(),
        }
    }
}

/// A network that guides the search.
#[derive(Debug, Clone)]
pub struct Recognition {
    description: Description,
    layers: Layers,
    parameters: Parameters<Infer>,
}

impl Recognition {
    /// An untrained network for objects of `features` numbers (at least one), and contexts and children so named.
    pub fn new(features: usize, contexts: Vec<String>, children: Vec<String>, seed: u64) -> Self {
        let description = Description { features: features.max(1), contexts, children };
        let layers = Layers::new(&description);
        Self { parameters: layers.plan.initialise(seed), description, layers }
    }

    /// How many features an object has.
    pub fn features(&self) -> usize {
        self.description.features
    }

    /// The name of each context.
    pub fn contexts(&self) -> &[String] {
        &self.description.contexts
    }

    /// The name of each child.
    pub fn children(&self) -> &[String] {
        &self.description.children
    }

    /// What to add to the prior's log weight of each child in each context, at `context * children + child`.
    pub fn logits(&self, examples: &[Example]) -> Result<Vec<f32>> {
        let mut logits = values(self.layers.logits(&self.parameters, &[&Task::new(examples, self.features())?]));
        logits.truncate(self.contexts().len() * self.children().len());
        Ok(logits)
    }

    /// Trains or fine-tunes for `steps` batches, and returns the mean loss over the last quarter of them.
    ///
    /// `prior` is laid out as [`Recognition::logits`] are, or is empty for equal weights.
    pub fn train(&mut self, lessons: &[Lesson], prior: &[f32], steps: usize, seed: u64) -> Result<f32> {
        let mut lessons = self.prepare(lessons, prior)?;
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut optimiser = Optimiser::new(&self.parameters);
        let mut losses = Vec::new();
        while losses.len() < steps && !lessons.is_empty() {
            lessons.shuffle(&mut rng);
            for batch in lessons.chunks_exact(BATCH.min(lessons.len())).take(steps - losses.len()) {
                let progress = losses.len() as f32 / steps as f32;
                let loss = |p: &Parameters<_>| batch_loss(&self.layers, p, batch, prior) / choices(batch);
                losses.push(optimiser.step(&self.layers.plan, &mut self.parameters, progress, &loss)?);
            }
        }
        let last = &losses[losses.len() * 3 / 4..];
        Ok(last.iter().sum::<f32>() / last.len().max(1) as f32)
    }

    /// The mean cost in nats of a choice in `lessons`, with `prior` as in [`Recognition::train`].
    pub fn loss(&self, lessons: &[Lesson], prior: &[f32]) -> Result<f32> {
        let lessons = self.prepare(lessons, prior)?;
        let cost = |batch| values(batch_loss(&self.layers, &self.parameters, batch, prior).reshape([1; 4]))[0];
        Ok(lessons.chunks(BATCH).map(cost).sum::<f32>() / choices(&lessons))
    }

    /// Checks the lessons, and keeps those with something to teach.
    fn prepare<'a>(&self, lessons: &'a [Lesson], prior: &[f32]) -> Result<Vec<(Task, &'a [Choice])>> {
        let (contexts, children) = (self.contexts().len(), self.children().len());
        require(prior.is_empty() || prior.len() == contexts * children, || {
            format!("the prior has {} weights for {contexts} contexts and {children} children", prior.len())
        })?;
        for choice in lessons.iter().flat_map(|lesson| &lesson.choices) {
            let known = choice.context < contexts && choice.allowed.iter().all(|&child| child < children);
            require(known && choice.allowed.contains(&choice.child) && choice.count >= 0.0, || {
                format!("{choice:?} is not possible with {contexts} contexts and {children} children")
            })?;
        }
        let teaching = lessons.iter().filter(|lesson| !lesson.choices.is_empty());
        teaching.map(|lesson| Ok((Task::new(&lesson.examples, self.features())?, &lesson.choices[..]))).collect()
    }

    /// Changes the contexts and children. What was learnt for a name that stays is kept; a new one starts at zero.
    pub fn revise(&mut self, contexts: Vec<String>, children: Vec<String>) {
        let places = |new: &[String], old: &[String]| -> Vec<Option<usize>> {
            (0..new.len().max(1)).map(|index| old.iter().position(|name| Some(name) == new.get(index))).collect()
        };
        let shared = places(&children, self.children());
        let specific = places(&contexts, self.contexts()).into_iter().flat_map(|context| {
            let stride = self.children().len();
            shared.iter().map(move |&child| Some(context? * stride + child?))
        });
        let specific: Vec<_> = specific.collect();
        for (layer, sources) in [(&self.layers.shared, shared), (&self.layers.specific, specific)] {
            for id in [layer.kernel, layer.bias] {
                let old = self.parameters.get(id);
                let width = old.dims()[3];
                let old = values(old);
                let new =
                    old.chunks(width).flat_map(|row| sources.iter().map(|source| source.map_or(0.0, |at| row[at])));
                self.parameters.set(id, matrix(new.collect(), sources.len()));
            }
        }
        self.description = Description { features: self.features(), contexts, children };
        self.layers = Layers::new(&self.description);
    }

    /// The network as a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        weights::write(KIND, &self.description, &self.layers.plan, &[("", &self.parameters)], Precision::Single)
    }

    /// Reads what [`Recognition::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (description, stored) = Stored::read(bytes, KIND)?;
        let layers = Layers::new(&description);
        Ok(Self { parameters: stored.parameters("", &layers.plan)?, description, layers })
    }
}

fn choices(batch: &[(Task, &[Choice])]) -> f32 {
    batch.iter().flat_map(|(_, choices)| *choices).map(|choice| choice.count).sum::<f32>().max(f32::EPSILON)
}

/// The summed cost of every choice, each against only the children allowed in its place.
fn batch_loss<B: Compute>(
    layers: &Layers,
    p: &Parameters<B>,
    batch: &[(Task, &[Choice])],
    prior: &[f32],
) -> Tensor<B, 1> {
    let logits = layers.logits(p, &batch.iter().map(|(task, _)| task).collect::<Vec<_>>());
    let [_, _, contexts, children] = logits.dims();
    let (mut rows, mut offsets, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (_, choices)) in batch.iter().enumerate() {
        for choice in *choices {
            let start = offsets.len();
            rows.push(index * contexts + choice.context);
            offsets.resize(start + children, FORBIDDEN);
            targets.resize(start + children, 0.0);
            for &child in &choice.allowed {
                offsets[start + child] =
                    prior.get(choice.context * children + child).map_or(0.0, |weight| weight.max(FORBIDDEN));
            }
            targets[start + choice.child] = choice.count;
        }
    }
    cross_entropy(pick(logits, &rows) + tensor(offsets, [1, 1, rows.len(), children]), targets)
}
