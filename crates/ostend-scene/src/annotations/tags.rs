//! CSV of what each image holds, with no boxes: a column of tags, or a column of 1 and 0 for each tag.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use csv::StringRecord;

use super::draft::Draft;
use super::format::{Format, Mark, Source};
use crate::label_csv::LABEL_HEADINGS;
use crate::table::{IMAGE_HEADINGS, Table, check_headings, column, heading};
use crate::{BoundingBox, Error, Label, Result};

/// It is tried last, since a table of labels may look the same.
pub(super) const FORMAT: Format = Format::new("tag CSV", Mark::Text(|text| find(Path::new(""), text).is_some()), add);

const TAG_HEADINGS: [&str; 4] = ["tags", "tag", "keywords", "objects"];

enum Layout {
    /// The column that lists them.
    Listed(usize),
    /// The columns that are named for them.
    Marked(Vec<usize>),
}

/// Whether a cell marks its column, if it says either.
pub(crate) fn mark(cell: &str) -> Option<bool> {
    match Label::parse(cell) {
        Label::Truth(truth) => Some(truth),
        Label::Class(_) => cell.is_empty().then_some(false),
    }
}

/// What some columns hold, if each should have only marks.
#[derive(Default)]
pub(crate) struct Marks {
    /// The columns that hold anything else.
    pub others: HashSet<usize>,
    /// The first such cell: its line, its column and its text.
    pub stray: Option<(usize, usize, String)>,
    /// The most marks in one row.
    pub most: usize,
}

impl Marks {
    pub fn of(table: &Table<'_>, columns: &[usize]) -> Result<Self> {
        let mut marks = Self::default();
        table.for_each_row(true, |row, line| {
            let mut marked = 0;
            for (at, cell) in columns.iter().map_while(|&at| Some((at, row.get(at)?))) {
                match mark(cell) {
                    Some(truth) => marked += usize::from(truth),
                    None if marks.others.insert(at) => _ = marks.stray.get_or_insert_with(|| (line, at, cell.into())),
                    None => {}
                }
            }
            marks.most = marks.most.max(marked);
            Ok(())
        })?;
        Ok(marks)
    }
}

fn find<'a>(path: &'a Path, text: &'a str) -> Option<(Table<'a>, usize, Layout)> {
    let table = Table::find(path, text, |row| column(row, &IMAGE_HEADINGS).is_some())?;
    let (header, image) = (&table.first, column(&table.first, &IMAGE_HEADINGS)?);
    // The label is what a rule is to explain, so it is never a tag.
    let is_tag =
        |&at: &usize| at != image && !header[at].is_empty() && !LABEL_HEADINGS.contains(&heading(&header[at]).as_str());
    let others = Vec::from_iter((0..header.len()).filter(is_tag));
    let layout = match column(header, &TAG_HEADINGS) {
        Some(tags) => Layout::Listed(tags),
        None if others.len() > 1 && Marks::of(&table, &others).ok()?.stray.is_none() => Layout::Marked(others),
        None => return None,
    };
    Some((table, image, layout))
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let (table, image, layout) =
        find(path, text).ok_or_else(|| Error::new(path, "has no columns for an image and its tags"))?;
    let table = table.without_asides(true, image, &mut draft.warnings)?;
    check_headings(path, &table.first)?;
    if let Layout::Marked(columns) = &layout {
        draft.list_classes(columns.iter().map(|&at| &table.first[at])).map_err(|cause| Error::new(path, cause))?;
    }
    let (mut images, mut seen) = (HashMap::new(), HashSet::new());
    table.for_each_row(true, |row, _| {
        let name = row.get(image).filter(|it| !it.is_empty());
        let name = name.ok_or_else(|| Error::new(path, "names no image").cure("fill the cell or remove the row"))?;
        let image = *images.entry(name.to_owned()).or_insert_with(|| draft.add_image(path, name, None, None));
        for tag in layout.tags(&table.first, row).into_iter().filter(|tag| seen.insert((image, (*tag).to_owned()))) {
            let object = draft.object(BoundingBox::NONE, tag).map_err(|cause| Error::new(path, cause))?;
            draft.add_object(image, object);
        }
        Ok(())
    })
}

impl Layout {
    fn tags<'a>(&self, header: &'a StringRecord, row: &'a StringRecord) -> Vec<&'a str> {
        let cell = |at: usize| row.get(at).unwrap_or("");
        match self {
            Self::Listed(at) => cell(*at).split([',', ';', '|']).map(str::trim).filter(|it| !it.is_empty()).collect(),
            Self::Marked(columns) => {
                columns.iter().filter(|&&at| mark(cell(at)) == Some(true)).map(|&at| &header[at]).collect()
            }
        }
    }
}
