//! A table in memory with one object a row, headed as an object CSV is.

use std::borrow::Cow;
use std::path::Path;

use csv::StringRecord;
use rustc_hash::FxHashMap;

use super::box_layout::Layout;
use super::draft::checked_score;
use super::object_csv::Columns;
use crate::labels::settle;
use crate::table::check_headings;
use crate::{Attribute, BoundingBox, Error, Kind, Label, Object, Result, Scene, SceneSet, Schema, Value};

const SOURCE: &str = "the table";

/// The cells of one column of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Numbers; NaN is an empty cell.
    Numbers(Vec<f64>),
    /// Text.
    Names {
        /// For each row, a position in `names`; any other number is an empty cell.
        codes: Vec<i32>,
        /// The distinct texts.
        names: Vec<String>,
        /// Whether `names` runs from least to greatest.
        ordered: bool,
    },
}

/// A column as text.
struct Names<'a> {
    codes: Cow<'a, [i32]>,
    names: Cow<'a, [String]>,
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Names { codes, .. } => codes.len(),
        }
    }

    fn names(&self) -> Names<'_> {
        match self {
            Self::Names { codes, names, .. } => Names { codes: codes.into(), names: names.into() },
            Self::Numbers(numbers) => {
                let (mut known, mut names) = (FxHashMap::default(), Vec::new());
                let mut code = |number: f64| {
                    *known.entry(number.to_bits()).or_insert_with(|| {
                        names.push(number.to_string());
                        names.len() as i32 - 1
                    })
                };
                let codes = numbers.iter().map(|&number| if number.is_nan() { -1 } else { code(number) }).collect();
                Names { codes, names: names.into() }
            }
        }
    }

    fn numbers(&self, name: &str) -> Result<Cow<'_, [f64]>> {
        if let Self::Numbers(numbers) = self {
            return Ok(numbers.into());
        }
        let names = self.names();
        let number = |row| {
            let Some(text) = names.get(row) else { return Ok(f64::NAN) };
            text.parse().map_err(|_| fault(row, format!("`{name}` is `{text}`; give a number")))
        };
        (0..self.len()).map(number).collect()
    }

    /// The attribute that this column is, and each row's value. A class is named even if it is written as a number.
    fn attribute(&self, name: &str, is_class: bool) -> (Attribute, Vec<Value>) {
        if let (Self::Numbers(numbers), false) = (self, is_class) {
            let is_flag = numbers.iter().all(|&number| number == 0.0 || number == 1.0 || number.is_nan());
            let attribute = if is_flag { Attribute::flag(name) } else { Attribute::numeric(name) };
            return (attribute, numbers.iter().map(|&number| Value::number(number as f32)).collect());
        }
        let names = self.names();
        let mut filled: Vec<&str> = names.names.iter().map(|name| name.trim()).filter(|it| !it.is_empty()).collect();
        let is_truth = |word: &&str| ["true", "false", "yes", "no"].iter().any(|it| word.eq_ignore_ascii_case(it));
        let attribute = if matches!(self, Self::Names { ordered: true, .. }) {
            Attribute::ordered(name, filled)
        } else if !is_class && !filled.is_empty() && filled.iter().all(is_truth) {
            Attribute::flag(name)
        } else {
            filled.sort_unstable();
            filled.dedup();
            Attribute::categorical(name, filled)
        };
        let position = |word: &str| match attribute.kind {
            Kind::Flag => Label::truth_of(word).map(usize::from),
            Kind::Categorical => attribute.values.binary_search_by(|value| value.as_str().cmp(word)).ok(),
            _ => attribute.position(word),
        };
        let values: Vec<_> = names.names.iter().map(|word| position(word.trim()).map(Value::named)).collect();
        let value = |row| names.code(row).and_then(|code| values[code]).unwrap_or(Value::MISSING);
        (attribute, (0..self.len()).map(value).collect())
    }
}

impl Names<'_> {
    fn code(&self, row: usize) -> Option<usize> {
        usize::try_from(self.codes[row]).ok().filter(|&code| self.names.get(code).is_some_and(|name| !name.is_empty()))
    }

    fn get(&self, row: usize) -> Option<&str> {
        self.code(row).map(|code| self.names[code].as_str())
    }
}

fn fault(row: usize, cause: impl std::fmt::Display) -> Error {
    Error::new(Path::new(SOURCE), cause).at(format_args!("row {row}"))
}

/// The scenes of a table's named columns, in the order of each image's first row. Rows count from 0.
///
/// A size that the table does not give is NaN.
pub fn read_columns(table: &[(String, Column)]) -> Result<SceneSet> {
    let header: StringRecord = table.iter().map(|(name, _)| name).collect();
    let columns = roles(table, &header)?;
    let numbers = |at: usize| table[at].1.numbers(&header[at]);
    let [a, b, c, d] = columns.edges.map(numbers);
    let edges = [a?, b?, c?, d?];
    let [width, height, score] =
        [columns.size[0], columns.size[1], columns.score].map(|at| at.map(numbers).transpose());
    let (width, height, score) = (width?, height?, score?);
    let cell = |column: &Option<Cow<'_, [f64]>>, row: usize| column.as_ref().map_or(f32::NAN, |it| it[row] as f32);
    let class = columns.class.map(|at| table[at].1.attribute("class", true));
    let others = columns.attributes(&header).into_iter().map(|at| table[at].1.attribute(&header[at], false));
    let (attributes, values): (Vec<_>, Vec<_>) = class.into_iter().chain(others).unzip();
    let (images, labels) = (table[columns.image].1.names(), columns.label.map(|at| table[at].1.names()));

    let mut positions = vec![None; images.names.len()];
    let (mut scenes, mut first_rows) = (Vec::new(), Vec::new());
    for row in 0..images.codes.len() {
        let image = images.code(row).ok_or_else(|| fault(row, "names no image"))?;
        let position = *positions[image].get_or_insert_with(|| {
            let (id, width, height) = (images.names[image].clone(), cell(&width, row), cell(&height, row));
            scenes.push(Scene::new(id, width, height, Vec::new()));
            first_rows.push(row);
            scenes.len() - 1
        });
        if labels.as_ref().is_some_and(|labels| labels.code(row) != labels.code(first_rows[position])) {
            let image = &scenes[position].id;
            return Err(fault(row, format!("labels `{image}` unlike an earlier row; give an image one label")));
        }
        let given = [0, 1, 2, 3].map(|edge| edges[edge][row] as f32);
        if given.iter().all(|edge| edge.is_nan()) && values.iter().take(1).all(|first| first[row].is_missing()) {
            continue;
        }
        let bounds = bounds(columns.layout, given).map_err(|cause| fault(row, cause))?;
        let mut object = Object::new(bounds, values.iter().map(|column| column[row]));
        let score = Some(cell(&score, row)).filter(|score| !score.is_nan()).unwrap_or(1.0);
        object.score = checked_score(score).map_err(|cause| fault(row, cause))?;
        scenes[position].objects.push(object);
    }

    let label = |&row: &usize| Some(Label::Class(labels.as_ref()?.get(row)?.into()));
    let mut labels: Vec<_> = first_rows.iter().map(label).collect();
    settle(Path::new(SOURCE), &mut labels, |scene| format!("row {}", first_rows[scene]))?;
    Ok(SceneSet { schema: Schema::new(attributes), scenes, labels })
}

fn roles(table: &[(String, Column)], header: &StringRecord) -> Result<Columns> {
    let refuse = |cause: String| Error::new(Path::new(SOURCE), cause);
    check_headings(Path::new(SOURCE), header)?;
    if let Some((name, column)) = table.iter().find(|(_, column)| column.len() != table[0].1.len()) {
        let (first, rows) = (&table[0].0, table[0].1.len());
        return Err(refuse(format!("`{name}` has {} rows and `{first}` has {rows}", column.len())));
    }
    Columns::of(header).ok_or_else(|| {
        refuse(format!("has no columns for an image and a box among {:?}", header.iter().collect::<Vec<_>>()))
            .cure("name them `image`, and `x0, y0, x1, y1` or `x, y, w, h` or `cx, cy, w, h`")
    })
}

fn bounds(layout: Layout, given: [f32; 4]) -> Result<BoundingBox, String> {
    let bounds = layout.bounds(given);
    if (bounds.width() >= 0.0 && bounds.height() >= 0.0 && bounds.area().is_finite())
        || given.iter().all(|it| it.is_nan())
    {
        return Ok(bounds);
    }
    Err(format!("the box {given:?} is inverted or not finite; mend it, or leave box and class empty for no objects"))
}
