//! The language through its public interface.

#![allow(clippy::unwrap_used)]

mod english;
mod faces;
mod manual;
mod meaning;
mod measures;
mod offenders;
mod parsing;
mod percepts;
mod pix2code;
mod random;
mod terms;

use ostend_lang::relational::{Environment, Formula};
use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};

fn schema() -> Schema {
    Schema::new(vec![
        Attribute::ordered("size", ["small", "large"]),
        Attribute::categorical("color", ["red", "blue", "green"]),
        Attribute::categorical("class", ["person", "helmet", "teddy bear", "cube"]),
        Attribute::flag("occluded"),
        Attribute::numeric("weight"),
        Attribute::categorical("width", ["thin", "7"]),
    ])
}

fn rule(text: &str) -> Formula {
    Environment::of(&schema()).parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// A scene of 100 by 100 whose objects, 10 wide, are given as (x, y, color, class).
fn scene(objects: &[(f32, f32, usize, usize)]) -> Scene {
    let object = |&(x, y, color, class): &(f32, f32, usize, usize)| {
        let values = [Value::MISSING, Value::named(color), Value::named(class)];
        Object::new(BoundingBox::new(x - 5.0, y - 5.0, x + 5.0, y + 5.0), values)
    };
    Scene::new("s", 100.0, 100.0, objects.iter().map(object).collect())
}
