//! Polygons and key points, in each format that has them.
#![expect(clippy::unwrap_used, reason = "test support")]

use ostend_scene::{Input, Outline};

use crate::support::*;

fn outline(input: &Input) -> Outline {
    set(input).scenes[0].objects[0].outline.as_deref().cloned().unwrap_or_default()
}

fn coco(fields: &str) -> Input {
    let text = format!(
        r#"{{"images": [{{"id": 1, "file_name": "a.png", "width": 200, "height": 100}}],
        "categories": [{{"id": 1, "name": "dog", "keypoints": ["nose", "ear", "tail"]}}],
        "annotations": [{{"image_id": 1, "category_id": 1, {fields}}}]}}"#
    );
    read_file("a.json", text).unwrap()
}

fn cvat(shape: &str) -> Input {
    let text = format!(r#"<annotations><image name="a.png" width="200" height="100">{shape}</image></annotations>"#);
    read_file("a.xml", text).unwrap()
}

fn yolo(description: &str, line: &str) -> Input {
    let scratch = Scratch::new();
    scratch.images(&["images/a.png"]);
    scratch.write("labels/a.txt", line);
    read(&scratch.write("data.yaml", format!("names: [dog]\n{description}"))).unwrap()
}

#[test]
fn key_points_keep_their_names_and_one_that_is_not_labelled_is_left_out() {
    let names = "kpt_names: {0: [nose, ear, tail]}";
    for input in [
        coco(r#""bbox": [10, 10, 80, 60], "keypoints": [20, 30, 2, 0, 0, 0, 80, 50, 1]"#),
        coco(r#""keypoints": [20, 30, 2, 0, 0, 0, 80, 50, 1]"#),
        yolo(&format!("kpt_shape: [3, 3]\n{names}"), "0 .25 .4 .4 .6 .1 .3 2 .3 .3 0 .4 .5 1"),
        yolo(&format!("kpt_shape: [3, 3]\n{names}"), "0 .25 .4 .4 .6 .1 .3 .9 .3 .3 .1 .4 .5 .8 .7"),
        yolo(&format!("kpt_shape: [3, 2]\n{names}"), "0 .25 .4 .4 .6 .1 .3 0 0 .4 .5"),
        cvat(
            r#"<skeleton label="dog"><points label="nose" outside="0" points="20,30"/>
            <points label="ear" outside="1" points="60,30"/><points label="tail" outside="0" points="80,50"/></skeleton>"#,
        ),
    ] {
        let expected = [("nose".to_owned(), (20.0, 30.0)), ("tail".to_owned(), (80.0, 50.0))];
        assert_eq!(outline(&input).points, expected, "{}", input.format);
        assert_eq!(values(&input, "class"), ["dog"]);
    }
}

#[test]
fn a_yolo_person_gets_the_usual_names_only_if_its_mirror_images_say_so() {
    let line = format!("0 .5 .5 .5 .5{}", " .5 .5 2".repeat(17));
    let flips = "flip_idx: [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]";
    let last = |description: &str| outline(&yolo(description, &line)).points.pop().unwrap().0;
    assert_eq!(last(&format!("kpt_shape: [17, 3]\n{flips}")), "right_ankle");
    assert_eq!(last("kpt_shape: [17, 3]"), "point_16");
}

#[test]
fn a_polygon_has_the_area_of_all_its_parts() {
    let labelme = r#"{"imagePath": "a.png", "imageWidth": 200, "imageHeight": 100, "shapes": [
        {"label": "dog", "shape_type": "polygon", "points": [[20, 10], [60, 10], [20, 40]]}]}"#;
    for input in [
        coco(r#""segmentation": [[20, 10, 60, 10, 20, 40]]"#),
        coco(r#""segmentation": [[20, 10, 40, 10, 20, 40], [100, 50, 100, 80, 120, 50]]"#),
        yolo("", "0 .1 .1 .3 .1 .1 .4"),
        cvat(r#"<polygon label="dog" points="20,10;60,10;20,40"/>"#),
        read_file("a.json", labelme).unwrap(),
    ] {
        assert_eq!(outline(&input).area(), Some(600.0), "{}", input.format);
    }
    assert_eq!(
        outline(&coco(r#""bbox": [1, 1, 9, 9], "segmentation": {"counts": [5, 2], "size": [100, 200]}"#)).area(),
        None
    );
}

#[test]
fn broken_key_points_are_reported() {
    assert_eq!(warned(&coco(r#""bbox": [1, 1, 9, 9], "keypoints": [20, 30]"#), "key points"), 1);
    assert_eq!(warned(&yolo("kpt_shape: [3, 3]", "0 .5 .5 .5 .5 .1 .3 2"), "key points"), 1);
}
