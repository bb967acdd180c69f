//! Alien figures.

use ostend::alien::{PredictOptions, Primitives, Universe};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{Running, annotated, text};

#[test]
fn a_built_figure_gets_the_models_own_answers_and_is_kept() {
    let scratch = tempdir().unwrap();
    let input = annotated(scratch.path());
    let studio = Running::on(&input);
    studio.post("/api/alien", json!({ "primitives": [0, 99] })).assert_refused(422, "99");
    studio.post("/api/alien", json!({ "primitives": [0, 4] })).json();
    let mut parts = Vec::new();
    for next in [0, 1] {
        let built = studio.post("/api/alien/build", json!({ "parts": parts, "next": next })).json();
        parts.push(built["places"][0]["placement"].clone());
    }
    let token = &studio.post("/api/alien/build", json!({ "parts": parts })).json()["token"];
    assert_eq!(studio.post("/api/alien/build", json!({ "parts": [parts[0], parts[0]] })).status, 422);
    assert_eq!(studio.post("/api/alien", json!({ "add_example": "Z+1" })).status, 422);
    studio.post("/api/alien", json!({ "add_example": token })).json();
    studio.post("/api/alien", json!({ "add_test": "A+0" })).json();
    drop(studio);

    let board = Running::on(&input).get("/api/alien").json();
    let universe = Universe::new(&Primitives::default(), &[0, 4]).unwrap();
    let direct = universe.predict(&[text(token)], &["A+0"], &PredictOptions::default()).unwrap();
    assert!((board["tests"][0]["probability"].as_f64().unwrap() - direct.probabilities[0].1).abs() < 1e-9);
    assert_eq!(board["programs"][0]["english"], direct.programs[0].english);
    assert_eq!(board["samples"].as_array().unwrap().len(), 8);
}
