//! CVAT's XML 1.1: shapes under each `<image>`, or under each `<track>` of a video.

use std::collections::BTreeMap;

use super::draft::{Draft, around_pairs, pairs, point_name, rotated, united};
use super::format::{Format, Mark, Source};
use super::xml::{self, Element, Fault};
use crate::{BoundingBox, Object, Outline, Result, Value};

pub(super) const FORMAT: Format = Format::new("CVAT XML", Mark::Root("annotations"), add);

/// The most frames that a video may declare: a day's worth at 24 a second.
const MAX_FRAMES: f32 = 2_100_000.0;

#[derive(Default)]
struct Video {
    size: (Option<f32>, Option<f32>),
    frames: BTreeMap<u32, Vec<Object>>,
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let mut video = Video::default();
    let mut has_images = false;
    xml::for_each_child(path, text, &mut |element| match element.name.as_str() {
        "meta" => read_meta(draft, &element, &mut video),
        "image" => {
            has_images = true;
            let (width, height) = (element.optional_number("width")?, element.optional_number("height")?);
            let name = element.required("name")?;
            let image = draft.add_image(path, name, width, height);
            for shape in &element.children {
                match object(draft, shape, shape.required("label")?)? {
                    Some(object) => draft.add_object(image, object),
                    None => draft.warnings.note(NO_BOX, format_args!("{name}: <{}>", shape.name)),
                }
            }
            Ok(())
        }
        "track" => {
            let is_shown = |shape: &&Element| shape.field("frame").is_some() && shape.field("outside") != Some("1");
            for shape in element.children.iter().filter(is_shown) {
                let frame = shape.number("frame")? as u32;
                match object(draft, shape, element.required("label")?)? {
                    Some(object) => video.frames.entry(frame).or_default().push(object),
                    None => draft.warnings.note(NO_BOX, format_args!("frame {frame}: <{}>", shape.name)),
                }
            }
            Ok(())
        }
        _ => Ok(()),
    })?;
    for (frame, objects) in video.frames.into_iter().filter(|(_, objects)| !has_images || !objects.is_empty()) {
        let image = draft.add_image(path, &format!("frame_{frame:06}"), video.size.0, video.size.1);
        draft.entries[image].scene.objects = objects;
    }
    Ok(())
}

const NO_BOX: &str = "shapes that have no box, skipped";

fn read_meta(draft: &mut Draft, meta: &Element, video: &mut Video) -> Result<(), Fault> {
    // The owner is a task, a job or a project.
    for owner in std::iter::once(meta).chain(&meta.children) {
        let labels = || owner.all("labels").flat_map(|labels| labels.all("label"));
        // A label with a parent is a skeleton's key point.
        let classes = labels().filter(|label| label.field("parent").is_none_or(str::is_empty));
        draft.list_classes(classes.filter_map(|label| label.field("name"))).map_err(|cause| owner.fault(cause))?;
        for attribute in labels().flat_map(|label| label.all("attributes")).flat_map(|list| list.all("attribute")) {
            if matches!(attribute.field("input_type"), Some("select" | "radio")) {
                draft.keep_as_names(attribute.required("name")?);
            }
        }
        if let Some(size) = owner.child("original_size") {
            video.size = (size.optional_number("width")?, size.optional_number("height")?);
        }
        // A frame with nothing on it appears in no track.
        if owner.field("mode") == Some("interpolation") && owner.field("frame_filter").is_none() {
            let (start, stop) = (owner.optional_number("start_frame")?, owner.optional_number("stop_frame")?);
            if let Some((start, stop)) = start.zip(stop) {
                if stop - start > MAX_FRAMES {
                    return Err(owner.fault(format_args!("the video has more than {MAX_FRAMES} frames")));
                }
                video.frames.extend((start as u32..=stop as u32).map(|frame| (frame, Vec::new())));
            }
        }
    }
    Ok(())
}

fn object(draft: &mut Draft, shape: &Element, label: &str) -> Result<Option<Object>, Fault> {
    let Some(bounds) = bounds(shape)? else { return Ok(None) };
    let fault = |cause| shape.fault(cause);
    let mut object = draft.object(bounds, label).map_err(fault)?;
    draft.set(&mut object, "occluded", shape.field("occluded").unwrap_or("")).map_err(fault)?;
    for attribute in shape.all("attribute") {
        draft.set(&mut object, attribute.required("name")?, attribute.text()).map_err(fault)?;
    }
    Ok(Some(object.with_outline(outline(shape)?)))
}

fn outline(shape: &Element) -> Result<Outline, Fault> {
    let mut outline = Outline::default();
    match shape.name.as_str() {
        "polygon" => outline.polygon = united([pairs(&points(shape)?)]),
        "points" => {
            outline.points =
                pairs(&points(shape)?).into_iter().enumerate().map(|(at, it)| (point_name(&[], at), it)).collect()
        }
        "skeleton" => {
            for (at, joint) in shape.all("points").enumerate().filter(|(_, joint)| joint.field("outside") != Some("1"))
            {
                let name = joint.field("label").map_or_else(|| point_name(&[], at), str::to_owned);
                outline.points.extend(pairs(&points(joint)?).first().map(|&place| (name, place)));
            }
        }
        _ => {}
    }
    Ok(outline)
}

fn bounds(shape: &Element) -> Result<Option<BoundingBox>, Fault> {
    let number = |name| shape.number(name);
    let rotation = shape.optional_number("rotation")?.unwrap_or(0.0);
    Ok(match shape.name.as_str() {
        "tag" => Some(BoundingBox::NONE),
        "box" => {
            Some(rotated(BoundingBox::new(number("xtl")?, number("ytl")?, number("xbr")?, number("ybr")?), rotation))
        }
        "ellipse" => {
            let (sin, cos) = rotation.to_radians().sin_cos();
            let (across, down) = (2.0 * number("rx")?, 2.0 * number("ry")?);
            let (width, height) = ((across * cos).hypot(down * sin), (across * sin).hypot(down * cos));
            Some(BoundingBox::centred((number("cx")?, number("cy")?), width, height))
        }
        "mask" => {
            let (left, top) = (number("left")?, number("top")?);
            Some(BoundingBox::new(left, top, left + number("width")?, top + number("height")?))
        }
        "cuboid" => {
            let corners = ["tl1", "bl1", "tr1", "br1", "tl2", "bl2", "tr2", "br2"];
            let corner = |name| Ok((shape.number(&format!("x{name}"))?, shape.number(&format!("y{name}"))?));
            BoundingBox::around(corners.into_iter().map(corner).collect::<Result<Vec<_>, _>>()?)
        }
        "polygon" | "polyline" | "points" => around_pairs(&points(shape)?),
        "skeleton" => {
            let joints = shape.all("points").filter(|joint| joint.field("outside") != Some("1"));
            around_pairs(&joints.map(points).collect::<Result<Vec<_>, _>>()?.concat())
        }
        _ => None,
    })
}

fn points(shape: &Element) -> Result<Vec<f32>, Fault> {
    let pair = |point: &str| {
        let (x, y) = point.split_once(',')?;
        Some([Value::parse_number(x.trim())?.as_f32(), Value::parse_number(y.trim())?.as_f32()])
    };
    let pairs: Option<Vec<_>> = shape.required("points")?.split_terminator(';').map(pair).collect();
    pairs.map(|pairs| pairs.concat()).ok_or_else(|| shape.fault("`points` is not a list such as 1.5,2;3,4"))
}
