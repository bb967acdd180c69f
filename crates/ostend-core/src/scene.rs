//! The plain data that a [`Dataset`](crate::Dataset) is made of.
//!
//! The types here have boxes and the attributes of objects. Those of [`detailed`] have all that a scene can hold.

pub use ostend_scene::{Attribute, Attributes as Schema, BoundingBox, Column, Kind, Value};
use smallvec::SmallVec;

/// Scenes with values of their own, and objects with a polygon, key points or no box.
///
/// ```
/// use ostend::scene::detailed::{Object, Outline, Scene, Schema};
/// use ostend::scene::{Attribute, BoundingBox, Value};
///
/// let mut schema = Schema::new(vec![Attribute::categorical("class", ["person"])]);
/// schema.scene.attributes.push(Attribute::flag("night"));
/// let points = vec![("nose".to_owned(), (20.0, 10.0)), ("ankle".to_owned(), (24.0, 90.0))];
/// let person = Object::new(BoundingBox::NONE, [Value::named(0)]).with_outline(Outline::new(Vec::new(), points));
/// let mut scene = Scene::new("a.png", 100.0, 100.0, vec![person]);
/// scene.values.push(Value::named(1));
///
/// let dataset = ostend::Dataset::detailed(schema, vec![scene])?;
/// assert_eq!(dataset.detailed_scenes()[0].objects[0].bounds, BoundingBox::new(20.0, 10.0, 24.0, 90.0));
/// # Ok::<(), ostend::Error>(())
/// ```
pub mod detailed {
    pub use ostend_scene::{Object, Outline, Scene, Schema, point_names};
}

/// A thing in a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Where it is, or [`BoundingBox::NONE`].
    pub bounds: BoundingBox,
    /// Its values in the schema's order. Attributes past the end are missing.
    pub values: SmallVec<[Value; 4]>,
    /// The detector's confidence; 1 for an annotation.
    pub score: f32,
}

impl Object {
    /// An object that is certainly there.
    pub fn new(bounds: BoundingBox, values: impl IntoIterator<Item = Value>) -> Self {
        Self { bounds, values: values.into_iter().collect(), score: 1.0 }
    }

    /// The value of the schema's attribute at this position.
    pub fn value(&self, attribute: usize) -> Value {
        self.values.get(attribute).copied().unwrap_or(Value::MISSING)
    }

    /// Sets the value of the schema's attribute at this position.
    pub fn set(&mut self, attribute: usize, value: Value) {
        self.values.resize(self.values.len().max(attribute + 1), Value::MISSING);
        self.values[attribute] = value;
    }
}

/// The objects of one image. Their order means nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// A path, an annotation's file name, or an index from 0.
    pub id: String,
    /// The image's width in pixels, above 0.
    pub width: f32,
    /// The image's height in pixels, above 0.
    pub height: f32,
    /// The objects.
    pub objects: Vec<Object>,
}

impl From<Scene> for detailed::Scene {
    fn from(Scene { id, width, height, objects }: Scene) -> Self {
        let object = |it: Object| detailed::Object::new(it.bounds, it.values).with_score(it.score);
        Self::new(id, width, height, objects.into_iter().map(object).collect())
    }
}

impl From<&detailed::Scene> for Scene {
    fn from(&detailed::Scene { ref id, width, height, ref objects, .. }: &detailed::Scene) -> Self {
        let object = |it: &detailed::Object| Object { bounds: it.bounds, values: it.values.clone(), score: it.score };
        Self { id: id.clone(), width, height, objects: objects.iter().map(object).collect() }
    }
}
