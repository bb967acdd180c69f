use ostend_neural::recognition::{Choice, Example, Lesson, Recognition};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::with_threads;

fn names(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

fn network() -> Recognition {
    Recognition::new(3, names("root value"), names("a b c some every"), 7)
}

/// "Some object has this value" or "every object has it", with the two choices of that program.
fn lesson(rng: &mut Pcg64) -> Lesson {
    let (value, every) = (rng.random_range(0..3), rng.random_bool(0.5));
    let mut examples = Vec::new();
    while examples.len() < 12 {
        let values: Vec<usize> = (0..rng.random_range(2..4)).map(|_| rng.random_range(0..3)).collect();
        let label = if every { values.iter().all(|&v| v == value) } else { values.contains(&value) };
        if label == (examples.len() % 2 == 0) {
            let objects = values.iter().map(|&v| (0..3).map(|i| f32::from(u8::from(i == v))).collect()).collect();
            examples.push(Example { objects, label });
        }
    }
    let choices = vec![
        Choice { context: 0, child: 3 + usize::from(every), allowed: vec![3, 4], count: 1.0 },
        Choice { context: 1, child: value, allowed: vec![0, 1, 2], count: 1.0 },
    ];
    Lesson { examples, choices }
}

fn lessons(count: usize, seed: u64) -> Vec<Lesson> {
    let rng = &mut Pcg64::seed_from_u64(seed);
    (0..count).map(|_| lesson(rng)).collect()
}

fn trained(steps: usize) -> Recognition {
    let mut network = network();
    network.train(&lessons(200, 1), &[], steps, 0).expect("training");
    network
}

#[test]
fn learns_the_program_of_an_unseen_task() {
    let unseen = lessons(40, 2);
    assert!((network().loss(&unseen, &[]).unwrap() - 6f32.ln() / 2.0).abs() < 1e-4);
    let loss = trained(120).loss(&unseen, &[]).unwrap();
    assert!(loss < 0.1, "{loss}");
}

#[test]
fn an_untrained_network_leaves_the_prior_as_it_is() {
    let mut lessons = lessons(1, 3);
    assert_eq!(network().logits(&lessons[0].examples).unwrap(), [0.0; 10]);
    lessons[0].choices = vec![Choice { context: 1, child: 0, allowed: vec![0, 2], count: 2.0 }];
    let prior = [0.0, 0.0, 0.0, 0.0, 0.0, 3f32.ln(), 9.0, 0.0, f32::NEG_INFINITY, 0.0];
    assert!((network().loss(&lessons, &prior).unwrap() + 0.75f32.ln()).abs() < 1e-5);
}

#[test]
fn order_and_threads_change_nothing() {
    let network = with_threads(1, || trained(10));
    assert!(network.to_bytes() == with_threads(3, || trained(10)).to_bytes());
    let mut examples = lessons(1, 4).remove(0).examples;
    let logits = network.logits(&examples).unwrap();
    examples.reverse();
    examples.iter_mut().for_each(|example| example.objects.reverse());
    assert_eq!(network.logits(&examples).unwrap(), logits);
    let empty = network.logits(&[Example { objects: Vec::new(), label: false }]).unwrap();
    assert!(empty.iter().all(|logit| logit.is_finite()) && empty != logits);
}

#[test]
fn a_revision_keeps_what_was_learnt_by_name() {
    let (mut network, examples) = (trained(10), lessons(1, 5).remove(0).examples);
    let before = network.logits(&examples).unwrap();
    network.revise(names("value other"), names("new c a"));
    assert_eq!(network.logits(&examples).unwrap()[..3], [0.0, before[7], before[5]]);
    let choices = vec![Choice { context: 1, child: 0, allowed: vec![0, 1, 2], count: 1.0 }];
    assert!(network.train(&[Lesson { examples, choices }], &[], 40, 0).unwrap() < 0.2);
}

#[test]
fn reads_the_golden_file() {
    let golden = include_bytes!("../golden/recognition-v1.safetensors");
    let network = Recognition::from_bytes(golden).unwrap();
    assert!(network.loss(&lessons(40, 2), &[]).unwrap() < 0.1);
    assert!(network.to_bytes() == golden);
}

#[test]
fn damage_and_misuse_get_clear_errors() {
    let whole = network().to_bytes();
    let mut flipped = whole.clone();
    flipped[whole.len() - 99] ^= 1;
    let mut newer = whole.clone();
    let version = br#"version\":1"#;
    newer[whole.windows(version.len()).position(|window| window == version).unwrap() + version.len() - 1] = b'2';
    for (bytes, reason) in
        [(&whole[..whole.len() / 2], "damaged"), (&[], "damaged"), (&flipped, "checksum"), (&newer, "upgrade")]
    {
        let message = Recognition::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    let message = ostend_neural::detector::Detector::from_bytes(&whole).unwrap_err().to_string();
    assert_eq!(message, "these weights are a recognition network, not a detector");
    let message = network().logits(&[Example { objects: vec![vec![1.0]], label: true }]).unwrap_err().to_string();
    assert!(message.contains("another schema"), "{message}");
}

#[test]
fn a_loss_that_is_not_finite_stops_training_and_keeps_the_weights() {
    let (mut network, mut lessons) = (network(), lessons(1, 6));
    lessons[0].examples[0].objects[0] = vec![f32::MAX; 3];
    let message = network.train(&lessons, &[], 5, 0).unwrap_err().to_string();
    assert!(message.starts_with("training stopped at step 1: the loss is not finite"), "{message}");
    assert!(network.to_bytes() == self::network().to_bytes());
}
