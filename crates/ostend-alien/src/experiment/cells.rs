//! The values in an experiment's cells, however a program or a spreadsheet wrote them.

use crate::error::excerpt;
use crate::{Error, Result};

/// What statistics packages write for a response that was not given.
const MISSING: [&str; 6] = ["", "na", "n/a", "nan", "none", "null"];

/// The items of `['A+0', 'B+0']`, `A+0 B+0`, `0;4;6;7` and the like.
pub(super) fn list(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|letter: char| letter.is_whitespace() || "[](),;|'\"‘’“”".contains(letter))
        .filter(|item| !item.is_empty())
}

/// An identifier, without the zero fraction that a column of floats gives it.
pub(super) fn identifier(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((whole, fraction)) if whole.parse::<u64>().is_ok() && fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => cell,
    }
}

pub(super) fn primitives(cell: &str) -> Result<Vec<usize>> {
    let fault =
        || Error::Primitives(format!("`{}` is not a list of primitives; write one like 0 4 6 7", excerpt(cell)));
    list(cell).map(|index| identifier(index).parse().map_err(|_| fault())).collect()
}

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn answer(cell: &str) -> Result<bool> {
    match identifier(cell).to_lowercase().as_str() {
        "1" | "yes" | "y" | "true" => Ok(true),
        "0" | "no" | "n" | "false" => Ok(false),
        _ => Err(Error::Setting(format!(
            "the response `{}` is not an answer; write 1 or 0, or yes or no",
            excerpt(cell)
        ))),
    }
}
