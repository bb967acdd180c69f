//! A value that has no place in another's order is never lost in silence.

use crate::support::Sandbox;

/// RelKP's sizes are small, medium and big; those of `shapes` are small and large.
fn relkp() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds("generate relkp --tasks 2,1 --query 4,4 --images --width 160 --out set");
    sandbox.succeeds("generate relkp-scenes --count 4 --width 160 --out drawn");
    sandbox
}

fn warns(sandbox: &Sandbox, line: &str, words: &str) {
    let ran = sandbox.succeeds(line);
    assert!(ran.err.contains(words), "`{line}` does not say \"{words}\": {}", ran.err);
}

#[test]
fn a_schema_or_annotations_without_a_place_for_a_value_are_warned_of() {
    let sandbox = relkp();
    let line = "extract drawn/images --extractor shapes";
    warns(&sandbox, &format!("{line} --schema drawn/schema.json"), "the schema's `size` has no place for `large`");
    sandbox.write("found.jsonl", sandbox.succeeds(&format!("{line} --json")).out);
    let coco = r#"{"images": [{"id": 1, "file_name": "a.png", "width": 9, "height": 9}],
        "categories": [{"id": 1, "name": "thing"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 1, 4, 4], "attributes": {"size": "large"}}]}"#;
    sandbox.write("coco.json", coco);
    warns(&sandbox, "extract coco.json --schema drawn/schema.json", "`large` of `size`");
    let line = "extractor evaluate shapes drawn/scenes.jsonl";
    warns(&sandbox, line, "the annotations' `size` has no place for `large`");
    let line = "extractor evaluate shapes drawn/scenes.jsonl found.jsonl";
    warns(&sandbox, line, "found.jsonl: the earlier inputs' `size` has no place for `large`");
    assert!(!sandbox.succeeds("extract drawn/scenes.jsonl --schema drawn/schema.json").err.contains("no place"));
}

#[test]
fn a_model_or_examples_without_a_place_for_a_value_are_warned_of() {
    let sandbox = relkp();
    sandbox.succeeds("train set/train --rounds 1 --no-network --budget 10000 --out model");
    let of_model = "the model's `size` has no place for `large`";
    warns(&sandbox, "evaluate set/test-images --extractor shapes --model model --budget 10000", of_model);
    let line = "train set/train-images --extractor shapes --model model --rounds 2 --no-network --budget 10000";
    warns(&sandbox, &format!("{line} --out further"), of_model);
    let line = "evaluate set/test-images --extractor shapes --pool drawn/scenes.jsonl --budget 10000";
    warns(&sandbox, line, "the examples' `size` has no place for `medium`, `big`");
}

#[test]
fn a_rule_warns_only_if_it_uses_the_attribute() {
    let sandbox = relkp();
    for (attribute, is_lost) in [("size", true), ("color", false)] {
        let text = format!("some x, y: {attribute}(x) = {attribute}(y)");
        let mut command = sandbox.command(&format!("rule --schema drawn/schema.json --out {attribute}.json"));
        assert!(command.arg(text).output().unwrap().status.success());
        let ran = sandbox.succeeds(&format!("classify {attribute}.json drawn/images --extractor shapes"));
        assert_eq!(ran.err.contains("the rule's `size` has no place for `large`"), is_lost, "{}", ran.err);
    }
}
