//! Labelling, questions, reasons and corrections.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::support::{IMAGES, Running, annotated, drawings, has_red, name, text};

const RED: &str = "some x: color(x) = red";

#[test]
fn labels_give_the_rule_and_its_predictions() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.label(&name(1), false);
    assert!(studio.settled()["rule"].is_null(), "a no alone makes no rule");

    let rule = &studio.teach(20)["rule"];
    assert_eq!(rule["rule"], RED);
    assert_eq!(rule["predictions"], "yn".repeat(IMAGES / 2));
    assert!(rule["percents"][30].as_u64() > Some(50) && rule["percents"][31].as_u64() < Some(50));
    let details = studio.get("/api/images/30").json();
    assert_eq!(details["why"]["objects"], json!([0]));
    assert_eq!(details["scene"]["objects"][0]["attributes"]["color"], "red");
}

#[test]
fn questions_are_unlabelled_images_that_split_the_rules() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    let rule = &studio.teach(2)["rule"];
    let questions = rule["questions"].as_array().unwrap();
    assert!(!questions.is_empty() && !rule["rivals"].as_array().unwrap().is_empty());
    for question in questions {
        assert!(question["position"].as_u64() >= Some(2));
        assert_ne!(question["if_true"], question["if_false"]);
    }
}

#[test]
fn a_wrong_label_is_a_suspect() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.teach(IMAGES);
    studio.label(&name(23), !has_red(23));
    let rule = &studio.settled()["rule"];
    assert_eq!(rule["suspects"].as_object().unwrap().keys().collect::<Vec<_>>(), ["23"]);
}

#[test]
fn any_one_flipped_label_of_thirty_needs_a_look() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    assert_eq!(studio.teach(30)["rule"]["concerns"], json!({}));
    for number in 0..30 {
        studio.label(&name(number), !has_red(number));
        let rule = &studio.settled()["rule"];
        assert!(rule["concerns"][number.to_string()].is_object(), "{number}: {}", rule["rule"]);
        studio.label(&name(number), has_red(number));
    }
}

#[test]
fn a_newer_label_stops_a_search_that_would_not_end() {
    let scratch = tempdir().unwrap();
    let mut project = crate::support::project(&annotated(scratch.path()));
    (project.learning.budget, project.learning.noise) = (Some(u64::MAX), Some(0.0));
    project.learning.time_limit = Some(std::time::Duration::from_secs(3600));
    let studio = Running::start(project, &crate::support::any_port());
    (0..IMAGES).for_each(|number| studio.label(&name(number), (number * number / 3 + number / 5).is_multiple_of(2)));
    let state = studio.state_when(|state| state["answered"] == state["revision"]);
    assert_eq!(state["searching"], true, "these labels should be too hard to settle");

    studio.label(&name(0), false);
    assert!(text(&studio.state_when(|state| state["answered"] == state["revision"])["rule"]["heard"]).starts_with('n'));
}

#[test]
fn a_forbidden_attribute_leaves_the_rule_and_can_come_back() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.teach(12);
    studio.put("/api/forbid", json!({ "name": "color", "forbidden": true })).json();
    assert!(!text(&studio.settled()["rule"]["rule"]).contains("color"));
    studio.put("/api/forbid", json!({ "name": "color", "forbidden": false })).json();
    assert_eq!(studio.settled()["rule"]["rule"], RED);
    studio.put("/api/forbid", json!({ "name": "colour", "forbidden": true })).assert_refused(422, "`colour`");
}

#[test]
fn a_typed_rule_stands_until_it_is_withdrawn() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.teach(12);
    studio.put("/api/rule", json!({ "text": "some x: color(x) = rde" })).assert_refused(422, "rde");
    studio.put("/api/rule", json!({ "text": "no x: color(x) = red" })).json();
    assert_eq!(studio.settled()["rule"]["predictions"], "ny".repeat(IMAGES / 2));
    studio.put("/api/rule", json!({ "text": null })).json();
    assert_eq!(studio.settled()["rule"]["rule"], RED);
}

#[test]
fn drafts_are_completed_and_their_errors_located_as_a_browser_counts() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.settled();
    let check = |text: &str| studio.post("/api/rule/check", json!({ "text": text })).json();
    assert_eq!(check("some x: color(x) = re")["completion"], json!({ "start": 19, "candidates": ["red"] }));
    let error = &check("some x: color(x) = \"é🙂\"")["error"];
    assert_eq!((&error["start"], &error["end"]), (&json!(19), &json!(24)));
    assert!(check(RED)["error"].is_null());
    assert!(check(&"(".repeat(100_000))["error"].is_object());
}

#[test]
fn a_correction_changes_the_prediction_and_can_be_discarded() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.teach(20);
    let correct = |objects| studio.put("/api/objects", json!({ "id": name(35), "objects": objects }));
    correct(json!([{ "box": [0, 0, 9, 9], "attributes": { "color": "mauve" } }])).assert_refused(422, "`mauve`");
    correct(json!([{ "box": [9, 0, 0, 9] }])).assert_refused(422, "inverted");
    assert!(text(&studio.settled()["status"]).ends_with('r'));

    correct(json!([{ "box": [0, 0, 9, 9], "attributes": { "color": "red" } }])).json();
    let state = studio.settled();
    assert!(text(&state["status"]).ends_with('c') && text(&state["rule"]["predictions"]).ends_with('y'));
    correct(json!(null)).json();
    let state = studio.settled();
    assert!(text(&state["status"]).ends_with('r') && text(&state["rule"]["predictions"]).ends_with('n'));
}

#[test]
fn a_broken_image_is_one_marked_tile() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 5);
    fs::write(folder.join("001.png"), "not an image").unwrap();
    fs::write(folder.join("004.png"), &fs::read(folder.join("004.png")).unwrap()[..200]).unwrap();
    let studio = Running::on(&folder);
    assert_eq!(studio.settled()["status"], "brrbr");
    assert!(text(&studio.get("/api/images/3").json()["fault"]).contains("004.png"));
    assert_eq!(studio.get("/api/images/0/thumbnail").status, 204);
    assert!(studio.get("/api/images/1/thumbnail").body.starts_with(&[0xff, 0xd8]));
    studio.put("/api/label", json!({ "id": "001.png", "label": true })).assert_refused(422, "001.png");
}
