//! The scenes on which a rule's size is measured.

use ostend_scene::{Kind, Object, Scene, Value};
use ostend_search::Examples;
use ostend_search::columnar::{in_canonical_order, knob, values_in_use};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A pool of this many scenes needs none made up beside it.
const AMPLE_POOL: usize = 1000;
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
    pub fn new(examples: &Examples<'_>, pool: &'a [Scene], seed: u64) -> Self {
        let donors: Vec<Scene> = evenly(examples.scenes, MOST_DONORS).map(in_canonical_order).collect();
        let pairs = donors.iter().map(|scene| scene.objects.len().pow(2)).sum::<usize>() / donors.len().max(1);
        let affordable = (MOST_PAIRS / pairs.max(1)).max(256);
        let pooled: Vec<&Scene> = evenly(pool, MOST_SCENES.min(affordable)).collect();
        let wanted = if pooled.len() >= AMPLE_POOL { 0 } else { (knob("MADE", 2048.0) as usize).min(affordable) };
        let made_up = make_up(examples, &donors, wanted.saturating_sub(pooled.len()), seed);
        Self { pooled, made_up }
    }

    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.pooled.iter().copied().chain(&self.made_up)
    }
}

/// Up to `count` items, evenly spaced.
pub(super) fn evenly<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |step| &items[step * items.len() / count])
}

/// Scenes with as many objects as some example, whose boxes are resampled and whose named values are drawn evenly.
fn make_up(examples: &Examples<'_>, donors: &[Scene], count: usize, seed: u64) -> Vec<Scene> {
    let in_use = values_in_use(examples.schema, donors);
    let objects: Vec<(&Scene, &Object)> =
        donors.iter().flat_map(|scene| scene.objects.iter().map(move |object| (scene, object))).collect();
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut scene = |frame: &Scene| {
        let mut object = || {
            let (home, donor) = objects[random.random_range(0..objects.len())];
            let (across, down) = (frame.width / home.width, frame.height / home.height);
            let mut object = donor.clone();
            let bounds = &mut object.bounds;
            (bounds.x0, bounds.x1, bounds.y0, bounds.y1) =
                (bounds.x0 * across, bounds.x1 * across, bounds.y0 * down, bounds.y1 * down);
            for (at, (value, attribute)) in object.values.iter_mut().zip(&examples.schema.attributes).enumerate() {
                // What an object lacks stays missing, and a number has no list to draw from.
                if attribute.kind != Kind::Numeric && !value.is_missing() {
                    *value = in_use[at].choose(&mut random).map_or(*value, |&(position, _)| Value::named(position));
                }
            }
            object
        };
        Scene { id: String::new(), objects: frame.objects.iter().map(|_| object()).collect(), ..*frame }
    };
    donors.iter().cycle().take(count).map(&mut scene).collect()
}
