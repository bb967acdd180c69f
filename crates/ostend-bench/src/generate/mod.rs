//! Seeded generators of scenes, images and tasks. A seed gives the same files at any thread count.

mod annotated;
pub mod clevr;
pub mod curi;
mod job;
mod output;
pub mod relkp;
mod suite;
mod task;
mod world;

pub use annotated::AnnotatedScenes;
pub use job::{Benchmark, GenerateOptions, generate};
pub use suite::{Generated, SuiteWriter};
pub use task::{Example, Recipe, Sizes, Task, Tasks, scenes_of};
pub use world::{Picture, World};

use rand::{Rng, SeedableRng};

/// The portable generator that every draw comes from.
pub type Random = rand_pcg::Pcg64Mcg;

/// The papers' numbers of training and test tasks.
pub(crate) const USUAL_TASKS: [usize; 2] = [100, 100];

/// The generator for one item, independent of every other item's, so that items can be made in any order.
fn random_for(seed: u64, purpose: &str, index: usize) -> Random {
    let words = purpose.bytes().map(u64::from).chain([index as u64]);
    let mix = |state: u64, word: u64| rand::RngCore::next_u64(&mut Random::seed_from_u64(state)) ^ word;
    Random::seed_from_u64(words.fold(seed, mix))
}

/// A number under `end`. Drawn as `u32`, which gives the same number on every platform.
fn below(end: usize, random: &mut Random) -> usize {
    random.random_range(0..end as u32) as usize
}

fn shuffled<T>(mut items: Vec<T>, random: &mut Random) -> Vec<T> {
    rand::seq::SliceRandom::shuffle(items.as_mut_slice(), random);
    items
}
