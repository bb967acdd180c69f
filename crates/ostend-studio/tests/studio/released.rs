//! What release 1 promised: its routes and their fields, its stored work, and the items of the crate.
//!
//! Later releases may add to each.

use std::fmt::Debug;
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use ostend::{Control, LearnOptions, Loader, Model, Result, Vocabulary};
use ostend_studio::{Project, Server, ServerOptions, Studio};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{Running, annotated, any_port, drawings, loader, name, project};

const READING: &str = "rule english program definitions probability confusion separating shortcut";
const CONFUSION: &str = "true_positives false_positives false_negatives true_negatives";

#[track_caller]
fn assert_fields(value: &Value, fields: &str) {
    let lost: Vec<_> = fields.split_whitespace().filter(|field| value.get(field).is_none()).collect();
    assert!(lost.is_empty(), "{lost:?} are not in {value}");
}

#[track_caller]
fn assert_serves(studio: &Running, route: &str, media_type: &str) {
    let reply = studio.get(route);
    assert!(reply.status == 200 && !reply.body.is_empty(), "{route}: {}", reply.head);
    assert!(reply.head.to_lowercase().contains(&format!("content-type: {media_type}")), "{route}: {}", reply.head);
}

#[test]
fn the_state_keeps_its_fields() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    let state = studio.teach(4);
    assert_fields(&state, "run version revision answered searching labels status download failure notices extractor");
    assert_fields(&state, "attributes forbidden always_forbidden typed error rule");
    assert_fields(&state["attributes"][0], "name kind values");
    let rule = &state["rule"];
    assert_fields(rule, "class score_threshold diagnosis rivals doubts typed heard predictions percents suspects");
    for reading in [rule, &rule["rivals"][0]] {
        assert_fields(reading, READING);
        assert_fields(&reading["confusion"], CONFUSION);
    }
    assert_fields(
        &rule["diagnosis"],
        "trusted evidence noise stop work misses suspects indistinguishable empty_scenes",
    );
    assert_fields(&rule["questions"][0], "position probability bits if_true if_false");

    // Two scenes are the same, so any rule leaves a doubt.
    studio.label(&name(23), true);
    studio.label(&name(25), false);
    assert_fields(&studio.settled()["rule"]["doubts"][0], "kind message");
    assert_ne!(studio.get(&format!("/api/state?after={}", state["version"])).json()["version"], state["version"]);
}

#[test]
fn the_routes_for_teaching_keep_their_bodies_and_fields() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    studio.settled();
    assert_fields(&studio.get("/api/images").json(), "run folder labels hint ids");
    let labelled = studio.put("/api/label", json!({ "id": name(0), "label": true, "expected": null })).json();
    assert_fields(&labelled, "revision previous");
    let red = json!([{ "box": [0, 0, 9, 9], "attributes": { "color": "red" }, "score": 1 }]);
    for (route, body) in [
        ("/api/label", json!({ "id": name(1), "label": null })),
        ("/api/objects", json!({ "id": name(1), "objects": red })),
        ("/api/objects", json!({ "id": name(1), "objects": null })),
        ("/api/forbid", json!({ "name": "shape", "forbidden": true })),
        ("/api/rule", json!({ "text": null })),
        ("/api/rule", json!({ "text": "some x: color(x) = red" })),
    ] {
        assert_fields(&studio.put(route, body).json(), "revision");
    }
    studio.settled();

    let details = studio.get("/api/images/0").json();
    assert_fields(&details, "id fault pictured scene why threshold");
    assert_fields(&details["scene"], "width height objects corrected");
    assert_fields(&details["scene"]["objects"][0], "box attributes score");
    assert_fields(&details["why"], "text objects");
    assert_eq!(studio.get("/api/images/0/thumbnail").status, 204);

    let checked = studio.post("/api/rule/check", json!({ "text": "some x: col", "cursor": 11 })).json();
    assert_fields(&checked, "english error completion");
    assert_fields(&checked["error"], "message start end");
    assert_fields(&checked["completion"], "start candidates");
    assert!(studio.post("/api/rule/check", json!({ "text": "count(x) = 2" })).json()["english"].is_string());
    studio.get("/api/images/999").assert_refused(404, "999");
}

#[test]
fn the_page_the_pictures_and_the_exports_are_served() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&drawings(scratch.path(), 2));
    studio.settled();
    studio.label("001.png", true);
    studio.put("/api/rule", json!({ "text": "count(x) > 1" })).json();
    studio.settled();
    for (route, media_type) in [
        ("/", "text/html"),
        ("/api/images/0/thumbnail", "image/jpeg"),
        ("/api/images/0/large", "image/jpeg"),
        ("/api/export/rule.json", "application/json"),
        ("/api/export/predictions.csv", "text/csv"),
        ("/api/export/report.html", "text/html"),
        ("/api/export/examples.jsonl", "application/jsonl"),
    ] {
        assert_serves(&studio, route, media_type);
    }
    assert_fields(&studio.get("/api/export/rule.json").json(), "format version vocabulary concepts");
    assert_fields(&studio.get("/api/export/examples.jsonl").json(), "id width height label objects");
    assert!(studio.get("/api/export/predictions.csv").text().starts_with("id,label,probability"));
}

#[test]
fn the_library_routes_keep_their_bodies_and_fields() {
    let scratch = tempdir().unwrap();
    let (input, folder) = (annotated(scratch.path()), scratch.path().join("model"));
    Model::new(Vocabulary::Relational, loader().read(&input).unwrap().schema()).save(&folder).unwrap();
    let mut project = project(&input);
    project.model = Some(folder);
    let studio = Running::start(project, &any_port());
    for change in [json!({ "add": "warm(x) = color(x) = red" }), json!({ "remove": "warm" }), json!("undo")] {
        assert_fields(&studio.post("/api/library", change).json(), "library removed_entries unsolved_tasks");
    }
    let library = &studio.get("/api/library").json()["library"];
    assert_fields(library, "vocabulary tasks solved k network entries removed weights revisions");
    assert_fields(&library["entries"][0], "name definition english weight written calls tasks");
    assert_fields(&library["weights"][0], "name weight fixed");
}

#[test]
fn the_alien_routes_keep_their_bodies_and_fields() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    for change in [
        json!({ "primitives": [0, 4] }),
        json!({ "remove_example": "B+0" }),
        json!({ "remove_test": "B+0" }),
        json!({ "seed": 1 }),
        json!({ "add_test": "A+90" }),
        json!({ "add_example": "A+0" }),
    ] {
        let board = studio.post("/api/alien", change).json();
        assert_fields(&board, "catalogue primitives seed examples tests offered samples programs warnings");
    }
    let board = studio.get("/api/alien").json();
    assert_fields(&board["programs"][0], "probability figures readable english term");
    for figures in ["examples", "tests", "offered", "samples"] {
        assert_fields(&board[figures][0], "token parts probability");
        assert_fields(&board[figures][0]["parts"][0], "placement outline");
    }
    let part = json!({ "primitive": 0, "turns": 0, "x": 0, "y": 0 });
    let built = studio.post("/api/alien/build", json!({ "parts": [part], "next": 1 })).json();
    assert_eq!(built["token"], "A+0");
    assert_fields(&built["places"][0], "placement outline");
    assert_fields(&built["places"][0]["placement"], "primitive turns x y");
}

/// `tests/released/make.sh` shows what was done to make the files.
#[test]
fn labels_and_notes_of_release_1_open_whole() {
    let (scratch, released) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    for file in ["scenes.jsonl", "ostend-labels.csv", ".ostend-labels.csv.studio"] {
        fs::copy(released.join(file), scratch.path().join(file)).unwrap();
    }
    // Opening writes the notes again, so the second start shows that this lost nothing.
    for _ in 0..2 {
        let studio = Running::on(&scratch.path().join("scenes.jsonl"));
        let state = studio.settled();
        assert_eq!([&state["labels"], &state["status"], &state["rule"]["predictions"]], ["ynyy-", "rrrcc", "ynyyn"]);
        assert_eq!(state["forbidden"], json!(["shape"]));
        assert_eq!(state["typed"], "some x: color(x) = red and score(x) > 2");

        let objects = |at: usize| studio.get(&format!("/api/images/{at}")).json()["scene"]["objects"].take();
        let corrected = &objects(3)[0];
        assert_eq!([&corrected["box"], &corrected["score"]], [&json!([1.0, 2.0, 3.0, 4.5]), &json!(0.75)]);
        assert_eq!(corrected["attributes"], json!({ "color": "red", "score": 2.5, "dented": "true" }));
        assert_eq!(objects(4), json!([]));

        let board = studio.get("/api/alien").json();
        assert_eq!([&board["primitives"], &board["seed"]], [&json!([0, 4]), &json!(7)]);
        assert_eq!([&board["examples"][0]["token"], &board["tests"][0]["token"]], ["AB1+90", "A+0"]);
    }
}

#[test]
fn the_server_keeps_its_defaults() {
    let ServerOptions { host, port, token, allowed_hosts, .. } = ServerOptions::default();
    assert_eq!(
        (host, port, token, allowed_hosts),
        ("127.0.0.1".to_owned(), 8642_u16, None::<String>, Vec::<String>::new())
    );
}

// The rest is a program that must keep compiling.

const _: fn(&ServerOptions) -> Result<Server> = Server::bind;
const _: fn(&Server) -> SocketAddr = Server::address;
const _: fn(&Server) -> String = Server::url;
const _: fn(Server, Studio, &Control) -> Result<()> = Server::run;
const _: fn(Project) -> Result<Studio> = Studio::open;
const _: fn(&Studio) -> &Path = Studio::labels_path;

fn _new_project(input: impl Into<PathBuf>, loader: Loader, learning: LearnOptions) -> Project {
    Project::new(input, loader, learning)
}

fn _fields(project: Project, options: ServerOptions) {
    let _: (PathBuf, Loader, LearnOptions) = (project.input, project.loader, project.learning);
    let _: (Option<PathBuf>, Option<PathBuf>, Option<String>) = (project.labels, project.model, project.hint);
    let _: (String, u16) = (options.host, options.port);
    let _: (Option<String>, Vec<String>) = (options.token, options.allowed_hosts);
}

fn _traits(options: ServerOptions, project: Project, server: Server, studio: Studio) -> impl Send + Sync {
    fn shows(it: impl Debug + Send + Sync) -> impl Send + Sync {
        it
    }
    (shows(options.clone()), options, shows(project), server, studio)
}
