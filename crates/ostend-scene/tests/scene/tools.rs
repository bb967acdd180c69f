//! What each labelling tool really writes.
#![expect(clippy::unwrap_used, reason = "test support")]

use ostend_scene::{Input, Kind};
use serde_json::{Value, json};

use crate::support::*;

const DOG: &str = "dog 20 10 60 50";

/// Reads a file that lies beside `a.png` and `b.png`.
fn beside_images(name: &str, text: impl ToString) -> Input {
    let scratch = Scratch::new();
    scratch.images(&["a.png", "b.png"]);
    read(&scratch.write(name, text.to_string())).unwrap()
}

fn quoted(cell: &Value) -> String {
    format!("\"{}\"", cell.to_string().replace('"', "\"\""))
}

#[test]
fn each_tool_gives_the_same_box() {
    let region = json!({"x": "10", "y": 10, "width": 20, "height": 40, "rectanglelabels": ["dog"], "original_width": 200, "original_height": 100});
    let (shape, kind) =
        (json!({"name": "rect", "x": "20", "y": 10, "width": 40, "height": 40}), json!({"animal": "dog"}));
    let via =
        json!({"a.png9": {"filename": "a.png", "regions": [{"shape_attributes": shape, "region_attributes": kind}]}});
    let task = json!({"data": {"img": "/data/local-files/?d=a.png"}, "annotations": [{"result": [{"value": region}]}]});
    let scene =
        json!({"width": 200, "height": 100, "objects": [{"box": [20, 10, 60, 50], "attributes": {"class": "dog"}}]});
    for (format, text) in [
        ("Label Studio JSON", json!([task]).to_string()),
        ("Label Studio JSON-MIN", json!([{"image": "https://a.test/a.png?k=1", "annotator": 1, "label": [region]}]).to_string()),
        ("Label Studio CSV", format!("annotation_id,annotator,id,image,label\n1,1,1,a.png,{}", quoted(&json!([region])))),
        ("VIA JSON", via.to_string()),
        ("VIA project", json!({"_via_settings": {}, "_via_img_metadata": via}).to_string()),
        ("VIA CSV", format!("#filename,file_attributes,region_shape_attributes,region_attributes\na.png,{{}},{},{}", quoted(&shape), quoted(&kind))),
        ("Create ML", json!([{"image": "a.png", "annotations": [{"label": "dog", "coordinates": {"x": 40, "y": 30, "width": 40, "height": 40}}]}]).to_string()),
        ("KITTI", "dog 0 0 -1.5 20 10 60 50 1 1 3 1 1 20 -1.5 0.9\nDontCare -1 -1 -10 5 5 9 9 -1 -1 -1 -1000 -1000 -1000 -10".to_owned()),
        ("Hugging Face metadata", json!({"file_name": "a.png", "objects": {"bbox": [["20", 10, 40, 40]], "category": ["dog"]}}).to_string()),
        ("scene file", format!("{:#}", json!([scene]))),
    ] {
        let input = beside_images("a.txt", text);
        assert_eq!((input.format, boxes(&input)), (format, vec![DOG.to_owned()]));
        assert_eq!(set(&input).scenes[0].width, 200.0, "{format}");
    }
}

#[test]
fn label_studio_turns_about_a_corner_and_joins_the_results_of_a_region() {
    let result = |id: &str, value: Value| json!({"id": id, "from_name": "coat", "original_width": 200, "original_height": 100, "value": value});
    let turned = json!({"x": 30, "y": 10, "width": 20, "height": 40, "rotation": 90});
    let mut nose = result("b", json!({"x": 15, "y": 20, "width": 0.3, "keypointlabels": ["nose"]}));
    nose["parentID"] = "a".into();
    let results = json!([nose, result("a", turned), result("a", json!({"labels": ["dog"]})), result("a", json!({"choices": ["tan"]})),
        result("c", json!({"choices": ["pass"]})), {"type": "relation", "from_id": "a"}]);
    let annotations =
        json!([{"result": results, "ground_truth": true}, {"result": []}, {"result": [], "was_cancelled": true}]);
    let tasks = json!([{"data": {"image": "a.png"}, "annotations": annotations}, {"data": {"image": "b.png"}, "annotations": []}]);
    let input = beside_images("export.json", tasks);
    assert_eq!([boxes(&input), values(&input, "coat"), labels(&input)].concat(), [DOG, "tan", "true"]);
    assert_eq!(set(&input).scenes[0].objects[0].outline.as_ref().unwrap().point("nose"), Some((30.0, 20.0)));
    assert_eq!([warned(&input, "several times"), warned(&input, "nobody")], [1, 1]);
}

#[test]
fn a_file_of_choices_alone_lists_images_with_their_labels() {
    let upload = |name: &str, choice: &str| json!({"image": format!("/data/upload/1/0a1b2c3d-{name}"), "choice": choice, "annotator": 1});
    for text in [
        json!([upload("a.png", "cat"), upload("b.png", "dog")]).to_string(),
        "annotation_id,annotator,id,image,kind\n1,1,1,a.png,cat\n2,1,2,b.png,dog".to_owned(),
        format!("{}\n{}", json!({"file_name": "a.png", "label": "cat"}), json!({"file_name": "b.png", "label": "dog"})),
    ] {
        let input = beside_images("export.txt", &text);
        assert!(
            matches!(&input.content, ostend_scene::Content::Images(images) if images[1].path.ends_with("b.png")),
            "{text}"
        );
        assert_eq!(labels(&input), ["cat", "dog"]);
    }
}

#[test]
fn label_studios_names_match_the_files_that_were_uploaded() {
    let scratch = Scratch::new();
    scratch.images(&["photos/site photo (1).png", "photos/c.png"]);
    scratch.write("export/classes.txt", "dog");
    ["1a2b3c4d-site_photo_1", "9f8e7d6c__3a2b3c4d-c"]
        .iter()
        .for_each(|it| drop(scratch.write(&format!("export/labels/{it}.txt"), "0 .2 .3 .2 .4")));
    assert_eq!(boxes(&annotated_by(&scratch.path("export")).read(&scratch.path("photos")).unwrap()), [DOG; 2]);
}

#[test]
fn a_cvat_project_keeps_its_videos_and_subsets_apart() {
    let task = |id: u8, subset: &str| {
        format!(
            "<task><id>{id}</id><mode>interpolation</mode><subset>{subset}</subset><start_frame>0</start_frame><stop_frame>5</stop_frame>\
            <frame_filter>step=5</frame_filter><original_size><width>{id}00</width><height>90</height></original_size></task>"
        )
    };
    let track = |id: u8, frame: u8| {
        let unset = r#"<attribute name="coat">__undefined__</attribute>"#;
        format!(
            r#"<track label="dog" task_id="{id}"><box frame="{frame}" xtl="20" ytl="10" xbr="60" ybr="50">{unset}</box></track>"#
        )
    };
    let (tasks, tracks) = (
        [task(1, "train"), task(2, "train"), task(3, "val")].concat(),
        [track(1, 0), track(2, 15), track(3, 0)].concat(),
    );
    let input = read_file(
        "a.xml",
        format!("<annotations><meta><project><tasks>{tasks}</tasks></project></meta>{tracks}</annotations>"),
    )
    .unwrap();
    let frames =
        Vec::from_iter(set(&input).scenes.iter().map(|it| format!("{} {} {}", it.id, it.width, it.objects.len())));
    let expected = "train/frame_000000 100 1, train/frame_000005 100 0, frame_000010 200 0, frame_000015 200 1, val/frame_000000 300 1, val/frame_000005 300 0";
    assert_eq!(frames.join(", "), expected);
    assert_eq!(set(&input).schema.position("coat"), None);
}

#[test]
fn voc_turns_its_boxes_and_has_parts() {
    let edges = "<bndbox><xmin>50</xmin><ymin>45</ymin><xmax>90</xmax><ymax>55</ymax></bndbox>";
    let turned = "<attributes><attribute><name>rotation</name><value>90</value></attribute></attributes>";
    let radians = "<robndbox><cx>70</cx><cy>50</cy><w>40</w><h>10</h><angle>1.570796</angle></robndbox>";
    let objects = format!(
        "<object><name>a</name>{edges}{turned}<part><name>b</name>{edges}</part></object><object><name>c</name>{radians}</object>"
    );
    let input = beside_images("a.xml", format!("<annotation>{objects}</annotation>"));
    assert_eq!(boxes(&input), ["a 65 30 75 70; b 50 45 90 55; c 65 30 75 70"]);
}

#[test]
fn points_and_lines_are_objects_and_points_in_a_group_are_key_points() {
    let shape = |label: &str, kind: &str, points: Value, group: Value| json!({"label": label, "shape_type": kind, "points": points, "group_id": group});
    let shapes = [
        shape("nose", "point", json!([[30, 20]]), json!(1)),
        shape("seed", "point", json!([["5", 5]]), json!(null)),
        shape("crack", "line", json!([[10, 50], [90, 50]]), json!(null)),
        shape("slip", "rectangle", json!([[10, 50], [90, 50]]), json!(null)),
        shape("dog", "rectangle", json!([[20, 10], [60, 50]]), json!(1)),
    ];
    let input = beside_images("a.json", json!({"shapes": shapes}));
    assert_eq!(boxes(&input), [format!("seed 5 5 5 5; crack 10 50 90 50; {DOG}")]);
    assert_eq!(
        Vec::from_iter(set(&input).scenes[0].objects.iter().map(|it| it.has_key_points())),
        [false, false, true]
    );
}

fn coco(annotations: Value) -> Input {
    let images = json!([{"id": 7, "file_name": "a.png", "width": "200", "height": "100"}]);
    read_file(
        "a.json",
        json!({"images": images, "categories": [{"id": 1, "name": "dog"}], "annotations": annotations}).to_string(),
    )
    .unwrap()
}

#[test]
fn a_coco_mask_gives_its_box_and_a_number_may_be_text() {
    for counts in [json!([2010, 50, 55, 35, 80, 3, 79, 46, 17642]), json!("jn1b1g1Ai0POO[1kTa0")] {
        let mask = json!({"size": [100, 200], "counts": counts});
        assert_eq!(
            boxes(&coco(json!([{"image_id": "007", "category_id": "1", "segmentation": mask}]))),
            ["dog 20 10 24 60"]
        );
    }
    let with = |weight: Value, code: &str| json!({"image_id": 7, "category_id": 1, "bbox": ["20", 10, 40, 40], "attributes": {"weight": weight, "code": code}});
    for weights in [[json!("12.5"), json!("3")], [json!("12"), json!(3)]] {
        let input = coco(weights.into_iter().zip(["01", "2.5"]).map(|(weight, code)| with(weight, code)).collect());
        let kind = |name| set(&input).schema.attributes[set(&input).schema.position(name).unwrap()].kind;
        assert_eq!([kind("weight"), kind("code")], [Kind::Numeric, Kind::Categorical]);
    }
}

#[test]
fn open_images_names_its_classes_beside_its_boxes_and_marks_what_is_unknown() {
    let scratch = Scratch::new();
    scratch.images(&["a.png"]);
    scratch.write("oidv7-class-descriptions-boxable.csv", "LabelName,DisplayName\n/m/0bt9lr,dog");
    let rows = "a,xclick,/m/0bt9lr,1,0.1,0.3,0.1,0.5,1\na,activemil,/m/0bt9lr,1,0.1,0.3,0.1,0.5,-1";
    let input = read(
        &scratch
            .write("boxes.csv", format!("ImageID,Source,LabelName,Confidence,XMin,XMax,YMin,YMax,IsOccluded\n{rows}")),
    )
    .unwrap();
    assert_eq!(
        (boxes(&input), values(&input, "IsOccluded")),
        (vec![format!("{DOG}; {DOG}")], vec!["true".to_owned(), "-".to_owned()])
    );
}

fn open_images(names: &str, unknown: &str) -> Input {
    let scratch = Scratch::new();
    scratch.images(&["a.png"]);
    scratch.write("class-descriptions.csv", names);
    let rows = format!("a,/m/0bt9lr,0.1,0.3,0.1,0.5,1.0\na,/m/0bt9lr,0.1,0.3,0.1,0.5,{unknown}");
    read(&scratch.write("boxes.csv", format!("ImageID,LabelName,XMin,XMax,YMin,YMax,IsOccluded\n{rows}"))).unwrap()
}

#[test]
fn open_images_reads_the_same_when_saved_again() {
    for (names, unknown) in [
        ("/m/0bt9lr,dog,\n", "-1.0"),
        ("/M/0BT9LR;dog;checked\n", "−1"),
        ("DisplayName,LabelName\ndog,/m/0bt9lr\n", "-1"),
        (",LabelName,DisplayName\n0,/m/0bt9lr,dog\n", "-1"),
    ] {
        let input = open_images(names, unknown);
        assert_eq!([values(&input, "class"), values(&input, "IsOccluded")], [["dog", "dog"], ["true", "-"]], "{names}");
        assert_eq!(warned(&input, "kept by its id"), 0);
    }
}

#[test]
fn a_class_of_open_images_with_no_name_is_reported() {
    for names in ["", "/m/0bt9lr,\n", "/m/0k4j,car\n"] {
        let input = open_images(names, "-1");
        assert_eq!(values(&input, "class"), ["/m/0bt9lr"; 2]);
        assert_eq!(warned(&input, "kept by its id"), 2);
    }
}

#[test]
fn label_studios_damaged_regions_are_not_taken_for_a_label() {
    let regions = r#""[{""x"": 10, ""y"": 10, ""width"": 20, ""height"": 40, ""original_width"": 200}]""#;
    let export =
        |cell: &str| format!("annotation_id,annotator,id,image,label\n1,1,1,a.png,{regions}\n2,1,2,b.png,{cell}");
    assert_refused(read_file("export.csv", export("#NAME?")), &["export.csv", "record 2", "`label` holds text"]);
    for none in ["", "[]"] {
        let input = read_file("export.csv", export(none)).unwrap();
        assert_eq!((labels(&input), set(&input).scenes[1].objects.len()), (vec!["-".to_owned(); 2], 0));
    }
}
