//! Made-up scenes of named things, which keep the examples' frequencies and company.

use ostend_scene::{Object, Scene};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

/// The chance that a made-up scene has each kind of thing of its frame, and of one other scene.
pub(super) const KEPT: f64 = 0.75;
pub(super) const ADDED: f64 = 0.2;
/// The chance that an object gives way to another of its kind.
const SWAPPED: f64 = 0.3;

/// Some scenes, to draw on.
pub(super) struct Company<'a> {
    scenes: &'a [Scene],
    /// The position of the attribute that names things.
    noun: usize,
    /// The objects of each kind, each with its scene.
    kinds: FxHashMap<Option<usize>, Vec<(&'a Scene, &'a Object)>>,
}

impl<'a> Company<'a> {
    pub fn new(scenes: &'a [Scene], noun: usize) -> Self {
        let mut kinds = FxHashMap::<_, Vec<_>>::default();
        for (scene, object) in scenes.iter().flat_map(|scene| scene.objects.iter().map(move |object| (scene, object))) {
            kinds.entry(object.value(noun).position()).or_default().push((scene, object));
        }
        Self { scenes, noun, kinds }
    }

    /// A scene with most of the kinds of thing that `frame` has, and a few of another scene's. Of each kind there may
    /// be fewer, and an object may give way to another of its kind.
    pub fn scene(&self, frame: &'a Scene, random: &mut impl Rng) -> Scene {
        let mut objects = Vec::new();
        for (source, share) in [(frame, KEPT), (self.scenes.choose(random).unwrap_or(frame), ADDED)] {
            // For each kind met, the chance that a further object of it is kept, if it is kept at all.
            let mut met = FxHashMap::default();
            for object in &source.objects {
                let kind = object.value(self.noun).position();
                let is_kept = match met.get(&kind) {
                    Some(&chance) => random.random_bool(chance),
                    None => {
                        let is_kept = random.random_bool(share);
                        // A third of the time all stay.
                        let further = (1.5 * random.random::<f64>()).min(1.0);
                        met.insert(kind, if is_kept { further } else { 0.0 });
                        is_kept
                    }
                };
                if is_kept {
                    let other = self.kinds[&kind].choose(random).filter(|_| random.random_bool(SWAPPED));
                    let (scene, object) = other.copied().unwrap_or((source, object));
                    let mut object = object.clone();
                    object.place(object.bounds.scaled(frame.width / scene.width, frame.height / scene.height));
                    objects.push(object);
                }
            }
        }
        frame.with_objects(objects)
    }
}
