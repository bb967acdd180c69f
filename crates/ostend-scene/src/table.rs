//! CSV as people save it: any common separator, a title above the header, empty rows, units and totals.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::decimals::{Decimals, is_doubtful};
use crate::{Error, MAX_ATTRIBUTES, Result, Warnings, is_image};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may be.
pub(crate) const TITLE_ROWS: usize = 50;
const TITLE_BYTES: usize = 1 << 20;
/// A longer cell is no heading that Ostend looks for.
const HEADING_BYTES: usize = 256;
/// How spreadsheets head a row that sums up the others.
const TOTALS: [&str; 9] = ["total", "totals", "grandtotal", "subtotal", "sum", "count", "average", "mean", "summe"];
/// Headings of the column that names the image, best first.
pub(crate) const IMAGE_HEADINGS: [&str; 17] = [
    "image",
    "imagepath",
    "filepath",
    "path",
    "filename",
    "imagename",
    "imagefile",
    "file",
    "img",
    "imgpath",
    "imgname",
    "images",
    "photo",
    "picture",
    "imageid",
    "frame",
    "id",
];

/// Where a table starts in a text, and how its cells are separated.
pub struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    separator: u8,
    /// The header; or the first row, of a table with none.
    pub first: StringRecord,
    /// The lines of rows that are about no image.
    asides: Vec<usize>,
    decimals: OnceCell<Decimals>,
}

/// A heading without its letter case, spaces and punctuation.
pub fn heading(cell: &str) -> String {
    letters(cell).collect()
}

fn letters(cell: &str) -> impl Iterator<Item = char> {
    cell.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Refuses a header that has the same heading twice.
pub(crate) fn check_headings(path: &Path, header: &StringRecord) -> Result<()> {
    let mut seen = HashSet::new();
    match header.iter().find(|cell| !heading(cell).is_empty() && !seen.insert(heading(cell))) {
        Some(repeat) => Err(Error::new(path, format_args!("two columns are headed `{repeat}`")).cure("rename one")),
        None => Ok(()),
    }
}

/// The column under the first of `names` that the header has.
pub fn column(header: &StringRecord, names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| header.iter().position(|cell| cell.len() <= HEADING_BYTES && letters(cell).eq(name.chars())))
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All).from_reader(text.as_bytes())
}

impl<'a> Table<'a> {
    /// The table whose first row satisfies `starts`, under the separator that gives that row the most cells.
    pub fn find(path: &'a Path, text: &'a str, starts: impl Fn(&StringRecord) -> bool) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().rev().filter_map(|separator| {
            let rows =
                records(&text[..text.floor_char_boundary(TITLE_BYTES)], separator).into_records().take(TITLE_ROWS);
            let first = rows.flatten().find(|row| row.len() <= 2 * MAX_ATTRIBUTES && starts(row))?;
            Some(Self { path, text, separator, first, asides: Vec::new(), decimals: OnceCell::new() })
        });
        candidates.max_by_key(|table| table.first.len())
    }

    /// A cell with any number in it as Rust reads one, by how the table's other cells write theirs.
    pub(crate) fn plain<'c>(&self, cell: &'c str) -> Result<Cow<'c, str>, String> {
        if !is_doubtful(cell) {
            return Ok(cell.into());
        }
        let decimals = self.decimals.get_or_init(|| {
            let mut decimals = Decimals::default();
            records(self.text, self.separator)
                .into_records()
                .flatten()
                .for_each(|row| row.iter().for_each(|it| decimals.learn(it)));
            decimals
        });
        decimals
            .plain(cell)
            .map_err(|[one, other]| format!("`{cell}`, which could be {one} or {other}; write one of those"))
    }

    /// Leaves out a row of units under the header, and rows of totals. `image` is the column that names the images.
    pub(crate) fn without_asides(mut self, has_header: bool, image: usize, warnings: &mut Warnings) -> Result<Self> {
        let has_digit = |cell: &str| cell.contains(|it: char| it.is_ascii_digit());
        let (mut asides, mut first, mut last, mut rows, mut files) = (Vec::new(), None, None, 0, 0);
        self.for_each_row(has_header, |row, line| {
            let name = row.get(image).unwrap_or("");
            let is_file = is_image(Path::new(name));
            (rows, files) = (rows + 1, files + usize::from(is_file));
            let is_total = |cell: &str| cell.len() <= HEADING_BYTES && TOTALS.contains(&heading(cell).as_str());
            let mut others = row.iter().enumerate().filter(|&(at, cell)| at != image && !cell.is_empty());
            last = (!name.contains('.')
                && files > 0
                && files + asides.len() + 1 == rows
                && others.clone().count() > 0
                && others.all(|(_, it)| has_digit(it)))
            .then_some(line);
            if let Some((line, above)) = first.take_if(|_| rows == 2) {
                let above: StringRecord = above;
                let is_unit = |(unit, cell): (&str, &str)| {
                    unit.starts_with(['(', '[']) || (!unit.is_empty() && cell.parse::<f64>().is_ok())
                };
                let is_named = !above.get(image).unwrap_or("").is_empty();
                asides.extend(
                    (above.iter().zip(row).any(is_unit)
                        && (is_file || !is_named || above.iter().all(|it| !has_digit(it))))
                    .then_some(line),
                );
            }
            if is_total(name) || (name.is_empty() && row.iter().any(is_total)) {
                asides.push(line);
            } else if rows == 1 && has_header && !is_file && !row.iter().any(|it| it.parse::<f64>().is_ok()) {
                first = Some((line, row.clone()));
            }
            Ok(())
        })?;
        asides.extend(last.filter(|it| !asides.contains(it) && rows > 2));
        asides.sort_unstable();
        for line in &asides {
            warnings.note("rows of totals or units, skipped", format_args!("{}, line {line}", self.path.display()));
        }
        self.asides = asides;
        Ok(self)
    }

    /// Visits each row that holds something, with its line. `has_header` skips the first row and its repeats.
    pub fn for_each_row(
        &self,
        has_header: bool,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
    ) -> Result<()> {
        let offset = |record: &StringRecord| record.position().map_or(0, |position| position.byte() as usize);
        let mut reader = records(self.text, self.separator);
        let mut row = StringRecord::new();
        let (mut line, mut counted) = (1, 0);
        while reader.read_record(&mut row).map_err(|error| Error::new(self.path, error))? {
            // The parser's own count leaves out the blank lines before a row.
            let blank = self.text.as_bytes()[offset(&row)..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            line += self.text.as_bytes()[counted..offset(&row) + blank].iter().filter(|&&byte| byte == b'\n').count();
            counted = offset(&row) + blank;
            let is_comment = row.get(0).is_some_and(|cell| cell.starts_with("# "));
            let is_above = offset(&row) < offset(&self.first);
            let is_aside = self.asides.binary_search(&line).is_ok();
            if is_above || is_comment || is_aside || row.iter().all(str::is_empty) || (has_header && row == self.first)
            {
                continue;
            }
            if row.iter().any(|cell| cell.contains('\n') && cell.contains(char::from(self.separator))) {
                let error = Error::new(self.path, "a quoted cell runs on over the rows below");
                return Err(error.at_line(line).cure("close its quotation mark"));
            }
            if row.iter().skip(self.first.len()).any(|cell| !cell.is_empty()) {
                let cause = format!("has {} cells, but the table has {} columns", row.len(), self.first.len());
                return Err(Error::new(self.path, cause).at_line(line).cure("quote any cell that holds the separator"));
            }
            visit(&row, line).map_err(|error| error.at_line(line))?;
        }
        Ok(())
    }
}
