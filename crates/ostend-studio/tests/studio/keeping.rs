//! What is written, and what a restart finds.

use std::fs;

use ostend::Label;
use ostend_studio::Studio;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{IMAGES, Running, annotated, any_port, drawings, loader, name, project, text};

const GOLDEN: &str = include_str!("../golden/notes-v1.json");
const NOTES: &str = ".ostend-labels.csv.studio";

#[test]
fn learn_reads_the_labels_whatever_the_names_and_wherever_the_file() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 5);
    let names = [" lead.png", "#hash.png", "=SUM(1).png", "a,b;'c'.png", "é 🙂.png"];
    for (number, name) in (1..).zip(names) {
        fs::rename(folder.join(format!("{number:03}.png")), folder.join(name)).unwrap();
    }
    for labels in [folder.join("ostend-labels.csv"), scratch.path().join("elsewhere.csv")] {
        let start = || {
            let mut project = project(&folder);
            project.labels = Some(labels.clone());
            Running::start(project, &any_port())
        };
        let studio = start();
        names.iter().enumerate().for_each(|(number, name)| studio.label(name, number < 2));
        // Read while the server runs: nothing waits for a clean exit.
        let examples = loader().read_examples(&labels).unwrap();
        assert_eq!(examples.labels(), [true, true, false, false, false].map(|it| Some(Label::Truth(it))));
        assert!(!fs::read_to_string(&labels).unwrap().contains("\n="));
        drop(studio);
        assert_eq!(start().settled()["labels"], "yynnn");
    }
}

#[test]
fn class_folders_give_the_first_labels_and_are_never_changed() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 2);
    for (image, class) in [("001.png", "no"), ("002.png", "yes")] {
        fs::create_dir(folder.join(class)).unwrap();
        fs::rename(folder.join(image), folder.join(class).join(image)).unwrap();
    }
    let studio = Running::on(&folder);
    assert_eq!(studio.settled()["labels"], "ny");
    studio.label("no/001.png", None);
    studio.label("yes/002.png", None);
    drop(studio);
    assert_eq!(Running::on(&folder).settled()["labels"], "--");
    assert!(folder.join("yes/002.png").exists());
}

#[test]
fn tabs_keep_each_others_labels() {
    let scratch = tempdir().unwrap();
    let studio = Running::on(&annotated(scratch.path()));
    std::thread::scope(|scope| {
        for tab in 0..2 {
            let studio = &studio;
            scope.spawn(move || (tab..IMAGES).step_by(2).for_each(|number| studio.label(&name(number), tab == 0)));
        }
    });
    assert_eq!(fs::read_to_string(scratch.path().join("ostend-labels.csv")).unwrap().lines().count(), IMAGES + 1);
    studio
        .put("/api/label", json!({ "id": name(0), "label": null, "expected": false }))
        .assert_refused(409, "elsewhere");
    studio
        .put("/api/label", json!({ "id": name(0), "label": false, "expected": null }))
        .assert_refused(409, "elsewhere");
    studio.put("/api/label", json!({ "id": name(0) })).assert_refused(422, "label");
    assert_eq!(studio.settled()["labels"], "yn".repeat(IMAGES / 2));
}

#[test]
fn an_edit_by_hand_and_rows_about_other_images_are_kept() {
    let scratch = tempdir().unwrap();
    let (studio, labels) = (Running::on(&annotated(scratch.path())), scratch.path().join("ostend-labels.csv"));
    fs::write(&labels, "\u{feff}My labels\r\nImage;Label\r\n01.png;No\r\n\r\ngone.png;YES\r\n").unwrap();
    studio.label(&name(0), true);
    assert_eq!(fs::read_to_string(&labels).unwrap(), "image,label\n00.png,true\n01.png,false\ngone.png,true\n");
}

#[test]
fn a_label_that_cannot_be_saved_is_not_acknowledged() {
    let scratch = tempdir().unwrap();
    let (studio, labels) = (Running::on(&annotated(scratch.path())), scratch.path().join("ostend-labels.csv"));
    studio.label(&name(0), true);
    let mut permissions = fs::metadata(&labels).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&labels, permissions).unwrap();
    studio.put("/api/label", json!({ "id": name(1), "label": false })).assert_refused(500, "ostend-labels.csv");
    assert!(text(&studio.settled()["labels"]).starts_with("y-"));
}

#[test]
fn files_that_are_not_the_studios_own_are_refused_and_left_alone() {
    let scratch = tempdir().unwrap();
    let input = annotated(scratch.path());
    let refusal = || Studio::open(project(&input)).err().unwrap().to_string();
    let first = Running::on(&input);
    assert!(refusal().contains("another studio"));
    drop(first);
    for (file, content, words) in [
        ("ostend-labels.csv", "image,label\n00.png,1\n00.png,0\n", "both"),
        (NOTES, "{\"version\": 3}", "version 3"),
        (NOTES, "{\"version\": 1", NOTES),
    ] {
        let path = scratch.path().join(file);
        fs::write(&path, content).unwrap();
        assert!(refusal().contains(words), "{}", refusal());
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn the_golden_notes_are_written_and_read() {
    let scratch = tempdir().unwrap();
    let (input, mut golden) = (annotated(scratch.path()), serde_json::from_str::<Value>(GOLDEN).unwrap());
    let studio = Running::on(&input);
    studio.settled();
    studio.put("/api/forbid", json!({ "name": "shape", "forbidden": true })).json();
    studio.put("/api/rule", json!({ "text": golden["typed"] })).json();
    studio.put("/api/objects", json!({ "id": "01.png", "objects": golden["corrections"]["01.png"] })).json();
    drop(studio);
    golden["version"] = 2.into();
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(scratch.path().join(NOTES)).unwrap()).unwrap(), golden);

    fs::write(scratch.path().join(NOTES), GOLDEN).unwrap();
    let state = Running::on(&input).settled();
    assert_eq!(state["forbidden"], json!(["shape"]));
    assert!(text(&state["status"]).starts_with("rcr") && text(&state["rule"]["predictions"]).starts_with("yyyn"));
}

#[test]
fn a_file_of_classes_gives_the_choices() {
    let scratch = tempdir().unwrap();
    let (input, labels) = (annotated(scratch.path()), scratch.path().join("ostend-labels.csv"));
    fs::write(&labels, "image,label\n00.png,cat\n01.png,dog\n").unwrap();
    let studio = Running::on(&input);
    assert_eq!(studio.settled()["choices"], json!(["cat", "dog"]));
    studio.put("/api/label", json!({ "id": name(2), "label": true })).assert_refused(422, "none of the labels");
    studio.put("/api/classes", json!({ "classes": ["cat", "fox"] })).assert_refused(409, "`dog`");
    studio.put("/api/classes", json!({ "classes": ["cat", "=1+1"] })).assert_refused(422, "cannot name");
    studio.put("/api/classes", json!({ "classes": ["cat", "fox"], "renamed": { "dog": "fox" } })).json();
    assert_eq!(fs::read_to_string(&labels).unwrap(), "image,label\n00.png,cat\n01.png,fox\n");
}

#[test]
fn a_moved_folder_or_label_file_keeps_its_labels_or_says_where_they_were() {
    let scratch = tempdir().unwrap();
    let [moved, again, labels] = ["moved", "again", "elsewhere.csv"].map(|it| scratch.path().join(it));
    let folder = drawings(scratch.path(), 3);
    Running::on(&folder).label("002.png", true);
    fs::rename(&folder, &moved).unwrap();
    assert_eq!(Running::on(&moved).settled()["labels"], "-y-");

    fs::rename(moved.join("ostend-labels.csv"), &labels).unwrap();
    assert!(Running::on(&moved).settled()["notices"].to_string().contains("--labels"));
    let labels_of = |folder| {
        let mut project = project(folder);
        project.labels = Some(labels.clone());
        Running::start(project, &any_port()).settled()["labels"].take()
    };
    assert_eq!(labels_of(&moved), "-y-");
    fs::rename(&moved, &again).unwrap();
    assert_eq!(labels_of(&again), "-y-");
}

#[test]
fn a_replaced_image_has_its_corrections_set_aside_until_it_is_back() {
    let scratch = tempdir().unwrap();
    let folder = drawings(scratch.path(), 2);
    let (studio, path) = (Running::on(&folder), folder.join("001.png"));
    studio.settled();
    studio.put("/api/objects", json!({ "id": "001.png", "objects": [] })).json();
    assert_eq!(studio.settled()["status"], "cr");
    let first = fs::read(&path).unwrap();
    ostend::write_atomic(&path, fs::read(folder.join("002.png")).unwrap()).unwrap();
    assert!(studio.state_when(|it| it["status"] == "rr")["notices"].to_string().contains("001.png was replaced"));
    drop(studio);
    assert_eq!(Running::on(&folder).settled()["status"], "rr");
    fs::write(&path, first).unwrap();
    assert_eq!(Running::on(&folder).settled()["status"], "cr");
}
