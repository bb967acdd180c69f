//! `rule`, `classify` and `extract` on scenes and annotations.

use serde_json::json;

use crate::support::{Sandbox, TAN_DOG, column, examples, has_tan_dog, scenes};

fn with_rule(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("rule '{text}' --out rule.json"));
    sandbox
}

#[test]
fn each_scene_gets_a_line_in_input_order() {
    // More than one batch.
    let (sandbox, input) = (with_rule(TAN_DOG), scenes(1).take(5000).collect::<Vec<_>>());
    sandbox.write_lines("input.jsonl", &input);
    let line = |it: &serde_json::Value| json!({"id": it["id"], "label": has_tan_dog(it), "probability": f64::from(has_tan_dog(it))});
    let expected: Vec<_> = input.iter().map(line).collect();
    assert!(sandbox.succeeds("classify rule.json input.jsonl --json").lines() == expected);
}

#[test]
fn confusion_counts_go_to_stderr_and_fail_on_exits_with_3() {
    let (sandbox, mut input) = (with_rule(TAN_DOG), examples(1, 4, has_tan_dog));
    input[0]["label"] = false.into();
    sandbox.write_lines("input.jsonl", &input);
    let ran = sandbox.run("classify rule.json input.jsonl --fail-on fail --quiet");
    assert_eq!((ran.code, ran.out.lines().count()), (Some(3), 8));
    assert!(
        ran.err.contains("true positives 3, false positives 1, false negatives 0, true negatives 4"),
        "{}",
        ran.err
    );

    sandbox.write_lines("passes.jsonl", &input[..4]);
    sandbox.succeeds("classify rule.json passes.jsonl --fail-on false");
    sandbox.fails("classify rule.json passes.jsonl --fail-on flase", &["`flase`", "`false`"]);
}

const COCO: &str = r#"{"images": [{"id": 1, "file_name": "safe.jpg", "width": 100, "height": 100},
                                  {"id": 2, "file_name": "bare.jpg", "width": 100, "height": 100},
                                  {"id": 3, "file_name": "empty.jpg", "width": 100, "height": 100}],
  "categories": [{"id": 1, "name": "person"}, {"id": 2, "name": "hard hat"}],
  "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": [10, 10, 20, 60]},
                  {"id": 2, "image_id": 1, "category_id": 2, "bbox": [12, 5, 16, 10]},
                  {"id": 3, "image_id": 2, "category_id": 2, "bbox": [12, 5, 16, 10]},
                  {"id": 4, "image_id": 2, "category_id": 1, "bbox": [60, 10, 20, 60]}]}"#;

#[test]
fn why_names_the_object_that_breaks_the_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("instances.json", COCO);
    let rule = r#"every x: class(x) = person -> some y: class(y) = "hard hat" and overlaps(x, y)"#;
    sandbox.succeeds(&format!("rule '{rule}' --annotations instances.json --out rule.json"));
    let answers = sandbox.succeeds("classify rule.json instances.json --why --json").lines();
    assert_eq!(column(&answers, "id"), ["safe.jpg", "bare.jpg", "empty.jpg"]);
    assert_eq!(column(&answers, "label"), [true, false, true]);
    assert_eq!(answers[1]["objects"], json!([1]));
    assert!(answers[1]["why"].as_str().unwrap().contains("person at (70, 40)"), "{}", answers[1]);
}

#[test]
fn extract_prints_a_scene_file() {
    let sandbox = Sandbox::new();
    sandbox.write("instances.json", COCO);
    let ran = sandbox.succeeds("extract instances.json --json");
    let first = &ran.lines()[0];
    assert_eq!((&first["id"], first["width"].as_f64()), (&json!("safe.jpg"), Some(100.0)));
    assert_eq!(first["objects"][1]["attributes"], json!({"class": "hard hat"}));
    assert_eq!(
        serde_json::from_value::<[f32; 4]>(first["objects"][1]["box"].clone()).unwrap(),
        [12.0, 5.0, 28.0, 15.0]
    );
    sandbox.write("scenes.jsonl", &ran.out);
    assert_eq!(sandbox.succeeds("extract scenes.jsonl --json").out, ran.out);
}

#[test]
fn a_rule_learnt_from_a_task_file_lends_its_names_to_another() {
    let sandbox = Sandbox::new();
    sandbox.write("named/schema.json", r#"{"attributes": [{"name": "kind", "values": ["cat", "dog"]}]}"#);
    let task = r#"[{"input": [[0, 0, 9, 9, 1]], "output": true}, {"input": [[0, 0, 9, 9, 0]], "output": false}]"#;
    sandbox.write("bare/far/task.json", task);
    sandbox.succeeds("rule 'some x: kind(x) = dog' --schema named/schema.json --out rule.json");
    let answers = sandbox.succeeds("classify rule.json bare/far/task.json --json").lines();
    assert_eq!(column(&answers, "id"), ["0", "1"]);
    assert_eq!(column(&answers, "label"), [true, false]);
}

#[test]
fn names_that_the_input_lacks_are_reported() {
    let sandbox = with_rule("some x: kind(x) = wolf");
    sandbox.write_lines("input.jsonl", &examples(1, 4, has_tan_dog));
    assert!(sandbox.succeeds("classify rule.json input.jsonl").err.contains("`wolf`"));
    sandbox.write("instances.json", COCO);
    sandbox.fails("classify rule.json instances.json", &["instances.json", "`kind`", "`class`"]);
}

#[test]
fn names_stay_text_in_the_page_the_table_and_the_terminal() {
    let (sandbox, mut input) = (with_rule(&format!(r#"{TAN_DOG} and kind(x) != "<i>""#)), examples(1, 2, has_tan_dog));
    input[0]["id"] = "=1+1".into();
    input[1]["id"] = "<b>bold</b>\u{1b}[2J".into();
    sandbox.write_lines("input.jsonl", &input);
    let ran = sandbox.succeeds("classify rule.json input.jsonl --csv out.csv --report out.html");
    assert!(!ran.out.contains('\u{1b}'));
    assert!(sandbox.read("out.csv").starts_with("id,label,probability\n'=1+1,true,1.0000\n"));
    let page = sandbox.read("out.html");
    assert!(
        page.contains("&lt;b&gt;bold")
            && page.contains("&lt;i&gt;")
            && !page.contains("<i>")
            && !page.contains("<b>bold")
    );
}

#[test]
fn the_report_shows_misses_first() {
    let (sandbox, mut input) = (with_rule(TAN_DOG), examples(1, 150, has_tan_dog));
    (input[299]["label"], input[299]["id"]) = (true.into(), "the-miss".into());
    sandbox.write_lines("input.jsonl", &input);
    sandbox.succeeds("classify rule.json input.jsonl --report out.html");
    let page = sandbox.read("out.html");
    assert!(page.split("</figure>").next().unwrap().contains("the-miss"));
    assert_eq!(page.matches("</figure>").count(), 200);
}
