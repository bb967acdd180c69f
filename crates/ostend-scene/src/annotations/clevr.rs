//! CLEVR scenes: a file of all of them, or one file each. They give centres and depths, from which boxes are estimated.

use serde::Deserialize;

use super::draft::Draft;
use super::format::{Format, Mark, Source};
use crate::json::{first_keys, for_each_element};
use crate::{BoundingBox, Error, Kind, Object, Result};

pub(super) const FORMAT: Format = Format::new("CLEVR scenes", Mark::Key(&["scenes", "image_filename"]), add);

/// The format does not record the images' size; this is what its renderer was run at.
const WIDTH: f32 = 480.0;
const HEIGHT: f32 = 320.0;
/// The camera's focal length in pixels.
const FOCAL_LENGTH: f32 = WIDTH * 35.0 / 32.0;

#[derive(Deserialize)]
#[serde(expecting = "a scene with `image_filename` and `objects`")]
struct ClevrScene {
    image_filename: String,
    objects: Vec<ClevrObject>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `size`, `color`, `shape`, `material` and `pixel_coords`")]
struct ClevrObject {
    size: String,
    color: String,
    shape: String,
    material: String,
    /// The centre's column and row, and its depth.
    pixel_coords: [f32; 3],
    /// The centre in the world. An object rests on the floor, so the last is half its height.
    #[serde(rename = "3d_coords")]
    position: [f32; 3],
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    draft.list_values("size", Kind::Ordered, ["small", "large"]).map_err(|cause| Error::new(path, cause))?;
    let mut add_scene = |scene: ClevrScene| {
        let image = draft.add_image(path, &scene.image_filename, Some(WIDTH), Some(HEIGHT));
        for written in &scene.objects {
            let mut object = Object::new(written.bounds()?, []);
            let ClevrObject { size, color, shape, material, .. } = written;
            for (name, value) in [("size", size), ("color", color), ("shape", shape), ("material", material)] {
                draft.set(&mut object, name, value)?;
            }
            draft.add_object(image, object);
        }
        Ok(())
    };
    let is_many = |key: &str| key == "scenes";
    if first_keys(text, &is_many).iter().any(|key| is_many(key)) {
        for_each_element(text, "scenes", add_scene).map_err(|error| Error::json(path, &error))
    } else {
        let scene = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
        add_scene(scene).map_err(|cause| Error::new(path, cause))
    }
}

impl ClevrObject {
    fn bounds(&self) -> Result<BoundingBox, String> {
        let [x, y, depth] = self.pixel_coords;
        if depth <= 0.0 {
            return Err(format!("an object's depth in `pixel_coords` is {depth}, behind the camera"));
        }
        let height = 2.0 * self.position[2] * FOCAL_LENGTH / depth;
        // Seen from about 28 degrees above; a cube's outline is the mean over its rotations.
        let (across, down) = match self.shape.as_str() {
            "cube" => (1.27, 1.46),
            "cylinder" => (1.0, 1.34),
            _ => (1.0, 1.0),
        };
        Ok(BoundingBox::centred((x, y), height * across, height * down).clipped(WIDTH, HEIGHT))
    }
}
