//! The VGG Image Annotator, versions 1 and 2: its JSON, its project files and its CSV.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::draft::Draft;
use super::format::{Format, Mark, Source};
use super::shapes::{around_ellipse, thin, united};
use crate::json::{Fields, Scalar, spelt};
use crate::table::{Table, column, heading};
use crate::{BoundingBox, Error, Label, Object, Outline, Result, is_image};

pub(super) const JSON: Format =
    Format { may_list_images: true, ..Format::new("VIA JSON", Mark::ValueKeys(|has| has("regions")), add_json) };
pub(super) const PROJECT: Format =
    Format { name: "VIA project", mark: Mark::Key(&["_via_settings", "_via_img_metadata"]), ..JSON };
pub(super) const CSV: Format = Format {
    name: "VIA CSV",
    mark: Mark::Text(|text| table(Path::new(""), text).is_some()),
    add: Some(add_csv),
    ..JSON
};

/// VIA has no class of its own. It is the attribute of one of these names, or a region's only one.
const CLASSES: [&str; 6] = ["class", "label", "category", "name", "type", "object"];
const COLUMNS: [&str; 4] = ["filename", "fileattributes", "regionshapeattributes", "regionattributes"];

type Attributes = Map<String, Json>;

#[derive(Deserialize)]
#[serde(expecting = "an image with `filename` and `regions`")]
struct Image {
    filename: String,
    regions: Regions,
    #[serde(default)]
    file_attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`regions` is not a list")]
enum Regions {
    Listed(Vec<Json>),
    Numbered(Attributes),
}

#[derive(Deserialize)]
struct Region {
    #[serde(deserialize_with = "shape")]
    shape_attributes: Shape,
    #[serde(default)]
    region_attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
enum Shape {
    Rect { x: f32, y: f32, width: f32, height: f32 },
    Circle { cx: f32, cy: f32, r: f32 },
    Ellipse { cx: f32, cy: f32, rx: f32, ry: f32, theta: Option<f32> },
    Polygon { all_points_x: Vec<f32>, all_points_y: Vec<f32> },
    Polyline { all_points_x: Vec<f32>, all_points_y: Vec<f32> },
    Point { cx: f32, cy: f32 },
}

fn shape<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Shape, D::Error> {
    let fields = Attributes::deserialize(deserializer)?.into_iter().map(|(name, value)| Ok((name, spelt(value)?)));
    fields.collect::<Result<Attributes, _>>().and_then(Shape::deserialize).map_err(serde::de::Error::custom)
}

fn add_json(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    #[derive(Deserialize)]
    struct Project<'a> {
        #[serde(borrow, rename = "_via_img_metadata")]
        images: Fields<'a, Image>,
    }
    let images = match text.contains("\"_via_img_metadata\"") {
        true => serde_json::from_str(text).map(|Project { images }| images),
        false => serde_json::from_str(text),
    };
    for (_, Image { filename, regions, file_attributes }) in images.map_err(|error| Error::json(path, &error))?.0 {
        let image = add_image(draft, path, &filename, file_attributes);
        let regions = match regions {
            Regions::Listed(regions) => regions,
            Regions::Numbered(regions) => regions.into_values().collect(),
        };
        for region in regions {
            let region = Region::deserialize(region).map_err(|error| Error::json(path, &error).at(&filename))?;
            let object = region.object(draft).map_err(|cause| Error::new(path, cause).at(&filename))?;
            draft.add_object(image, object);
        }
    }
    Ok(())
}

fn table<'a>(path: &'a Path, text: &'a str) -> Option<(Table<'a>, [usize; 4])> {
    let columns = |row: &csv::StringRecord| COLUMNS.iter().map(|name| column(row, &[name])).collect::<Option<Vec<_>>>();
    let table = Table::find(path, text, |row| columns(row).is_some())?;
    columns(&table.first)?.try_into().ok().map(|columns| (table, columns))
}

fn add_csv(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let (table, columns) = table(path, text).ok_or_else(|| Error::new(path, "lacks VIA's columns"))?;
    let (table, mut images) = (table.without_asides(true, columns[0], &mut draft.warnings)?, HashMap::new());
    table.for_each_row(true, |row, _| {
        let [name, own, shape, attributes] = columns.map(|at| row.get(at).unwrap_or(""));
        let refuse = |error| Error::json(path, &error).cure("export it again");
        let parsed = |cell: &str| {
            if cell.is_empty() { Ok(Attributes::new()) } else { serde_json::from_str(cell).map_err(refuse) }
        };
        if [own, shape, attributes] == [""; 3] && !is_image(Path::new(name)) {
            return Err(Error::new(path, format_args!("`{name}` is no image's file name")).cure("remove any note"));
        }
        let (own, shape) = (parsed(own)?, parsed(shape)?);
        let image = *images.entry(name.to_owned()).or_insert_with(|| add_image(draft, path, name, own));
        if !shape.is_empty() {
            let region = Region {
                shape_attributes: self::shape(shape).map_err(refuse)?,
                region_attributes: parsed(attributes)?,
            };
            let object = region.object(draft).map_err(|cause| Error::new(path, cause))?;
            draft.add_object(image, object);
        }
        Ok(())
    })
}

/// An image's own attributes give its label, if one is named as a class is.
fn add_image(draft: &mut Draft, path: &Path, name: &str, mut attributes: Attributes) -> usize {
    let image = draft.add_image(path, name, None, None);
    draft.entries[image].label = take_class(&mut attributes, false).map(|word| Label::Class(word.into()));
    image
}

fn take_class(attributes: &mut Attributes, or_only: bool) -> Option<String> {
    let named = CLASSES.iter().find_map(|class| attributes.keys().find(|name| heading(name) == *class));
    let name = named.or(attributes.keys().next().filter(|_| or_only && attributes.len() == 1))?.clone();
    let word = match &attributes[&name] {
        Json::Object(ticked) if ticked.len() == 1 => ticked.keys().next()?.clone(),
        other => Scalar::deserialize(other).ok()?.text()?.trim().to_owned(),
    };
    attributes.remove(&name).map(|_| word).filter(|word| !word.is_empty())
}

impl Region {
    fn object(mut self, draft: &mut Draft) -> Result<Object, String> {
        let is_thin = matches!(self.shape_attributes, Shape::Polyline { .. } | Shape::Point { .. });
        let (bounds, corners) = match self.shape_attributes {
            Shape::Rect { x, y, width, height } => (BoundingBox::new(x, y, x + width, y + height), Vec::new()),
            Shape::Circle { cx, cy, r } => (around_ellipse((cx, cy), [r, r], 0.0), Vec::new()),
            Shape::Ellipse { cx, cy, rx, ry, theta } => {
                (around_ellipse((cx, cy), [rx, ry], theta.unwrap_or(0.0).to_degrees()), Vec::new())
            }
            Shape::Point { cx, cy } => (BoundingBox::new(cx, cy, cx, cy), Vec::new()),
            Shape::Polygon { all_points_x, all_points_y } | Shape::Polyline { all_points_x, all_points_y } => {
                let corners = Vec::from_iter(all_points_x.into_iter().zip(all_points_y));
                (BoundingBox::around(corners.iter().copied()).unwrap_or_default(), corners)
            }
        };
        let mut object = draft.object(bounds, &take_class(&mut self.region_attributes, true).unwrap_or_default())?;
        for (name, value) in &self.region_attributes {
            match value {
                // Of a list of check boxes, those that are ticked.
                Json::Object(ticked) => {
                    ticked.iter().try_for_each(|(name, value)| draft.set_json(&mut object, name, value))?
                }
                value => draft.set_json(&mut object, name, value)?,
            }
        }
        Ok(if is_thin { thin(object) } else { object.with_outline(Outline::new(united([corners]), Vec::new())) })
    }
}
