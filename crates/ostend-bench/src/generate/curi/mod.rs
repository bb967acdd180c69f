//! CURI (Vedantam et al., 2021): few-shot concepts about CLEVR scenes, and its variants.

mod concept;
mod episode;
mod grammar;
mod listing;
mod pool;
mod split;
mod variants;

use std::collections::HashSet;
use std::path::Path;

pub use concept::{Concept, Traits, traits_of};
use ostend_scene::Result;
pub use split::Split;

use self::episode::Episode;
use self::listing::Listed;
use self::pool::{Draw, Pool};
use super::{Recipe, Task, Tasks, World, random_for, shuffled};

/// How many concepts are sampled where no list is given.
const SAMPLED_CONCEPTS: usize = 4_000;

/// A list of concepts, and scenes to draw their examples from.
pub struct Curi {
    seed: u64,
    concepts: Vec<Concept>,
    listed: Vec<(Split, Listed)>,
    pool: Pool,
}

impl Curi {
    /// Concepts sampled from CURI's grammar.
    pub fn sampled(seed: u64) -> Self {
        let pool = Pool::new(seed);
        Self { seed, concepts: grammar::sample(SAMPLED_CONCEPTS, &pool, seed), listed: Vec::new(), pool }
    }

    /// The concepts of a file, one a line, or else sampled ones. A splits file says which of them a split uses;
    /// else its rule does.
    pub fn new(concepts: Option<&Path>, splits: Option<&Path>, seed: u64) -> Result<Self> {
        let Some(concepts) = concepts else { return Ok(Self::sampled(seed)) };
        let concepts = listing::read_concepts(concepts)?;
        let listed = splits.map(|path| listing::read_splits(path, concepts.len())).transpose()?.unwrap_or_default();
        Ok(Self { seed, concepts, listed, pool: Pool::new(seed) })
    }

    /// The concepts; a concept's position is its id.
    pub fn concepts(&self) -> &[Concept] {
        &self.concepts
    }

    /// A split's training and test tasks, at most as many as `counts` says.
    pub fn split(&self, split: Split, counts: [usize; 2], recipe: Recipe) -> [Tasks<'_>; 2] {
        let [train, test] = self.ids(split, counts);
        [(train, "train"), (test, "test")].map(|(ids, part)| {
            Tasks::new(World::Clevr, ids.len(), move |index| {
                self.task(format!("task_{}", ids[index]), &self.concepts[ids[index]], part, recipe, |scene| scene)
            })
        })
    }

    fn ids(&self, split: Split, [train_count, test_count]: [usize; 2]) -> [Vec<usize>; 2] {
        let mut random = random_for(self.seed, split.name(), 0);
        let listed = self.listed.iter().find(|(of, _)| *of == split).map(|(_, listed)| listed);
        let on_side = |held_out| {
            let ids = 0..self.concepts.len();
            ids.filter(|&id| split.holds_out(&self.concepts[id]).is_none_or(|is| is == held_out)).collect()
        };
        let mut train = shuffled(listed.map_or_else(|| on_side(false), |listed| listed.train.clone()), &mut random);
        train.truncate(train_count);
        let test =
            shuffled(listed.and_then(|listed| listed.test.clone()).unwrap_or_else(|| on_side(true)), &mut random);

        let meaning = |&id: &usize| self.pool.extension(&self.concepts[id]);
        let taught = (split == Split::Compositional).then(|| train.iter().map(meaning).collect::<HashSet<_>>());
        let is_new = |id: &usize| taught.as_ref().is_none_or(|taught| !taught.contains(&meaning(id)));
        [train, test.into_iter().filter(is_new).take(test_count).collect()]
    }

    fn task(
        &self,
        name: String,
        concept: &Concept,
        part: &str,
        recipe: Recipe,
        confound: impl Fn(Draw) -> Draw,
    ) -> Option<Task> {
        let purpose = format!("{part} {name}");
        let mut episode = Episode::new(&self.pool, &self.concepts, concept);
        // The query comes first, so that another support set leaves it as it was.
        let query = episode.query(recipe.query, &mut random_for(self.seed, &purpose, 0))?;
        let support = episode.support(recipe.support, confound, &mut recipe.support_random(self.seed, &purpose))?;
        Some(Task { name, concept: concept.to_string(), support, query })
    }
}
