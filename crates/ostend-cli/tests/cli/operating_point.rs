//! `--threshold` and `--unsure`.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, labelled, scene, thing};

/// Its rule gives the four scenes the probabilities 1, 0.7, 0.3 and 0.
fn doubtful() -> Sandbox {
    let sandbox = Sandbox::new();
    let rules = [("cat", 0.7), ("dog", 0.3)]
        .map(|(it, share)| json!({"program": format!("some x: class(x) = {it}"), "probability": share}));
    let file =
        json!({"format": "ostend-rule", "version": 2, "vocabulary": "relational", "concepts": [{"rules": rules}]});
    sandbox.write("rule.json", file.to_string());
    let of = |(id, classes): (usize, &[&str])| {
        labelled(scene(format!("{id}.png"), classes.iter().map(|it| thing(it, [50.0; 2], [9.0; 2])).collect()), id < 3)
    };
    let scenes = [&["cat", "dog"][..], &["cat"], &["dog"], &[]].into_iter().enumerate().map(of);
    sandbox.write_lines("checked.jsonl", &Vec::from_iter(scenes));
    sandbox
}

fn answers(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.succeeds(&format!("classify rule.json checked.jsonl --json {flags}")).lines()
}

#[test]
fn a_threshold_moves_the_answers_and_not_the_probabilities() {
    let sandbox = doubtful();
    let plain = answers(&sandbox, "");
    for (flags, trues) in [("", 2), ("--threshold 0.2", 3), ("--threshold 0.8", 1), ("--threshold 0", 4)] {
        let found = answers(&sandbox, flags);
        assert_eq!(column(&found, "label"), Vec::from_iter((0..4).map(|at| at < trues)), "{flags}");
        assert_eq!(column(&found, "probability"), column(&plain, "probability"));
    }
    assert!(answers(&sandbox, "--threshold 0.2 --why")[2]["why"].as_str().unwrap().contains("overrules"));
    assert_eq!(sandbox.run("classify rule.json checked.jsonl --threshold 30").code, Some(2));
}

#[test]
fn doubtful_images_are_set_aside_in_every_output() {
    let sandbox = doubtful();
    (0..4).for_each(|at| image::GrayImage::new(1 + at, 1).save(sandbox.path(&format!("{at}.png"))).unwrap());
    let found = answers(&sandbox, "--unsure 0.8 --csv answers.csv --copy-to sorted");
    assert_eq!(column(&found, "label"), [json!(true), json!("unsure"), json!("unsure"), json!(false)]);
    assert_eq!(column(&found, "leaning"), [json!(null), json!(true), json!(false), json!(null)]);
    assert!(sandbox.read("answers.csv").contains("1.png,unsure,0.7"));
    assert!(
        ["true/0", "unsure/1", "unsure/2", "false/3"]
            .iter()
            .all(|it| sandbox.path(&format!("sorted/{it}.png")).exists())
    );

    let two = String::from_iter(sandbox.read("checked.jsonl").split_inclusive('\n').take(2));
    sandbox.write("two.jsonl", two);
    let code = |flags: &str| sandbox.run(&format!("classify rule.json two.jsonl {flags}")).code;
    assert_eq!(code("--fail-on false"), Some(0));
    assert_eq!(code("--fail-on false --unsure 0.8"), Some(3));
    assert_eq!(code("--fail-on unsure --unsure 0.8"), Some(3));
    assert_eq!(code("--fail-on unsure --unsure 0.6"), Some(0));
}

#[test]
#[cfg(unix)]
fn the_guide_runs_and_the_report_draws_the_trade() {
    let sandbox = doubtful();
    let ran = crate::manual::follow(&sandbox, include_str!("../../../../docs/how-to/operating-point.md"), &[]);
    assert_eq!(ran.code, Some(3), "{}", ran.err);
    assert!(sandbox.read("checked.html").contains("<polyline"));
}
