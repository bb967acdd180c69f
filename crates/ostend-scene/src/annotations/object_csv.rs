//! CSV with one object a row: an image, a box, and any other columns as attributes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use csv::StringRecord;

use super::draft::{Draft, Size, checked_score};
use super::format::{Format, Mark, Source};
use crate::image_file::is_image;
use crate::table::{IMAGE_HEADINGS, Table, check_headings, column, heading};
use crate::{BoundingBox, Error, Label, Object, Result, Value};

pub(super) const FORMAT: Format = Format::new("object CSV", Mark::Text(has_header), add);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Corners,
    CornerAndSize,
    CentreAndSize,
}

impl Layout {
    pub fn bounds(self, [a, b, c, d]: [f32; 4]) -> BoundingBox {
        match self {
            Self::Corners => BoundingBox::new(a, b, c, d),
            Self::CornerAndSize => BoundingBox::new(a, b, a + c, b + d),
            Self::CentreAndSize => BoundingBox::centred((a, b), c, d),
        }
    }
}

const WIDTH: &[&str] = &["bboxwidth", "boxwidth", "bboxw", "w", "width"];
const HEIGHT: &[&str] = &["bboxheight", "boxheight", "bboxh", "h", "height"];
const LAYOUTS: [(Layout, [&[&str]; 4]); 5] = [
    (
        Layout::Corners,
        [
            &["xmin", "minx", "left", "xtl"],
            &["ymin", "miny", "top", "ytl"],
            &["xmax", "maxx", "right", "xbr"],
            &["ymax", "maxy", "bottom", "ybr"],
        ],
    ),
    (Layout::Corners, [&["x0"], &["y0"], &["x1"], &["y1"]]),
    (Layout::Corners, [&["x1"], &["y1"], &["x2"], &["y2"]]),
    (
        Layout::CentreAndSize,
        [
            &["cx", "xc", "xcenter", "xcentre", "centerx", "centrex"],
            &["cy", "yc", "ycenter", "ycentre", "centery", "centrey"],
            WIDTH,
            HEIGHT,
        ],
    ),
    (
        Layout::CornerAndSize,
        [&["x", "bboxx", "left", "xmin", "x0"], &["y", "bboxy", "top", "ymin", "y0"], WIDTH, HEIGHT],
    ),
];
const CLASS_HEADINGS: [&str; 9] =
    ["classname", "categoryname", "labelname", "class", "category", "label", "name", "classid", "categoryid"];
/// Columns that number rows or repeat what others say.
const IGNORED: [&str; 9] =
    ["", "unnamed0", "index", "id", "imageid", "objectid", "annotationid", "classid", "categoryid"];

pub(super) struct Columns {
    pub image: usize,
    pub layout: Layout,
    pub edges: [usize; 4],
    pub size: [Option<usize>; 2],
    pub class: Option<usize>,
    pub score: Option<usize>,
    /// The image's own label, where `label` stands beside another column for the class.
    pub label: Option<usize>,
}

impl Columns {
    pub fn of(header: &StringRecord) -> Option<Self> {
        let image = column(header, &IMAGE_HEADINGS)?;
        let (layout, edges) = LAYOUTS.iter().find_map(|(layout, [a, b, c, d])| {
            Some((*layout, [column(header, a)?, column(header, b)?, column(header, c)?, column(header, d)?]))
        })?;
        let size = [["imagewidth", "imgwidth", "width"], ["imageheight", "imgheight", "height"]]
            .map(|names| column(header, &names).filter(|at| !edges.contains(at)));
        let class = column(header, &CLASS_HEADINGS);
        let label = column(header, &["label"]).filter(|&at| Some(at) != class);
        Some(Self { image, layout, edges, size, class, score: column(header, &["score", "confidence", "conf"]), label })
    }

    pub fn attributes(&self, header: &StringRecord) -> Vec<usize> {
        let taken = [Some(self.image), self.size[0], self.size[1], self.class, self.score, self.label];
        let is_free = |at: &usize| !taken.contains(&Some(*at)) && !self.edges.contains(at);
        (0..header.len()).filter(is_free).filter(|&at| !IGNORED.contains(&heading(&header[at]).as_str())).collect()
    }
}

fn find<'a>(path: &'a Path, text: &'a str) -> Option<(Table<'a>, Columns)> {
    let table = Table::find(path, text, |row| Columns::of(row).is_some())?;
    Columns::of(&table.first).map(|columns| (table, columns))
}

fn has_header(text: &str) -> bool {
    find(Path::new(""), text).is_some()
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let (table, mut columns) =
        find(path, text).ok_or_else(|| Error::new(path, "has no columns for an image and a box"))?;
    let header = &table.first;
    check_headings(path, header)?;
    if let Some(label) = columns.label {
        let mut are_truths = true;
        table.for_each_row(true, |row, _| {
            are_truths &=
                row.get(label).is_none_or(|word| word.is_empty() || matches!(Label::parse(word), Label::Truth(_)));
            Ok(())
        })?;
        columns.label = are_truths.then_some(label);
    }
    let attributes = columns.attributes(header);
    let first_entry = draft.entries.len();
    let mut images = HashMap::new();
    let mut are_fractions = true;
    table.for_each_row(true, |record, _| {
        let row = Row::of(&table, record);
        let mut add_row = || {
            let name = Some(row.cell(columns.image)).filter(|name| !name.is_empty()).ok_or("names no image")?;
            let above = draft.entries.get(first_entry).map(|entry| entry.scene.id.as_str());
            if !name.contains('.') && above.is_some_and(|above| is_image(Path::new(above))) {
                return Err(format!("`{name}` is no image's file name, as those above are; remove any total or note"));
            }
            let [width, height] = columns.size.map(|at| at.map_or(Ok(None), |at| row.number(at)));
            let (width, height) = (width?, height?);
            let image = *images.entry(name.to_owned()).or_insert_with(|| draft.add_image(path, name, width, height));
            if let Some(label) = columns.label.map(|at| row.cell(at)).filter(|word| !word.is_empty()).map(Label::parse)
                && *draft.entries[image].label.get_or_insert(label.clone()) != label
            {
                return Err(format!("labels `{name}` {label}, unlike an earlier row; give an image one label"));
            }
            if let Some(object) = row.object(draft, &columns, &attributes)? {
                are_fractions &= object.bounds.edges().iter().all(|edge| edge.abs() < 1.5 || edge.is_nan());
                draft.add_object(image, object);
            }
            Ok(())
        };
        add_row().map_err(|cause: String| Error::new(path, cause))
    })?;
    for entry in draft.entries[first_entry..].iter_mut().filter(|_| are_fractions) {
        if entry.size == Size::Unknown {
            entry.size = Size::Fractions;
        }
        // An unknown size is 1 by 1 until the image gives it.
        let (width, height) = (entry.scene.width, entry.scene.height);
        entry.scene.objects.iter_mut().for_each(|object| object.bounds = object.bounds.scaled(width, height));
    }
    Ok(())
}

pub(super) struct Row<'a> {
    record: &'a StringRecord,
    header: &'a StringRecord,
    decimal_commas: bool,
}

impl<'a> Row<'a> {
    pub fn of(table: &'a Table<'_>, record: &'a StringRecord) -> Self {
        Self { record, header: &table.first, decimal_commas: table.has_decimal_commas() }
    }

    fn cell(&self, at: usize) -> &str {
        self.record.get(at).unwrap_or("")
    }

    /// The cell, with a decimal comma as a point. `1,234` could be either a fraction or a thousand.
    pub fn plain(&self, at: usize) -> Result<Cow<'_, str>, String> {
        let cell = self.cell(at);
        let Some((whole, fraction)) = cell.split_once(',').filter(|_| self.decimal_commas) else {
            return Ok(cell.into());
        };
        let pointed = format!("{whole}.{fraction}");
        if Value::parse_number(&pointed).is_none() {
            return Ok(cell.into());
        }
        if fraction.len() == 3 && whole.trim_start_matches('-').len() == 1 && !whole.ends_with('0') {
            return Err(format!(
                "`{}` is `{cell}`, which could be {pointed} or {whole}{fraction}; write one of those",
                &self.header[at]
            ));
        }
        Ok(pointed.into())
    }

    fn number(&self, at: usize) -> Result<Option<f32>, String> {
        let text = self.plain(at)?;
        let number = Value::parse_number(&text).map(Value::as_f32);
        if number.is_none() && !text.is_empty() {
            return Err(format!("`{}` is `{text}`; write a plain number such as 1234.5", &self.header[at]));
        }
        Ok(number)
    }

    /// The row's object; none if it only says that an image has no objects.
    fn object(&self, draft: &mut Draft, columns: &Columns, attributes: &[usize]) -> Result<Option<Object>, String> {
        let class = columns.class.map_or("", |at| self.cell(at));
        let [a, b, c, d] = columns.edges.map(|at| self.number(at));
        let bounds = match [a?, b?, c?, d?] {
            [None, None, None, None] if class.is_empty() => return Ok(None),
            [None, None, None, None] => {
                draft.warnings.note("rows with a class and no box, read as tags", self.cell(columns.image));
                BoundingBox::NONE
            }
            [Some(a), Some(b), Some(c), Some(d)] => columns.layout.bounds([a, b, c, d]),
            _ => {
                return Err("the box lacks a number; fill all four, or leave box and class empty for no objects".into());
            }
        };
        let mut object = if columns.class.is_some() { draft.object(bounds, class)? } else { Object::new(bounds, []) };
        object.score = checked_score(columns.score.map_or(Ok(None), |at| self.number(at))?.unwrap_or(1.0))?;
        for &at in attributes {
            draft.set(&mut object, &self.header[at], &self.plain(at)?)?;
        }
        Ok(Some(object))
    }
}
