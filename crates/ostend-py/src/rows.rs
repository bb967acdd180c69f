//! Scenes and labels as the plain values that cross to Python.

use ostend::Label;
use ostend::scene::detailed::{Object, Outline, Scene};
use ostend::scene::{BoundingBox, Value};
use pyo3::prelude::*;

type Point = (f32, f32);
/// A box, a score, a number or position for each attribute, a polygon and key points. NaN is missing.
type ObjectRow = ([f32; 4], f32, Vec<f32>, Vec<Point>, Vec<(String, Point)>);
/// An id, a width, a height, the objects and the scene's own values. NaN is an unknown size.
pub type SceneRow = (String, f32, f32, Vec<ObjectRow>, Vec<f32>);

/// A truth or the name of a class.
#[derive(FromPyObject, IntoPyObject)]
pub enum LabelValue {
    Truth(bool),
    Class(String),
}

impl From<&Label> for LabelValue {
    fn from(label: &Label) -> Self {
        match label {
            Label::Truth(truth) => Self::Truth(*truth),
            Label::Class(name) => Self::Class(name.to_string()),
        }
    }
}

impl From<LabelValue> for Label {
    fn from(label: LabelValue) -> Self {
        match label {
            LabelValue::Truth(truth) => Self::Truth(truth),
            LabelValue::Class(name) => Self::Class(name.into()),
        }
    }
}

pub fn scene((id, width, height, objects, values): SceneRow) -> Scene {
    let object = |([x0, y0, x1, y1], score, values, polygon, points): ObjectRow| {
        let object = Object::new(BoundingBox::new(x0, y0, x1, y1), values.into_iter().map(Value::number));
        object.with_score(score).with_outline(Outline::new(polygon, points))
    };
    let mut scene = Scene::new(id, width, height, objects.into_iter().map(object).collect());
    scene.values = values.into_iter().map(Value::number).collect();
    scene
}

pub fn scene_row(scene: &Scene) -> SceneRow {
    let numbers = |values: &[Value]| values.iter().map(|it| it.as_f32()).collect::<Vec<_>>();
    let object = |it: &Object| {
        let Outline { polygon, points, .. } = it.outline.as_deref().cloned().unwrap_or_default();
        (it.bounds.edges(), it.score, numbers(&it.values), polygon, points)
    };
    (scene.id.clone(), scene.width, scene.height, scene.objects.iter().map(object).collect(), numbers(&scene.values))
}
