//! The commands in the manual run as they are written.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{Ran, Sandbox};

/// Runs the indented commands of a page in a shell, but for those that name one of `skipped`.
#[track_caller]
pub fn follow(sandbox: &Sandbox, page: &str, skipped: &[&str]) -> Ran {
    let page = page.replace("\\\n", "");
    let commands = page.lines().filter(|line| line.starts_with("    ")).map(str::trim);
    let commands = commands.filter(|line| ["ostend ", "mkdir ", "cp "].iter().any(|start| line.starts_with(start)));
    let script: Vec<_> = commands.filter(|line| !skipped.iter().any(|word| line.contains(word))).collect();
    let programs = Path::new(env!("CARGO_BIN_EXE_ostend")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-exc", &script.join("\n")]).current_dir(sandbox.path("")).env("OSTEND_CACHE_DIR", ".cache");
    shell.env("PATH", format!("{}:{}", programs.display(), env!("PATH"))).output().unwrap().into()
}

#[test]
fn the_tutorial_runs() {
    let sandbox = Sandbox::new();
    let ran = follow(&sandbox, include_str!("../../../../docs/tutorial.md"), &[]);
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    assert!(ran.out.contains(" bits)") && sandbox.path("mine.html").exists(), "{}", ran.out);
}

#[test]
fn the_guides_for_annotations_run() {
    let sandbox = Sandbox::new();
    let images: Vec<_> =
        (0..24).map(|id| json!({"id": id, "file_name": format!("{id}.jpg"), "width": 99, "height": 99})).collect();
    let boxes: Vec<_> =
        (0..24).map(|id| json!({"image_id": id, "category_id": id % 3, "bbox": [id, 5, 9, 9]})).collect();
    let categories = json!([{"id": 0, "name": "dog"}, {"id": 1, "name": "person"}, {"id": 2, "name": "helmet"}]);
    let coco = json!({"images": images, "annotations": boxes, "categories": categories}).to_string();
    sandbox.write("instances.json", &coco);
    sandbox.write("batch.json", &coco);
    let verdicts: String =
        (0..24).map(|id| format!("{id}.jpg,{}\n", if id % 3 == 0 { "pass" } else { "fail" })).collect();
    sandbox.write("verdicts.csv", format!("image,label\n{verdicts}"));
    let shifts =
        String::from_iter((0..24).map(|id| format!("{id}.jpg,{},{},{id}\n", id >= 10, ["day", "night"][id % 2])));
    sandbox.write("shifts.csv", format!("image,label,shift,temperature\n{shifts}"));
    sandbox.write("tags.csv", format!("image,tags\n{verdicts}"));

    for (page, code, said) in [
        (include_str!("../../../../docs/how-to/labels.md"), 0, "24 scenes: 16 false, 8 true"),
        (include_str!("../../../../docs/how-to/wrong-labels.md"), 0, "24 of 24 right"),
        (include_str!("../../../../docs/how-to/jobs.md"), 0, "24 scenes: 10 false, 14 true"),
        (include_str!("../../../../docs/how-to/audit.md"), 0, "in 24 images"),
        (include_str!("../../../../docs/how-to/check-batches.md"), 3, "24 scenes: 8 false, 16 true"),
    ] {
        let ran = follow(&sandbox, page, &["jq", "model.onnx"]);
        assert!(ran.code == Some(code) && ran.err.contains(said), "{}", ran.err);
    }
}
