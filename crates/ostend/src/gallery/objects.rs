//! Objects with their values by name, to show to a person and to take back corrected.

use std::collections::BTreeMap;

use ostend_scene::{Attribute, BoundingBox, Kind, Object, Schema, Value};
use serde::{Deserialize, Serialize};

use crate::{Dataset, Error, Result, Rule};

/// An object as Ostend's scene file writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedObject {
    /// Left, top, right and bottom, in pixels.
    #[serde(rename = "box")]
    pub bounds: [f32; 4],
    /// The values that it has.
    #[serde(default)]
    pub attributes: BTreeMap<String, NamedValue>,
    /// The detector's confidence; 1 for a person's word.
    #[serde(default = "certain")]
    pub score: f32,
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
            let BoundingBox { x0, y0, x1, y1 } = object.bounds;
            let attributes = self.schema().attributes.iter().zip(&object.values).filter_map(named).collect();
            NamedObject { bounds: [x0, y0, x1, y1], attributes, score: object.score }
        };
        self.scenes()[position].objects.iter().map(object).collect()
    }

    /// Replaces the objects of the scene at this position. After an error the scene is as it was.
    ///
    /// # Panics
    /// If the position is past the end.
    pub fn set_objects(&mut self, position: usize, objects: &[NamedObject]) -> Result<()> {
        let id = &self.scenes()[position].id;
        let read = |(index, object): (usize, &NamedObject)| {
            let located = |cause| Error::input(format!("{id}, object {}: {cause}", index + 1));
            object.in_schema(self.schema()).map_err(located)
        };
        self.set.scenes[position].objects = objects.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(())
    }
}

impl NamedObject {
    fn in_schema(&self, schema: &Schema) -> Result<Object, String> {
        let [x0, y0, x1, y1] = self.bounds;
        let mut object = Object { score: self.score, ..Object::new(BoundingBox::new(x0, y0, x1, y1), []) };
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
        crate::input::check_object(schema, &object)?;
        Ok(object)
    }
}

impl Rule {
    /// The score under which this rule, or that of its first class, ignores an object of these scenes.
    pub fn score_threshold_for(&self, dataset: &Dataset) -> f32 {
        self.threshold(&self.concepts[0], dataset)
    }
}
