//! One order for the same examples, however they were listed.

use std::hash::{BuildHasher, Hash};

use ostend_scene::{Attribute, Kind, Label, Scene, Schema, Value};
use rustc_hash::FxBuildHasher;

/// The positions of the examples, in an order that depends only on what they hold and on their labels.
pub(super) fn canonical(schema: &Schema, scenes: &[Scene], labels: &[Option<Label>]) -> Vec<usize> {
    let values = |attributes: &[Attribute], values: &[Value]| {
        let each = attributes.iter().zip(values).filter(|(_, value)| !value.is_missing());
        sum(each.map(|(attribute, value)| match value.position().and_then(|at| attribute.values.get(at)) {
            Some(name) => hash((&attribute.name, name)),
            None => hash((&attribute.name, value.as_f32().to_bits())),
        }))
    };
    let content = |scene: &Scene| {
        let objects = scene.objects.iter().map(|it| {
            hash((it.bounds.edges().map(f32::to_bits), it.score.to_bits(), values(&schema.attributes, &it.values)))
        });
        hash((
            sum(objects),
            values(&schema.scene.attributes, &scene.values),
            [scene.width, scene.height].map(f32::to_bits),
        ))
    };
    let mut order: Vec<usize> = (0..scenes.len()).collect();
    order.sort_by_cached_key(|&at| (content(&scenes[at]), &labels[at], &scenes[at].id));
    order
}

/// The schema with the values that have no order in order of name, since a file lists them as they first occur.
pub(super) fn sorted(schema: &Schema) -> Schema {
    let mut schema = schema.clone();
    let attributes = schema.objects.attributes.iter_mut().chain(&mut schema.scene.attributes);
    attributes.filter(|it| it.kind == Kind::Categorical).for_each(|it| it.values.sort_unstable());
    schema
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The same in any order.
fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}
