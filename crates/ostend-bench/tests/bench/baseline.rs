use std::fs;
use std::path::Path;

use ostend_bench::baseline::{Pooling, Schedule, Suites, score, train};
use ostend_core::Control;
use rand::{Rng, SeedableRng};
use serde_json::json;

/// Task `c` is "some object has colour `c`". Boxes vary far more than colours do.
fn write_suite(folder: &Path, seed: u64) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    for (part, colour) in ["support", "query"].into_iter().flat_map(|part| (0..4).map(move |colour| (part, colour))) {
        let mut example = |label: bool| {
            let objects = [0, 1, 2].map(|at| {
                let (x, y) = (random.random_range(0..90), random.random_range(0..90));
                [x, y, x + 10, y + 10, if label && at == 0 { colour } else { (colour + random.random_range(1..4)) % 4 }]
            });
            json!({"input": objects, "output": label})
        };
        let examples: Vec<_> = (0..if part == "query" { 80 } else { 20 }).map(|at| example(at % 4 == 0)).collect();
        fs::create_dir_all(folder.join(part)).unwrap();
        fs::write(folder.join(part).join(format!("{colour}.json")), json!(examples).to_string()).unwrap();
    }
    let attributes = json!([{"name": "color", "values": ["a", "b", "c", "d"]}]);
    fs::write(folder.join("schema.json"), json!({"width": 100, "height": 100, "attributes": attributes}).to_string())
        .unwrap();
}

fn accuracy(folder: &Path, steps: usize, hidden: Option<&str>) -> f64 {
    let suites = Suites::read(&folder.join("train"), &folder.join("test"), hidden).unwrap();
    let network = train(&suites, Pooling::Average, Schedule { steps, episodes: 4, queries: 8 }, 0, &Control::new());
    score(&network.unwrap(), &suites).unwrap().iter().map(|(_, score)| score / 4.0).sum()
}

#[test]
fn training_helps_and_a_hidden_attribute_is_not_seen() {
    let folder = tempfile::tempdir().unwrap();
    write_suite(&folder.path().join("train"), 0);
    write_suite(&folder.path().join("test"), 1);
    let (untrained, trained) = (accuracy(folder.path(), 0, None), accuracy(folder.path(), 80, None));
    assert!(trained > untrained + 10.0, "{untrained} to {trained}");
    assert!(accuracy(folder.path(), 80, Some("color")) < 62.0);
}

#[test]
fn a_task_with_one_label_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write_suite(folder.path(), 0);
    fs::write(folder.path().join("query/2.json"), r#"[{"input": [], "output": true}]"#).unwrap();
    let error = Suites::read(folder.path(), folder.path(), None).err().unwrap().to_string();
    assert!(error.contains("2.json") && error.contains("negative"), "{error}");
}
