//! The expected precisions come from `pycocotools`, by `scripts/pycocotools_reference.py`.

use ostend_scene::{Attribute, BoundingBox, Object, Scene, SceneSet, Schema, Value};
use ostend_vision::evaluation::{Evaluation, score};
use serde::Deserialize;

/// A box, two values and a score.
type Row = ([f32; 4], [usize; 2], f32);

#[derive(Deserialize)]
struct Golden {
    truth: Vec<Vec<Row>>,
    found: Vec<Vec<Row>>,
    precisions: [f64; 6],
}

fn evaluate(second: Attribute, truth: &[Vec<Row>], found: &[Vec<Row>]) -> Evaluation {
    let object = |&([x0, y0, x1, y1], values, score): &Row| {
        Object::new(BoundingBox::new(x0, y0, x1, y1), values.map(Value::named)).with_score(score)
    };
    let scene = |rows: &Vec<Row>| Scene::new("", 640.0, 640.0, rows.iter().map(object).collect());
    let schema = Schema::new(vec![Attribute::categorical("class", ["a", "b", "c", "d"]), second]);
    let set =
        SceneSet { schema: schema.clone(), scenes: found.iter().map(scene).collect(), labels: vec![None; found.len()] };
    score(&schema, truth.iter().map(scene).collect::<Vec<_>>().iter(), set, 0.5)
}

#[test]
fn average_precision_matches_pycocotools() {
    let golden: Golden = serde_json::from_str(include_str!("../golden/pycocotools.json")).unwrap();
    let ours = evaluate(Attribute::flag("iscrowd"), &golden.truth, &golden.found);
    let ours = [ours.ap, ours.ap50, ours.ap75, ours.ap_small, ours.ap_medium, ours.ap_large].map(Option::unwrap);
    assert!(ours.iter().zip(golden.precisions).all(|(a, b)| (a - b).abs() < 1e-3), "{ours:?}");
}

#[test]
fn objects_and_attributes_are_counted_from_the_threshold() {
    let at = |x: f32, values, score| ([x, 0.0, x + 10.0, 10.0], values, score);
    let truth = [0.0, 20.0, 40.0, 60.0].map(|x| at(x, [0, 1], 1.0)).to_vec();
    let found = vec![
        at(0.0, [0, 1], 0.9),
        at(21.0, [0, 0], 0.8),
        at(40.0, [0, 1], 0.2),
        at(90.0, [0, 1], 0.7),
        at(1.0, [0, 1], 0.6),
    ];
    let scores = evaluate(Attribute::categorical("color", ["red", "blue"]), &[truth], &[found]);
    assert_eq!([scores.found, scores.all_right, scores.false_objects], [50.0, 25.0, 50.0].map(Some));
    assert_eq!([scores.attributes["class"], scores.attributes["color"]], [100.0, 50.0]);
    assert_eq!(scores.ap_large, None);
}
