//! The public API, on data in memory.

#![allow(clippy::unwrap_used)]

mod accuracy;
mod memory;
mod perception;
mod predicates;
mod released;
mod rule_file;

use ostend::scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
use ostend::{Control, Dataset, Label, Rule};

/// A scene for each list of objects.
fn dataset(attributes: Vec<Attribute>, scenes: Vec<Vec<Object>>) -> ostend::Result<Dataset> {
    let scene = |(objects, index): (_, u32)| Scene { id: index.to_string(), width: 100.0, height: 100.0, objects };
    Dataset::new(Schema::new(attributes), scenes.into_iter().zip(0..).map(scene).collect())
}

fn object(values: &[usize]) -> Object {
    Object::new(BoundingBox::new(0.0, 0.0, 10.0, 10.0), values.iter().map(|&value| Value::named(value)))
}

fn truths(rule: &Rule, dataset: &Dataset) -> Vec<bool> {
    let predictions = rule.classify(dataset, &Control::new()).unwrap();
    predictions.into_iter().map(|each| each.label.unwrap() == Label::Truth(true)).collect()
}
