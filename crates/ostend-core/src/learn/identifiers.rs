//! Attributes that tell objects apart and say nothing of them. A rule about one could only memorise the examples.

use ostend_scene::{Attribute, Kind, Scene, Schema};
use rustc_hash::FxHashSet;

/// With fewer objects than this, that most have a value of their own may be chance.
const ENOUGH: usize = 24;

/// The names of the identifiers: a new value for nearly each object; or a name that ends in the word `id`, and values
/// that never repeat within a scene.
pub(super) fn identifiers<'a>(schema: &'a Schema, scenes: &[Scene]) -> Vec<&'a str> {
    let is_identifier = |(at, attribute): &(usize, &Attribute)| {
        let (mut all, mut objects, mut repeats, mut has_company) = (FxHashSet::default(), 0, false, false);
        for scene in ostend_base::evenly(scenes, 4096) {
            let values = scene.objects.iter().map(|object| object.value(*at)).filter(|value| !value.is_missing());
            let values: Vec<u32> = values.map(|value| value.as_f32().to_bits()).collect();
            let own: FxHashSet<u32> = values.iter().copied().collect();
            (repeats, has_company) = (repeats || own.len() < values.len(), has_company || values.len() > 1);
            objects += values.len();
            all.extend(own);
        }
        let is_always_new = attribute.kind == Kind::Categorical && objects >= ENOUGH && 10 * all.len() >= 9 * objects;
        schema.attributes.len() > 1 && (is_always_new || (ends_in_id(&attribute.name) && has_company && !repeats))
    };
    schema.attributes.iter().enumerate().filter(is_identifier).map(|(_, it)| it.name.as_str()).collect()
}

fn ends_in_id(name: &str) -> bool {
    name.ends_with("Id") || name.ends_with("ID") || name.rsplit(['_', '-', ' ', '.']).next() == Some("id")
}
