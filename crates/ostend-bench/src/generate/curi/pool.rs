//! Random CLEVR scenes, cheap enough to search for those that fit a rare concept.
//!
//! Placing solids is slow, and painting them is not. So the pool holds layouts, and each draw paints one anew.

use rand::{Rng, RngCore};
use rayon::prelude::*;

use super::concept::{Concept, Traits, traits_of};
use crate::generate::clevr::{Cubes, Layout, Look};
use crate::generate::{Example, Picture, Random, World, below, random_for};

const LAYOUTS: usize = 1 << 15;
const MOST_OBJECTS: usize = 5;
/// Random negatives come from this many scenes, so that tasks share their images, as CURI's do.
const COMMON: usize = 2_000;
/// A concept's frequency is judged on this many scenes.
const PROBES: usize = 10_000;

/// Scenes of 2 to 5 objects.
pub(super) struct Pool {
    seed: u64,
    scenes: Vec<Draw>,
}

/// One layout of the pool, painted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draw {
    pub layout: u16,
    count: u8,
    traits: [Traits; MOST_OBJECTS],
}

impl Draw {
    pub fn objects(&self) -> &[Traits] {
        &self.traits[..usize::from(self.count)]
    }

    /// The same scene with every object in one colour.
    pub fn in_color(mut self, color: u8) -> Self {
        self.traits.iter_mut().for_each(|traits| traits[1] = color);
        self
    }
}

impl Pool {
    pub fn new(seed: u64) -> Self {
        let scene = |index| {
            let objects = traits_of(&Picture::Clevr(layout(seed, index)).scene(String::new(), World::Clevr.size().0));
            let mut traits = [Traits::default(); MOST_OBJECTS];
            traits[..objects.len()].copy_from_slice(&objects);
            Draw { layout: index as u16, count: objects.len() as u8, traits }
        };
        Self { seed, scenes: (0..LAYOUTS).into_par_iter().map(scene).collect() }
    }

    /// Any layout, in any colours and materials.
    pub fn any(&self, random: &mut Random) -> Draw {
        let bits = random.next_u64();
        let mut draw = self.scenes[(bits >> 32) as usize % LAYOUTS];
        for (slot, traits) in draw.traits.iter_mut().enumerate() {
            let paint = (bits >> (4 * slot)) as u8;
            (traits[1], traits[3]) = (paint & 7, paint >> 3 & 1);
        }
        draw
    }

    /// One of the scenes that tasks share.
    pub fn common(&self, random: &mut Random) -> Draw {
        self.scenes[below(COMMON, random)]
    }

    /// Whether a concept holds on some scenes, but on under a tenth.
    pub fn is_selective(&self, concept: &Concept) -> bool {
        let hits = |count| self.scenes[..count].iter().filter(|scene| concept.holds(scene.objects()));
        hits(200).count() < 40 && hits(PROBES).nth(1).is_some() && hits(2_000).count() < 200
    }

    /// The scenes on which a concept holds. Concepts that mean the same have the same.
    pub fn extension(&self, concept: &Concept) -> Vec<u16> {
        self.scenes.iter().filter(|scene| concept.holds(scene.objects())).map(|scene| scene.layout).collect()
    }

    pub fn example(&self, draw: Draw, label: bool) -> Example {
        let paints = draw.objects().iter().map(|traits| (traits[1], traits[3]));
        let id = paints.clone().fold(0, |id, (color, material)| id << 4 | u64::from(material << 3 | color));
        let picture = Picture::Clevr(layout(self.seed, draw.layout.into()).painted(paints));
        Example { id: u64::from(draw.layout) << (4 * MOST_OBJECTS) | id, picture, label }
    }
}

fn layout(seed: u64, index: usize) -> Layout {
    let mut random = random_for(seed, "layout", index);
    let looks: Vec<_> = (0..random.random_range(2..=MOST_OBJECTS as u32)).map(|_| Look::random(&mut random)).collect();
    Layout::arrange(&looks, Cubes::Shrunk, &mut random)
}
