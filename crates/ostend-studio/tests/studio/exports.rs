//! What is exported, and what the command line makes of it.

use std::fs;
use std::path::Path;

use ostend::{Control, LearnOptions, Rule};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{IMAGES, Running, annotated, has_red, loader, name, text};

const LESSON: &str = include_str!("../golden/lesson-v1.jsonl");

fn learnt_from(examples: &str, folder: &Path) -> ostend::Result<Rule> {
    fs::write(folder.join("examples.jsonl"), examples).unwrap();
    ostend::learn(&loader().read_examples(folder.join("examples.jsonl"))?, &LearnOptions::default(), &Control::new())
}

#[test]
fn exports_hold_the_rule_that_is_shown() {
    let scratch = tempdir().unwrap();
    let input = annotated(scratch.path());
    let studio = Running::on(&input);
    studio.get("/api/export/rule.json").assert_refused(409, "no rule yet");
    let state = studio.teach(12);
    let export = |name: &str| studio.get(&format!("/api/export/{name}")).text();

    let rule = Rule::from_json(&export("rule.json"), &Default::default()).unwrap();
    assert_eq!(rule.to_string(), text(&state["rule"]["rule"]));
    let predictions = rule.classify(&loader().read(&input).unwrap(), &Control::new()).unwrap();
    let table = export("predictions.csv");
    assert_eq!(table.lines().count(), IMAGES + 1);
    for (number, (row, prediction)) in table.lines().skip(1).zip(predictions).enumerate() {
        assert!(row.starts_with(&format!("{},{},", name(number), prediction.label.unwrap())), "{row}");
    }
    assert!(export("report.html").contains(&rule.english()));
    fs::write(scratch.path().join("examples.jsonl"), export("examples.jsonl")).unwrap();
    assert_eq!(loader().read_examples(scratch.path().join("examples.jsonl")).unwrap().len(), 12);
}

#[test]
fn an_export_just_after_a_label_is_the_finished_rule() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    for number in 0..8 {
        studio.label(&name(number), has_red(number) || number == 3);
        let at_once = studio.get("/api/export/rule.json").json();
        studio.settled();
        assert_eq!(at_once, studio.get("/api/export/rule.json").json());
    }
}

#[test]
fn the_exported_examples_give_the_rule_that_is_shown() {
    let (scratch, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let studio = Running::on(&annotated(scratch.path()));
    for (labels, forbidden) in [(1, "row"), (3, "position"), (12, "color")] {
        studio.teach(labels);
        studio.put("/api/forbid", json!({ "name": forbidden, "forbidden": true })).json();
        let rule = learnt_from(&studio.get("/api/export/examples.jsonl").text(), elsewhere.path()).unwrap();
        let (shown, again) = (&studio.settled()["rule"], &rule.summary().concepts[0].shown);
        assert_eq!(again.rule, text(&shown["rule"]));
        assert!((again.probability - shown["probability"].as_f64().unwrap()).abs() < 1e-9);
    }
}

#[test]
fn the_golden_lesson_is_read_and_written() {
    let scratch = tempdir().unwrap();
    assert_eq!(learnt_from(LESSON, scratch.path()).unwrap().to_string(), "some x: shape(x) = cube");
    let freer = LESSON.replace(r#""forbid":["color","position"]"#, r#""forbid":["shape","position"]"#);
    assert_eq!(learnt_from(&freer, scratch.path()).unwrap().to_string(), "some x: color(x) = red");
    let newer = LESSON.replace(r#""lesson":{"version":1"#, r#""lesson":{"version":2"#);
    assert!(learnt_from(&newer, scratch.path()).unwrap_err().to_string().contains("a newer Ostend"));

    let studio = Running::on(&annotated(scratch.path()));
    studio.teach(2);
    let fields = |file: &str| {
        let first: Value = serde_json::from_str(file.lines().next().unwrap()).unwrap();
        Vec::from_iter(first["lesson"].as_object().unwrap().keys().cloned())
    };
    assert_eq!(fields(&studio.get("/api/export/examples.jsonl").text()), fields(LESSON));
}
