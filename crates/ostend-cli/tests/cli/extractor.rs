//! Training and measuring extractors, and the bundled one.

use std::fs;

use crate::support::Sandbox;

#[test]
fn a_trained_extractor_is_measured_and_a_rule_notices_when_it_changes() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("generate relkp-scenes --count 16 --width 64 --out scenes");
    let train = "extractor train scenes/scenes.jsonl --out mine --attribute color --json";
    let summary = sandbox.succeeds(&format!("{train} --epochs 2")).json();
    assert_eq!(summary["attributes"], serde_json::json!(["color"]));
    assert_eq!(summary["losses"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.succeeds("extractor evaluate mine scenes/scenes.jsonl --json").json()["images"], 16);

    sandbox.succeeds("rule 'some x: color(x) = red' --extractor mine --out rule.json");
    assert_eq!(sandbox.succeeds("classify rule.json scenes/images --json").lines().len(), 16);
    sandbox.fails(train, &["mine", "--resume"]);
    let resumed = sandbox.succeeds(&format!("{train} --epochs 3 --resume")).json();
    assert_eq!(resumed["losses"][1], summary["losses"][1]);
    sandbox.fails("classify rule.json scenes/images", &["mine", "changed"]);
    fs::remove_dir_all(sandbox.path("mine")).unwrap();
    sandbox.fails("classify rule.json scenes/images", &["mine", "--extractor"]);
}

#[test]
fn the_pix2seq_head_trains_and_runs() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("generate relkp-scenes --count 8 --width 48 --objects 1,2 --out scenes");
    let train = "extractor train scenes/scenes.jsonl --head pix2seq --epochs 30 --out mine --json";
    let losses = &sandbox.succeeds(train).json()["losses"];
    assert!(losses[29].as_f64().unwrap() < 0.8 * losses[0].as_f64().unwrap(), "{losses}");
    let scene = sandbox.succeeds("extract scenes/images/000000.png --extractor mine --json").json();
    assert_eq!(scene["width"], 48);
}

#[test]
fn clevr_reads_renders_of_any_size() {
    let sandbox = Sandbox::new();
    for width in [240, 600] {
        sandbox
            .succeeds(&format!("generate clevr-scenes --count 4 --objects 4,6 --seed 7 --width {width} --out {width}"));
        let scores = sandbox.succeeds(&format!("extractor evaluate clevr {width}/scenes.jsonl --json")).json();
        assert_eq!(scores["attributes"].as_object().unwrap().len(), 4);
        assert!(scores["all_right"].as_f64().unwrap() >= 80.0, "{scores}");
    }
}
