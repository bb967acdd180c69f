//! The formats that Ostend writes: scene files, task files and schemas.

use std::fs;

use ostend_scene::{
    Attribute, Opened, ReadOptions, Reader, Schema, SchemaFile, write_atomic_with, write_scene_file, write_task,
};

use crate::support::*;

#[test]
fn golden_files_are_read_and_written_back_unchanged() {
    let scratch = Scratch::new();
    let copy = scratch.path("copy");
    let assert_same = |golden| assert_eq!(fs::read_to_string(&copy).unwrap(), text(golden));

    let scenes = read(&data("golden/scenes.jsonl")).unwrap();
    let attributes = [
        Attribute::ordered("size", ["small", "large"]),
        Attribute::categorical("class", ["dog", "teddy bear"]),
        Attribute::numeric("weight"),
        Attribute::flag("leashed"),
    ];
    assert_eq!(set(&scenes).schema.attributes, attributes);
    assert_eq!(values(&scenes, "weight"), ["12.5", "-"]);
    write_scene_file(&copy, set(&scenes)).unwrap();
    assert_same("golden/scenes.jsonl");

    let task = read(&data("golden/task.json")).unwrap();
    assert_eq!(boxes(&task), ["dog 10 20 50 60; teddy bear 0 0 9 9", ""]);
    write_task(&copy, set(&task)).unwrap();
    assert_same("golden/task.json");

    SchemaFile::read(&data("golden/schema.json")).unwrap().write(&copy).unwrap();
    assert_same("golden/schema.json");
}

#[test]
fn version_2_holds_scene_values_outlines_and_objects_with_no_box() {
    let (scratch, golden) = (Scratch::new(), "golden/scenes-v2.jsonl");
    let scenes = read(&data(golden)).unwrap();
    let (schema, scene) = (&set(&scenes).schema, &set(&scenes).scenes[0]);
    assert_eq!(schema.scene.attributes, [Attribute::categorical("place", ["yard"]), Attribute::numeric("hour")]);
    assert_eq!(scene.value(1).as_f32(), 9.5);
    let outline = scene.objects[0].outline.as_ref().unwrap();
    assert_eq!((outline.polygon[2], &outline.points[0]), ((30.0, 60.0), &("nose".to_owned(), (30.0, 25.0))));
    assert!(scene.objects[1].bounds.is_none());
    write_scene_file(&scratch.path("copy"), set(&scenes)).unwrap();
    assert_eq!(fs::read_to_string(scratch.path("copy")).unwrap(), text(golden));

    let around = read_file("a.jsonl", text(golden).replace(r#""box":[10,20,50,60],"#, "")).unwrap();
    assert_eq!(set(&around), set(&scenes));
    assert_refused(read_file("a.jsonl", text(golden).replace(",[30,60]", "")), &["line 1, object 0", "three corners"]);
    assert_refused(read_file("a.jsonl", text(golden).replace(r#""version":2,"#, "")), &["object 1", "no `box`"]);
}

#[test]
fn faults_name_the_place_and_the_cause() {
    for (golden, from, to, parts) in [
        ("scenes.jsonl", r#"{"id":"b"#, r#"{"version":3,"id":"b"#, ["line 2", "version 3"]),
        ("scenes.jsonl", "[0,0,9,9]", "[9,0,0,9]", ["line 1, object 1", "inverted"]),
        ("scenes.jsonl", r#"bear""#, r#"bear","weight":"heavy""#, ["line 1, object 1", "`weight` is `heavy`"]),
        ("scenes.jsonl", r#""label":false"#, r#""label":"flase""#, ["line 2", "`flase`"]),
        ("scenes.jsonl", r#"b.png","width":200"#, r#"b.png","width":0"#, ["line 2", "0 by 100"]),
        ("scenes.jsonl", r#""size":"large""#, r#""size":"huge""#, ["`huge`", "order"]),
        ("task.json", "9,9,0,1", "9,9,0", ["example 0, object 1", "has 5 numbers"]),
        ("task.json", "9,9,0,1", r#"9,9,0,"red""#, ["line 1 column", "red"]),
        ("task.json", "false", r#""no""#, ["example 1", "true or false"]),
        ("task.json", "false}]", "false", ["line 3", "cut off"]),
    ] {
        let broken = text(&format!("golden/{golden}")).replace(from, to);
        assert_refused(read_file(golden, broken), &[golden, parts[0], parts[1]]);
    }
    let scratch = Scratch::new();
    let schema =
        |from, to| SchemaFile::read(&scratch.write("schema.json", text("golden/schema.json").replace(from, to)));
    assert_refused(schema(r#""version": 1"#, r#""version": 2"#), &["schema.json", "newer Ostend"]);
    assert_refused(schema("large", "small"), &["`small` twice"]);
}

#[test]
fn a_task_takes_names_from_the_option_the_folder_or_the_rule_in_that_order() {
    let scratch = Scratch::new();
    let task = scratch.write("support/task.json", text("golden/task.json"));
    let named = |name: &str| SchemaFile {
        schema: Schema::new(vec![Attribute::numeric(name), Attribute::numeric("other")]),
        size: None,
    };
    let first = |options: &ReadOptions| {
        set(&Reader::new(options).unwrap().read(&task).unwrap()).schema.attributes[0].name.clone()
    };
    let mut options = ReadOptions::default();
    assert_eq!(first(&options), "attribute4");
    options.known = Some(named("rule"));
    assert_eq!(first(&options), "rule");
    named("folder").write(&scratch.path("schema.json")).unwrap();
    assert_eq!(first(&options), "folder");
    named("option").write(options.schema.insert(scratch.path("given.json"))).unwrap();
    assert_eq!(first(&options), "option");
}

#[test]
fn a_stream_keeps_the_known_positions_and_yields_scenes_up_to_a_fault() {
    let scratch = Scratch::new();
    let path = scratch.write("scenes.jsonl", text("golden/scenes.jsonl") + "{\n");
    let known = SchemaFile { schema: Schema::new(vec![Attribute::categorical("class", ["cat", "dog"])]), size: None };
    let reader = Reader::new(&ReadOptions { known: Some(known), ..ReadOptions::default() }).unwrap();
    let Opened::Stream(scenes) = reader.stream(&path).unwrap() else { panic!("read whole") };
    let mut scenes: Vec<_> = scenes.collect();
    assert_refused(scenes.remove(2), &["line 3"]);
    let objects = &scenes[0].as_ref().unwrap().0.objects;
    assert_eq!([0, 1].map(|object| objects[object].value(0).position()), [Some(1), Some(2)]);
}

#[test]
fn a_given_schema_restates_values_by_name() {
    let options = ReadOptions { schema: Some(data("golden/schema.json")), ..ReadOptions::default() };
    let input = Reader::new(&options).unwrap().read(&data("objects.csv")).unwrap();
    assert_eq!(values(&input, "class"), ["dog", "teddy bear", "dog"]);
    assert_eq!(values(&input, "size"), ["-"; 3]);
    assert_eq!([warned(&input, "schema lacks"), warned(&input, "input lacks")], [2, 1]);
}

#[test]
fn a_schemas_faults_are_put_plainly() {
    let scratch = Scratch::new();
    let faults = [
        (r#"{"attributes": [{"name": "size ", "values": ["big"]}]}"#, "space at an end"),
        (r#"{"attributes": [{"name": "size", "values": [""]}]}"#, "is empty"),
        (r#"{"width": "wide", "attributes": []}"#, "expected a number"),
        (r#"{"version": -1, "attributes": []}"#, "expected a whole number"),
    ];
    for (text, cause) in faults {
        assert_refused(SchemaFile::read(&scratch.write("schema.json", text)), &["schema.json", cause]);
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let scratch = Scratch::new();
    let path = scratch.write("rule.json", "old");
    let failed = write_atomic_with(&path, |out| out.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into())));
    assert_refused(failed, &["rule.json", "cannot write"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}
