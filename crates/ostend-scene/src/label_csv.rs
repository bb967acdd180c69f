//! CSV files of `image,label`.

use std::path::Path;

use csv::StringRecord;

use crate::annotations::tags::{Marks, mark};
use crate::files::named_in;
use crate::image_file::is_image;
use crate::table::{IMAGE_HEADINGS, Table, check_headings, column, heading};
use crate::{Error, ImageFile, Label, Result, SceneValues, Warnings, labels, write_atomic_with};

pub(crate) const LABEL_HEADINGS: [&str; 7] = ["label", "labels", "class", "target", "category", "output", "y"];
/// A spreadsheet takes a cell that starts with one of these for a formula.
pub const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// The further columns that are wanted as values of scenes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    /// Those that the user named, which a table must have.
    pub asked: Vec<String>,
    /// Those that a rule knows, which it may have.
    pub known: Vec<String>,
}

/// What a table lists.
pub(crate) struct Listed {
    pub images: Vec<ImageFile>,
    pub values: SceneValues,
    pub warnings: Warnings,
}

/// Where a row has its label.
enum Labels {
    None,
    In(usize),
    /// Each of these columns is a class, and a row marks one.
    Marked(Vec<usize>),
}

/// The images that a table lists, or `None` if `text` is no such table. With `on_disk`, each must exist.
pub(crate) fn parse(path: &Path, text: &str, on_disk: bool, wanted: &Wanted) -> Result<Option<Listed>> {
    let names_image = |row: &StringRecord| row.iter().position(|cell| is_image(Path::new(cell)));
    let has_heading = |names: &[&str], row: &StringRecord| column(row, names).is_some();
    let find = |starts: &dyn Fn(&StringRecord) -> bool| Table::find(path, text, starts);
    let headed = find(&|row| has_heading(&IMAGE_HEADINGS, row) && has_heading(&LABEL_HEADINGS, row))
        .or_else(|| find(&|row| has_heading(&IMAGE_HEADINGS, row) && names_image(row).is_none()));
    let has_header = headed.is_some();
    let Some(table) = headed.or_else(|| find(&|row| names_image(row).is_some())) else { return Ok(None) };

    let image = if has_header { column(&table.first, &IMAGE_HEADINGS) } else { names_image(&table.first) }.unwrap_or(0);
    let mut warnings = Warnings::default();
    let table = table.without_asides(has_header, image, &mut warnings)?;
    let first = &table.first;

    let label = column(first, &LABEL_HEADINGS).filter(|_| has_header);
    if let Some(label) = label
        && first.iter().filter(|cell| heading(cell) == heading(&first[label])).count() > 1
    {
        return Err(Error::new(path, format_args!("two columns are headed `{}`", &first[label])).cure("rename one"));
    }
    let columns = wanted.columns(path, first, has_header, [Some(image), label])?;
    let is_other = |&at: &usize| at != image && !first[at].is_empty() && columns.iter().all(|it| it.0 != at);
    let labels = match (label, &Vec::from_iter((0..first.len()).filter(is_other))[..]) {
        (Some(label), _) | (None, &[label]) => Labels::In(label),
        (None, []) => Labels::None,
        (None, others) => match has_header.then(|| Marks::of(&table, others)).transpose()? {
            Some(Marks { stray: None, most: ..=1, .. }) => Labels::Marked(others.to_vec()),
            // Several marks in a row are tags.
            Some(Marks { stray: None, .. }) if columns.is_empty() => return Ok(None),
            Some(Marks { stray: Some((line, at, cell)), others: unmarked, .. }) if unmarked.len() < others.len() => {
                let cause = format!("no column is headed `label`, and `{}` is `{cell}`, not 1 or 0", &first[at]);
                let cure = "head one column `label`, or keep only a column of 1 and 0 for each class";
                return Err(Error::new(path, cause).at_line(line).cure(cure));
            }
            _ => {
                let cause = format!("cannot tell which of the columns {:?} holds labels", Vec::from_iter(first));
                let cure = "head the columns `image,label`; or `image,xmin,ymin,xmax,ymax,class` for one object a row";
                return Err(Error::new(path, cause).cure(cure));
            }
        },
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    let (mut images, mut lines) = (Vec::new(), Vec::new());
    table.for_each_row(has_header, |row, line| {
        let id = row.get(image).filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Error::new(path, "names no image").cure("fill the cell or remove the row"))?;
        let file = named_in(folder, id);
        if on_disk && !file.is_file() {
            return Err(Error::new(path, format_args!("the image `{id}` is not at {}", file.display()))
                .cure("write paths relative to this file, or give boxes with --annotations"));
        }
        let word = match &labels {
            Labels::None => None,
            Labels::In(label) => row.get(*label).filter(|word| !word.is_empty()),
            Labels::Marked(columns) => {
                columns.iter().find(|&&at| row.get(at).and_then(mark) == Some(true)).map(|&at| &first[at])
            }
        };
        let word =
            word.map(|word| word.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(word));
        images.push(ImageFile { id: id.to_owned(), path: file, label: word.map(|word| Label::Class(word.into())) });
        lines.push(line);
        Ok(())
    })?;
    if images.is_empty() {
        return Err(Error::new(path, "lists no images").cure("add a row of `image,label` for each"));
    }
    let mut settled: Vec<_> = images.iter_mut().map(|image| image.label.take()).collect();
    labels::settle(path, &mut settled, |index| format!("line {}", lines[index]))?;
    images.iter_mut().zip(settled).for_each(|(image, label)| image.label = label);
    let values = SceneValues::read(path, &table, image, &columns, &mut warnings)?;
    Ok(Some(Listed { images, values, warnings }))
}

impl Wanted {
    /// The position of each, with the name of its attribute. `taken` are the columns of the image and the label.
    fn columns<'a>(
        &'a self,
        path: &Path,
        header: &'a StringRecord,
        has_header: bool,
        taken: [Option<usize>; 2],
    ) -> Result<Vec<(usize, &'a str)>> {
        let find = |name: &str| column(header, &[&heading(name)]).filter(|_| has_header);
        let is_free = |at: &usize| !taken.contains(&Some(*at));
        let mut columns =
            Vec::from_iter(self.known.iter().filter_map(|name| Some((find(name).filter(is_free)?, name.as_str()))));
        for name in &self.asked {
            let lacking = || {
                let cause = format!("has no column `{name}` among {:?}", header.iter().collect::<Vec<_>>());
                Error::new(path, cause).cure("give --columns the headings of further columns")
            };
            let at = find(name).ok_or_else(lacking)?;
            if !is_free(&at) {
                return Err(Error::new(path, format_args!("`{name}` holds the images or their labels"))
                    .cure("leave it out of --columns"));
            } else if columns.iter().all(|it| it.0 != at) {
                columns.push((at, &header[at]));
            }
        }
        if columns.is_empty() { Ok(columns) } else { check_headings(path, header).map(|()| columns) }
    }
}

/// Reads a CSV of `image,label`, whose images need not exist.
pub fn read_label_csv(path: &Path) -> Result<Vec<ImageFile>> {
    let other = || Error::new(path, "is no table of images and labels").cure("head its columns `image,label`");
    parse(path, &crate::read_text(path)?, false, &Wanted::default())?.map(|it| it.images).ok_or_else(other)
}

/// Writes a CSV of `image,label`. Paths are written as given, so they must be absolute or relative to the CSV.
pub fn write_label_csv<'a>(path: &Path, rows: impl IntoIterator<Item = (&'a str, &'a Label)>) -> Result<()> {
    let as_text =
        |guard: &str, cell: &str| format!("{}{cell}", if cell.starts_with(FORMULA_STARTS) { guard } else { "" });
    write_atomic_with(path, |out| {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(["image", "label"])?;
        for (image, label) in rows {
            let image = if image.starts_with('#') { format!("./{image}") } else { as_text("./", image) };
            writer.write_record([image, as_text("'", &label.to_string())])?;
        }
        writer.flush()
    })
}
