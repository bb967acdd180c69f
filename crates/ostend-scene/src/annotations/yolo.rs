//! YOLO: one text file for each image, with a class number and fractions of the image on each line.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_yaml_ng::Value as Yaml;

use super::draft::{Draft, Size, around_pairs, checked_score, pairs, point_name};
use super::format::{Format, Mark, Source};
use super::matching::normalised;
use crate::files::{folder_of, has_extension, name_of, visible_entries};
use crate::folder::Listing;
use crate::image_file::is_image;
use crate::{BoundingBox, Error, Object, Outline, Result, Value, read_text};

pub(super) const FORMAT: Format =
    Format { omits_empty_images: true, ..Format::new("YOLO", Mark::Text(looks_like_labels), add_alone) };

/// How many folders are searched for names: the labels' own and those above it.
const LEVELS: usize = 5;
/// The largest description that is parsed; one of 20,000 classes is under a tenth of this.
const MAX_DESCRIPTION_BYTES: usize = 8 << 20;
const NAME_LISTS: [&str; 4] = ["classes.txt", "obj.names", "classes.names", "_darknet.labels"];
/// The parts that COCO's person has on each side, after its nose. Ultralytics' pose models find these, and seldom name them.
const PAIRED_PARTS: [&str; 8] = ["eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"];
/// The confidence from which Ultralytics takes a key point as found.
const FOUND: f32 = 0.5;
const LINE: &str = "each line is `class x y width height`, or a class and a polygon, in fractions of the image";

#[derive(Deserialize)]
#[serde(expecting = "lines of `key: value`")]
struct Description {
    names: Yaml,
    kpt_shape: Option<Yaml>,
    /// For each class number, the names of its key points.
    #[serde(default)]
    kpt_names: Yaml,
    /// For each key point, its mirror image.
    #[serde(default)]
    flip_idx: Yaml,
}

/// What follows the box in the lines of a data set of poses.
struct KeyPoints {
    count: usize,
    /// The numbers of each: x, y and perhaps its visibility or confidence.
    width: usize,
    names: Yaml,
    /// For a class that `names` leaves out.
    usual_names: Vec<String>,
}

/// What class numbers mean in one folder of labels.
#[derive(Default)]
struct Classes {
    values: BTreeMap<u64, Value>,
    key_points: Option<KeyPoints>,
}

pub(crate) fn is_description(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        text.split('\n').zip(1..).flat_map(|(line, number)| line.split('\r').map(move |line| (number, line.trim())));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Whether the text starts with a line of numbers apart by spaces.
fn looks_like_labels(text: &str) -> bool {
    filled_lines(text).next().is_some_and(|(_, line)| {
        let is_numeric = |word: &str| word.replace(',', ".").parse::<f32>().is_ok();
        line.split_whitespace().count() >= 4 && line.split_whitespace().skip(1).all(is_numeric)
    })
}

/// Reads the label files among a folder's files, if there are any. `description` overrides the search for names.
pub(super) fn read_folder(listing: &Listing, description: Option<&Path>) -> Result<Option<Draft>> {
    let mut folders = BTreeMap::<&Path, Vec<&PathBuf>>::new();
    for path in listing.files.iter().filter(|path| has_extension(path, &["txt"])) {
        let name = name_of(path).to_lowercase();
        if !NAME_LISTS.contains(&name.as_str()) && !name.starts_with("readme") && !name.starts_with("license") {
            folders.entry(folder_of(path)).or_default().push(path);
        }
    }
    let mut draft = Draft::default();
    let mut has_boxes = false;
    for (folder, paths) in folders {
        let texts: Vec<_> = paths.iter().map(|path| read_text(path)).collect();
        let holds_boxes = texts.iter().flatten().any(|text| looks_like_labels(text));
        let all_empty = texts.iter().all(|text| text.as_ref().is_ok_and(|text| text.trim().is_empty()));
        let is_named = name_of(folder).eq_ignore_ascii_case("labels");
        if !holds_boxes && !all_empty && !is_named {
            continue;
        }
        has_boxes |= holds_boxes || is_named;
        let classes = Classes::find(&mut draft, folder, description)?;
        for (path, text) in paths.into_iter().zip(texts) {
            let text = text?;
            let lists_images = filled_lines(&text).next().is_some_and(|(_, line)| is_image(Path::new(line)));
            if !lists_images {
                add(&mut draft, path, &text, &classes)?;
            }
        }
    }
    Ok(has_boxes.then_some(draft))
}

/// Reads one label file that was given by itself.
fn add_alone(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let classes = Classes::find(draft, folder_of(path), None)?;
    add(draft, path, text, &classes)
}

fn add(draft: &mut Draft, path: &Path, text: &str, classes: &Classes) -> Result<()> {
    let image = draft.add_own_image(path, None, None, None);
    draft.entries[image].size = Size::Fractions;
    for (number, line) in filled_lines(text) {
        let place = format_args!("{}, line {number}", path.display());
        let object =
            object(draft, line, classes, place).map_err(|cause| Error::new(path, cause).at_line(number).cure(LINE))?;
        draft.add_object(image, object);
    }
    Ok(())
}

fn object(draft: &mut Draft, line: &str, classes: &Classes, place: std::fmt::Arguments<'_>) -> Result<Object, String> {
    let number = |word| {
        Value::parse_number(word).map(Value::as_f32).ok_or_else(|| format!("`{word}` is not a number such as 0.5"))
    };
    let numbers = line.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    let Some((&class, rest)) = numbers.split_first().filter(|(_, rest)| rest.len() >= 4) else {
        return Err(format!("has {} numbers, and a box needs 5", numbers.len()));
    };
    if class < 0.0 || class.fract() != 0.0 {
        return Err(format!("the class `{class}` is not a whole number from 0"));
    }
    let key_points = classes.key_points.as_ref();
    let (shape, score) = match rest.split_last() {
        Some((&last, _)) if key_points.is_some() => {
            let has_score = key_points.is_some_and(|it| rest.len() == 5 + it.count * it.width);
            (&rest[..4], if has_score { checked_score(last)? } else { 1.0 })
        }
        Some((&score, shape)) if shape.len() % 2 == 0 => (shape, checked_score(score)?),
        _ => (rest, 1.0),
    };
    if let Some(large) = shape.iter().find(|fraction| fraction.abs() >= 2.0) {
        return Err(format!("{large} is not a fraction of the image"));
    }
    let bounds = match *shape {
        [x, y, width, height] => BoundingBox::centred((x, y), width, height),
        _ => around_pairs(shape).unwrap_or_default(),
    };
    let object = match classes.values.get(&(class as u64)) {
        Some(&value) => draft.object_of(bounds, value),
        None => {
            if !classes.values.is_empty() {
                let what = "boxes of a class number past the list of names, whose class is that number";
                draft.warnings.note(what, place);
            }
            draft.object(bounds, &class.to_string())
        }
    };
    let points = key_points.map(|it| it.of(class as u64, &rest[4..])).unwrap_or_default();
    if key_points.is_some_and(|it| (1..it.count * it.width).contains(&(rest.len() - 4))) {
        draft.warnings.note("lines with fewer key points than `kpt_shape` says", place);
    }
    let polygon = if shape.len() > 4 { pairs(shape) } else { Vec::new() };
    Ok(object?.with_score(score).with_outline(Outline::new(polygon, points)))
}

impl KeyPoints {
    fn described(description: &Description) -> Option<Self> {
        let shape: Option<[usize; 2]> = serde_yaml_ng::from_value(description.kpt_shape.clone()?).ok();
        let [count, width] = shape.filter(|it| it[0] < 1 << 16 && matches!(it[1], 2 | 3)).unwrap_or([0, 2]);
        let sides = PAIRED_PARTS.iter().flat_map(|part| ["left", "right"].map(|side| format!("{side}_{part}")));
        let of_person = Vec::from_iter(["nose".to_owned()].into_iter().chain(sides));
        let flips = Vec::from_iter((0..of_person.len()).map(|at| at.checked_sub(1).map_or(0, |it| (it ^ 1) + 1)));
        let is_person =
            count == flips.len() && serde_yaml_ng::from_value(description.flip_idx.clone()).ok() == Some(flips);
        Some(Self {
            count,
            width,
            names: description.kpt_names.clone(),
            usual_names: if is_person { of_person } else { Vec::new() },
        })
    }

    /// One that is not there has a low third number, or with no third lies at the origin or before it.
    fn of(&self, class: u64, numbers: &[f32]) -> Vec<(String, (f32, f32))> {
        let own: Option<Vec<String>> =
            self.names.get(Yaml::from(class)).and_then(|it| it.as_sequence()?.iter().map(word).collect());
        let names = own.as_ref().unwrap_or(&self.usual_names);
        let listed = numbers.chunks_exact(self.width).take(self.count).enumerate();
        let found = listed.filter(|(_, it)| it.get(2).map_or(it[0] > 0.0 || it[1] > 0.0, |&mark| mark >= FOUND));
        found.map(|(at, it)| (point_name(names, at), (it[0], it[1]))).collect()
    }
}

fn word(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) => Some(text.clone()),
        Yaml::Number(number) => Some(number.to_string()),
        Yaml::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

impl Classes {
    /// Reads names from `data.yaml`, else a list of names, else any other YAML that has some, in `folder` or above it.
    fn find(draft: &mut Draft, folder: &Path, description: Option<&Path>) -> Result<Self> {
        let here = std::env::current_dir().unwrap_or_default();
        let absolute = normalised(&here, folder);
        let levels = || absolute.ancestors().take(LEVELS);
        let named = |names: &[&str]| {
            levels().find_map(|level| names.iter().map(|name| level.join(name)).find(|path| path.is_file()))
        };
        let other_description = || {
            let files = levels().take(3).flat_map(visible_entries).flatten();
            files.filter(|path| is_description(path)).find_map(|path| described(&path).ok())
        };
        let description = description.map(Path::to_owned).or_else(|| named(&["data.yaml", "data.yml"]));
        let (names, key_points) = if let Some(path) = description {
            described(&path)?
        } else if let Some(path) = named(&NAME_LISTS) {
            let text = read_text(&path)?;
            let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
            ((0..).zip(lines.map(str::to_owned)).collect(), None)
        } else {
            other_description().unwrap_or_default()
        };
        if names.is_empty() {
            let what = "label folders with no names in data.yaml, classes.txt or obj.names, whose classes are numbers";
            draft.warnings.note(what, folder.display());
        }
        let mut seen = HashSet::new();
        for name in names.values().filter(|name| !seen.insert(name.trim())) {
            draft.warnings.note("class numbers that share a name, read as one class", name);
        }
        let values =
            draft.list_classes(names.values().map(String::as_str)).map_err(|cause| Error::new(folder, cause))?;
        Ok(Self { values: names.into_keys().zip(values).collect(), key_points })
    }
}

/// The class names in a data set's description, and any key points.
fn described(path: &Path) -> Result<(BTreeMap<u64, String>, Option<KeyPoints>)> {
    let invalid =
        |cause: &dyn std::fmt::Display| Error::new(path, cause).cure("list the classes as `names: [cat, dog]`");
    let text = read_text(path)?;
    if text.len() > MAX_DESCRIPTION_BYTES {
        return Err(invalid(&format_args!("larger than {} MiB", MAX_DESCRIPTION_BYTES >> 20)));
    }
    let description: Description = serde_yaml_ng::from_str(&text).map_err(|error| invalid(&error))?;

    let names = match &description.names {
        Yaml::Sequence(names) => (0..).zip(names).map(|(number, name)| Some((number, word(name)?))).collect(),
        Yaml::Mapping(names) => names.iter().map(|(key, name)| Some((word(key)?.parse().ok()?, word(name)?))).collect(),
        _ => None,
    };
    let names = names.ok_or_else(|| invalid(&"`names` is neither a list of names nor a map from numbers to names"))?;
    Ok((names, KeyPoints::described(&description)))
}
