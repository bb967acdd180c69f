//! Tests of the crate through its public API. Those that download a model run with `--include-ignored`.
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod cache;
mod clevr;
mod coco;
mod drawings;
mod evaluation;
mod onnx;
mod pictures;
mod shapes;
mod training;

use std::path::{Path, PathBuf};

use ostend_scene::Object;
use ostend_vision::drawing::{FlatShape, Outline};
use ostend_vision::{Extractor, Result};

const RED: [u8; 3] = [200, 30, 30];
const BLUE: [u8; 3] = [40, 70, 220];

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)
}

fn disc(centre: (f32, f32), radius: f32, color: [u8; 3]) -> FlatShape {
    FlatShape { outline: Outline::Circle, centre, radius, rotation: 0.0, color }
}

/// The names of an object's values.
fn names<'a>(extractor: &'a dyn Extractor, object: &Object) -> Vec<&'a str> {
    let attributes = extractor.schema().attributes.iter().zip(&object.values);
    attributes.map(|(attribute, value)| attribute.values[value.position().unwrap()].as_str()).collect()
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
