//! Runs one network a given number of times, to be timed from outside: `neural_speed detr|dense|pix2seq|recognition RUNS`.

use std::hint::black_box;

use ostend_neural::detector::{Backbone, Design, Example, Head, Target, Trainer};
use ostend_neural::hub::Hub;
use ostend_neural::recognition::{self, Choice, Lesson, Recognition};
use ostend_neural::{Detr, Image, Result};

fn noise(width: u32, height: u32) -> Result<Image> {
    Image::new(width, height, (0..3 * width * height).map(|i| (i.wrapping_mul(2_654_435_761) >> 24) as u8).collect())
}

/// Reads a 640 x 480 image.
fn detr(runs: usize) -> Result<()> {
    let (detr, image) = (Detr::load(&Hub::from_env().model(Detr::MODEL, &mut |_| {})?)?, noise(640, 480)?);
    (0..runs).for_each(|_| drop(black_box(detr.detect(&image, 0.5))));
    Ok(())
}

/// Takes a training step on eight images of four objects.
fn detector(head: Head, image: Image, runs: usize) -> Result<()> {
    let mut trainer = Trainer::new(Design { head, backbone: Backbone::Small, attributes: vec![3; 3] }, 0, None)?;
    let object = |left: f32| Target { bounds: [left, left, left + 20.0, left + 20.0], values: vec![Some(1); 3] };
    let batch = vec![Example { image, objects: [0.0, 25.0, 50.0, 75.0].map(object).to_vec() }; 8];
    (0..runs).try_for_each(|_| trainer.step(&batch, 0.0).map(drop))
}

/// Takes a training step on 16 tasks of 25 scenes, with 60 contexts and 60 children.
fn recognition(runs: usize) -> Result<()> {
    let names: Vec<String> = (0..60).map(|index| index.to_string()).collect();
    let example = |index| recognition::Example { objects: vec![vec![index as f32 / 25.0; 20]; 4], label: index < 5 };
    let choice = |index| Choice { context: index, child: index, allowed: (0..30).collect(), count: 1.0 };
    let lesson = Lesson { examples: (0..25).map(example).collect(), choices: (0..10).map(choice).collect() };
    Recognition::new(20, names.clone(), names, 0).train(&vec![lesson; 16], &[], runs, 0).map(drop)
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let [network, runs] = [1, 2].map(|index| std::env::args().nth(index).unwrap_or_default());
    match (network.as_str(), runs.parse()) {
        ("detr", Ok(runs)) => detr(runs)?,
        ("dense", Ok(runs)) => detector(Head::Dense, noise(240, 160)?, runs)?,
        ("pix2seq", Ok(runs)) => detector(Head::Pix2Seq, noise(96, 96)?, runs)?,
        ("recognition", Ok(runs)) => recognition(runs)?,
        _ => return Err("usage: neural_speed detr|dense|pix2seq|recognition RUNS".into()),
    }
    Ok(())
}
