//! Label Studio's own exports: JSON, JSON-MIN and CSV. Regions are in percent of the image.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::draft::{Draft, Size, checked_score};
use super::format::{Format, Mark, Source};
use super::shapes::{around_ellipse, thin, united};
use crate::json::{Scalar, for_each_element, spelt};
use crate::scene::is_size;
use crate::table::{Table, column};
use crate::{BoundingBox, Error, Label, Object, Outline, Result, is_image};

pub(super) const JSON: Format = Format {
    may_list_images: true,
    ..Format::new(
        "Label Studio JSON",
        Mark::ElementKeys(|has| has("data") && ["annotations", "completions", "predictions"].into_iter().any(has)),
        add_json,
    )
};
pub(super) const JSON_MIN: Format = Format {
    name: "Label Studio JSON-MIN",
    mark: Mark::ElementKeys(|has| has("annotator") || has("annotation_id")),
    add: Some(add_min),
    ..JSON
};
pub(super) const CSV: Format = Format {
    name: "Label Studio CSV",
    mark: Mark::Text(|text| table(Path::new(""), text).is_some()),
    add: Some(add_csv),
    ..JSON
};

/// The fields of a flat record that are about the labelling.
const BOOKKEEPING: [&str; 7] =
    ["id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"];
const SEVERAL: &str = "images that were labelled several times, read from the last or the ground truth";

type Record = Map<String, Json>;

#[derive(Deserialize)]
#[serde(expecting = "a task with `data`")]
struct Task {
    data: Record,
    #[serde(default, alias = "completions")]
    annotations: Vec<Annotation>,
    /// Unless they were exported in full, only their ids.
    #[serde(default)]
    predictions: Vec<Json>,
}

#[derive(Deserialize)]
#[serde(expecting = "an annotation with a `result`")]
struct Annotation {
    result: Vec<Record>,
    #[serde(default)]
    was_cancelled: bool,
    #[serde(default)]
    ground_truth: bool,
}

/// A region, or a choice about one or about the image.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Region {
    id: Option<String>,
    #[serde(rename = "parentID")]
    parent: Option<String>,
    from_name: String,
    #[serde(deserialize_with = "spelt")]
    original_width: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    original_height: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    x: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    y: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    width: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    height: Option<f32>,
    #[serde(rename = "radiusX", deserialize_with = "spelt")]
    radius_x: Option<f32>,
    #[serde(rename = "radiusY", deserialize_with = "spelt")]
    radius_y: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    rotation: Option<f32>,
    #[serde(deserialize_with = "spelt")]
    points: Vec<(f32, f32)>,
    #[serde(deserialize_with = "spelt")]
    score: Option<f32>,
    #[serde(
        alias = "rectanglelabels",
        alias = "polygonlabels",
        alias = "ellipselabels",
        alias = "keypointlabels",
        alias = "brushlabels"
    )]
    labels: Vec<String>,
    #[serde(alias = "text")]
    choices: Vec<String>,
    #[serde(alias = "rating")]
    number: Option<f32>,
}

fn add_json(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let mut predicted = Vec::new();
    let (first, mut unlabelled) = (draft.entries.len(), Vec::new());
    let add = |Task { data, annotations, mut predictions }: Task| {
        let (name, done) = (image_of(&data)?.1, Vec::from_iter(annotations.into_iter().filter(|it| !it.was_cancelled)));
        if done.len() > 1 {
            draft.warnings.note(SEVERAL, &name);
        }
        let Some(annotation) = done.into_iter().max_by_key(|it| it.ground_truth) else {
            predicted
                .extend(predictions.pop().and_then(|it| Annotation::deserialize(it).ok()).map(|it| (name.clone(), it)));
            unlabelled.push(name);
            return Ok(());
        };
        add_image(draft, path, &name, annotation.regions()?)
    };
    for_each_element(text, "tasks", add).map_err(|error| Error::json(path, &error))?;
    if draft.entries.len() > first {
        unlabelled.iter().for_each(|name| draft.warnings.note("tasks that nobody has labelled, left out", name));
        return Ok(());
    }
    // A file of predictions alone is a detector's.
    let add = |(name, it): (String, Annotation)| add_image(draft, path, &name, it.regions()?);
    predicted.into_iter().try_for_each(add).map_err(|cause| Error::new(path, cause))
}

impl Annotation {
    fn regions(self) -> Result<Vec<Region>, String> {
        let region = |mut result: Record| {
            let value = result.remove("value");
            result.extend(
                value.as_ref().and_then(Json::as_object).into_iter().flatten().map(|(a, b)| (a.clone(), b.clone())),
            );
            value.map(|_| Region::deserialize(result).map_err(|error| format!("a region does not read: {error}")))
        };
        self.result.into_iter().filter_map(region).collect()
    }
}

fn add_min(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let records = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
    add_records(draft, path, records)
}

fn table<'a>(path: &'a Path, text: &'a str) -> Option<Table<'a>> {
    Table::find(path, text, |row| ["annotationid", "annotator", "id"].iter().all(|name| column(row, &[name]).is_some()))
}

fn add_csv(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let table = table(path, text).ok_or_else(|| Error::new(path, "lacks Label Studio's columns"))?;
    let image = column(&table.first, &["image"]).unwrap_or(0);
    let (table, mut records) = (table.without_asides(true, image, &mut draft.warnings)?, Vec::new());
    table.for_each_row(true, |row, _| {
        let field = |(name, cell): (&str, &str)| {
            let is_json = cell == "[]" || cell.starts_with("[{") || cell.starts_with("{\"");
            let value = if is_json {
                serde_json::from_str(cell).map_err(|error| Error::json(path, &error))?
            } else {
                cell.into()
            };
            Ok((name.to_lowercase(), value))
        };
        records
            .push(table.first.iter().zip(row).filter(|(_, cell)| !cell.is_empty()).map(field).collect::<Result<_>>()?);
        Ok(())
    })?;
    add_records(draft, path, records)
}

/// A flat record has a field for each of the task's data, and one for each control: a list of regions, or a choice.
fn add_records(draft: &mut Draft, path: &Path, records: Vec<Record>) -> Result<()> {
    let refuse = |at: usize| {
        move |cause: String| Error::new(path, cause).at(format_args!("record {}", at + 1)).cure("export it again")
    };
    let images =
        records.iter().enumerate().map(|(at, it)| image_of(it).map_err(refuse(at))).collect::<Result<Vec<_>>>()?;
    let last: HashMap<&str, usize> = images.iter().enumerate().map(|(at, (_, name))| (name.as_str(), at)).collect();
    let holds_regions = |value: &Json| value.get(0).is_some_and(Json::is_object);
    let drawn: HashSet<String> =
        records.iter().flatten().filter(|(_, value)| holds_regions(value)).map(|(key, _)| key.clone()).collect();
    for (at, (mut record, (field, name))) in records.into_iter().zip(&images).enumerate() {
        let is_text = |value: &Json| value.as_str().is_some_and(|text| !text.is_empty());
        if let Some((key, _)) = record.iter().find(|(key, value)| drawn.contains(*key) && is_text(value)) {
            return Err(refuse(at)(format!("`{key}` holds text, where other records hold a list of regions")));
        }
        let is_labelled =
            ["annotator", "annotation_id"].iter().any(|it| record.get(*it).is_some_and(|it| !it.is_null()))
                || record.values().any(holds_regions);
        record.retain(|key, _| key != field && !BOOKKEEPING.contains(&key.as_str()));
        if last[name.as_str()] != at || !is_labelled {
            draft.warnings.note(if is_labelled { SEVERAL } else { "tasks that nobody has labelled, left out" }, name);
            continue;
        }
        let words = Vec::from_iter(
            record.iter().filter_map(|(key, it)| Some((key, Scalar::deserialize(it).ok()?.text()?.into_owned()))),
        );
        let choice =
            words.iter().find(|(key, _)| words.len() == 1 || ["choice", "label", "class"].contains(&key.as_str()));
        let choice = choice.map(|(_, word)| Region { choices: vec![word.clone()], ..Region::default() });
        let listed = record.values().filter_map(Json::as_array).flatten().filter(|it| it.is_object());
        let regions =
            listed.map(|it| Region::deserialize(it).map_err(|error| format!("a region does not read: {error}")));
        let regions: Vec<Region> = regions.collect::<Result<_, _>>().map_err(refuse(at))?;
        // Beside regions, a lone word may be the task's own data, or be about a region.
        let choice = choice.filter(|_| regions.is_empty() || record.get("choice").is_some_and(Json::is_string));
        add_image(draft, path, name, regions.into_iter().chain(choice).collect()).map_err(refuse(at))?;
    }
    Ok(())
}

/// The field that holds a task's image, and the image's path without what a server adds to it.
fn image_of(data: &Record) -> Result<(String, String), String> {
    let path = |address: &str| {
        let address = address.split_once("?d=").map_or(address, |(_, local)| local);
        let address = address.split_once("://").map_or(address, |(_, rest)| rest.split('?').next().unwrap_or(rest));
        percent_decode_str(
            address.strip_prefix("/data/upload/").and_then(|it| it.rsplit('/').next()).unwrap_or(address),
        )
        .decode_utf8_lossy()
        .into_owned()
    };
    let texts = Vec::from_iter(data.iter().filter_map(|(key, value)| Some((key.clone(), path(value.as_str()?)))));
    let found =
        texts.iter().find(|(key, _)| key == "image").or_else(|| texts.iter().find(|(_, it)| is_image(Path::new(it))));
    found.cloned().ok_or_else(|| "a task names no image".to_owned())
}

fn add_image(draft: &mut Draft, path: &Path, name: &str, mut regions: Vec<Region>) -> Result<(), String> {
    let size = regions.iter().find_map(|it| it.original_width.zip(it.original_height)).filter(|it| is_size(it.0, it.1));
    let image = draft.add_image(path, name, size.map(|it| it.0), size.map(|it| it.1));
    if size.is_none() {
        draft.entries[image].size = Size::Fractions;
    }
    // The results about one region share its id, and a key point may belong to a region that comes after it.
    ostend_base::sort_by_key(&mut regions, |it| it.parent.is_some());
    let (mut objects, mut ids) = (Vec::<Object>::new(), HashMap::<String, usize>::new());
    for region in &regions {
        let (class, position) = (region.labels.first(), |id: &Option<String>| ids.get(id.as_ref()?).copied());
        let Some(shape) = region.shape(size.unwrap_or((1.0, 1.0))) else {
            match (position(&region.id), region.choices.first()) {
                (Some(at), _) => region.describe(draft, &mut objects[at])?,
                (None, Some(choice)) if region.choices.len() == 1 => {
                    draft.entries[image].label = Some(Label::Class(choice.trim().into()))
                }
                _ => draft.warnings.note("brush masks, several choices and other results with no box, skipped", name),
            }
            continue;
        };
        let is_point = shape.bounds.area() == 0.0 && region.points.is_empty() && region.height.is_none();
        match (position(&region.id), position(&region.parent).filter(|_| is_point).zip(class)) {
            (Some(at), _) => region.describe(draft, &mut objects[at])?,
            (None, Some((at, name))) => Arc::make_mut(objects[at].outline.get_or_insert_default())
                .points
                .push((name.clone(), shape.bounds.centre())),
            (None, None) => {
                ids.extend(region.id.clone().map(|id| (id, objects.len())));
                let mut object =
                    if is_point { thin(shape) } else { shape }.with_score(checked_score(region.score.unwrap_or(1.0))?);
                region.describe(draft, &mut object)?;
                objects.push(object);
            }
        }
    }
    draft.entries[image].scene.objects = objects;
    Ok(())
}

impl Region {
    /// Its box and outline in an image of this size.
    fn shape(&self, (across, down): (f32, f32)) -> Option<Object> {
        let scaled = |(x, y): (f32, f32)| (x * across / 100.0, y * down / 100.0);
        let (degrees, corners) =
            (self.rotation.unwrap_or(0.0), Vec::from_iter(self.points.iter().copied().map(scaled)));
        let bounds = match (
            self.x.zip(self.y).map(scaled),
            self.width.zip(self.height).map(scaled),
            self.radius_x.zip(self.radius_y).map(scaled),
        ) {
            (Some((x, y)), Some((width, height)), _) => {
                // It turns about its first corner, clockwise.
                let (sin, cos) = degrees.to_radians().sin_cos();
                let corner = |(a, b): (f32, f32)| (x + a * cos - b * sin, y + a * sin + b * cos);
                BoundingBox::around([(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)].map(corner))?
            }
            (Some(centre), _, Some(radii)) => around_ellipse(centre, radii.into(), degrees),
            (place, ..) => BoundingBox::around(place.into_iter().chain(corners.iter().copied()))?,
        };
        Some(Object::new(bounds, []).with_outline(Outline::new(united([corners]), Vec::new())))
    }

    /// Gives an object the class, choice or number that this holds.
    fn describe(&self, draft: &mut Draft, object: &mut Object) -> Result<(), String> {
        self.labels.first().map(|class| draft.set(object, "class", class)).transpose()?;
        let value = self.choices.first().cloned().or(self.number.map(|it| it.to_string()));
        value.filter(|_| !self.from_name.is_empty()).map_or(Ok(()), |value| draft.set(object, &self.from_name, &value))
    }
}
