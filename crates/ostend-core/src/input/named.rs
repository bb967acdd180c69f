//! Objects with their values by name, to show to a person and to take back corrected.

use std::collections::BTreeMap;

use ostend_scene::{Attribute, BoundingBox, Kind, Object, Outline, Scene, Schema, Value};
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error, Result};

/// An object as Ostend's scene file writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedObject {
    /// Left, top, right and bottom, in pixels; NaN if it has no box.
    #[serde(rename = "box", default = "no_box", skip_serializing_if = "is_no_box")]
    pub bounds: [f32; 4],
    /// The values that it has.
    #[serde(default)]
    pub attributes: BTreeMap<String, NamedValue>,
    /// The detector's confidence; 1 for a person's word.
    #[serde(default = "certain")]
    pub score: f32,
    /// The corners of its polygon, if it has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub polygon: Vec<(f32, f32)>,
    /// Its key points, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub points: BTreeMap<String, (f32, f32)>,
}

/// The value of one attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum NamedValue {
    /// One of the attribute's named values.
    Name(String),
    /// The value of a numeric attribute.
    Number(f32),
}

fn no_box() -> [f32; 4] {
    BoundingBox::NONE.edges()
}

fn is_no_box(edges: &[f32; 4]) -> bool {
    BoundingBox::from(*edges).is_none()
}

fn certain() -> f32 {
    1.0
}

impl Dataset {
    /// The objects of the scene at this position.
    ///
    /// # Panics
    /// If the position is past the end.
    pub fn named_objects(&self, position: usize) -> Vec<NamedObject> {
        let named = |(attribute, value): (&Attribute, &Value)| {
            let value = match attribute.kind {
                Kind::Numeric => value.position().map(|_| NamedValue::Number(value.as_f32()))?,
                _ => NamedValue::Name(attribute.values.get(value.position()?)?.clone()),
            };
            Some((attribute.name.clone(), value))
        };
        let object = |object: &Object| {
            let attributes = self.schema().attributes.iter().zip(&object.values).filter_map(named).collect();
            let Outline { polygon, points, .. } = object.outline.as_deref().cloned().unwrap_or_default();
            NamedObject {
                bounds: object.bounds.edges(),
                attributes,
                score: object.score,
                polygon,
                points: points.into_iter().collect(),
            }
        };
        self.detailed_scenes()[position].objects.iter().map(object).collect()
    }

    /// Replaces the objects of the scene at this position; one with no outline keeps that of an old one with its box. After an
    /// error the scene is as it was.
    ///
    /// # Panics
    /// If the position is past the end.
    pub fn set_objects(&mut self, position: usize, objects: &[NamedObject]) -> Result<()> {
        let Scene { id, objects: old, .. } = &self.detailed_scenes()[position];
        let read = |(index, object): (usize, &NamedObject)| {
            let located = |cause| Error::input(format!("{id}, object {}: {cause}", index + 1));
            let mut object = object.in_schema(self.detailed_schema()).map_err(located)?;
            let kept = old.iter().find(|old| old.bounds == object.bounds).and_then(|old| old.outline.clone());
            object.outline = object.outline.or(kept);
            Ok(object)
        };
        let objects = objects.iter().enumerate().map(read).collect::<Result<_>>()?;
        self.set_mut().scenes[position].objects = objects;
        Ok(())
    }
}

impl NamedObject {
    fn in_schema(&self, schema: &Schema) -> Result<Object, String> {
        let mut object = Object::new(self.bounds.into(), [])
            .with_score(self.score)
            .with_outline(Outline::new(self.polygon.clone(), self.points.clone().into_iter().collect()));
        for (name, value) in &self.attributes {
            let at = schema.position(name).ok_or_else(|| format!("there is no attribute `{name}`"))?;
            let attribute = &schema.attributes[at];
            let value = match value {
                NamedValue::Number(number) if attribute.kind == Kind::Numeric => Value::number(*number),
                NamedValue::Number(number) => return Err(format!("`{name}` takes a name, not the number {number}")),
                NamedValue::Name(word) => {
                    Value::named(attribute.position(word).ok_or_else(|| format!("`{word}` is no value of `{name}`"))?)
                }
            };
            object.set(at, value);
        }
        object.check(schema)?;
        Ok(object)
    }
}
