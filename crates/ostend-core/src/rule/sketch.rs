//! Scenes in words and boxes, for people.

use ostend_lang::relational::English;
use ostend_scene::{Scene, Schema};
use serde::{Deserialize, Serialize};

/// A scene on which a rival and the shown rule disagree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Separating {
    /// The id of an example or of a scene of the pool; `None` for a scene that Ostend made up.
    pub id: Option<String>,
    /// The shown rule's answer; the rival gives the other.
    pub shown: bool,
    /// What the scene holds.
    pub scene: Sketch,
    /// That of its image file, by which a report knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

/// A scene that can be drawn or told without its image or schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sketch {
    /// The image's width in pixels.
    pub width: f32,
    /// The image's height in pixels.
    pub height: f32,
    /// The objects.
    pub objects: Vec<SketchedObject>,
}

/// An object of a [`Sketch`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SketchedObject {
    /// Left, top, right and bottom; all 0 if it has no box.
    #[serde(rename = "box")]
    pub bounds: [f32; 4],
    /// Such as "the red cube at (40, 80)".
    pub name: String,
}

impl Sketch {
    /// Whether it could be of this scene, less any weak objects.
    pub(crate) fn suits(&self, scene: &Scene) -> bool {
        let is_there = |it: &SketchedObject| {
            it.bounds == [0.0; 4] || scene.objects.iter().any(|own| own.bounds.edges() == it.bounds)
        };
        (self.width, self.height) == (scene.width, scene.height) && self.objects.iter().all(is_there)
    }

    pub(crate) fn of(scene: &Scene, schema: &Schema, style: &English<'_>) -> Self {
        let sketch = |object: &ostend_scene::Object| {
            let bounds = if object.bounds.is_none() { [0.0; 4] } else { object.bounds.edges() };
            SketchedObject { bounds, name: style.object(schema, object) }
        };
        Self { width: scene.width, height: scene.height, objects: scene.objects.iter().map(sketch).collect() }
    }
}

impl std::fmt::Display for Separating {
    /// The scene's id, or what a made-up scene holds.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.id {
            Some(id) => f.write_str(id),
            None if self.scene.objects.is_empty() => f.write_str("a scene with no objects"),
            None => {
                let names = self.scene.objects.iter().map(|object| object.name.as_str());
                write!(f, "a scene of {}", ostend_base::words::some_of(names, 8))
            }
        }
    }
}
