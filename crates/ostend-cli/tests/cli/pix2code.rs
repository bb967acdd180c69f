//! The commands with `--vocabulary pix2code`.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, examples, has_kind, objects};

const SCHEMA: &str = r#"{"attributes": [
    {"name": "kind", "values": ["cat", "dog", "fox"]}, {"name": "coat", "values": ["tan", "grey", "pied"]}]}"#;
const FLAGS: &str = "--vocabulary pix2code --schema schema.json";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("schema.json", SCHEMA);
    sandbox
}

fn starts_with_a_dog(scene: &Value) -> bool {
    objects(scene)[0]["attributes"]["kind"] == "dog"
}

#[track_caller]
fn assert_labels(sandbox: &Sandbox, query: &[Value]) {
    sandbox.write_lines("query.jsonl", query);
    let answers = sandbox.succeeds("classify rule.json query.jsonl --json").lines();
    assert_eq!(column(&answers, "label"), column(query, "label"), "{}", sandbox.read("rule.json"));
}

#[test]
fn a_program_is_learnt_and_labels_new_scenes() {
    let sandbox = sandbox();
    sandbox.write_lines("examples.jsonl", &examples(1, 30, starts_with_a_dog));
    let files = [1, 3].map(|threads| {
        let ran = sandbox.succeeds(&format!("learn examples.jsonl --out rule.json {FLAGS} --threads {threads}"));
        assert!(ran.out.contains("60 of 60 right") && ran.out.contains("dog"), "{}", ran.out);
        sandbox.read("rule.json")
    });
    assert_eq!(files[0], files[1]);
    assert_labels(&sandbox, &examples(2, 50, starts_with_a_dog));
}

#[test]
fn what_is_forbidden_is_out_of_reach() {
    let sandbox = sandbox();
    sandbox.write_lines("examples.jsonl", &examples(1, 30, starts_with_a_dog));
    let learn = format!("learn examples.jsonl --out rule.json {FLAGS} --budget 2000000 --forbid");
    assert!(sandbox.succeeds(&format!("{learn} coat")).out.contains("60 of 60 right"));
    assert!(!sandbox.succeeds(&format!("{learn} kind")).out.contains("60 of 60 right"));
    sandbox.succeeds(&format!("{learn} car"));
    assert!(!sandbox.read("rule.json").contains("(car "));
    sandbox.fails(&format!("{learn} lenght"), &["did you mean `length`"]);
    sandbox.fails(&format!("{learn} car --define 'f(x) = near(x, x)'"), &["cannot call definitions"]);
}

#[test]
fn a_typed_program_runs_and_a_failure_stays_with_its_scene() {
    let sandbox = sandbox();
    sandbox.succeeds(&format!("rule '(λ (s) (exists (λ (o) (eq? (index kind o) fox)) s))' --out rule.json {FLAGS}"));
    assert_labels(&sandbox, &examples(2, 20, |scene| has_kind(scene, "fox")));

    sandbox.succeeds(&format!("rule '(lambda (empty? (index 2 $0)))' --out rule.json {FLAGS}"));
    sandbox.write_lines("query.jsonl", &examples(2, 1, |scene| objects(scene).len() > 2));
    let answers = sandbox.succeeds("classify rule.json query.jsonl --json").lines();
    assert_eq!(column(&answers, "label"), [json!(false), Value::Null]);
    assert!(answers[1]["error"].as_str().unwrap().contains("asks for item 2"), "{answers:?}");
    sandbox.fails(&format!("rule '(lambda (lenght $0))' --out rule.json {FLAGS}"), &["did you mean `length`"]);
}

#[test]
fn a_suite_is_scored() {
    let sandbox = sandbox();
    for (folder, seed) in [("support", 1), ("query", 2)] {
        sandbox.write_lines(&format!("suite/{folder}/a.jsonl"), &examples(seed, 20, |scene| objects(scene).len() > 3));
    }
    let scores = sandbox.succeeds(&format!("evaluate suite {FLAGS} --json")).json();
    assert_eq!((&scores["acc_all"], &scores["solved"]), (&json!(100.0), &json!(100.0)));
}
