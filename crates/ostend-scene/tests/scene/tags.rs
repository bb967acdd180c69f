//! Objects with no box, and the values of whole scenes.

use ostend_scene::{Input, ReadOptions, Reader, Result};

use crate::support::*;

#[test]
fn tags_are_objects_with_no_box_however_they_are_written() {
    let cvat = r#"<annotations><image name="a.png" width="9" height="9"><tag label="cat"/><tag label="dog"/></image>
        <image name="b.png" width="9" height="9"><tag label="dog"/></image><image name="c.png" width="9" height="9"/></annotations>"#;
    for text in [
        "image,cat,dog\na.png,1,1\nb.png,0,1\nc.png,0,0\n",
        "\u{feff}Tags of May\r\n\r\nFilename; cat; dog\r\na.png;Yes;TRUE\r\n;;\r\nb.png;;yes\r\nc.png;no;\r\n",
        "image,tags\na.png,\"cat, dog\"\nb.png,dog\nc.png,\n",
        "image,tag\na.png,cat\na.png,dog\na.png,dog\nb.png,dog\nc.png,\n",
        "image,class,xmin,ymin,xmax,ymax\na.png,cat,,,,\na.png,dog,,,,\nb.png,dog,,,,\nc.png,,,,,\n",
        cvat,
    ] {
        let scratch = Scratch::new();
        let listed = scratch.write("labels.csv", "image,label\na.png,1\nb.png,0\nc.png,0");
        let input = annotated_by(&scratch.write("tags.csv", text)).read_examples(&listed).unwrap();
        let scenes = &set(&input).scenes;
        assert_eq!(values(&input, "class"), ["cat", "dog", "dog"], "{text}");
        assert_eq!(Vec::from_iter(scenes.iter().map(|it| it.objects.len())), [2, 1, 0], "{text}");
        assert!(scenes.iter().flat_map(|it| &it.objects).all(|it| it.bounds.is_none()), "{text}");
    }
}

#[test]
fn one_mark_in_each_row_is_its_label() {
    let scratch = Scratch::new();
    scratch.images(&["a.png", "b.png"]);
    let table = scratch.write("labels.csv", "filename, cat, dog\na.png, 0, 1\nb.png, 1, 0\n");
    assert_eq!(labels(&Reader::default().read_examples(&table).unwrap()), ["dog", "cat"]);
}

#[test]
fn a_cell_that_is_no_mark_is_named() {
    for (table, cell) in [
        ("image,cat,dog\na.png,0,1\nb.png,n/a,0\n", "`cat` is `n/a`"),
        ("image,cat,dog,remarks\na.png,0,1,\nb.png,1,0,checked\n", "`remarks` is `checked`"),
    ] {
        assert_refused(read_file("labels.csv", table), &["labels.csv", "line 3", cell, "1 or 0"]);
    }
}

fn with_columns(table: &str, columns: &[&str]) -> Result<Input> {
    let (scratch, columns) = (Scratch::new(), columns.iter().map(ToString::to_string).collect());
    let options = ReadOptions { annotations: Some(data("coco.json")), columns, ..ReadOptions::default() };
    Reader::new(&options)?.read_examples(&scratch.write("labels.csv", table))
}

#[test]
fn only_the_columns_that_are_named_are_values_of_scenes() {
    let table = "image;Heat;label;leak;shift\na.png;20,5;pass;1;day\nb.png;;fail;0;night\n";
    assert!(set(&with_columns(table, &[]).unwrap()).schema.scene.attributes.is_empty());
    let input = with_columns(table, &["heat", "shift"]).unwrap();
    let (schema, scenes) = (&set(&input).schema.scene, &set(&input).scenes);
    assert_eq!(Vec::from_iter(schema.attributes.iter().map(|it| it.name.as_str())), ["Heat", "shift"]);
    assert!(scenes[0].value(0).as_f32() == 20.5 && scenes[1].value(0).is_missing());
    assert_eq!(schema.attributes[1].values[scenes[1].value(1).position().unwrap()], "night");

    assert_refused(with_columns(table, &["heet"]), &["labels.csv", "`heet`", "Heat"]);
    assert_refused(with_columns(table, &["label"]), &["`label`", "leave it out"]);
}
