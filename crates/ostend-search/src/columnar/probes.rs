//! Slightly changed positives. Rules that agree on the examples differ on these, and a narrow rule fails on more.

use ostend_scene::{Object, Scene};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::remix::{Remix, is_apart};
use crate::Examples;

/// The scene with its objects in an order that depends only on what they are.
pub fn in_canonical_order(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.objects.sort_by_cached_key(|Object { bounds, values, .. }| {
        let numbers = bounds.edges().into_iter().chain(values.iter().map(|value| value.as_f32()));
        numbers.map(f32::to_bits).collect::<Vec<_>>()
    });
    scene
}

/// `count` copies of positives, each with a few values, places or objects changed.
pub(super) fn probes(examples: &Examples<'_>, count: usize) -> Vec<Scene> {
    let positives: Vec<&Scene> = examples.labelled(true).collect();
    let remix = Remix::new(examples.schema, examples.scenes, examples.labels.contains(&false));
    let sizes = examples.scenes.iter().map(|scene| scene.objects.len());
    let sizes = sizes.clone().min().unwrap_or(0)..sizes.max().unwrap_or(0);
    let attributes = examples.schema.attributes.len();
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let mut probe = |(at, positive): (usize, &&Scene)| {
        let mut scene = positive.with_objects(positive.objects.clone());
        let apart = is_apart(&scene);
        // From one change to about a third of the scene.
        for _ in 0..=(at % 4) * scene.objects.len() * (attributes + 2) / 9 {
            let (objects, change) = (scene.objects.len(), random.random_range(0..attributes + 3));
            let target = random.random_range(0..objects.max(1));
            match change.checked_sub(attributes) {
                None if objects > 0 => remix.change(&mut scene, target, change, apart, random),
                Some(0 | 1) if objects > 0 => remix.shift(&mut scene, target, apart, random),
                _ if objects < sizes.end && random.random() => remix.add(&mut scene, apart, random),
                _ if objects > sizes.start => drop(scene.objects.swap_remove(target)),
                _ => {}
            }
        }
        scene
    };
    positives.iter().cycle().take(count).enumerate().map(|(at, positive)| probe((at + at / 4, positive))).collect()
}
