//! Drawing a concept's support and query scenes.

use std::collections::HashSet;

use super::concept::Concept;
use super::pool::{Draw, Pool};
use crate::generate::{Example, Random, Sizes};

/// A concept that gives too few scenes in this many draws for each is left out.
const TRIES_A_SCENE: usize = 200_000;
/// Near misses that take longer than this to find give way to random negatives.
const TRIES_A_NEAR_MISS: usize = 2_000;

/// One concept's scenes, no two of which share a layout.
pub(super) struct Episode<'a> {
    pool: &'a Pool,
    /// Every concept of the list: those that fit the positives are rivals.
    listed: &'a [Concept],
    concept: &'a Concept,
    used: HashSet<u16>,
}

impl<'a> Episode<'a> {
    pub fn new(pool: &'a Pool, listed: &'a [Concept], concept: &'a Concept) -> Self {
        Self { pool, listed, concept, used: HashSet::new() }
    }

    /// Positives, each passed through `confound`, and negatives that fit a rival concept.
    pub fn support(
        &mut self,
        Sizes { positives, negatives }: Sizes,
        confound: impl Fn(Draw) -> Draw,
        random: &mut Random,
    ) -> Option<Vec<Example>> {
        let (pool, concept) = (self.pool, self.concept);
        let positives = self.scenes(positives, true, random)?;
        let fits = |rival: &&Concept| positives.iter().all(|scene| rival.holds(scene.objects()));
        let rivals: Vec<_> = self.listed.iter().filter(fits).collect();
        let draws = (0..negatives.saturating_mul(TRIES_A_NEAR_MISS)).map(|_| pool.any(random));
        let misses = draws
            .filter(|scene| !concept.holds(scene.objects()) && rivals.iter().any(|rival| rival.holds(scene.objects())));
        let mut misses: Vec<_> = misses.filter(|scene| self.used.insert(scene.layout)).take(negatives).collect();
        misses.extend(self.scenes(negatives - misses.len(), false, random)?);
        Some(self.examples(positives.into_iter().map(confound), misses))
    }

    /// Positives and random negatives.
    pub fn query(&mut self, Sizes { positives, negatives }: Sizes, random: &mut Random) -> Option<Vec<Example>> {
        let (positives, negatives) = (self.scenes(positives, true, random)?, self.scenes(negatives, false, random)?);
        Some(self.examples(positives.into_iter(), negatives))
    }

    fn scenes(&mut self, count: usize, label: bool, random: &mut Random) -> Option<Vec<Draw>> {
        let (pool, concept) = (self.pool, self.concept);
        let draws = (0..count.saturating_mul(TRIES_A_SCENE))
            .map(|tries| if !label && tries < 2 * count { pool.common(random) } else { pool.any(random) });
        let fitting = draws.filter(|scene| concept.holds(scene.objects()) == label && self.used.insert(scene.layout));
        Some(fitting.take(count).collect::<Vec<_>>()).filter(|scenes| scenes.len() == count)
    }

    fn examples(&self, positives: impl Iterator<Item = Draw>, negatives: Vec<Draw>) -> Vec<Example> {
        let labelled = positives.map(|scene| (scene, true)).chain(negatives.into_iter().map(|scene| (scene, false)));
        labelled.map(|(scene, label)| self.pool.example(scene, label)).collect()
    }
}
