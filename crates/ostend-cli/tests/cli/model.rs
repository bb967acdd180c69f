use serde_json::{Value, json};

use crate::support::{Sandbox, column, examples, has_kind, has_tan_dog, objects};

const TRAIN: &str = "train suite --out model --rounds 1 --budget 3e6 --negatives near";

/// A suite with no `query/`, and one new task.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (seed, kind) in (0..).zip(["cat", "dog", "fox"]) {
        let all = |scene: &Value| objects(scene).iter().all(|object| object["attributes"]["kind"] == kind);
        sandbox.write_lines(&format!("suite/support/all-{kind}.jsonl"), &examples(seed, 10, all));
        let some = |scene: &Value| has_kind(scene, kind);
        sandbox.write_lines(&format!("suite/support/some-{kind}.jsonl"), &examples(seed + 3, 10, some));
    }
    sandbox.write_lines("new.jsonl", &examples(9, 12, has_tan_dog));
    sandbox
}

fn rules(learnt: &Value) -> Vec<&Value> {
    let concept = &learnt["concepts"][0];
    std::iter::once(concept).chain(concept["rivals"].as_array().unwrap()).collect()
}

#[test]
fn an_added_entry_serves_learning_and_the_rule_runs_without_the_model() {
    let sandbox = sandbox();
    assert_eq!(sandbox.succeeds(&format!("{TRAIN} --no-library --json")).json()["solved"], 6);
    assert!(sandbox.read("model/training.svg").contains("tasks solved"));
    sandbox.succeeds("library add model 'dingo(x) = kind(x) = dog and coat(x) = tan' --weight -0.5");
    assert!(sandbox.succeeds("library show model").out.contains("dingo(x) = "));

    for name in ["dingo", "coat", "tan"] {
        let learn = format!("learn new.jsonl --model model --forbid {name} --budget 3e6 --out other.json --json");
        for rule in rules(&sandbox.succeeds(&learn).json()) {
            let text = rule["rule"].as_str().unwrap();
            assert!(!text.contains("dingo") && !text.contains(&format!(" {name}")), "{text}");
        }
    }
    let learnt = sandbox.succeeds("learn new.jsonl --model model --out rule.json --json").json();
    assert_eq!(learnt["rule"], "some x: dingo(x)");
    std::fs::remove_dir_all(sandbox.path("model")).unwrap();
    let labels = column(&sandbox.succeeds("classify rule.json new.jsonl --json").lines(), "label");
    assert_eq!(labels, [vec![json!(true); 12], vec![json!(false); 12]].concat());
}

#[test]
fn training_resumes_and_a_revision_is_undone() {
    let sandbox = sandbox();
    sandbox.succeeds(&format!("{TRAIN} --no-network"));
    let resumed = sandbox.succeeds(&format!("{} --no-network --resume --json", TRAIN.replace("rounds 1", "rounds 2")));
    assert!(resumed.err.contains("round 2") && !resumed.err.contains("round 1"), "{}", resumed.err);
    let before = sandbox.read("model/model.json");
    let removed = sandbox.succeeds("library remove model kind --json").json();
    assert!(removed["unsolved_tasks"].as_array().unwrap().contains(&json!("all-cat")), "{removed}");
    sandbox.succeeds("library undo model");
    assert_eq!(sandbox.read("model/model.json"), before);
    sandbox.fails("library undo model", &["no revision to undo"]);
}

#[test]
fn a_model_that_does_not_suit_is_refused() {
    let sandbox = sandbox();
    sandbox.succeeds(&format!("{TRAIN} --no-network --no-library"));
    sandbox.write("other.jsonl", sandbox.read("new.jsonl").replace("coat", "hue"));
    sandbox.fails("learn other.jsonl --model model --out r.json", &["other.jsonl", "another schema", "`coat`"]);
    sandbox.fails("learn new.jsonl --model model --vocabulary pix2code --out r.json", &["`relational` vocabulary"]);
    sandbox.fails("learn new.jsonl --model suite --out r.json", &["suite", "not a model"]);
    sandbox.fails("learn new.jsonl --model model --out model/model.json", &["model.json"]);
    sandbox.fails("library remove model coatt", &["did you mean `coat`"]);
    sandbox.fails("library add model 'odd(x) = kind(x) = tan'", &["tan"]);
}

#[test]
fn a_pix2code_model_brings_its_vocabulary_and_its_entries() {
    let sandbox = sandbox();
    sandbox.succeeds("train suite --out model --vocabulary pix2code --rounds 1 --budget 2e4 --no-network --no-library");
    sandbox.succeeds("library add model 'has = (λ (s v) (exists (λ (o) (eq? (index kind o) v)) s))' --weight 3");
    let learn = "learn suite/support/some-fox.jsonl --model model --budget 2e4 --out rule.json --json";
    let concept = sandbox.succeeds(learn).json()["concepts"][0].take();
    assert_eq!(concept["diagnosis"]["misses"], json!([]));
    assert!(concept["program"].as_str().unwrap().contains('#'), "{concept}");
    for rule in rules(&sandbox.succeeds(&format!("{learn} --forbid has")).json()) {
        assert!(!rule["program"].as_str().unwrap().contains('#'), "{rule}");
    }
}
