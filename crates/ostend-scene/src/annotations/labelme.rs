//! LabelMe: one JSON file for each image.

use std::collections::HashMap;

use serde::Deserialize;

use super::draft::{Draft, checked_score, united};
use super::format::{Format, Mark, Source};
use crate::json::{Fields, Scalar};
use crate::{BoundingBox, Error, Object, Outline, Result};

pub(super) const FORMAT: Format = Format::new("LabelMe", Mark::Key(&["shapes", "imagePath"]), add);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    image_path: Option<String>,
    image_width: Option<f32>,
    image_height: Option<f32>,
    #[serde(borrow)]
    shapes: Vec<Shape<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a shape with `label` and `points`")]
struct Shape<'a> {
    #[serde(borrow)]
    label: Scalar<'a>,
    points: Vec<(f32, f32)>,
    shape_type: Option<String>,
    #[serde(borrow, default)]
    group_id: Scalar<'a>,
    score: Option<f32>,
    #[serde(borrow, default)]
    flags: Fields<'a, serde_json::Value>,
    #[serde(borrow, default)]
    attributes: Fields<'a, serde_json::Value>,
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let file: File<'_> = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
    let image = draft.add_own_image(path, file.image_path.as_deref(), file.image_width, file.image_height);
    let mut objects: Vec<Object> = Vec::new();
    let mut groups = HashMap::new();
    for (index, shape) in file.shapes.iter().enumerate() {
        let object = shape.object(draft).map_err(|cause| Error::new(path, cause).at(format_args!("shape {index}")))?;
        // Shapes of one group and label are the visible parts of one thing.
        let group =
            shape.group_id.text().map(|group| *groups.entry((group, shape.label.text())).or_insert(objects.len()));
        match group.and_then(|at| objects.get_mut(at)) {
            Some(whole) => {
                let corners = [whole.bounds, object.bounds].map(|part| [(part.x0, part.y0), (part.x1, part.y1)]);
                whole.bounds = BoundingBox::around(corners.concat()).unwrap_or(whole.bounds);
                let parts = whole.outline.take().zip(object.outline);
                whole.outline =
                    parts.map(|(a, b)| Outline::new(united([a.polygon.clone(), b.polygon.clone()]), Vec::new()).into());
            }
            None => objects.push(object),
        }
    }
    draft.entries[image].scene.objects = objects;
    Ok(())
}

impl Shape<'_> {
    fn object(&self, draft: &mut Draft) -> Result<Object, String> {
        let bounds = match (self.shape_type.as_deref(), self.points.as_slice()) {
            (Some("circle"), &[centre, rim]) => {
                let diameter = 2.0 * (rim.0 - centre.0).hypot(rim.1 - centre.1);
                BoundingBox::centred(centre, diameter, diameter)
            }
            (_, points) => BoundingBox::around(points.iter().copied()).unwrap_or_default(),
        };
        let mut object = draft.object(bounds, &self.label.text().unwrap_or_default())?;
        object.score = checked_score(self.score.unwrap_or(1.0))?;
        draft.set_fields(&mut object, &self.flags)?;
        draft.set_fields(&mut object, &self.attributes)?;
        let is_polygon = self.shape_type.as_deref().is_none_or(|it| it == "polygon");
        Ok(object.with_outline(Outline::new(united(is_polygon.then(|| self.points.clone())), Vec::new())))
    }
}
