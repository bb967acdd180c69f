//! Class folders, label tables and suites.

use ostend_scene::{Content, Label, Reader, Suite, write_label_csv};

use crate::support::*;

fn examples(scratch: &Scratch, name: &str) -> ostend_scene::Result<ostend_scene::Input> {
    Reader::default().read_examples(&scratch.path(name))
}

#[test]
fn class_folders_take_any_word_for_true_and_false() {
    for (yes, no) in [("true", "false"), ("Positive", "NEGATIVE"), ("pos", "neg"), ("yes", "no"), ("PASS", "FAIL")] {
        let scratch = Scratch::new();
        scratch.images(&[&format!("{yes}/deep/a.png"), &format!("{no}/b.JPG")]);
        assert_eq!(labels(&examples(&scratch, "").unwrap()), ["false", "true"]);
    }
    let scratch = Scratch::new();
    scratch.images(&["dent/a.png", "pass/b.png", "scratch/c.png"]);
    assert_eq!(labels(&examples(&scratch, "").unwrap()), ["dent", "pass", "scratch"]);
}

#[test]
fn folders_are_read_in_bytewise_order_and_other_files_are_counted() {
    let scratch = Scratch::new();
    let names = ["true/B.png", "true/a.png", "true/a/z.png", "true/a0.png", "true/phone.heic"];
    scratch.images(&names);
    scratch.images(&["true/._a.png", "true/Thumbs.db", "true/notes.doc"]);
    let input = examples(&scratch, "").unwrap();
    let Content::Images(images) = &input.content else { panic!("read as scenes") };
    assert!(images.iter().map(|image| image.path.clone()).eq(names.map(|name| scratch.path(name))));
    assert_eq!(["hidden", "not images"].map(|words| warned(&input, words)), [2, 1]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_above_is_not_followed() {
    let scratch = Scratch::new();
    scratch.images(&["true/a.png"]);
    std::os::unix::fs::symlink(scratch.path(""), scratch.path("true/loop")).unwrap();
    let input = examples(&scratch, "").unwrap();
    assert_eq!((labels(&input).len(), warned(&input, "links back")), (1, 1));
}

#[test]
fn empty_misspelt_and_overlapping_classes_are_refused() {
    let scratch = Scratch::new();
    scratch.images(&["empty/true/a.png", "empty/false/notes.doc", "typo/true/a.png", "typo/flase/b.png"]);
    assert_refused(examples(&scratch, "empty"), &["false", "empty"]);
    assert_refused(examples(&scratch, "typo"), &["flase", "rename it `false`"]);
    scratch.write("both/true/a.png", "same");
    scratch.write("both/false/copy.png", "same");
    assert_refused(examples(&scratch, "both"), &["a.png", "copy.png", "both classes"]);
    assert_refused(examples(&scratch, "absent"), &["absent", "no such file"]);
}

#[test]
fn label_tables_are_read_as_people_save_them() {
    let scratch = Scratch::new();
    scratch.images(&["in/a.png", "in/b.png"]);
    for table in [
        "image,label\nin/a.png,1\nin/b.png,0\n",
        "in/a.png,yes\nin/b.png,no",
        "\u{feff}Batch 7\r\n\r\nLabel;Note;File name\r\nTRUE;;in\\a.png\r\n;;\r\nFALSE;x; in\\b.png \r\n",
        "image\tlabel\nin/a.png\tPass\nin/b.png\tFail\n",
    ] {
        scratch.write("labels.csv", table);
        assert_eq!(labels(&examples(&scratch, "labels.csv").unwrap()), ["true", "false"], "{table}");
    }
    for (rows, parts) in [
        ("in/a.png,true\nin/b.png,flase", ["line 3", "`flase`"]),
        ("in/a.png,true\n\nin/c.png,false", ["line 4", "in/c.png"]),
        ("in/a.png,true\nin/b.png,", ["in/b.png", "no label"]),
        ("in/a.png,false", ["labels.csv", "`true` is empty"]),
    ] {
        scratch.write("labels.csv", format!("image,label\n{rows}"));
        assert_refused(examples(&scratch, "labels.csv"), &parts);
    }
}

#[test]
fn a_written_label_table_holds_no_formula_and_reads_back() {
    let scratch = Scratch::new();
    scratch.images(&["=a.png", "b.png"]);
    let (path, classes) = (scratch.path("labels.csv"), ["=1+1", "x,y"]);
    write_label_csv(&path, ["=a.png", "b.png"].into_iter().zip(&classes.map(Label::parse))).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "image,label\n./=a.png,'=1+1\nb.png,\"x,y\"\n");
    assert_eq!(labels(&read(&path).unwrap()), classes);
}

#[test]
fn a_suite_lists_its_tasks_without_its_queries() {
    let scratch = Scratch::new();
    scratch.images(&["many/support/b/true/a.png", "many/support/a.json", "many/support/schema.json"]);
    scratch.images(&["one/support/true/a.png", "one/query/true/a.png"]);
    let many = Suite::open(&scratch.path("many")).unwrap();
    assert_eq!(many.tasks.iter().map(|task| &task.name).collect::<Vec<_>>(), ["a", "b"]);
    assert_refused(many.tasks[0].query(), &["a.json", "missing"]);
    let one = Suite::open(&scratch.path("one")).unwrap();
    assert_eq!((one.tasks.len(), one.tasks[0].query().unwrap()), (1, scratch.path("one/query").as_path()));
    assert_refused(Suite::open(&scratch.path("")), &["not a suite", "did you mean"]);
    assert_refused(examples(&scratch, "one"), &["is a suite", "support"]);
}
