//! Spreadsheets.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{Data, Reader, Xlsx, XlsxError};

use crate::files::has_extension;
use crate::table::{IMAGE_HEADINGS, TITLE_ROWS, heading};
use crate::{Error, MAX_ATTRIBUTES, Result, is_image};

const MAX_CELLS: usize = 50_000_000;

pub(crate) fn is_workbook(path: &Path) -> bool {
    has_extension(path, &["xlsx", "xlsm"])
}

/// The first sheet that names images, or else the first that holds anything, with a line for each of its rows.
pub(crate) fn as_csv(path: &Path) -> Result<String> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::new(path, format_args!("this workbook cannot be read: {cause}")).cure("save its table as CSV")
    };
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    let mut workbook = Xlsx::new(BufReader::new(file)).map_err(|error| refuse(&error))?;
    let mut chosen = Vec::new();
    for sheet in workbook.sheet_names() {
        let rows = rows(&mut workbook, &sheet).map_err(|error| refuse(&error))?;
        let names_images =
            |cell: &String| is_image(Path::new(cell)) || IMAGE_HEADINGS.contains(&heading(cell).as_str());
        if rows.iter().take(TITLE_ROWS).filter(|row| row.len() > 1).flatten().any(names_images) {
            chosen = rows;
            break;
        } else if chosen.is_empty() {
            chosen = rows;
        }
    }
    let columns = chosen.iter().map(Vec::len).max().ok_or_else(|| refuse(&"its sheets are empty"))?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in &chosen {
        let cells = (0..columns).map(|at| row.get(at).map_or("", String::as_str));
        writer.write_record(cells).map_err(|error| refuse(&error))?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|error| refuse(&error))?).into_owned())
}

/// Cells are taken one by one, since a sheet's stated extent may be billions of empty ones.
fn rows(workbook: &mut Xlsx<BufReader<File>>, sheet: &str) -> Result<Vec<Vec<String>>, XlsxError> {
    let (mut cells, mut rows, mut columns) = (workbook.worksheet_cells_reader(sheet)?, Vec::<Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), text) = (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
        let (row, column) = (row as usize, column as usize);
        if text.is_empty() {
            continue;
        }
        columns = columns.max(column + 1);
        if columns > 2 * MAX_ATTRIBUTES || rows.len().max(row + 1) * columns > MAX_CELLS {
            return Err(XlsxError::Unexpected("a sheet of over 2,048 columns or 50 million cells"));
        }
        rows.resize(rows.len().max(row + 1), Vec::new());
        let line = &mut rows[row];
        line.resize(line.len().max(column + 1), String::new());
        line[column] = text.replace(['\r', '\n'], " ");
    }
    Ok(rows)
}
