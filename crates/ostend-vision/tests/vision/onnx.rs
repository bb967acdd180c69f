//! Models made here, whose outputs are constants. `scripts/check_onnx.py` checks real exports.

use std::fs;
use std::path::Path;

use ostend_base::Result;
use ostend_scene::BoundingBox;
use ostend_vision::{Extractor, RgbImage};

use crate::{assert_fails, names};

const NAMES: (&str, &str) = ("names", "{0: 'cat', 1: \"pilot's, cap\", 2: 'dog'}");
const INPUT: [usize; 4] = [1, 3, 100, 100];

fn varint(value: usize) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}

fn number(tag: usize, value: usize) -> Vec<u8> {
    [varint(tag << 3), varint(value)].concat()
}

fn field(tag: usize, content: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(tag << 3 | 2), &varint(content.as_ref().len()), content.as_ref()].concat()
}

/// A `ValueInfoProto` of floats.
fn value_info(name: &str, shape: &[usize]) -> Vec<u8> {
    let shape: Vec<u8> = shape.iter().flat_map(|&length| field(1, number(1, length))).collect();
    [field(1, name), field(2, field(1, [number(1, 1), field(2, shape)].concat()))].concat()
}

type Output<'a> = (&'a str, &'a [&'a [f32]]);

fn save(folder: &Path, input: [usize; 4], outputs: &[Output], metadata: &[(&str, &str)]) -> String {
    let mut graph = field(11, value_info("images", &input));
    for &(name, rows) in outputs {
        let (constant, shape) = (format!("{name}.value"), [1, rows.len(), rows[0].len()]);
        let data: Vec<u8> = rows.concat().into_iter().flat_map(f32::to_le_bytes).collect();
        let tensor =
            [shape.map(|length| number(1, length)).concat(), number(2, 1), field(8, &constant), field(9, data)];
        let node = [field(1, &constant), field(2, name), field(4, "Identity")];
        graph
            .extend([field(5, tensor.concat()), field(1, node.concat()), field(12, value_info(name, &shape))].concat());
    }
    write(folder, graph, metadata)
}

fn write(folder: &Path, graph: Vec<u8>, metadata: &[(&str, &str)]) -> String {
    let metadata = metadata.iter().flat_map(|(key, value)| field(14, [field(1, key), field(2, value)].concat()));
    let path = folder.join("model.onnx");
    fs::write(&path, [number(1, 8), field(8, number(2, 17)), field(7, graph), metadata.collect()].concat()).unwrap();
    path.display().to_string()
}

/// Class, score in hundredths and box of what a model finds in a 400 x 200 image.
fn found(model: &str) -> Result<Vec<(String, u32, BoundingBox)>> {
    let extractor = Extractor::open(model)?;
    let objects = crate::objects(&extractor, &RgbImage::new(400, 200))?.into_iter();
    Ok(objects.map(|o| (names(extractor.schema(), &o).concat(), (100.0 * o.score).round() as u32, o.bounds)).collect())
}

fn the_cap() -> [(String, u32, BoundingBox); 1] {
    [("pilot's, cap".into(), 80, BoundingBox::new(160.0, 80.0, 240.0, 120.0))]
}

#[test]
fn each_yolo_layout_gives_the_same_box_without_its_duplicate() {
    let folder = tempfile::tempdir().unwrap();
    let by_column: &[&[f32]] = &[&[50.0, 51.0], &[50.0; 2], &[20.0; 2], &[10.0; 2], &[0.1; 2], &[0.8, 0.6], &[0.0; 2]];
    let with_masks = [by_column, &[&[9.0; 2], &[-9.0; 2]]].concat();
    let layouts: [(&str, &[&[f32]]); 5] = [
        ("detect", by_column),
        ("segment", &with_masks),
        ("detect", &[&[50.0, 50.0, 20.0, 10.0, 0.8, 0.1, 1.0, 0.0], &[9.0, 9.0, 5.0, 5.0, 0.01, 1.0, 0.0, 0.0]]),
        ("detect", &[&[40.0, 45.0, 60.0, 55.0, 0.8, 1.0], &[0.0; 6]]),
        ("detect", &[&[0.5, 0.5, 0.2, 0.1, 0.0, 0.8, 0.0]]),
    ];
    for (task, rows) in layouts {
        let model = save(folder.path(), INPUT, &[("output0", rows)], &[NAMES, ("task", task)]);
        assert_eq!(found(&model).unwrap(), the_cap(), "{rows:?}");
    }
}

#[test]
fn each_exporters_own_form_gives_the_same_box() {
    let folder = tempfile::tempdir().unwrap();
    let read = |outputs: &[Output], metadata: &[_]| found(&save(folder.path(), INPUT, outputs, metadata)).unwrap();
    let (stretched, listed) = ([0.5, 0.5, 0.2, 0.2], ("names", "['cat', \"pilot's, cap\", 'dog']"));
    let rt_detr = [&stretched[..], &[0.8, 1.0]].concat();
    assert_eq!(read(&[("output0", &[&rt_detr])], &[NAMES, ("head", "RTDETRDecoder")]), the_cap());
    let earlier = [&stretched[..], &[0.0, 0.8, 0.0]].concat();
    assert_eq!(read(&[("output0", &[&earlier])], &[NAMES, ("description", "Ultralytics rt-detr-l model")]), the_cap());
    let with_masks = [&[50.0, 50.0, 20.0, 10.0, 0.8, 0.1, 1.0, 0.0][..], &[9.0; 32]].concat();
    assert_eq!(read(&[("output0", &[&with_masks])], &[listed]), the_cap());
    assert_eq!(read(&[("dets", &[&stretched]), ("labels", &[&[-9.0, 4_f32.ln(), -9.0, 9.0]])], &[NAMES]), the_cap());

    // YOLOX's maps are 12, 6 and 3 cells wide. This is the eighth cell of the second, and the image is at the top.
    let (cell, mut rows) =
        ([2.125, 0.5625, 1.25_f32.ln(), 0.625_f32.ln(), 0.8, 0.0, 1.0, 0.0], vec![&[0.0; 8][..]; 189]);
    rows[144 + 7] = &cell;
    assert_eq!(read(&[("output", &rows)], &[NAMES]), the_cap());
    assert_fails(found(&save(folder.path(), INPUT, &[("output", &[&cell])], &[NAMES])), &["grid", "decoding"]);
}

#[test]
fn a_pose_model_gives_its_key_points() {
    let (folder, row) =
        (tempfile::tempdir().unwrap(), [40.0, 45.0, 60.0, 55.0, 0.8, 1.0, 45.0, 50.0, 0.9, 55.0, 50.0, 0.1]);
    let metadata = [NAMES, ("task", "pose"), ("kpt_shape", "[2, 3]"), ("kpt_names", "{0: ['peak', 'brim']}")];
    let extractor = Extractor::open(&save(folder.path(), INPUT, &[("output0", &[&row])], &metadata)).unwrap();
    let object = crate::objects(&extractor, &RgbImage::new(400, 200)).unwrap().remove(0);
    assert_eq!(object.outline.unwrap().points, [("peak".to_owned(), (180.0, 100.0))]);
}

#[test]
fn a_model_has_the_fingerprint_that_release_1_stored_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let fingerprint = |outputs: &[Output]| {
        Extractor::open(&save(folder.path(), INPUT, outputs, &[NAMES])).unwrap().identity().unwrap().fingerprint.clone()
    };
    let found = [
        fingerprint(&[("output0", &[&[0.0; 6]])]),
        fingerprint(&[("logits", &[&[0.0; 3]]), ("pred_boxes", &[&[0.0; 4]])]),
    ];
    assert_eq!(found, ["73047cfcd48d4d9edfaed5470e34db60", "e0e2aca6d8d25840c034d94a03e20f40"]);
}

#[test]
fn suppression_in_the_graph_follows_the_specification() {
    // Each overlaps the next by over a half, and the middle one is listed first. The second is kept, since only the best may remove it.
    let rows =
        [[20.0, 40.0, 60.0, 60.0, 0.6, 1.0], [10.0, 40.0, 50.0, 60.0, 0.5, 1.0], [30.0, 40.0, 70.0, 60.0, 0.8, 1.0]];
    let tensor = |name: &str, shape: &[usize], kind: usize, data: Vec<u8>| {
        let shape = Vec::from_iter(shape.iter().flat_map(|&length| number(1, length)));
        field(5, [shape, number(2, kind), field(8, name), field(9, data)].concat())
    };
    let floats = |columns: std::ops::Range<usize>| {
        Vec::from_iter(rows.iter().flat_map(|row: &[f32; 6]| &row[columns.clone()]).flat_map(|it| it.to_le_bytes()))
    };
    let node = |kind: &str, inputs: &[&str], output: &str, axis: &[u8]| {
        let inputs = Vec::from_iter(inputs.iter().flat_map(|name| field(1, name)));
        field(1, [inputs, field(2, output), field(4, kind), axis.to_vec()].concat())
    };
    let axis = field(5, [field(1, "axis"), number(3, 1), number(20, 2)].concat());
    let graph = [
        field(11, value_info("images", &INPUT)),
        tensor("rows", &[1, 3, 6], 1, floats(0..6)),
        tensor("boxes", &[1, 3, 4], 1, floats(0..4)),
        tensor("scores", &[1, 1, 3], 1, floats(4..5)),
        tensor("two", &[], 7, 2_i64.to_le_bytes().to_vec()),
        tensor("half", &[], 1, 0.5_f32.to_le_bytes().to_vec()),
        // Scores must hang on the image, or the graph is worked out as it loads.
        tensor("zero", &[], 1, 0.0_f32.to_le_bytes().to_vec()),
        node(
            "ReduceMin",
            &["images"],
            "darkest",
            &field(5, [field(1, "keepdims"), number(3, 0), number(20, 2)].concat()),
        ),
        node("Mul", &["darkest", "zero"], "nothing", &[]),
        node("Add", &["scores", "nothing"], "seen", &[]),
        node("NonMaxSuppression", &["boxes", "seen", "two", "half"], "selected", &[]),
        node("Gather", &["selected", "two"], "kept", &axis),
        node("Gather", &["rows", "kept"], "output0", &axis),
        field(12, value_info("output0", &[1, 2, 6])),
    ];
    let folder = tempfile::tempdir().unwrap();
    let found = found(&write(folder.path(), graph.concat(), &[NAMES])).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.1)), [80, 50]);
}

#[test]
fn a_folder_of_another_architecture_is_sent_to_onnx() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.json"), r#"{"model_type": "rt_detr", "id2label": {"0": "cat"}}"#).unwrap();
    assert_fails(Extractor::open(folder.path().to_str().unwrap()), &["`rt_detr`", "ONNX"]);
}

#[test]
fn detr_scores_by_softmax_or_by_sigmoid() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.json"), r#"{"id2label": {"0": "N/A", "1": "pilot's, cap"}}"#).unwrap();
    let odds = 4_f32.ln();
    for logits in [&[-20.0, odds + 1.0, 1.0][..], &[0.0, odds]] {
        let outputs: [Output; 2] = [("logits", &[logits]), ("pred_boxes", &[&[0.5, 0.5, 0.2, 0.2]])];
        assert_eq!(found(&save(folder.path(), INPUT, &outputs, &[])).unwrap(), the_cap());
    }
}

#[test]
fn an_unsuitable_model_is_refused_with_its_cure() {
    let folder = tempfile::tempdir().unwrap();
    let outputs: [Output; 1] = [("output0", &[&[40.0, 45.0, 60.0, 55.0, 0.8, 1.0]])];
    let model = |input, metadata: &[_]| found(&save(folder.path(), input, &outputs, metadata));
    assert_fails(model(INPUT, &[]), &["model.onnx", "classes.txt"]);
    assert_fails(model([1, 100, 100, 3], &[NAMES]), &["[1, 3, height, width]"]);
    assert_fails(model(INPUT, &[NAMES, ("task", "classify")]), &["`classify`"]);
    assert_fails(model(INPUT, &[("names", "{0: 'cat'}")]), &["class 1", "1 names"]);
    assert_fails(found(&save(folder.path(), INPUT, &[("y", &[&[0.5; 9]])], &[NAMES])), &["1 x 9", "3 classes"]);
    fs::write(folder.path().join("classes.txt"), "\u{feff}cat\r\npilot's, cap\r\n\r\n").unwrap();
    assert_eq!(model(INPUT, &[]).unwrap(), the_cap());

    let path = save(folder.path(), INPUT, &outputs, &[]);
    let identity = Extractor::open(&path).unwrap().identity().cloned();
    crate::reopen(identity.as_ref()).unwrap();
    fs::write(folder.path().join("classes.txt"), "dog\ncat").unwrap();
    assert_fails(crate::reopen(identity.as_ref()), &["model.onnx", "has changed"]);
    fs::write(&path, &fs::read(&path).unwrap()[..40]).unwrap();
    assert_fails(Extractor::open(&path), &["model.onnx", "does not load"]);
    fs::remove_file(&path).unwrap();
    assert_fails(crate::reopen(identity.as_ref()), &["model.onnx", "is missing"]);
}
