//! Seeded generators of scenes, images and tasks. A seed gives the same files at any thread count.

mod annotated;
pub mod clevr;
mod output;
pub mod relkp;
mod world;

pub use annotated::AnnotatedScenes;
pub use output::Progress;
pub use world::{Picture, World};

use rand::SeedableRng;

/// The portable generator that every draw comes from.
pub type Random = rand_pcg::Pcg64Mcg;

/// The generator for one item, independent of every other item's, so that items can be made in any order.
fn random_for(seed: u64, purpose: &str, index: usize) -> Random {
    let words = purpose.bytes().map(u64::from).chain([index as u64]);
    let mix = |state: u64, word: u64| rand::RngCore::next_u64(&mut Random::seed_from_u64(state)) ^ word;
    Random::seed_from_u64(words.fold(seed, mix))
}
