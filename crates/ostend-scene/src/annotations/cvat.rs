//! CVAT's XML 1.1: shapes under each `<image>`, or under each `<track>` of a video.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::draft::Draft;
use super::format::{Format, Mark, Source};
use super::shapes::{around_ellipse, around_pairs, pairs, point_name, rotated, thin, united};
use super::xml::{self, Element, Fault};
use crate::{BoundingBox, Object, Outline, Result, Value};

pub(super) const FORMAT: Format = Format::new("CVAT XML", Mark::Root("annotations"), add);

/// The most frames that a video may declare: a day's worth at 24 a second.
const MAX_FRAMES: f32 = 2_100_000.0;

/// A task, as its tracks are read.
#[derive(Default)]
struct Video {
    subset: Option<String>,
    size: (Option<f32>, Option<f32>),
    /// Its first frame, the step to the next, and how many it has; none, if it is of images.
    span: [u32; 3],
    frames: BTreeMap<u32, Vec<Object>>,
}

/// By the ids of a project's tasks. A lone task has none.
type Videos = BTreeMap<Option<u64>, Video>;

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let (mut videos, mut subsets, first) = (Videos::new(), Vec::new(), draft.entries.len());
    xml::for_each_child(path, text, &mut |element| match element.name.as_str() {
        "meta" => read_meta(draft, &element, &mut videos),
        "image" => {
            let (width, height) = (element.optional_number("width")?, element.optional_number("height")?);
            let name = element.required("name")?;
            let image = draft.add_image(path, name, width, height);
            subsets.push(element.field("subset").map(str::to_owned));
            for shape in &element.children {
                match object(draft, shape, shape.required("label")?)? {
                    Some(object) => draft.add_object(image, object),
                    None => draft.warnings.note(NO_BOX, format_args!("{name}: <{}>", shape.name)),
                }
            }
            Ok(())
        }
        "track" => {
            let task = element.field("task_id").and_then(|id| id.parse().ok()).filter(|_| !videos.contains_key(&None));
            let video = videos.entry(task).or_default();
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
    if subsets.is_empty() {
        add_empty_frames(&mut videos);
    }
    for Video { subset, size, frames, .. } in videos.into_values() {
        for (frame, objects) in frames {
            let image = draft.add_image(path, &format!("frame_{frame:06}"), size.0, size.1);
            draft.entries[image].scene.objects = objects;
            subsets.push(subset.clone());
        }
    }
    put_in_subsets(draft, path, first, &subsets);
    Ok(())
}

/// A frame with nothing on it appears in no track. A project numbers the frames of each subset on from one task to the next.
fn add_empty_frames(videos: &mut Videos) {
    let mut ends = HashMap::<Option<String>, u32>::new();
    for Video { subset, span: [start, step, count], frames, .. } in videos.values_mut() {
        let end = ends.entry(subset.clone()).or_default();
        let offset = Some(*end).filter(|end| frames.keys().all(|frame| frame >= end)).unwrap_or(0);
        for at in 0..*count {
            frames.entry(offset.saturating_add(*start).saturating_add(at * *step)).or_default();
        }
        *end = end.saturating_add(*start).saturating_add(step.saturating_mul(*count));
    }
}

/// A subset is its images' folder, and is part of their ids where two have one name.
fn put_in_subsets(draft: &mut Draft, path: &Path, first: usize, subsets: &[Option<String>]) {
    let mut uses = HashMap::<String, usize>::new();
    draft.entries[first..].iter().for_each(|entry| *uses.entry(entry.scene.id.clone()).or_default() += 1);
    for (entry, subset) in draft.entries[first..].iter_mut().zip(subsets) {
        let Some(subset) = subset else { continue };
        let name = format!("{subset}/{}", entry.scene.id);
        entry.location = path.with_file_name("").join(name.replace('\\', "/"));
        if uses[&entry.scene.id] > 1 {
            entry.scene.id = name;
        }
    }
}

const NO_BOX: &str = "shapes that have no box, skipped";

fn read_meta(draft: &mut Draft, meta: &Element, videos: &mut Videos) -> Result<(), Fault> {
    let tasks = meta.all("project").flat_map(|it| it.all("tasks")).flat_map(|it| it.all("task"));
    let lone = std::iter::once(meta).chain(&meta.children).map(|it| (None, it));
    // The owner is a task, a job or a project.
    for (id, owner) in lone.chain(tasks.map(|it| (it.field("id").and_then(|id| id.parse().ok()), it))) {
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
            videos.entry(id).or_default().size = (size.optional_number("width")?, size.optional_number("height")?);
        }
        if id.is_some() {
            videos.entry(id).or_default().subset = owner.field("subset").map(str::to_owned);
        }
        let (start, stop) = (owner.optional_number("start_frame")?, owner.optional_number("stop_frame")?);
        if let Some((start, stop)) =
            start.zip(stop).filter(|(start, stop)| owner.field("mode") == Some("interpolation") && start <= stop)
        {
            let step = owner
                .field("frame_filter")
                .and_then(|it| it.rsplit('=').next()?.trim().parse().ok())
                .unwrap_or(1_u32)
                .max(1);
            videos.entry(id).or_default().span = [start as u32, step, ((stop - start) as u32 / step).saturating_add(1)];
            if videos.values().map(|it| it.span[2] as f32).sum::<f32>() > MAX_FRAMES {
                return Err(owner.fault(format_args!("the video has more than {MAX_FRAMES} frames")));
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
    let object = object.with_outline(outline(shape)?);
    Ok(Some(if shape.name == "polyline" { thin(object) } else { object }))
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
        "ellipse" => Some(around_ellipse((number("cx")?, number("cy")?), [number("rx")?, number("ry")?], rotation)),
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
