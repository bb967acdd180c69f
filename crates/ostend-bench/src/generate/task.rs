//! Generated tasks, made one at a time so that thousands take no memory.

use image::RgbImage;
use ostend_scene::{Label, SceneSet};
use rand::SeedableRng;

use super::{Picture, Random, World, random_for};

/// How many examples of each label a set has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// Examples of the concept.
    pub positives: usize,
    /// Other scenes.
    pub negatives: usize,
}

/// How a task's examples are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// The examples to learn from.
    pub support: Sizes,
    /// The examples to test on.
    pub query: Sizes,
    /// Another number gives other support sets for the same concepts and queries.
    pub support_draw: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            support: Sizes { positives: 5, negatives: 20 },
            query: Sizes { positives: 20, negatives: 80 },
            support_draw: 0,
        }
    }
}

impl Recipe {
    /// The recipe of CURI-EG, whose queries are larger and balanced.
    pub fn enlarged() -> Self {
        Self { query: Sizes { positives: 100, negatives: 100 }, ..Self::default() }
    }

    pub(super) fn support_random(&self, seed: u64, task: &str) -> Random {
        random_for(seed, &format!("support of {task}"), self.support_draw)
    }
}

/// A labelled picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Under one seed, examples of the same id have the same picture.
    pub id: u64,
    /// What it shows.
    pub picture: Picture,
    /// Whether the concept holds.
    pub label: bool,
}

impl Example {
    /// Its image, whose light and noise follow from its id.
    pub fn image(&self, width: u32) -> RgbImage {
        self.picture.render(width, &mut Random::seed_from_u64(self.id))
    }
}

/// A concept's examples.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// The name of its files.
    pub name: String,
    /// The true concept, in its data set's own notation.
    pub concept: String,
    /// The examples to learn from.
    pub support: Vec<Example>,
    /// The examples to test on.
    pub query: Vec<Example>,
}

/// The tasks of one suite.
pub struct Tasks<'a> {
    /// The kind of their pictures.
    pub world: World,
    /// How many concepts there are.
    pub count: usize,
    make: Box<dyn Fn(usize) -> Option<Task> + Sync + 'a>,
}

impl<'a> Tasks<'a> {
    pub(super) fn new(world: World, count: usize, make: impl Fn(usize) -> Option<Task> + Sync + 'a) -> Self {
        Self { world, count, make: Box::new(make) }
    }

    /// The task at `index`, unless its concept holds, or fails, too rarely to give enough examples.
    pub fn get(&self, index: usize) -> Option<Task> {
        (index < self.count).then(|| (self.make)(index))?
    }
}

/// The examples' objects and labels, at the papers' image size.
pub fn scenes_of(world: World, examples: &[Example]) -> SceneSet {
    let scene = |(index, example): (usize, &Example)| example.picture.scene(index.to_string(), world.size().0);
    SceneSet {
        schema: world.schema().schema,
        scenes: examples.iter().enumerate().map(scene).collect(),
        labels: examples.iter().map(|example| Some(Label::Truth(example.label))).collect(),
    }
}
