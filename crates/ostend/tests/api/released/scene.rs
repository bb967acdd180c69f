//! `ostend::scene`

use std::fmt::Debug;

use ostend::scene::{Attribute, BoundingBox, Column, Kind, Object, Scene, Schema, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::is;

literal!(Attribute { name: String, kind: Kind, values: Vec<String> });
implements!(Attribute: Clone, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
fn attribute_categorical<S: Into<String>>(name: impl Into<String>, values: impl IntoIterator<Item = S>) -> Attribute {
    Attribute::categorical(name, values)
}
fn attribute_ordered<S: Into<String>>(name: impl Into<String>, values: impl IntoIterator<Item = S>) -> Attribute {
    Attribute::ordered(name, values)
}
fn attribute_numeric(name: impl Into<String>) -> Attribute {
    Attribute::numeric(name)
}
fn attribute_flag(name: impl Into<String>) -> Attribute {
    Attribute::flag(name)
}
const _: fn(&Attribute, &str) -> Option<usize> = Attribute::position;

literal!(BoundingBox { x0: f32, y0: f32, x1: f32, y1: f32 });
implements!(BoundingBox: Clone, Copy, Debug, Default, PartialEq, Send, Sync);
const _: fn(f32, f32, f32, f32) -> BoundingBox = BoundingBox::new;
fn bounding_box_around(points: impl IntoIterator<Item = (f32, f32)>) -> Option<BoundingBox> {
    BoundingBox::around(points)
}
const _: fn((f32, f32), f32, f32) -> BoundingBox = BoundingBox::centred;
const _: fn(&BoundingBox, f32, f32) -> BoundingBox = BoundingBox::clipped;
const _: fn(&BoundingBox) -> f32 = BoundingBox::width;
const _: fn(&BoundingBox) -> f32 = BoundingBox::height;
const _: fn(&BoundingBox) -> f32 = BoundingBox::area;
const _: fn(&BoundingBox) -> (f32, f32) = BoundingBox::centre;
const _: fn(&BoundingBox, &BoundingBox) -> f32 = BoundingBox::intersection;
const _: fn(&BoundingBox, &BoundingBox) -> f32 = BoundingBox::iou;

fn column_variants(it: Column) -> Column {
    match it {
        Column::Numbers(a) => Column::Numbers(is::<Vec<f64>>(a)),
        Column::Names { codes, names, ordered } => Column::Names {
            codes: is::<Vec<i32>>(codes),
            names: is::<Vec<String>>(names),
            ordered: is::<bool>(ordered),
        },
        other => other,
    }
}
implements!(Column: Clone, Debug, PartialEq, Send, Sync);

fn kind_variants(it: Kind) -> Kind {
    match it {
        Kind::Categorical => Kind::Categorical,
        Kind::Ordered => Kind::Ordered,
        Kind::Numeric => Kind::Numeric,
        Kind::Flag => Kind::Flag,
    }
}
implements!(Kind: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);

fields!(Object { bounds: BoundingBox, score: f32 });
/// The type of `values` is another crate's, so this uses it as a program can without naming it.
fn object_literal(bounds: BoundingBox, mut other: Object, score: f32) -> Object {
    other.values.push(Value::MISSING);
    let values: &[Value] = &other.values;
    Object { bounds, values: values.iter().copied().collect(), score }
}
implements!(Object: Clone, Debug, PartialEq, Send, Sync);
fn object_new(bounds: BoundingBox, values: impl IntoIterator<Item = Value>) -> Object {
    Object::new(bounds, values)
}
const _: fn(&Object, usize) -> Value = Object::value;
const _: fn(&mut Object, usize, Value) = Object::set;

literal!(Scene { id: String, width: f32, height: f32, objects: Vec<Object> });
implements!(Scene: Clone, Debug, Default, PartialEq, Send, Sync);

literal!(Schema { attributes: Vec<Attribute> });
implements!(Schema: Clone, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
const _: fn(Vec<Attribute>) -> Schema = Schema::new;
const _: fn(&Schema, &str) -> Option<usize> = Schema::position;
const _: for<'s> fn(&'s Schema, &str) -> Option<&'s Attribute> = Schema::attribute;

implements!(Value: Clone, Copy, Debug, PartialEq, Send, Sync);
const _: Value = Value::MISSING;
const _: fn(usize) -> Value = Value::named;
const _: fn(f32) -> Value = Value::number;
const _: fn(Value) -> bool = Value::is_missing;
const _: fn(Value) -> Option<usize> = Value::position;
const _: fn(Value) -> f32 = Value::as_f32;
