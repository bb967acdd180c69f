//! The search finds rules about belonging, measures, poses and the scene's own values unaided.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::support::{Sandbox, column, labelled, scene, thing};

/// Learns from `each` scenes of each label, and gives the rule if it is right on 95 of 100 others.
#[track_caller]
fn learnt(each: usize, draw: impl Fn(&mut Pcg64, bool) -> Vec<Value>) -> String {
    let (sandbox, mut random) = (Sandbox::new(), Pcg64::seed_from_u64(1));
    let all =
        Vec::from_iter((0..2 * each + 100).map(|at| labelled(scene(at, draw(&mut random, at % 2 == 0)), at % 2 == 0)));
    let (examples, tests) = all.split_at(2 * each);
    sandbox.write_lines("examples.jsonl", examples);
    sandbox.write_lines("tests.jsonl", tests);
    let rule = sandbox.succeeds("learn examples.jsonl --out rule.json --json").json()["rule"].to_string();
    let answers = column(&sandbox.succeeds("classify rule.json tests.jsonl --json").lines(), "label");
    let right = answers.iter().zip(tests).filter(|(answer, scene)| **answer == scene["label"]).count();
    assert!(right >= 95, "{rule}: {right}");
    rule
}

#[test]
fn each_has_one_of_its_own() {
    // Two people stand so close that one helmet is on both; the fault is that theirs lies on the ground or in a hand.
    let rule = learnt(15, |random, label| {
        let (mut objects, fault) = (Vec::new(), random.random_range(0..3));
        for pair in 0..random.random_range(1..=3) {
            let (x, y) = (150.0 + 300.0 * f64::from(pair), random.random_range(300.0..600.0));
            for (shift, is_last) in [(0.0, false), (15.0, true)] {
                let is_off = !label && pair == 0 && is_last;
                let down = if is_off { [0.0, 110.0, 300.0][fault] } else { random.random_range(-140.0..-100.0) };
                objects.push(thing("person", [x + shift, y], [100.0, 300.0]));
                objects.push(thing("helmet", [x + shift, y + down], [30.0, 20.0]));
            }
        }
        objects.extend(
            (0..random.random_range(0..3))
                .map(|_| thing("helmet", [random.random_range(50.0..950.0), 950.0], [30.0, 20.0])),
        );
        objects
    });
    assert!(rule.contains("own y") && rule.contains("in_top_"), "{rule}");
}

fn scattered(random: &mut Pcg64, class: &str, count: usize, side: f64) -> Vec<Value> {
    Vec::from_iter((0..count).map(|_| thing(class, [(); 2].map(|()| random.random_range(150.0..850.0)), [side; 2])))
}

#[test]
fn one_count_is_a_multiple_of_another() {
    let rule = learnt(30, |random, label| {
        let few = random.random_range(1..=8);
        let many = if label { 3 * few + random.random_range(1..4) } else { 3 * few - random.random_range(0..3) };
        [scattered(random, "seed", many, 20.0), scattered(random, "weed", few, 20.0)].concat()
    });
    assert!(rule.contains('*'), "{rule}");
}

#[test]
fn a_total_is_over_a_bound() {
    let rule = learnt(30, |random, label| {
        let (count, total) =
            (random.random_range(1..=9_u8), random.random_range(if label { 5e4..7e4 } else { 2e4..4e4 }));
        scattered(random, "stain", count.into(), (total / f64::from(count)).sqrt())
    });
    assert!(rule.contains("sum("), "{rule}");
}

#[test]
fn one_is_large_for_its_like() {
    let rule = learnt(30, |random, label| {
        let (side, count) = (random.random_range(10.0..90.0), random.random_range(4..12));
        let odd = side * random.random_range(if label { 1.6..2.0 } else { 0.9..1.2 });
        [scattered(random, "grain", count, side), scattered(random, "grain", 1, odd)].concat()
    });
    assert!(rule.contains("median(") || rule.contains("area_ratio("), "{rule}");
}

#[test]
fn a_joint_is_bent_wherever_the_figure_is_and_however_it_is_turned() {
    let rule = learnt(15, |random, label| {
        let bend = random.random_range(if label { 50.0..90.0 } else { 130.0..175.0_f64 }).to_radians();
        let (turn, size) = (random.random_range(0.0..6.3_f64), random.random_range(30.0..120.0));
        let knee = [(); 2].map(|()| random.random_range(300.0..700.0));
        let mut end = |angle: f64| {
            let length = size * random.random_range(0.5..2.0);
            [knee[0] + length * angle.cos(), knee[1] + length * angle.sin()]
        };
        let points = json!({"hip": end(turn), "knee": knee, "ankle": end(turn + bend)});
        vec![json!({"points": points, "attributes": {"class": "leg"}})]
    });
    assert!(rule.contains("angle(") && rule.contains("knee"), "{rule}");
}

#[test]
fn a_column_is_used_only_if_it_is_named_and_is_read_again_by_itself() {
    let sandbox = Sandbox::new();
    let rows = (0..30).map(|at| format!("{at}.jpg,{},{},{}\n", at >= 15, 20 + at, at >= 15));
    sandbox.write("labels.csv", format!("image,label,heat,leak\n{}", String::from_iter(rows)));
    let tags = (0..30).map(|at| format!("{at}.jpg,{},1\n", at % 2));
    sandbox.write("tags.csv", format!("image,cat,dog\n{}", String::from_iter(tags)));
    let rule = |flags: &str| {
        sandbox.succeeds(&format!("learn labels.csv --annotations tags.csv --out rule.json --json {flags}")).json()["rule"].to_string()
    };
    assert!(!rule("").contains("scene"));
    assert!(rule("--columns heat").starts_with("\"scene heat >"));
    sandbox.write("new.csv", "image,heat\n0.jpg,45\n29.jpg,21\n");
    let answers = sandbox.succeeds("classify rule.json new.csv --annotations tags.csv --json").lines();
    assert_eq!(column(&answers, "label"), [true, false]);
}
