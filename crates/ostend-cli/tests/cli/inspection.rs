//! Checklists from good examples alone.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

use crate::support::{Sandbox, column, labelled, scene, thing};

type Parts = Vec<(&'static str, [f64; 2])>;

fn good() -> Parts {
    let screws = [[0.0, 0.0], [200.0, 0.0], [0.0, 120.0], [200.0, 120.0]].map(|at| ("screw", at));
    screws.into_iter().chain([("label", [60.0, 30.0]), ("fuse", [150.0, 40.0]), ("plug", [110.0, 90.0])]).collect()
}

/// The parts, shifted, scaled, turned and a little shaken.
fn board(seed: u64, parts: &Parts) -> Value {
    let mut random = Pcg64::seed_from_u64(seed);
    let (scale, (sin, cos)) = (random.random_range(0.7..1.5), random.random_range(0.0..6.3_f64).sin_cos());
    let part = |&(class, place): &(&str, [f64; 2])| {
        let [x, y] = place.map(|it| scale * (it + random.random_range(-1.0..1.0)));
        thing(class, [500.0 + x * cos - y * sin, 500.0 + x * sin + y * cos], [20.0 * scale; 2])
    };
    scene(seed, parts.iter().map(part).collect())
}

fn with_checklist() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_lines("good.json", &Vec::from_iter((0..4).map(|seed| board(seed, &good()))));
    sandbox.succeeds("learn good.json --inspect --out checklist.json");
    sandbox
}

fn answers(sandbox: &Sandbox, rule: &str, parts: &Parts) -> Vec<Value> {
    sandbox.write_lines("batch.json", &Vec::from_iter((10..30).map(|seed| board(seed, parts))));
    sandbox.succeeds(&format!("classify {rule} batch.json --why --json")).lines()
}

#[test]
fn good_boards_pass_in_any_pose_and_each_fault_is_named() {
    let sandbox = with_checklist();
    assert_eq!(column(&answers(&sandbox, "checklist.json", &good()), "label"), [true; 20]);
    let changed = |change: fn(&mut Parts)| {
        let mut parts = good();
        change(&mut parts);
        parts
    };
    for (parts, said) in [
        (changed(|it| it.drain(..1).for_each(drop)), "expected 4 screw, found 3"),
        (changed(|it| it.push(("fuse", [30.0, 80.0]))), "expected 1 fuse, found 2"),
        (changed(|it| it.push(("hair", [30.0, 80.0]))), "hair"),
        (changed(|it| (it[4].0, it[5].0) = (it[5].0, it[4].0)), "label"),
        (changed(|it| it[6].1 = [60.0, 90.0]), "plug"),
        (changed(|it| it.iter_mut().for_each(|it| it.1[0] *= -1.0)), ""),
    ] {
        for answer in answers(&sandbox, "checklist.json", &parts) {
            let why = answer["why"].as_str().unwrap();
            assert!(
                answer["label"] == false && answer["probability"].as_f64().unwrap() < 0.5 && why.contains(said),
                "{answer}"
            );
        }
    }
}

#[test]
fn the_place_of_a_missing_part_is_boxed() {
    let (sandbox, mut whole) = (with_checklist(), board(9, &good()));
    let removed = whole["objects"].as_array_mut().unwrap().remove(5);
    sandbox.write_lines("batch.json", &[whole]);
    let answer = sandbox.succeeds("classify checklist.json batch.json --why --json").json();
    let centre = |edges: &Value| [0, 1].map(|at| edges[at].as_f64().unwrap().midpoint(edges[at + 2].as_f64().unwrap()));
    let (found, expected) = (centre(&answer["places"][0]), centre(&removed["box"]));
    assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < 5.0, "{answer} {removed}");
}

#[test]
fn a_checklist_can_be_typed_again_and_loosened() {
    let (sandbox, mut moved) = (with_checklist(), good());
    moved[6].1 = [60.0, 90.0];
    let text = sandbox.succeeds("explain checklist.json --json").json()["rule"].as_str().unwrap().to_owned();
    sandbox.succeeds(&format!("rule '{text}' --from checklist.json --out typed.json"));
    assert_eq!(answers(&sandbox, "typed.json", &moved), answers(&sandbox, "checklist.json", &moved));
    sandbox.succeeds("learn good.json --inspect --forbid layout --out loose.json");
    assert_eq!(column(&answers(&sandbox, "loose.json", &moved), "label"), [true; 20]);
}

#[test]
fn a_count_that_varies_gets_room_and_what_lies_in_what_is_checked() {
    let tray = |seed: u64, is_spilt: bool| {
        let mut random = Pcg64::seed_from_u64(seed);
        let cup = |at: u8| {
            let place = [100.0 + 150.0 * f64::from(at), random.random_range(100.0..800.0)];
            let pill = [place[0], place[1] + if is_spilt && at == 0 { 90.0 } else { 0.0 }];
            [thing("cup", place, [60.0; 2]), thing("pill", pill, [10.0; 2])]
        };
        scene(seed, (0..3 + seed as u8 % 3).flat_map(cup).collect())
    };
    let sandbox = Sandbox::new();
    sandbox.write_lines("good.json", &Vec::from_iter((0..6).map(|seed| tray(seed, false))));
    sandbox.write_lines("batch.json", &Vec::from_iter((6..12).map(|seed| tray(seed, seed >= 9))));
    sandbox.succeeds("learn good.json --inspect --out checklist.json");
    let answers = sandbox.succeeds("classify checklist.json batch.json --json").lines();
    assert_eq!(column(&answers, "label"), [true, true, true, false, false, false]);
}

#[test]
fn bad_examples_are_scored_and_not_learnt_from() {
    let sandbox = with_checklist();
    let examples = (0..4).map(|seed| labelled(board(seed, &good()), true));
    sandbox
        .write_lines("both.json", &Vec::from_iter(examples.chain([labelled(board(5, &good()[1..].to_vec()), false)])));
    let learnt = sandbox.succeeds("learn both.json --inspect --out other.json --json").json();
    assert_eq!(learnt["rule"], sandbox.succeeds("explain checklist.json --json").json()["rule"]);
    assert_eq!(learnt["concepts"][0]["confusion"]["true_negatives"], 1);

    sandbox.write_lines("classes.json", &[labelled(board(1, &good()), "a"), labelled(board(2, &good()), "b")]);
    sandbox.fails("learn classes.json --inspect --out other.json", &["classes.json", "good ones alone"]);
    sandbox.write_lines("empty.json", &[scene("a", Vec::new())]);
    sandbox.fails("learn empty.json --inspect --out other.json", &["empty.json", "nothing to check"]);
}

#[test]
#[cfg(unix)]
fn the_guide_runs() {
    let sandbox = with_checklist();
    answers(&sandbox, "checklist.json", &good()[1..].to_vec());
    let ran = crate::manual::follow(&sandbox, include_str!("../../../../docs/how-to/inspect.md"), &[]);
    assert!(ran.code == Some(0) && sandbox.read("batch.html").contains("expected 4 screw, found 3"), "{}", ran.err);
}
