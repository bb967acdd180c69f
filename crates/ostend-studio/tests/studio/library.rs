//! Revising a model's library.

use ostend::{Model, Revision, Vocabulary};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{IMAGES, Running, annotated, any_port, loader, project, text};

#[test]
fn revisions_are_saved_and_typed_rules_may_call_the_entries() {
    let scratch = tempdir().unwrap();
    let (input, folder) = (annotated(scratch.path()), scratch.path().join("model"));
    let bare = Running::on(&input);
    assert!(bare.get("/api/library").json()["library"].is_null());
    bare.post("/api/library", json!("undo")).assert_refused(409, "--model");
    drop(bare);

    Model::new(Vocabulary::Relational, loader().read(&input).unwrap().schema()).save(&folder).unwrap();
    let mut project = project(&input);
    project.model = Some(folder.clone());
    let studio = Running::start(project, &any_port());
    let saved = || Model::load(&folder).unwrap().summary().unwrap().entries.len();
    studio.post("/api/library", json!({ "add": "warm(x) = colour(x) = red" })).assert_refused(422, "colour");
    studio.post("/api/library", json!({ "add": "warm(x) = color(x) = red" })).json();
    assert_eq!(saved(), 1);
    studio.settled();
    studio.put("/api/rule", json!({ "text": "some x: warm(x)" })).json();
    assert_eq!(studio.settled()["rule"]["predictions"], "yn".repeat(IMAGES / 2));

    assert_eq!(studio.post("/api/library", json!({ "remove": "warm" })).json()["removed_entries"], json!(["warm"]));
    assert!(saved() == 0 && studio.settled()["error"].as_str().unwrap().contains("warm"));
    studio.post("/api/library", json!("undo")).json();
    assert!(saved() == 1 && studio.settled()["error"].is_null());
}

#[test]
fn a_change_made_elsewhere_is_shown_and_never_undone_unseen() {
    let scratch = tempdir().unwrap();
    let (input, folder) = (annotated(scratch.path()), scratch.path().join("model"));
    Model::new(Vocabulary::Relational, loader().read(&input).unwrap().schema()).save(&folder).unwrap();
    let mut project = project(&input);
    project.model = Some(folder.clone());
    let studio = Running::start(project, &any_port());
    let saved =
        || Vec::from_iter(Model::load(&folder).unwrap().summary().unwrap().entries.into_iter().map(|it| it.name));
    let seen = studio.post("/api/library", json!({ "add": "warm(x) = color(x) = red" })).json();
    Model::change(&folder, |it| it.revise(&Revision::Add("cold(x) = color(x) = blue".into(), None))).unwrap();
    let route = format!("/api/library?stamp={}", text(&seen["stamp"]));
    studio.post(&route, json!("undo")).assert_refused(409, "elsewhere");
    assert_eq!(studio.get("/api/library").json()["library"]["entries"].as_array().unwrap().len(), 2);

    studio.post("/api/library", json!("undo")).json();
    assert_eq!(saved(), ["warm"]);
    studio.post("/api/library", json!("redo")).json();
    assert_eq!(saved().len(), 2);
    studio.post("/api/library", json!("redo")).assert_refused(409, "nothing to redo");
}
