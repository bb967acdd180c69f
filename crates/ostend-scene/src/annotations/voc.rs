//! Pascal VOC: one XML file for each image.

use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use super::shapes::{rotated, united};
use super::xml::{self, Element, Fault};
use crate::{BoundingBox, Object, Outline, Result};

pub(super) const FORMAT: Format = Format::new("Pascal VOC", Mark::Root("annotation"), add);

/// Children of `<object>` that are not attributes of the thing.
const STRUCTURE: [&str; 8] = ["name", "id", "date", "score", "confidence", "deleted", "verified", "type"];

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let (mut name, mut width, mut height) = (None, None, None);
    let mut objects = Vec::new();
    xml::for_each_child(path, text, &mut |element| {
        match element.name.as_str() {
            "filename" => name = Some(element.text().to_owned()),
            "size" => (width, height) = (element.optional_number("width")?, element.optional_number("height")?),
            "object" if element.field("deleted") != Some("1") => {
                objects.push(object(draft, &element)?);
                // A person's head, hands and feet.
                for part in element.all("part") {
                    objects.push(object(draft, part)?);
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    let image = draft.add_own_image(path, name.as_deref(), width, height);
    draft.entries[image].scene.objects = objects;
    Ok(())
}

fn object(draft: &mut Draft, element: &Element) -> Result<Object, Fault> {
    let fault = |cause| element.fault(cause);
    let mut object = draft.object(bounds(element)?, element.required("name")?).map_err(fault)?;
    let score = element.optional_number("score")?.or(element.optional_number("confidence")?);
    object.score = checked_score(score.unwrap_or(1.0)).map_err(fault)?;
    // Flags stand directly under the object, and the `actions` of a person one level down.
    let leaves = element.children.iter().chain(element.all("actions").flat_map(|actions| &actions.children));
    for leaf in leaves.filter(|leaf| leaf.children.is_empty() && !STRUCTURE.contains(&leaf.name.as_str())) {
        draft.set(&mut object, &leaf.name, leaf.text()).map_err(fault)?;
    }
    for attribute in element.all("attributes").flat_map(|attributes| attributes.all("attribute")) {
        draft.set(&mut object, attribute.required("name")?, attribute.field("value").unwrap_or("")).map_err(fault)?;
    }
    Ok(object.with_outline(Outline::new(united([polygon(element)?]), Vec::new())))
}

fn bounds(object: &Element) -> Result<BoundingBox, Fault> {
    if let Some(edges) = object.child("bndbox") {
        let edge = |name| edges.number(name);
        let level = BoundingBox::new(edge("xmin")?, edge("ymin")?, edge("xmax")?, edge("ymax")?);
        // CVAT turns a box by an attribute, in degrees.
        let mut attributes = object.all("attributes").flat_map(|attributes| attributes.all("attribute"));
        let rotation = attributes.find(|it| it.field("name") == Some("rotation")).map(|it| it.optional_number("value"));
        return Ok(rotated(level, rotation.transpose()?.flatten().unwrap_or(0.0)));
    } else if let Some(turned) = object.child("robndbox") {
        // roLabelImg does so in radians.
        let level = BoundingBox::centred(
            (turned.number("cx")?, turned.number("cy")?),
            turned.number("w")?,
            turned.number("h")?,
        );
        return Ok(rotated(level, turned.number("angle")?.to_degrees()));
    }
    BoundingBox::around(polygon(object)?).ok_or_else(|| object.fault("<object> has no <bndbox>"))
}

fn polygon(object: &Element) -> Result<Vec<(f32, f32)>, Fault> {
    let points = object.all("polygon").flat_map(|polygon| polygon.all("pt"));
    points.map(|point| Ok((point.number("x")?, point.number("y")?))).collect()
}
