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
