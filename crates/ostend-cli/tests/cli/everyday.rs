//! Scenes of named things, as photos have them: few examples, weak cues, honest doubt.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::support::{Sandbox, column, labelled, objects};

const THINGS: [&str; 16] = [
    "cup", "dog", "sink", "oven", "fork", "bowl", "bed", "lamp", "car", "tree", "kite", "book", "vase", "bus", "cow",
    "key",
];

fn thing(class: &str, random: &mut Pcg64) -> Value {
    let ([x, y], side) = ([(); 2].map(|()| random.random_range(0..300_u32)), 8 << random.random_range(0..6_u32));
    json!({"box": [x, y, x + side, y + side], "attributes": {"class": class}})
}

/// Endless scenes, in which the thing at each position of [`THINGS`] occurs with its `chance`.
fn scenes(seed: u64, chance: impl Fn(usize) -> f64) -> impl Iterator<Item = Value> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..).map(move |index| {
        let present: Vec<_> = (0..THINGS.len()).filter(|&at| random.random_bool(chance(at))).collect();
        let objects: Vec<_> = present.into_iter().map(|at| thing(THINGS[at], &mut random)).collect();
        json!({"id": format!("{seed}-{index}.jpg"), "width": 600, "height": 600, "objects": objects})
    })
}

fn usual(seed: u64) -> impl Iterator<Item = Value> {
    scenes(seed, |at| if at < 2 { 0.5 } else { 0.15 })
}

fn has(scene: &Value, class: &str) -> bool {
    objects(scene).iter().any(|object| object["attributes"]["class"] == class)
}

/// Examples of "a cup and no dog", the positives first.
fn cup_and_no_dog(seed: u64, each: usize) -> Vec<Value> {
    let class = |label| {
        let members = usual(seed).filter(move |it| (has(it, "cup") && !has(it, "dog")) == label);
        members.take(each).map(move |it| labelled(it, label))
    };
    class(true).chain(class(false)).collect()
}

/// Scenes in which each thing of one group is more common than usual, and none is decisive.
fn room(seed: u64, group: usize, label: Value, count: usize) -> Vec<Value> {
    let scenes = scenes(10 * seed + group as u64, move |at| if at / 5 == group { 0.5 } else { 0.15 });
    scenes.take(count).map(|scene| labelled(scene, label.clone())).collect()
}

fn learn(sandbox: &Sandbox, examples: &[Value], flags: &str) -> Value {
    sandbox.write_lines("examples.jsonl", examples);
    sandbox.succeeds(&format!("learn examples.jsonl --out rule.json --json --budget 2e8 {flags}")).json()
}

/// The percentage of right answers, and the mean probability that is given to the answers.
fn test(sandbox: &Sandbox, query: &[Value]) -> (f64, f64) {
    sandbox.write_lines("query.jsonl", query);
    let (mut right, mut sure) = (0.0, 0.0);
    for (answer, scene) in sandbox.succeeds("classify rule.json query.jsonl --json").lines().iter().zip(query) {
        let probability = answer["probability"].as_f64().unwrap();
        right += f64::from(answer["label"] == scene["label"]);
        sure += if answer["label"] == false { 1.0 - probability } else { probability };
    }
    (100.0 * right / query.len() as f64, 100.0 * sure / query.len() as f64)
}

#[track_caller]
fn assert_honest(learnt: &Value, (right, sure): (f64, f64)) {
    let [low, high] = ["expected_low", "expected_high"].map(|end| learnt[end].as_f64().unwrap());
    assert!((low..=high).contains(&right) && high - low < 25.0, "{right} is outside {low} to {high}");
    assert!((right - sure).abs() < 6.0, "{right}% right, and {sure}% sure");
    let concepts = learnt["concepts"].as_array().unwrap();
    assert!(concepts.iter().all(|it| it["diagnosis"]["suspects"] == json!([])), "{}", learnt["rule"]);
}

#[test]
fn a_few_examples_give_the_plain_rule() {
    let sandbox = Sandbox::new();
    for seed in 0..4 {
        let learnt = learn(&sandbox, &cup_and_no_dog(seed, 20), "");
        assert_eq!(learnt["english"], "There is a cup and no dog.");
        assert_honest(&learnt, test(&sandbox, &cup_and_no_dog(9, 50)));
    }
}

#[test]
fn weak_cues_give_a_card_that_can_be_typed_and_blame_no_label() {
    let sandbox = Sandbox::new();
    let draw = |seed, each| [room(seed, 0, true.into(), each), room(seed, 1, false.into(), each)].concat();
    let learnt = learn(&sandbox, &draw(1, 100), "");
    assert_eq!(learnt["concepts"][0]["doubts"][0]["kind"], "weak_cues");
    let (right, sure) = test(&sandbox, &draw(2, 300));
    assert_honest(&learnt, (right, sure));
    assert!(sandbox.succeeds("classify rule.json query.jsonl --why").out.contains("it scores "));

    sandbox.succeeds(&format!("rule '{}' --out rule.json", learnt["rule"].as_str().unwrap()));
    assert_eq!(test(&sandbox, &draw(2, 300)).0, right);
    learn(&sandbox, &draw(1, 100), "--forbid card");
    assert!(test(&sandbox, &draw(2, 300)).0 < right - 3.0);
}

#[test]
fn classes_of_weak_cues_are_decided_together() {
    let sandbox = Sandbox::new();
    let draw = |seed, each| [0, 1, 2].map(|at| room(seed, at, ["hall", "den", "yard"][at].into(), each)).concat();
    let learnt = learn(&sandbox, &draw(1, 80), "");
    let (right, sure) = test(&sandbox, &draw(2, 200));
    assert!(right > 72.0, "{right}");
    assert_honest(&learnt, (right, sure));
}

#[test]
fn an_untrusted_rule_is_never_sure() {
    let sandbox = Sandbox::new();
    let arbitrary: Vec<_> = usual(4).take(30).zip(0..).map(|(scene, at)| labelled(scene, at % 2 == 0)).collect();
    let learnt = learn(&sandbox, &arbitrary, "");
    assert!(
        learnt["concepts"][0]["diagnosis"]["trusted"] == false && learnt["expected_accuracy"].as_f64() < Some(75.0)
    );
    let printed = sandbox.succeeds("classify rule.json examples.jsonl").out;
    assert!(!printed.contains("1.00") && !printed.contains("0.00"), "{printed}");
}

#[test]
fn one_flipped_label_in_forty_is_mostly_pointed_out() {
    let is_found = |&seed: &u64| {
        let mut examples = cup_and_no_dog(seed, 20);
        examples[3]["label"] = false.into();
        let learnt = learn(&Sandbox::new(), &examples, "");
        column(learnt["concepts"][0]["diagnosis"]["suspects"].as_array().unwrap(), "position") == [3]
    };
    assert!((0..10).filter(is_found).count() >= 7);
}

#[test]
fn a_weak_box_is_no_wrong_label_and_grows_no_clause() {
    let mut examples = cup_and_no_dog(1, 30);
    let (mut cup, mut dog) = (examples[0]["objects"][0].take(), thing("dog", &mut Pcg64::seed_from_u64(0)));
    (cup["score"], dog["score"]) = (0.4.into(), 0.55.into());
    examples[0]["objects"][0] = cup;
    examples[1]["objects"].as_array_mut().unwrap().push(dog);
    let learnt = learn(&Sandbox::new(), &examples, "");
    assert_eq!(learnt["english"], "There is a cup and no dog.");
    assert_eq!(learnt["concepts"][0]["diagnosis"]["suspects"], json!([]));
}

#[test]
fn the_order_of_examples_and_objects_changes_nothing() {
    let (sandbox, mut examples, mut random) = (Sandbox::new(), cup_and_no_dog(5, 3), Pcg64::seed_from_u64(0));
    let said = |learnt: Value| {
        let (shown, rivals) = (&learnt["concepts"][0], learnt["concepts"][0]["rivals"].as_array().unwrap());
        (learnt["rule"].clone(), shown["probability"].clone(), column(rivals, "rule"))
    };
    let first = said(learn(&sandbox, &examples, ""));
    for _ in 0..4 {
        examples.shuffle(&mut random);
        examples.iter_mut().for_each(|scene| scene["objects"].as_array_mut().unwrap().shuffle(&mut random));
        assert_eq!(said(learn(&sandbox, &examples, "")), first);
    }
}

#[test]
fn an_identifier_stays_out_of_every_rule() {
    let (sandbox, mut examples) = (Sandbox::new(), cup_and_no_dog(1, 8));
    let all = examples.iter_mut().flat_map(|scene| scene["objects"].as_array_mut().unwrap());
    all.zip(0..).for_each(|(object, at)| object["attributes"]["serial"] = format!("n{at}").into());
    sandbox.write_lines("examples.jsonl", &examples);
    assert!(sandbox.succeeds("learn examples.jsonl --out rule.json").err.contains("`serial` only tells objects apart"));
    assert!(!sandbox.succeeds("explain rule.json").out.contains("serial(x)"));
}

#[test]
fn a_definition_that_fits_exactly_wins() {
    let define = "--define 'tidy() = (some x: class(x) = cup) and (no x: class(x) = dog) and count(x) < 99'";
    let learnt = learn(&Sandbox::new(), &cup_and_no_dog(1, 5), define);
    assert_eq!(learnt["concepts"][0]["rule"], "tidy()");
}

#[test]
fn large_counts_are_learnt() {
    let mut random = Pcg64::seed_from_u64(0);
    let mut herd = |(scene, size): (Value, usize)| {
        let mut scene = labelled(scene, size >= 25);
        scene["objects"] = (0..size).map(|_| thing("cow", &mut random)).collect();
        scene
    };
    let examples: Vec<_> = usual(0).zip(10..40).map(&mut herd).collect();
    assert!(learn(&Sandbox::new(), &examples, "")["rule"].as_str().unwrap().ends_with(">= 25"));
}

#[test]
fn the_annotations_other_images_are_the_pool_but_never_a_query() {
    let (sandbox, examples) = (Sandbox::new(), cup_and_no_dog(1, 15));
    let all: Vec<_> = examples.iter().cloned().chain(usual(2).filter(|it| !objects(it).is_empty()).take(150)).collect();
    sandbox.write_lines("all.jsonl", &all);
    let rows = |every: usize| {
        let rows = examples.iter().skip(every).step_by(2).map(|it| format!("{},{}\n", it["id"], it["label"]));
        format!("image,label\n{}", rows.collect::<String>())
    };
    sandbox.write("suite/support/task.csv", rows(0));
    sandbox.write("suite/query/task.csv", rows(1));
    let said = |line: &str| sandbox.succeeds(&format!("{line} --annotations all.jsonl")).err;
    assert!(said("learn suite/support/task.csv --out rule.json").contains("the pool is 165 other images"));
    assert!(!said("learn suite/support/task.csv --out rule.json --no-pool").contains("pool"));
    assert!(said("evaluate suite").contains("the pool is 150 other images"));
}
