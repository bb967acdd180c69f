//! The `metadata.jsonl` of a Hugging Face image folder: a line for each image, with its label or with columns of its objects.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::box_layout::{self, Layout};
use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use crate::json::Scalar;
use crate::{Error, Label, Object, Result};

pub(super) const FILE: &str = "metadata.jsonl";
pub(super) const FORMAT: Format =
    Format { may_list_images: true, ..Format::new("Hugging Face metadata", Mark::Keys(|has| has("file_name")), add) };

const BOXES: [&str; 3] = ["bbox", "bboxes", "boxes"];
const CLASSES: [&str; 6] = ["category_name", "category", "categories", "category_id", "label", "labels"];
/// Columns that number the objects, or repeat what their boxes say.
const IGNORED: [&str; 4] = ["id", "bbox_id", "area", "segmentation"];

#[derive(Deserialize)]
#[serde(expecting = "an image with a `file_name`")]
struct Line<'a> {
    file_name: String,
    #[serde(borrow, default, alias = "labels", alias = "class")]
    label: Scalar<'a>,
    #[serde(borrow, default)]
    width: Scalar<'a>,
    #[serde(borrow, default)]
    height: Scalar<'a>,
    objects: Option<BTreeMap<String, Vec<Json>>>,
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let first = draft.entries.len();
    for (number, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        let line: Line<'_> = serde_json::from_str(text).map_err(|error| Error::json(path, &error).at_line(number))?;
        let image = draft.add_image(path, &line.file_name, line.width.number(), line.height.number());
        draft.entries[image].label = line.label.text().map(|word| Label::Class(word.trim().into()));
        let objects = objects(draft, line.objects.unwrap_or_default());
        draft.entries[image].scene.objects = objects.map_err(|cause| Error::new(path, cause).at_line(number))?;
    }
    box_layout::settle(draft, first, Layout::CornerAndSize, path.display());
    box_layout::settle_units(draft, first);
    Ok(())
}

fn objects(draft: &mut Draft, mut columns: BTreeMap<String, Vec<Json>>) -> Result<Vec<Object>, String> {
    let count = columns.values().next().map_or(0, Vec::len);
    if columns.values().any(|column| column.len() != count) {
        return Err("the lists of `objects` differ in length; give each a value for each object".to_owned());
    }
    let mut take = |names: &[&str]| names.iter().find_map(|name| columns.remove(*name));
    let (boxes, classes, scores) = (take(&BOXES), take(&CLASSES), take(&["score", "scores"]));
    columns.retain(|name, _| !IGNORED.contains(&name.as_str()) && !CLASSES.contains(&name.as_str()));
    let object = |at: usize| {
        let cell = |column: &Option<Vec<Json>>| column.as_ref().map_or(Json::Null, |it| it[at].clone());
        let edges: [f32; 4] =
            crate::json::spelt(cell(&boxes)).map_err(|_| format!("object {at} has no `bbox` of four numbers"))?;
        let class = Scalar::deserialize(cell(&classes))
            .map_err(|_| format!("the category of object {at} is no name or number"))?;
        let mut object = draft.object(edges.into(), &class.text().unwrap_or_default())?;
        columns.iter().try_for_each(|(name, column)| draft.set_json(&mut object, name, &column[at]))?;
        Ok(object.with_score(checked_score(cell(&scores).as_f64().unwrap_or(1.0) as f32)?))
    };
    (0..count).map(object).collect()
}
