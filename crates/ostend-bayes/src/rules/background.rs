//! The scenes on which a rule's size is measured.

use ostend_base::evenly;
use ostend_scene::Scene;
use ostend_search::columnar::{Remix, in_canonical_order};
use ostend_search::named::shake;
use ostend_search::{Examples, World};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::company::Company;

/// A pool of this many scenes stands alone, since made-up ones beside it would drown what it says of the domain.
const AMPLE_POOL: usize = 100;
/// How many scenes a smaller pool is filled up to.
const FILLED: usize = 1000;
/// More scenes than this hardly change a size.
const MOST_SCENES: usize = 8192;
/// How many pairs of objects the background may have, so that crowded scenes stay quick.
const MOST_PAIRS: usize = 2_000_000;
/// How many examples lend their boxes to made-up scenes.
const MOST_DONORS: usize = 256;

/// Unlabelled scenes, from the pool and made up.
pub(super) struct Background<'a> {
    pub pooled: Vec<&'a Scene>,
    pub made_up: Vec<Scene>,
}

impl<'a> Background<'a> {
    pub fn new(examples: &Examples<'_>, world: &World, pool: &'a [Scene], seed: u64) -> Self {
        let donors: Vec<Scene> = evenly(examples.scenes, MOST_DONORS).map(in_canonical_order).collect();
        let pairs = donors.iter().map(|scene| scene.objects.len().pow(2)).sum::<usize>() / donors.len().max(1);
        let affordable = (MOST_PAIRS / pairs.max(1)).max(256);
        let pooled: Vec<&Scene> = evenly(pool, MOST_SCENES.min(affordable)).collect();
        let wanted = if pool.len() >= AMPLE_POOL { 0 } else { FILLED.min(affordable) };
        let has_negatives = examples.labels.contains(&false);
        let (remix, mut random) = (Remix::new(examples.schema, &donors, has_negatives), Pcg64Mcg::seed_from_u64(seed));
        let frames = donors.iter().cycle().take(wanted.saturating_sub(pooled.len()));
        // The company of positives alone is the concept's, and would make it look common.
        let company = world.noun.filter(|_| has_negatives).map(|noun| Company::new(&donors, noun));
        let scene = |frame| match &company {
            Some(company) if random.random::<f32>() < world.natural => company.scene(frame, &mut random),
            _ => remix.scene(frame, &mut random),
        };
        let mut made_up: Vec<Scene> = frames.map(scene).collect();
        made_up.iter_mut().flat_map(|scene| &mut scene.objects).for_each(|object| shake(object, &mut random));
        Self { pooled, made_up }
    }

    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.pooled.iter().copied().chain(&self.made_up)
    }
}
