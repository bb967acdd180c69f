//! Alien figures, through the crate's public items.
#![allow(clippy::unwrap_used)]

mod comparing;
mod data;
mod fitting;
mod geometry;
mod inference;
mod models;
mod programs;

use std::fmt::{Debug, Write};
use std::sync::LazyLock;

use ostend_alien::{DataOptions, Experiment, Model, PredictOptions, Primitives, Result, Universe};

static UNIVERSE: LazyLock<Universe> = LazyLock::new(|| universe(&[0, 4, 6, 7]));

fn universe(indices: &[usize]) -> Universe {
    Universe::new(&Primitives::default(), indices).unwrap()
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn with_model(model: &Model) -> PredictOptions {
    let mut options = PredictOptions::default();
    options.model = model.clone();
    options
}

/// The paper's model with some parameters changed.
fn changed(values: &[(&str, f64)]) -> Model {
    values.iter().fold(Model::default(), |model, &(name, value)| model.with(name, value).unwrap())
}

fn chances(universe: &Universe, examples: &str, tests: &str, options: &PredictOptions) -> Vec<f64> {
    let prediction = universe.predict(&words(examples), &words(tests), options).unwrap();
    prediction.probabilities.into_iter().map(|(_, chance)| chance).collect()
}

fn read(text: &str, options: &DataOptions) -> Result<Experiment> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data.csv");
    std::fs::write(&path, text).unwrap();
    Experiment::read(path, options)
}

const TRIALS: [&str; 6] = ["A+0", "A+0 A+0 A+0", "AB0+0", "AB0+0 AB0+0", "AB0+0 AC0+0", "AA0+0 BB0+90"];
const TESTS: &str = "A+0 A+90 B+0 AA1+0 AB0+0 AB0+90 AB1+0 AC1+0 CC0+0";
const PEOPLE: usize = 200;

/// People whose yes-rates are `model`'s predictions, to the nearest person. Trials alternate between two conditions.
fn simulated(model: &Model) -> Experiment {
    let universe = universe(&[0, 4, 6]);
    let mut text = String::from("participant,condition,trial,primitives,examples,test,response\n");
    for (trial, examples) in TRIALS.iter().enumerate() {
        let condition = ["even", "odd"][trial % 2];
        for (test, chance) in words(TESTS).iter().zip(chances(&universe, examples, TESTS, &with_model(model))) {
            for person in 0..PEOPLE {
                let yes = (person as f64 + 0.5) < chance * PEOPLE as f64;
                writeln!(text, "{person},{condition},{trial},0 4 6,{examples},{test},{yes}").unwrap();
            }
        }
    }
    read(&text, &DataOptions::default()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{found:?} is not within {tolerance} of {expected:?}");
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "`{message}` lacks some of {parts:?}");
}
