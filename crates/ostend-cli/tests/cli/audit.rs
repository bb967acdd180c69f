//! `audit`.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::support::{Sandbox, scene, thing};

/// A sign, then two to four people who each have a helmet.
fn sites() -> Vec<Value> {
    let mut random = Pcg64::seed_from_u64(1);
    let site = |id: usize| {
        let (mut objects, people) = (Vec::new(), random.random_range(2..=4));
        let mut near = |value: f64| value * random.random_range(0.9..1.1);
        objects.push(thing("sign", [near(500.0), near(80.0)], [near(150.0), near(50.0)]));
        for at in 0..people {
            let (x, y, height) = (near(100.0) + 220.0 * f64::from(at), near(600.0), near(300.0));
            objects.push(thing("person", [x, y], [near(100.0), height]));
            objects.push(thing("helmet", [x, y - near(0.4) * height], [near(30.0), near(20.0)]));
        }
        scene(id, objects)
    };
    (0..200).map(site).collect()
}

#[test]
fn sound_annotations_have_no_strong_finding_and_planted_faults_come_first() {
    let (sandbox, mut all) = (Sandbox::new(), sites());
    sandbox.write_lines("sound.jsonl", &all);
    assert!(sandbox.succeeds("audit sound.jsonl --json").lines().iter().all(|it| it["score"].as_f64().unwrap() < 0.5));

    let mut change = |at: usize, change: fn(&mut Vec<Value>)| change(all[at]["objects"].as_array_mut().unwrap());
    change(10, |it| it.insert(2, it[1].clone()));
    change(20, |it| it[0] = thing("sign", [500.0, 80.0], [600.0, 150.0]));
    change(30, |it| it[0] = thing("sign", [500.0, 930.0], [150.0, 50.0]));
    change(40, |it| it[2]["attributes"]["class"] = "person".into());
    change(50, |it| drop(it.remove(1)));
    change(60, |it| drop(it.remove(0)));
    sandbox.write_lines("faulty.jsonl", &all);
    let found = sandbox.succeeds("audit faulty.jsonl --json --report audit.html").lines();
    assert!(found.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    for (id, kind, objects, said) in [
        ("10", "doubled", json!([2, 1]), "person"),
        ("20", "size", json!([0]), "larger"),
        ("30", "place", json!([0]), "sign"),
        ("40", "class", json!([2]), "class helmet"),
        ("50", "alone", json!([1]), "no person"),
        ("60", "count", json!([]), "no sign"),
    ] {
        let own = found
            .iter()
            .take(10)
            .find(|it| it["id"] == id && it["kind"] == kind)
            .unwrap_or_else(|| panic!("{id}: {found:#?}"));
        let why = own["why"].as_str().unwrap();
        assert!(
            own["objects"] == objects
                && why.contains(said)
                && sandbox.read("audit.html").contains(&why.replace('>', "&gt;")),
            "{own}"
        );
    }
}

#[test]
fn names_stay_text_and_an_input_is_never_the_report() {
    let (sandbox, twice) = (Sandbox::new(), thing("<b>x", [50.0; 2], [20.0; 2]));
    sandbox.write_lines("a.jsonl", &[scene("<script>\t", vec![twice.clone(), twice])]);
    assert_eq!(sandbox.succeeds("audit a.jsonl --report audit.html").out.matches('\t').count(), 2);
    let page = sandbox.read("audit.html");
    assert!(page.contains("&lt;script") && !page.contains("<script") && !page.contains("<b>x"));
    sandbox.fails("audit a.jsonl --report a.jsonl", &["a.jsonl"]);
    sandbox.write_lines("empty.jsonl", &[scene("a", Vec::new())]);
    sandbox.fails("audit empty.jsonl", &["empty.jsonl", "give annotations"]);
}
