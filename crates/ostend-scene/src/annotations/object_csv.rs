//! CSV with one object a row: an image, a box, and any other columns as attributes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use csv::StringRecord;

use super::box_layout::{self, Layout};
use super::draft::{Draft, checked_score};
use super::format::{Format, Mark, Source};
use super::open_images::{self, ClassNames};
use crate::image_file::is_image;
use crate::table::{IMAGE_HEADINGS, Table, check_headings, column, heading};
use crate::{BoundingBox, Error, Label, Object, Result, Value};

pub(super) const FORMAT: Format =
    Format::new("object CSV", Mark::Text(|text| find(Path::new(""), text).is_some()), add);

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

/// The headings of a column that holds a whole box.
const BOX_HEADINGS: [&str; 3] = ["bbox", "boundingbox", "box"];
/// The headers that tools leave out: Keras RetinaNet's, the same with the class first, and TensorFlow's.
const UNWRITTEN: [&str; 4] = [
    "image x1 y1 x2 y2 class",
    "image class x1 y1 x2 y2",
    "image width height class x1 y1 x2 y2",
    "image x1 y1 x2 y2 class score",
];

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
        let (layout, edges) = LAYOUTS.iter().find_map(|(layout, [a, b, c, d])| {
            Some((*layout, [column(header, a)?, column(header, b)?, column(header, c)?, column(header, d)?]))
        })?;
        Self::around(header, layout, edges)
    }

    /// The same for a table with each box in one cell.
    fn of_cells(header: &StringRecord) -> Option<Self> {
        Self::around(header, Layout::Corners, [column(header, &BOX_HEADINGS)?; 4])
    }

    fn around(header: &StringRecord, layout: Layout, edges: [usize; 4]) -> Option<Self> {
        let image = column(header, &IMAGE_HEADINGS)?;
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

/// The table, with its header or the one that it would have, and whether it has it.
fn find<'a>(path: &'a Path, text: &'a str) -> Option<(Table<'a>, StringRecord, bool)> {
    if let Some(table) = Table::find(path, text, |row| columns_of(row).is_some()) {
        let header = table.first.clone();
        return Some((table, header, true));
    }
    // A first row that names no image is a header, and if it is not understood, neither are the rows.
    let table = Table::find(path, text, |row| {
        row.len() >= 6 && (is_image(Path::new(&row[0])) || row.iter().skip(1).filter(|it| !it.is_empty()).count() > 3)
    })
    .filter(|it| is_image(Path::new(&it.first[0])))?;
    let boxed = Table::find(path, text, |row| unwritten_header(row).is_some())?;
    Some((table, unwritten_header(&boxed.first)?, false))
}

fn columns_of(header: &StringRecord) -> Option<Columns> {
    Columns::of(header).or_else(|| Columns::of_cells(header))
}

fn unwritten_header(row: &StringRecord) -> Option<StringRecord> {
    let is_number = |cell: &str| Value::parse_number(&cell.replace(',', ".")).is_some();
    let suits = |(name, cell): (&str, &str)| {
        if name == "image" { is_image(Path::new(cell)) } else { name == "class" || is_number(cell) }
    };
    let headers = UNWRITTEN.map(|names| StringRecord::from_iter(names.split(' ')));

    // With a class that is a number, the orders cannot be told apart, and RetinaNet's is the usual one.
    let fits = |length: usize| row.len() >= length && row.iter().skip(length).all(str::is_empty);
    headers.into_iter().find(|header| fits(header.len()) && header.iter().zip(row).all(suits))
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let lacking = || Error::new(path, "has no columns for an image and a box");
    let (table, header, has_header) = find(path, text).ok_or_else(lacking)?;
    let (header, mut columns) = (&header, columns_of(&header).ok_or_else(lacking)?);
    check_headings(path, header)?;
    let table = table.without_asides(has_header, columns.image, &mut draft.warnings)?;
    let is_open_images = columns.class.is_some_and(|at| heading(&header[at]) == open_images::CLASS);
    let names = is_open_images.then(|| ClassNames::near(path)).transpose()?;
    if let Some(label) = columns.label {
        let mut are_truths = true;
        table.for_each_row(has_header, |row, _| {
            are_truths &=
                row.get(label).is_none_or(|word| word.is_empty() || matches!(Label::parse(word), Label::Truth(_)));
            Ok(())
        })?;
        columns.label = are_truths.then_some(label);
    }
    let mut attributes = columns.attributes(header);
    attributes.retain(|&at| !(is_open_images && open_images::is_bookkeeping(&header[at])));
    let first_entry = draft.entries.len();
    let mut images = HashMap::new();
    table.for_each_row(has_header, |record, _| {
        let row = Row::of(&table, header, record);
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
            if let Some(object) = row.object(draft, &columns, &attributes, names.as_ref())? {
                draft.add_object(image, object);
            }
            Ok(())
        };
        add_row().map_err(|cause: String| Error::new(path, cause))
    })?;
    if columns.edges[0] == columns.edges[1] || !has_header {
        let is_of_corners = !has_header || heading(&header[columns.edges[0]]) == "box";
        box_layout::settle(
            draft,
            first_entry,
            if is_of_corners { Layout::Corners } else { Layout::CornerAndSize },
            path.display(),
        );
    }
    box_layout::settle_units(draft, first_entry);
    Ok(())
}

pub(super) struct Row<'a> {
    record: &'a StringRecord,
    header: &'a StringRecord,
    table: &'a Table<'a>,
}

impl<'a> Row<'a> {
    pub fn of(table: &'a Table<'a>, header: &'a StringRecord, record: &'a StringRecord) -> Self {
        Self { record, header, table }
    }

    fn cell(&self, at: usize) -> &str {
        self.record.get(at).unwrap_or("")
    }

    /// The cell, with any number in it as Rust reads one.
    pub fn plain(&self, at: usize) -> Result<Cow<'_, str>, String> {
        self.table.plain(self.cell(at)).map_err(|doubt| format!("`{}` is {doubt}", &self.header[at]))
    }

    fn number(&self, at: usize) -> Result<Option<f32>, String> {
        let text = self.plain(at)?;
        let number = Value::parse_number(&text).map(Value::as_f32);
        if number.is_none() && !text.is_empty() {
            return Err(format!("`{}` is `{text}`; write a plain number such as 1234.5", &self.header[at]));
        }
        Ok(number)
    }

    fn edges(&self, columns: [usize; 4]) -> Result<[Option<f32>; 4], String> {
        if columns[0] != columns[1] {
            let [a, b, c, d] = columns.map(|at| self.number(at));
            return Ok([a?, b?, c?, d?]);
        }
        let cell = self.cell(columns[0]);
        let words = cell.split(|it: char| it.is_whitespace() || "[](),;".contains(it)).filter(|it| !it.is_empty());
        match Vec::from_iter(words.map(|it| Value::parse_number(it).map(Value::as_f32)))[..] {
            [] => Ok([None; 4]),
            [a @ Some(_), b @ Some(_), c @ Some(_), d @ Some(_)] => Ok([a, b, c, d]),
            _ => {
                Err(format!("`{}` is `{cell}`; write four numbers, such as [20, 10, 40, 30]", &self.header[columns[0]]))
            }
        }
    }

    /// The row's object; none if it only says that an image has no objects. `names` are those of Open Images' classes.
    fn object(
        &self,
        draft: &mut Draft,
        columns: &Columns,
        attributes: &[usize],
        names: Option<&ClassNames>,
    ) -> Result<Option<Object>, String> {
        let class = columns.class.map_or("", |at| self.cell(at));
        let class = names.map_or(class, |names| names.of(class, &mut draft.warnings));
        let bounds = match self.edges(columns.edges)? {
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
            let value = self.plain(at)?;
            if names.is_none() || !open_images::is_unknown(&value) {
                draft.set(&mut object, &self.header[at], &value)?;
            }
        }
        Ok(Some(object))
    }
}
