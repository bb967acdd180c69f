use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::world::{Task, agreement, rule};

const DARK_DOG: &str = "some x: class(x) = dog and tint(x) = dark";

#[test]
fn wrong_labels_are_named_and_not_memorised() {
    let mut task = Task::new(DARK_DOG, 30, 30);
    let wrong = [4, 17, 45];
    wrong.iter().for_each(|&at| task.labels[at] ^= true);
    let inference = task.infer();
    assert_eq!(agreement(&inference.shown().rule, &rule(DARK_DOG)), 1.0, "{}", inference.shown().rule);
    let mut suspects: Vec<usize> = inference.suspects.iter().map(|suspect| suspect.example).collect();
    suspects.sort_unstable();
    assert_eq!((&suspects[..], &inference.misses[..]), (&wrong[..], &wrong[..]));
    assert!(inference.trusted && (0.03..0.09).contains(&inference.noise), "{}", inference.noise);
}

#[test]
fn random_labels_give_no_rule_worth_trusting() {
    for (seed, positives, negatives) in [(0, 5, 20), (1, 10, 10), (2, 20, 40), (3, 200, 200)] {
        let mut task = Task::new(DARK_DOG, positives, negatives);
        task.labels.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
        let inference = task.infer();
        assert!(!inference.trusted && inference.suspects.is_empty(), "{}", inference.shown().rule);
    }
}

#[test]
fn a_confounded_attribute_raises_a_shortcut_warning() {
    let neither = "every x: not class(x) = dog and not tint(x) = dark";
    let task = Task::between("(some x: class(x) = dog) and (some x: tint(x) = dark)", neither, 12, 12);
    assert!(task.infer().hypotheses.iter().any(|rival| !rival.shortcut.is_empty()));
    assert!(Task::new(DARK_DOG, 30, 30).infer().hypotheses.iter().all(|rival| rival.shortcut.is_empty()));
}

#[test]
fn the_same_scene_under_both_labels_is_reported() {
    let mut task = Task::new(DARK_DOG, 10, 10);
    task.scenes[13].objects = task.scenes[2].objects.iter().rev().cloned().collect();
    assert_eq!(task.infer().indistinguishable, [(2, 13)]);
}
