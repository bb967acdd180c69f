//! Slightly changed positives. Rules that agree on the examples differ on these, and a narrow rule fails on more.

use ostend_scene::{BoundingBox, Object, Scene};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::Examples;

/// The scene with its objects in an order that depends only on what they are.
pub fn in_canonical_order(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.objects.sort_by_cached_key(|Object { bounds, values, .. }| {
        let numbers = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].into_iter();
        numbers.chain(values.iter().map(|value| value.as_f32())).map(f32::to_bits).collect::<Vec<_>>()
    });
    scene
}

/// `count` copies of positives, each with a few values, places or objects taken from other examples.
pub(super) fn probes(examples: &Examples<'_>, count: usize) -> Vec<Scene> {
    let positives: Vec<&Scene> = examples.labelled(true).collect();
    let donors: Vec<(&Scene, &Object)> =
        examples.scenes.iter().flat_map(|scene| scene.objects.iter().map(move |object| (scene, object))).collect();
    let sizes = examples.scenes.iter().map(|scene| scene.objects.len());
    let sizes = sizes.clone().min().unwrap_or(0)..sizes.max().unwrap_or(0);
    let attributes = examples.schema.attributes.len();
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let mut probe = |(at, positive): (usize, &&Scene)| {
        let mut scene = Scene { id: String::new(), objects: positive.objects.clone(), ..**positive };
        // From one change to about a third of the scene.
        for _ in 0..=(at % 4) * scene.objects.len() * (attributes + 2) / 9 {
            let Some(&(home, donor)) = donors.choose(&mut random) else { break };
            let (x, y) = donor.bounds.centre();
            let (across, down) = (scene.width / home.width, scene.height / home.height);
            let moved = BoundingBox::centred(
                (x * across, y * down),
                donor.bounds.width() * across,
                donor.bounds.height() * down,
            );
            let (objects, change) = (scene.objects.len(), random.random_range(0..attributes + 3));
            let target = random.random_range(0..objects.max(1));
            match (scene.objects.get_mut(target), change.checked_sub(attributes)) {
                (Some(object), None) => object.set(change, donor.value(change)),
                (Some(object), Some(0 | 1)) => object.bounds = moved,
                _ if objects < sizes.end && random.random() => {
                    scene.objects.push(Object { bounds: moved, ..donor.clone() })
                }
                _ if objects > sizes.start => drop(scene.objects.swap_remove(target)),
                _ => {}
            }
        }
        scene
    };
    positives.iter().cycle().take(count).enumerate().map(|(at, positive)| probe((at + at / 4, positive))).collect()
}
