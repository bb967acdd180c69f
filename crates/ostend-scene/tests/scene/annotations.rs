//! Each annotation format, on one small set of images.

use ostend_scene::{Content, Kind};

use crate::support::*;

const BOXES: [&str; 3] = ["dog 10 20 50 60; teddy bear 100 10 150.5 90", "dog 0 0 100 50", ""];

#[test]
fn every_format_gives_the_same_classes_and_boxes() {
    let scratch = Scratch::new();
    scratch.images(&["a.png", "b.png", "c.png"]);
    for annotations in ["coco.json", "cvat.xml", "objects.csv", "voc", "labelme", "yolo", "yolo/data.yaml"] {
        let input = annotated_by(&data(annotations)).read(&scratch.path("")).unwrap();
        assert_eq!(boxes(&input), BOXES, "{annotations}");
        assert!(input.warnings.is_empty(), "{annotations}: {:?}", input.warnings);
    }
}

#[test]
fn the_content_decides_the_format() {
    for (sample, format) in [
        ("coco.json", "COCO instances"),
        ("results.json", "COCO results"),
        ("cvat.xml", "CVAT XML"),
        ("voc/a.xml", "Pascal VOC"),
        ("labelme/a.json", "LabelMe"),
        ("clevr.json", "CLEVR scenes"),
        ("objects.csv", "object CSV"),
        ("yolo/labels/a.txt", "YOLO"),
        ("golden/scenes.jsonl", "scene file"),
        ("golden/task.json", "task file"),
    ] {
        assert_eq!(read_file("export.dat", text(sample)).unwrap().format, format);
    }
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    for sample in ["coco.json", "cvat.xml", "objects.csv", "voc/a.xml", "golden/scenes.jsonl"] {
        let windows = format!("\u{feff}{}", text(sample).replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let plain = read(&data(sample)).unwrap();
        assert_eq!(set(&read_file("a", &windows).unwrap()), set(&plain), "{sample}");
        assert_eq!(set(&read_file("a", utf16).unwrap()), set(&plain), "{sample}");
    }
}

#[test]
fn attributes_keep_their_kinds() {
    let table = read(&data("objects.csv")).unwrap();
    let kinds: Vec<_> = set(&table).schema.attributes.iter().map(|attribute| attribute.kind).collect();
    assert_eq!(kinds, [Kind::Categorical, Kind::Numeric, Kind::Flag]);
    assert_eq!(values(&table, "weight"), ["12.5", "0.4", "30"]);
    assert_eq!(values(&table, "leashed"), ["true", "false", "false"]);
    let cvat = read(&data("cvat.xml")).unwrap();
    assert_eq!(values(&cvat, "coat"), ["long", "-", "short"]);
    assert_eq!(values(&cvat, "occluded"), ["false", "true", "false"]);
    assert_eq!(values(&read(&data("voc")).unwrap(), "truncated"), ["false", "false", "true"]);
    let crowd = read_file("a.json", text("coco.json").replacen(r#""iscrowd": 0"#, r#""iscrowd": 1"#, 1)).unwrap();
    assert_eq!(values(&crowd, "iscrowd"), ["true", "false", "false"]);
}

#[test]
fn a_table_may_be_saved_by_a_european_spreadsheet() {
    let saved = format!("Boxes, spring\n;;\n{}", text("objects.csv").replace(',', ";").replace(".5", ",5"));
    assert_eq!(set(&read_file("a.csv", saved).unwrap()), set(&read(&data("objects.csv")).unwrap()));
}

#[test]
fn a_table_may_give_corners_sizes_centres_or_fractions() {
    for table in [
        "File Name,Class,x,y,w,h\na.png,dog,10,20,40,40\n",
        "image,class,cx,cy,width,height\na.png,dog,30,40,40,40\n",
        "image,image_width,image_height,class,x1,y1,x2,y2\na.png,200,100,dog,0.05,0.2,0.25,0.6\n",
    ] {
        assert_eq!(boxes(&read_file("a.csv", table).unwrap()), ["dog 10 20 50 60"], "{table}");
    }
}

#[test]
fn results_take_names_from_the_instances_beside_them_and_keep_scores() {
    let input = read(&data("results.json")).unwrap();
    assert_eq!(boxes(&input), ["teddy bear 100 10 150.5 90", "dog 0 0 100 50", ""]);
    assert_eq!(set(&input).scenes[0].objects[0].score, 0.75);
    let alone = read_file("results.json", text("results.json")).unwrap();
    assert_eq!(values(&alone, "class"), ["9", "7"]);
    assert_eq!(warned(&alone, "class is a number"), 2);
}

#[test]
fn yolo_names_come_from_the_description_else_from_a_list() {
    let scratch = Scratch::new();
    let labels = scratch.write("train/labels/a.txt", "1 0.5 0.5 0.2 0.2 0.25\n").with_file_name("");
    let class = || values(&read(&labels).unwrap(), "class");
    assert_eq!(warned(&read(&labels).unwrap(), "no names"), 1);
    assert_eq!(class(), ["1"]);
    scratch.write("obj.names", "cat\r\ncow\r\n");
    assert_eq!(class(), ["cow"]);
    scratch.write("data.yaml", "names:\n  0: cat\n  1: ewe\n");
    assert_eq!(class(), ["ewe"]);
    assert_eq!(set(&read(&labels).unwrap()).scenes[0].objects[0].score, 0.25);
}

#[test]
fn a_yolo_description_finds_the_images_of_its_splits() {
    let scratch = Scratch::new();
    scratch.write("test/labels/a.txt", text("yolo/labels/a.txt"));
    scratch.images(&["test/images/a.png"]);
    let input = read(&scratch.write("data.yaml", text("yolo/data.yaml"))).unwrap();
    assert_eq!(boxes(&input), BOXES[..1]);
    assert!(matches!(input.content, Content::Scenes { images, .. } if images[0].is_some()));
}

#[test]
fn clevr_boxes_follow_from_depth() {
    let input = read(&data("clevr.json")).unwrap();
    let bounds = set(&input).scenes[0].objects[0].bounds;
    assert_eq!((bounds.centre(), bounds.width()), ((240.0, 160.0), 70.0));
    assert_eq!(values(&input, "material"), ["metal"]);
}

#[test]
fn a_cvat_video_has_a_scene_for_every_frame() {
    let video = r#"<annotations><meta><task><mode>interpolation</mode><start_frame>0</start_frame>
        <stop_frame>2</stop_frame><original_size><width>200</width><height>100</height></original_size></task></meta>
        <track label="dog"><box frame="1" outside="0" rotation="90" xtl="20" ytl="30" xbr="60" ybr="50"/>
        <box frame="2" outside="1" xtl="20" ytl="30" xbr="60" ybr="50"/></track></annotations>"#;
    assert_eq!(boxes(&read_file("a.xml", video).unwrap()), ["", "dog 30 20 50 60", ""]);
}

#[test]
fn labelme_joins_the_parts_of_a_group_and_boxes_a_circle() {
    let file = r#"{"imagePath": "a.png", "imageWidth": 200, "imageHeight": 100, "shapes": [
        {"label": "dog", "group_id": 1, "points": [[0, 0], [10, 10]]},
        {"label": "ball", "shape_type": "circle", "points": [[50, 50], [53, 54]]},
        {"label": "dog", "group_id": 1, "points": [[20, 5], [30, 40]]}]}"#;
    assert_eq!(boxes(&read_file("a.json", file).unwrap()), ["dog 0 0 30 40; ball 45 45 55 55"]);
}
