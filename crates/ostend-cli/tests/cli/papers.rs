//! `generate` and `reproduce`.

use std::fs;

use crate::support::Sandbox;

#[test]
fn a_generated_suite_is_learnt_from_task_files_and_from_images() {
    let sandbox = Sandbox::new();
    let made = sandbox.succeeds("generate relkp --tasks 0,2 --query 4,4 --images --width 160 --out set --json").json();
    assert_eq!([&made["tasks"], &made["images"]], [2, 66]);
    for suite in ["set/test", "set/test-images"] {
        let scores = sandbox.succeeds(&format!("evaluate {suite} --json")).json();
        assert!(scores["balanced_accuracy"].as_f64().unwrap() > 70.0, "{scores}");
    }
}

#[test]
fn generate_refuses_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    sandbox.write("full/mine.txt", "kept");
    sandbox.fails("generate relkp --out full", &["full", "not empty"]);
    sandbox.fails("generate relkp --count 3 --out new", &["no use for --count"]);
    sandbox.fails("generate relkp --tasks 0,0 --out new", &["--tasks"]);
    sandbox.fails("generate relkp --support 0,5 --out new", &["positives"]);
    assert!(!sandbox.path("new").exists());
}

#[test]
fn reproduce_measures_a_users_suite_as_evaluate_does_and_resumes() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("generate relkp --tasks 3,3 --out data/relkp");
    let line =
        "reproduce annotations --data data --only relkp --rounds 1 --train-budget 2000 --test-budget 2000 --steps 2";
    let table = sandbox.succeeds(&format!("{line} --seeds 1 --json")).json();
    let cells = table["rows"][0]["cells"].as_array().unwrap();
    assert_eq!(cells[0]["mean"], sandbox.succeeds("evaluate data/relkp/test --json").json()["balanced_accuracy"]);
    assert!(cells.iter().all(|cell| cell["mean"].is_number()), "{table}");
    assert_eq!(cells[2]["published"], 91.0);
    assert!(sandbox.read("reproduction/annotations.svg").starts_with("<svg"));

    // With the models gone, only the journal can give the same table with no work.
    fs::remove_dir_all(sandbox.path("reproduction/models")).unwrap();
    let again = sandbox.succeeds(&format!("{line} --seeds 1"));
    assert_eq!(again.out.trim_end(), sandbox.read("reproduction/annotations.md").trim_end());
    assert!(!sandbox.path("reproduction/models").exists());
    sandbox.fails(&format!("{line} --quick"), &["other settings", "quick: false"]);
}

#[test]
fn reproduce_reads_the_sizes_of_shapes_by_relkps_names() {
    let sandbox = Sandbox::new();
    let ran = sandbox.succeeds("reproduce extractors --only shapes --quick --json");
    let ap50 = ran.json()["rows"][0]["cells"][1]["mean"].as_f64().unwrap();
    assert!(ap50 > 97.0, "with one of eight values never found, it is at most 87.5: {ap50}");
    let ran = sandbox.succeeds("reproduce pipeline --only shapes,relational --quick");
    assert!(!ran.err.contains("no place"), "{}", ran.err);
}

#[test]
fn reproduce_refuses_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    sandbox.write("photos/notes.txt", "");
    assert_eq!(sandbox.run("reproduce tabel").code, Some(2));
    sandbox.fails("reproduce coco --data photos", &["photos", "none of the papers' data"]);
    sandbox.fails("reproduce coco --data nowhere", &["nowhere"]);
    sandbox.fails("reproduce coco --out photos", &["photos", "other files"]);
    sandbox.fails("reproduce annotations --only relkpp", &["relkpp"]);
    sandbox.fails("reproduce annotations --seeds 0", &["--seeds"]);
    sandbox.fails("reproduce annotations --tasks 5,0", &["--tasks"]);
    assert!(!sandbox.path("reproduction").exists());
    assert!(sandbox.succeeds("reproduce coco").out.contains("needs `coco/tasks`"));
}
