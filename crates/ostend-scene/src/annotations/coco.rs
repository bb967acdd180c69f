//! COCO: instances files, and the results lists that detectors write.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use super::run_lengths::Mask;
use super::shapes::{pairs, point_name, rotated, united};
use crate::files::{folder_of, has_extension, visible_entries};
use crate::json::{Fields, Key, Scalar, for_each_element};
use crate::{BoundingBox, Error, Outline, Result, Value, read_text};

pub(super) const INSTANCES: Format =
    Format::new("COCO instances", Mark::Key(&["images", "annotations", "categories"]), add_instances);
pub(super) const RESULTS: Format = Format {
    omits_empty_images: true,
    ids_are_numbers: true,
    ..Format::new("COCO results", Mark::ElementKey(&["bbox", "category_id"]), add_results)
};

const CROWD: &str = "iscrowd";

/// All of an instances file but its annotations, which are streamed.
#[derive(Default, Deserialize)]
struct Catalogue<'a> {
    #[serde(borrow)]
    images: Vec<Image<'a>>,
    #[serde(borrow)]
    categories: Vec<Category<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an image with `id` and `file_name`")]
struct Image<'a> {
    id: Id,
    #[serde(borrow, default)]
    file_name: Scalar<'a>,
    #[serde(borrow, default)]
    coco_url: Scalar<'a>,
    #[serde(borrow, default)]
    width: Scalar<'a>,
    #[serde(borrow, default)]
    height: Scalar<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a category with `id` and `name`")]
struct Category<'a> {
    id: Id,
    #[serde(borrow)]
    name: Scalar<'a>,
    #[serde(default)]
    keypoints: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(expecting = "an annotation with `image_id`, `category_id` and `bbox`")]
struct Annotation<'a> {
    image_id: Id,
    category_id: Id,
    #[serde(borrow)]
    bbox: Option<SmallVec<[Scalar<'a>; 4]>>,
    #[serde(borrow)]
    segmentation: Option<&'a RawValue>,
    #[serde(borrow)]
    keypoints: Option<&'a RawValue>,
    #[serde(borrow, default)]
    score: Scalar<'a>,
    #[serde(borrow, default)]
    iscrowd: Scalar<'a>,
    #[serde(borrow, default)]
    attributes: Fields<'a, serde_json::Value>,
    // Some detectors name the image and the category in each result.
    #[serde(borrow, default)]
    file_name: Scalar<'a>,
    #[serde(borrow, default)]
    category_name: Scalar<'a>,
}

/// An id, equal whether it was written 7, 7.0 or "7".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Id {
    Number(i64),
    Text(String),
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Scalar::deserialize(deserializer)? {
            Scalar::Integer(number) => Ok(Self::Number(number)),
            other => {
                let text = other.text().ok_or_else(|| serde::de::Error::custom("an id is null"))?;
                let number = text.parse().ok().filter(|number: &i64| number.to_string() == text);
                Ok(number.map_or_else(|| Self::Text(text.into_owned()), Self::Number))
            }
        }
    }
}

impl Id {
    /// The number that text such as "007" or "7.0" stands for, where nothing has that very text as its id.
    fn as_number(&self) -> Option<Self> {
        let Self::Text(text) = self else { return None };
        text.trim().trim_end_matches(".0").parse().ok().map(Self::Number)
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

fn add_instances(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let catalogue = serde_json::from_str(text).map_err(|error| {
        Error::json(path, &error).cure("a COCO file has lists of `images`, `categories` and `annotations`")
    })?;
    add_annotations(draft, path, text, &catalogue, INSTANCES)
}

/// A results list has only ids. Their names come from `names`, else from an instances file nearby that has them all.
fn add_results(draft: &mut Draft, &Source { path, text, names }: &Source<'_>) -> Result<()> {
    #[derive(Deserialize)]
    struct Mention {
        image_id: Id,
    }
    let mentions: Vec<Mention> = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
    let folder = folder_of(path);
    let nearby =
        [folder.to_owned(), folder.join("annotations")].into_iter().flat_map(|at| visible_entries(&at)).flatten();
    let nearby = nearby.filter(|other| has_extension(other, &["json"]) && other.file_name() != path.file_name());
    for candidate in names.map(Path::to_owned).into_iter().chain(nearby).filter(|other| other.is_file()) {
        let Ok(other) = read_text(&candidate) else { continue };
        let Ok(catalogue) = serde_json::from_str::<Catalogue<'_>>(&other) else { continue };
        let ids: FxHashSet<_> = catalogue.images.iter().map(|image| &image.id).collect();
        if mentions.iter().all(|mention| {
            ids.contains(&mention.image_id) || mention.image_id.as_number().is_some_and(|it| ids.contains(&it))
        }) {
            return add_annotations(draft, path, text, &catalogue, RESULTS);
        }
    }
    add_annotations(draft, path, text, &Catalogue::default(), RESULTS)
}

fn add_annotations(
    draft: &mut Draft,
    path: &Path,
    text: &str,
    catalogue: &Catalogue<'_>,
    format: Format,
) -> Result<()> {
    let twice = |what, id| Error::new(path, format_args!("two {what} have the id {id}")).cure("give each its own");
    let first_entry = draft.entries.len();
    let mut images = FxHashMap::default();
    for image in &catalogue.images {
        let name = image.file_name.text().or(image.coco_url.text()).unwrap_or_else(|| image.id.to_string().into());
        let entry = draft.add_image(path, &name, image.width.number(), image.height.number());
        if images.insert(image.id.clone(), entry).is_some() {
            return Err(twice("images", &image.id));
        }
    }
    let mut names = Vec::new();
    for Category { id, name, .. } in &catalogue.categories {
        names.push(name.text().filter(|name| !name.trim().is_empty()).unwrap_or_else(|| {
            draft.warnings.note("categories with no name, whose class is their id", id);
            id.to_string().into()
        }));
    }
    let values = draft.list_classes(names.iter().map(Cow::as_ref)).map_err(|cause| Error::new(path, cause))?;
    let mut classes = FxHashMap::<&Id, Value>::default();
    for (category, value) in catalogue.categories.iter().zip(values) {
        if classes.insert(&category.id, value).is_some_and(|earlier| earlier != value) {
            return Err(twice("categories", &category.id));
        }
    }

    let point_names: FxHashMap<&Id, Vec<String>> =
        catalogue.categories.iter().map(|it| (&it.id, it.point_names())).collect();
    let mut crowds = FxHashSet::default();
    let mut count = 0;
    let add = |annotation: Annotation<'_>| {
        let Annotation { image_id, category_id, .. } = &annotation;
        count += 1;
        let place = format_args!("{}, annotation {count}: image {image_id}, category {category_id}", path.display());
        let image = match images.get(image_id).or_else(|| images.get(&image_id.as_number()?)) {
            Some(&image) => image,
            None if format == RESULTS => {
                let name = annotation.file_name.text().unwrap_or_else(|| image_id.to_string().into());
                *images.entry(image_id.clone()).or_insert(draft.add_image(path, &name, None, None))
            }
            None => {
                draft.warnings.note("annotations of an unknown image id, dropped", place);
                return Ok(());
            }
        };
        let points = annotation.points(point_names.get(category_id).map_or(&[], Vec::as_slice));
        if points.is_none() {
            draft.warnings.note("key points that are no flat list of x, y and visibility, dropped", place);
        }
        let outline = Outline::new(annotation.polygon(), points.unwrap_or_default());
        let mask = || serde_json::from_str::<Mask>(annotation.segmentation?.get()).ok()?.bounds();
        let Some(bounds) = annotation.bounds()?.or_else(mask).or_else(|| BoundingBox::around(outline.places())) else {
            draft.warnings.note("annotations with no box, polygon, mask or key point, dropped", place);
            return Ok(());
        };
        let mut object = match (
            classes.get(category_id).or_else(|| classes.get(&category_id.as_number()?)),
            annotation.category_name.text(),
        ) {
            (Some(&class), _) => draft.object_of(bounds, class)?,
            (None, Some(name)) => draft.object(bounds, &name)?,
            (None, None) => {
                let what = if classes.is_empty() && format == RESULTS {
                    "results whose class is a number, because no COCO file of these images lies beside them"
                } else {
                    "boxes of an unknown category id, whose class is that number"
                };
                draft.warnings.note(what, place);
                draft.object(bounds, &category_id.to_string())?
            }
        };
        if let Some(score) = annotation.score.text().filter(|_| annotation.score.number().is_none()) {
            return Err(format!("the score `{score}` is not a number"));
        }
        object.score = checked_score(annotation.score.number().unwrap_or(1.0))?;
        draft.set_fields(&mut object, &annotation.attributes)?;
        if annotation.iscrowd.number() == Some(1.0) {
            crowds.insert((image, draft.entries[image].scene.objects.len()));
        }
        draft.add_object(image, object.with_outline(outline));
        Ok(())
    };
    for_each_element(text, "annotations", add).map_err(|error| Error::json(path, &error))?;
    flag_crowds(draft, first_entry, crowds).map_err(|cause| Error::new(path, cause))
}

/// Most files write `iscrowd: 0` throughout, so it becomes an attribute only where some box is a crowd.
fn flag_crowds(draft: &mut Draft, first_entry: usize, crowds: FxHashSet<(usize, usize)>) -> Result<(), String> {
    if crowds.is_empty() {
        return Ok(());
    }
    for image in first_entry..draft.entries.len() {
        let mut objects = std::mem::take(&mut draft.entries[image].scene.objects);
        for (at, object) in objects.iter_mut().enumerate() {
            draft.set(object, CROWD, if crowds.contains(&(image, at)) { "true" } else { "false" })?;
        }
        draft.entries[image].scene.objects = objects;
    }
    Ok(())
}

impl Category<'_> {
    fn point_names(&self) -> Vec<String> {
        let names = self.keypoints.as_array().into_iter().flatten();
        names.map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned)).collect()
    }
}

fn numbers(list: &[Scalar<'_>]) -> Option<Vec<f32>> {
    list.iter().map(Scalar::number).collect()
}

impl Annotation<'_> {
    /// A mask in run lengths is no polygon.
    fn polygon(&self) -> Vec<(f32, f32)> {
        let parts: Option<Vec<Vec<Scalar<'_>>>> =
            self.segmentation.and_then(|raw| serde_json::from_str(raw.get()).ok());
        united(parts.iter().flatten().filter_map(|part| Some(pairs(&numbers(part)?))))
    }

    /// Each is x, y and a mark, which is 0 if it was not labelled.
    fn points(&self, names: &[String]) -> Option<Vec<(String, (f32, f32))>> {
        let Some(raw) = self.keypoints else { return Some(Vec::new()) };
        let listed = numbers(&serde_json::from_str::<Vec<_>>(raw.get()).ok()?).filter(|it| it.len() % 3 == 0)?;
        let marked = listed.chunks_exact(3).enumerate().filter(|(_, point)| point[2] > 0.0);
        Some(marked.map(|(at, point)| (point_name(names, at), (point[0], point[1]))).collect())
    }

    fn bounds(&self) -> Result<Option<BoundingBox>, String> {
        let bounds = match self.bbox.as_deref().unwrap_or_default() {
            [] => return Ok(None),
            [x, y, width, height] => match [x, y, width, height].map(Scalar::number) {
                [Some(x), Some(y), Some(width), Some(height)] => BoundingBox::new(x, y, x + width, y + height),
                _ => return Err("`bbox` holds something that is not a number".into()),
            },
            other => return Err(format!("`bbox` has {} numbers, not the four of [x, y, width, height]", other.len())),
        };
        let rotation = self.attributes.0.iter().find(|(Key(name), _)| name == "rotation");
        let degrees = rotation.and_then(|(_, it)| Scalar::deserialize(it).ok()?.number());
        // Tools write a box of zeros for what has only a mask or key points.
        let has_more = self.segmentation.is_some_and(|it| it.get().len() > "[[]]".len()) || self.keypoints.is_some();
        Ok(Some(rotated(bounds, degrees.unwrap_or(0.0))).filter(|it| it.edges() != [0.0; 4] || !has_more))
    }
}
