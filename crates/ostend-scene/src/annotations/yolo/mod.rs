//! YOLO: one text file for each image, with a class number and fractions of the image on each line.

mod description;
mod line;
mod splits;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::draft::{Draft, Size};
use super::format::{Format, Mark, Source};
use crate::files::{folder_of, has_extension, name_of, visible_entries};
use crate::folder::Listing;
use crate::image_file::is_image;
use crate::{Error, Outline, Result, Value, read_text};
pub(crate) use description::is_description;
use description::{Description, NAME_LISTS};
use line::{Layout, Line};

pub(super) const FORMAT: Format =
    Format { omits_empty_images: true, ..Format::new("YOLO", Mark::Text(looks_like_labels), add_alone) };

const LINE: &str = "each line is `class x y width height`, or a class and a polygon, in fractions of the image";

/// The lines that hold something, each with its number.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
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

/// Reads the label files among a folder's files, if there are any.
pub(super) fn read_folder(listing: &Listing) -> Result<Option<Draft>> {
    let mut draft = Draft::default();
    let folders = add_files(&mut draft, &listing.files, None)?;
    for images in folders.iter().filter_map(|labels| splits::mirrored(labels, ["labels", "images"])) {
        draft.images.extend(visible_entries(&images).into_iter().flatten().filter(|it| is_image(it)));
    }
    Ok((!folders.is_empty()).then_some(draft))
}

/// Reads the data set that a YAML file describes. Where its paths lead nowhere, that is all that lies under its folder.
pub(super) fn read_described(path: &Path) -> Result<Draft> {
    let (description, mut draft) = (Description::read(path)?, Draft::default());
    let (images, labels) = match splits::files(&description, &mut draft.warnings)? {
        Some(files) => files,
        None => (Vec::new(), Listing::of(folder_of(path))?.files),
    };
    if add_files(&mut draft, &labels, Some(&description))?.is_empty() {
        return Err(Error::new(path, "no YOLO label files lie where it says")
            .cure("mend its `path`, or give the folder of labels"));
    }
    draft.images = images;
    Ok(draft)
}

/// Adds those of the files that are labels, and gives their folders; none unless one is surely of labels.
fn add_files<'a>(draft: &mut Draft, files: &'a [PathBuf], description: Option<&Description>) -> Result<Vec<&'a Path>> {
    let mut folders = BTreeMap::<&Path, Vec<&PathBuf>>::new();
    for path in files.iter().filter(|path| has_extension(path, &["txt"])) {
        let name = name_of(path).to_lowercase();
        if !NAME_LISTS.contains(&name.as_str()) && !name.starts_with("readme") && !name.starts_with("license") {
            folders.entry(folder_of(path)).or_default().push(path);
        }
    }
    let (mut read, mut has_boxes) = (Vec::new(), false);
    for (folder, paths) in folders {
        let texts: Vec<_> = paths.iter().map(|path| read_text(path)).collect();
        let holds_boxes = texts.iter().flatten().any(|text| looks_like_labels(text));
        let all_empty = texts.iter().all(|text| text.as_ref().is_ok_and(|text| text.trim().is_empty()));
        let is_named = name_of(folder).eq_ignore_ascii_case("labels");
        if holds_boxes || all_empty || is_named {
            let texts = texts.into_iter().collect::<Result<Vec<_>>>()?;
            let lists_images = |text: &str| filled_lines(text).next().is_some_and(|(_, it)| is_image(Path::new(it)));
            let files = paths.iter().zip(&texts).map(|(path, text)| (path.as_path(), text.as_str()));
            add(draft, folder, &Vec::from_iter(files.filter(|(_, text)| !lists_images(text))), description)?;
            has_boxes |= holds_boxes || is_named;
            read.push(folder);
        }
    }
    Ok(if has_boxes { read } else { Vec::new() })
}

/// Reads one label file that was given by itself.
fn add_alone(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    add(draft, folder_of(path), &[(path, text)], None)
}

/// Adds the files of one folder, whose lines are all laid out alike.
fn add(draft: &mut Draft, folder: &Path, files: &[(&Path, &str)], given: Option<&Description>) -> Result<()> {
    let nearest = if given.is_none() { Description::nearest(folder)? } else { Description::default() };
    let description = given.unwrap_or(&nearest);
    let classes = list_classes(draft, folder, description)?;
    let lines = || files.iter().flat_map(|(_, text)| filled_lines(text)).filter_map(|(_, it)| line::numbers(it).ok());
    let layout = Layout::of(&Vec::from_iter(lines().take(line::LOOKED_AT)), description.points);
    if description.points.is_none() && layout.points.is_some() {
        draft.warnings.note("label folders read as key points, though no `kpt_shape` says so", folder.display());
    }
    for &(path, text) in files {
        let image = draft.add_own_image(path, None, None, None);
        draft.entries[image].size = Size::Fractions;
        for (number, text) in filled_lines(text) {
            let place = format_args!("{}, line {number}", path.display());
            let refuse = |cause| Error::new(path, cause).at_line(number).cure(LINE);
            let Line { class, bounds, score, polygon, points, lacks_points } = layout.read(text).map_err(refuse)?;
            if lacks_points {
                draft.warnings.note("lines with fewer key points than `kpt_shape` says", place);
            } else if !classes.is_empty() && !classes.contains_key(&class) {
                draft
                    .warnings
                    .note("boxes of a class number past the list of names, whose class is that number", place);
            }
            let object = match classes.get(&class) {
                Some(&value) => draft.object_of(bounds, value),
                None => draft.object(bounds, &class.to_string()),
            };
            let points = points.into_iter().map(|(at, it)| (description.point_name(class, at, layout.points), it));
            let outline = Outline::new(polygon, points.collect());
            draft.add_object(image, object.map_err(refuse)?.with_score(score).with_outline(outline));
        }
    }
    Ok(())
}

/// The value of each class number.
fn list_classes(
    draft: &mut Draft,
    folder: &Path,
    Description { names, .. }: &Description,
) -> Result<BTreeMap<u64, Value>> {
    if names.is_empty() {
        let what = "label folders with no names in data.yaml, classes.txt or obj.names, whose classes are numbers";
        draft.warnings.note(what, folder.display());
    }
    let mut seen = HashSet::new();
    for name in names.values().filter(|name| !seen.insert(name.trim())) {
        draft.warnings.note("class numbers that share a name, read as one class", name);
    }
    for (number, _) in names.iter().filter(|(_, name)| name.is_empty()) {
        draft
            .warnings
            .note("blank class names, which keep their numbers", format_args!("{}: {number}", folder.display()));
    }
    let named =
        Vec::from_iter(names.iter().map(|(number, it)| if it.is_empty() { number.to_string() } else { it.clone() }));
    let values = draft.list_classes(named.iter().map(String::as_str)).map_err(|cause| Error::new(folder, cause))?;
    Ok(names.keys().copied().zip(values).collect())
}
