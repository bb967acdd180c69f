//! CSV as people save it: any common separator, a title above the header, empty rows.

use std::collections::HashSet;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::{Error, Result};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may be.
const TITLE_ROWS: usize = 50;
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
}

/// A heading without its letter case, spaces and punctuation.
pub fn heading(cell: &str) -> String {
    cell.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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
    names.iter().find_map(|name| header.iter().position(|cell| heading(cell) == *name))
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All).from_reader(text.as_bytes())
}

impl<'a> Table<'a> {
    /// The table whose first row satisfies `starts`, under the separator that gives that row the most cells.
    pub fn find(path: &'a Path, text: &'a str, starts: impl Fn(&StringRecord) -> bool) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().rev().filter_map(|separator| {
            let first = records(text, separator).into_records().take(TITLE_ROWS).flatten().find(&starts)?;
            Some(Self { path, text, separator, first })
        });
        candidates.max_by_key(|table| table.first.len())
    }

    /// Whether `1,5` can be a number: spreadsheets that write it so separate cells with something else.
    pub fn has_decimal_commas(&self) -> bool {
        self.separator != b','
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
            if is_above || is_comment || row.iter().all(str::is_empty) || (has_header && row == self.first) {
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
