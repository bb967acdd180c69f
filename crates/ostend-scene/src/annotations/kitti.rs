//! KITTI: one text file for each image, with a name, three numbers, a box in pixels and a box in space on each line.

use std::collections::HashSet;

use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use super::yolo::filled_lines;
use crate::files::{folder_of, has_extension};
use crate::folder::Listing;
use crate::{BoundingBox, Error, Result, Value, read_text};

pub(super) const FORMAT: Format = Format::new("KITTI", Mark::Text(looks_like_labels), add);

/// The name of a region that was left unlabelled.
const IGNORED: &str = "DontCare";
/// How many numbers follow the name, before any score.
const NUMBERS: usize = 14;
/// How many files of a folder may be empty or of another kind before one shows the format.
const LOOKED_AT: usize = 50;

fn parts(line: &str) -> Option<(&str, Vec<f32>)> {
    let mut words = line.split_whitespace();
    let name = words.next().filter(|name| Value::parse_number(name).is_none())?;
    let numbers: Vec<f32> = words.map(|word| Value::parse_number(word).map(Value::as_f32)).collect::<Option<_>>()?;
    (NUMBERS..=NUMBERS + 1).contains(&numbers.len()).then_some((name, numbers))
}

fn looks_like_labels(text: &str) -> bool {
    filled_lines(text).next().is_some_and(|(_, line)| parts(line).is_some())
}

/// Reads the label files among a folder's files, if there are any.
pub(super) fn read_folder(listing: &Listing) -> Result<Option<Draft>> {
    let texts = Vec::from_iter(listing.files.iter().filter(|path| has_extension(path, &["txt"])));
    let first = texts.chunk_by(|a, b| folder_of(a) == folder_of(b)).flat_map(|run| run.iter().take(LOOKED_AT));
    let folders: HashSet<_> =
        first.filter(|path| read_text(path).is_ok_and(|it| looks_like_labels(&it))).map(|it| folder_of(it)).collect();
    let mut draft = Draft::default();
    for path in texts.iter().filter(|path| folders.contains(folder_of(path))) {
        add(&mut draft, &Source { path, text: &read_text(path)?, names: None })?;
    }
    Ok((!folders.is_empty()).then_some(draft))
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let image = draft.add_own_image(path, None, None, None);
    for (number, line) in filled_lines(text).filter(|(_, line)| line.split_whitespace().next() != Some(IGNORED)) {
        let mut add_line = || {
            let (name, numbers) = parts(line).ok_or("is not a name with 14 numbers and perhaps a score")?;
            let mut object = draft.object(BoundingBox::new(numbers[3], numbers[4], numbers[5], numbers[6]), name)?;
            // A detector writes -1 for what it does not know.
            for (name, value) in ["truncated", "occluded"].into_iter().zip(&numbers).filter(|it| *it.1 >= 0.0) {
                draft.set(&mut object, name, &value.to_string())?;
            }
            draft.add_object(image, object.with_score(checked_score(*numbers.get(NUMBERS).unwrap_or(&1.0))?));
            Ok(())
        };
        add_line()
            .map_err(|cause: String| Error::new(path, cause).at_line(number).cure("correct it, or export it again"))?;
    }
    Ok(())
}
