use ostend_neural::Image;
use ostend_neural::detector::{Backbone, Design, Detector, Example, Head, Target, Trainer};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::with_threads;

const WIDTH: u32 = 37;
const HEIGHT: u32 = 26;

/// A square in each half of the image, or none. Its attributes are its colour and whether it is large.
fn example(rng: &mut Pcg64) -> Example {
    let mut rgb = vec![128; (3 * WIDTH * HEIGHT) as usize];
    let mut objects = Vec::new();
    for half in [0, WIDTH / 2] {
        if rng.random_bool(0.2) {
            continue;
        }
        let (colour, large) = (rng.random_range(0..3), rng.random_bool(0.5));
        let side = if large { 14 } else { 8 };
        let (left, top) = (half + rng.random_range(0..WIDTH / 2 - side), rng.random_range(0..HEIGHT - side));
        for pixel in (top..top + side).flat_map(|y| (left..left + side).map(move |x| (y * WIDTH + x) as usize)) {
            rgb[3 * pixel..][..3].copy_from_slice(&[0, 1, 2].map(|channel| if channel == colour { 255 } else { 0 }));
        }
        let bounds = [left, top, left + side, top + side].map(|edge| edge as f32);
        objects.push(Target { bounds, values: vec![Some(colour), Some(usize::from(large))] });
    }
    Example { image: Image::new(WIDTH, HEIGHT, rgb).expect("a whole image"), objects }
}

pub fn examples(count: usize, seed: u64) -> Vec<Example> {
    let rng = &mut Pcg64::seed_from_u64(seed);
    (0..count).map(|_| example(rng)).collect()
}

pub fn design(head: Head, backbone: Backbone) -> Design {
    Design { head, backbone, attributes: vec![3, 2] }
}

fn trainer(head: Head) -> Trainer {
    Trainer::new(design(head, Backbone::Small), 0, None).expect("a valid design")
}

/// Trains on `data` in batches of eight, and reads the detector back from its file.
pub fn train(mut trainer: Trainer, data: &[Example], steps: usize) -> Detector {
    for (step, batch) in data.chunks(8).cycle().take(steps).enumerate() {
        trainer.step(batch, step as f32 / steps as f32).expect("a finite loss");
    }
    Detector::from_bytes(&trainer.detector().to_bytes()).expect("a whole file")
}

/// How many images come out with all their objects, no others, and each edge within two pixels.
pub fn read_rightly(detector: &Detector, data: &[Example]) -> usize {
    let right = |example: &&Example| {
        let found = detector.detect(&example.image, 0.5);
        let is_found = |target: &Target| {
            found.iter().any(|object| {
                object.bounds.iter().zip(target.bounds).all(|(a, b)| (a - b).abs() < 2.0)
                    && object.values.iter().copied().map(Some).eq(target.values.iter().copied())
            })
        };
        found.len() == example.objects.len() && example.objects.iter().all(is_found)
    };
    data.iter().filter(right).count()
}

#[test]
fn the_dense_head_reads_unseen_images() {
    let right = read_rightly(&train(trainer(Head::Dense), &examples(640, 1), 80), &examples(30, 2));
    assert!(right >= 26, "{right} of 30");
}

#[test]
fn pix2seq_writes_back_the_images_it_studied() {
    let data = examples(4, 3);
    assert_eq!(read_rightly(&train(trainer(Head::Pix2Seq), &data, 60), &data), 4);
}

#[test]
fn resuming_on_other_threads_gives_the_same_weights() {
    for head in [Head::Dense, Head::Pix2Seq] {
        let (mut first, batch) = (trainer(head), examples(24, 4));
        first.step(&batch, 0.0).unwrap();
        let mut second = Trainer::resume(&first.checkpoint()).unwrap();
        with_threads(1, || first.step(&batch, 0.5)).unwrap();
        with_threads(3, || second.step(&batch, 0.5)).unwrap();
        assert!(first.checkpoint() == second.checkpoint(), "{head:?}");
    }
}

#[test]
fn odd_examples_train_and_bad_ones_are_refused() {
    let dot = |objects| Example { image: Image::new(1, 1, vec![0; 3]).unwrap(), objects };
    let object = |bounds, values: &[Option<usize>]| vec![Target { bounds, values: values.to_vec() }];
    for head in [Head::Dense, Head::Pix2Seq] {
        let mut trainer = trainer(head);
        for objects in [Vec::new(), object([-5.0, -5.0, 9.0, 9.0], &[None, None]), object([7.0; 4], &[None, Some(1)])] {
            assert!(trainer.step(&[dot(objects)], 0.0).unwrap().is_finite());
        }
        for (batch, reason) in [
            (Vec::new(), "at least one image"),
            (vec![dot(Vec::new()), examples(1, 0).remove(0)], "one size"),
            (vec![dot(object([0.0, 0.0, 1.0, 1.0], &[Some(3), None]))], "do not suit"),
            (vec![dot(object([0.0, 0.0, f32::NAN, 1.0], &[None, None]))], "not finite"),
        ] {
            let message = trainer.step(&batch, 0.0).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
    assert!(Image::new(2, 2, vec![0; 11]).is_err() && Image::new(0, 2, Vec::new()).is_err());
}
