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
mod sight;
mod training;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ostend_base::{Control, Event, Result};
use ostend_scene::{Attributes, Object};
use ostend_vision::drawing::{FlatShape, Outline};
use ostend_vision::{Batch, Extractor, Identity, Image, Input, RgbImage};

const RED: [u8; 3] = [200, 30, 30];
const BLUE: [u8; 3] = [40, 70, 220];

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)
}

fn disc(centre: (f32, f32), radius: f32, color: [u8; 3]) -> FlatShape {
    FlatShape { outline: Outline::Circle, centre, radius, rotation: 0.0, color }
}

/// The names of an object's values.
fn names<'a>(schema: &'a Attributes, object: &Object) -> Vec<&'a str> {
    let attributes = schema.attributes.iter().zip(&object.values);
    attributes.map(|(attribute, value)| attribute.values[value.position().unwrap()].as_str()).collect()
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn objects(extractor: &Extractor, image: &RgbImage) -> Result<Vec<Object>> {
    let image = Image::from_rgb("a", image.width(), image.height(), image.to_vec())?;
    Ok(Batch::default().extract(extractor, &[Input::Memory(&image)])?.set.scenes.remove(0).objects)
}

/// Opens a rule's extractor again, and fails the test on a warning.
fn reopen(identity: Option<&Identity>) -> Result<Extractor> {
    let control = Control::new().on_event(|event| panic!("{event:?}"));
    ostend_vision::reopen(identity.unwrap(), &control)
}

/// A control, and the warnings that it has heard.
fn listening() -> (Control, Arc<Mutex<String>>) {
    let warnings = Arc::new(Mutex::new(String::new()));
    let heard = warnings.clone();
    let hear = move |event: Event<'_>| {
        if let Event::Warning(text) = event {
            *heard.lock().unwrap() += text
        }
    };
    (Control::new().on_event(hear), warnings)
}
