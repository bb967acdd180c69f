//! Mistakes get a message that names the file and the cause.

use crate::support::{Sandbox, TAN_DOG, examples, has_tan_dog};

fn with_examples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_lines("examples.jsonl", &examples(1, 10, has_tan_dog));
    sandbox
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = with_examples();
    let flags = ["--threads 0", "--time-limit nan", "--budget 0.5", "--noise 0.7", "--vocabulary other", "--nonsense"];
    let learns = flags.map(|flag| format!("learn examples.jsonl --out rule.json {flag}"));
    for line in learns.iter().map(String::as_str).chain(["", "lern", "learn examples.jsonl", "classify rule.json"]) {
        assert_eq!(sandbox.run(line).code, Some(2), "{line}");
    }
}

#[test]
fn a_typo_in_a_rule_is_pointed_at() {
    let sandbox = with_examples();
    let typo = "rule 'some x: knid(x) = dog' --annotations examples.jsonl --out rule.json";
    sandbox.fails(typo, &["column 9", "^^^^", "did you mean `kind`?"]);
    sandbox.fails(&format!("rule '{}true' --out rule.json", "not ".repeat(5000)), &["depth limit"]);
    assert!(!sandbox.path("rule.json").exists());
}

#[test]
fn an_output_that_cannot_or_must_not_be_written_is_refused() {
    let sandbox = with_examples();
    let before = sandbox.read("examples.jsonl");
    sandbox.fails("learn examples.jsonl --out nowhere/rule.json", &["nowhere/rule.json"]);
    sandbox.fails("learn examples.jsonl --out .", &["folder"]);
    sandbox.fails("learn examples.jsonl --out ./examples.jsonl", &["examples.jsonl", "also reads"]);
    sandbox.fails("learn examples.jsonl --out rule.json --report rule.json", &["rule.json"]);
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    sandbox.fails("classify rule.json examples.jsonl --csv examples.jsonl", &["also reads"]);
    sandbox.fails("classify rule.json examples.jsonl --report rule.json", &["also reads"]);
    assert_eq!(sandbox.read("examples.jsonl"), before);
}

#[test]
fn a_fault_late_in_a_stream_is_placed_and_the_old_table_stays() {
    let sandbox = with_examples();
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    sandbox.write("long.jsonl", sandbox.read("examples.jsonl").repeat(200) + "{\"objects\": [");
    sandbox.write("out.csv", "old");
    sandbox.fails("classify rule.json long.jsonl --csv out.csv", &["long.jsonl", "line 4001"]);
    assert_eq!(sandbox.read("out.csv"), "old");
}

#[test]
fn unusable_rule_files_are_refused() {
    let sandbox = with_examples();
    sandbox.succeeds(&format!("rule '{TAN_DOG}' --out rule.json"));
    let rule = sandbox.read("rule.json");
    for (text, cause) in [
        (rule.replace("\"version\": 2", "\"version\": 3"), "version 3"),
        (rule[..rule.len() / 2].to_owned(), "cut off"),
        (rule.replace("1.0", "7.0"), "probability"),
        (rule.replace("some x", "smoe x"), "does not parse"),
        (sandbox.read("examples.jsonl"), "not a rule file"),
        (String::new(), "not a rule file"),
    ] {
        sandbox.write("bad.json", text);
        sandbox.fails("classify bad.json examples.jsonl", &["bad.json", cause]);
    }
    sandbox.fails("classify absent.json examples.jsonl", &["absent.json"]);
}

#[test]
fn unusable_examples_and_pools_are_refused() {
    let sandbox = with_examples();
    let ragged = r#"[{"input": [[0, 0, 9, 9, 1], [0, 0, 9, 9]], "output": true}]"#;
    for text in [ragged, r#"[{"input": [[0, 0, 9, 9, "red"]], "output": true}]"#, "", "[]"] {
        sandbox.write("task.json", text);
        sandbox.fails("learn task.json --out rule.json", &["task.json"]);
    }
    sandbox.write_lines("negatives.jsonl", &examples(1, 3, has_tan_dog)[3..]);
    sandbox.fails("learn negatives.jsonl --out rule.json", &["negatives.jsonl", "`true` is empty"]);

    let other = r#"{"width": 9, "height": 9, "objects": [{"box": [0, 0, 5, 5], "attributes": {"metal": "tin"}}]}"#;
    for (text, cause) in
        [("", "empty"), (r#"{"width": 9, "height": 9, "objects": []}"#, "no objects"), (other, "schema")]
    {
        sandbox.write("pool.jsonl", text);
        sandbox.fails("learn examples.jsonl --out rule.json --pool pool.jsonl", &["pool.jsonl", cause]);
    }
    sandbox.write("pool.jsonl", other.replace("metal", "kind"));
    let warnings = sandbox.succeeds("learn examples.jsonl --out rule.json --pool pool.jsonl").err;
    assert!(warnings.contains("lacks `coat`") && warnings.contains("values of `kind`"), "{warnings}");
}
