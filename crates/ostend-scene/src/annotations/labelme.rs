//! LabelMe: one JSON file for each image.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use super::shapes::{thin, united};
use crate::json::{Fields, Scalar};
use crate::{BoundingBox, Error, Object, Outline, Result};

pub(super) const FORMAT: Format = Format::new("LabelMe", Mark::Key(&["shapes", "imagePath"]), add);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    image_path: Option<String>,
    #[serde(borrow, default)]
    image_width: Scalar<'a>,
    #[serde(borrow, default)]
    image_height: Scalar<'a>,
    #[serde(borrow)]
    shapes: Vec<Shape<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a shape with `label` and `points`")]
struct Shape<'a> {
    #[serde(borrow)]
    label: Scalar<'a>,
    #[serde(deserialize_with = "crate::json::spelt")]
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
    let image =
        draft.add_own_image(path, file.image_path.as_deref(), file.image_width.number(), file.image_height.number());
    let mut objects: Vec<Object> = Vec::new();
    let mut groups = HashMap::new();
    let is_point = |shape: &Shape<'_>| shape.shape_type.as_deref() == Some("point");
    // Points in the group of another shape are its key points.
    let mut owners = HashMap::new();
    let mut shapes = Vec::from_iter(file.shapes.iter().enumerate());
    ostend_base::sort_by_key(&mut shapes, |(_, shape)| is_point(shape) && shape.group_id != Scalar::Null);
    for (index, shape) in shapes {
        if let Some(&owner) = shape.group_id.text().and_then(|group| owners.get(&group)).filter(|_| is_point(shape)) {
            let owner: &mut Object = &mut objects[owner];
            let name = shape.label.text().unwrap_or_default().trim().to_owned();
            Arc::make_mut(owner.outline.get_or_insert_default())
                .points
                .extend(shape.points.first().map(|&place| (name, place)));
            continue;
        }
        owners.extend(
            shape
                .group_id
                .text()
                .filter(|group| !is_point(shape) && !owners.contains_key(group))
                .map(|group| (group, objects.len())),
        );
        let object = shape.object(draft).map_err(|cause| Error::new(path, cause).at(format_args!("shape {index}")))?;
        // Shapes of one group and label are the visible parts of one thing.
        let group =
            shape.group_id.text().map(|group| *groups.entry((group, shape.label.text())).or_insert(objects.len()));
        match group.and_then(|at| objects.get_mut(at)) {
            Some(whole) if !is_point(shape) => {
                let corners = [whole.bounds, object.bounds].map(|part| [(part.x0, part.y0), (part.x1, part.y1)]);
                whole.bounds = BoundingBox::around(corners.concat()).unwrap_or(whole.bounds);
                let parts = whole.outline.take().zip(object.outline);
                whole.outline =
                    parts.map(|(a, b)| Outline::new(united([a.polygon.clone(), b.polygon.clone()]), Vec::new()).into());
            }
            _ => objects.push(object),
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
            // A mask's corners are its first and last pixels.
            (Some("mask"), &[(x0, y0), (x1, y1)]) => BoundingBox::new(x0, y0, x1 + 1.0, y1 + 1.0),
            (_, points) => BoundingBox::around(points.iter().copied()).unwrap_or_default(),
        };
        let mut object = draft.object(bounds, &self.label.text().unwrap_or_default())?;
        object.score = checked_score(self.score.unwrap_or(1.0))?;
        draft.set_fields(&mut object, &self.flags)?;
        draft.set_fields(&mut object, &self.attributes)?;
        let is_polygon = self.shape_type.as_deref().is_none_or(|it| it == "polygon");
        let is_thin = matches!(self.shape_type.as_deref(), Some("point" | "points" | "line" | "linestrip"));
        let object = object.with_outline(Outline::new(united(is_polygon.then(|| self.points.clone())), Vec::new()));
        Ok(if is_thin { thin(object) } else { object })
    }
}
