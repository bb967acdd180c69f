//! Whether a table writes `1.200,5` or `1,200.5`.

use std::borrow::Cow;

/// What parts thousands, and is never a decimal mark: spaces of several widths, and the Swiss apostrophe.
const SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
/// The minus sign of typography, which spreadsheets write in some languages.
const MINUS: char = '−';

/// The marks that some cells of a table can only have meant as decimal ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Decimals {
    point: bool,
    comma: bool,
}

/// The number that a cell is if `decimal` is its decimal mark, and `group` parts its thousands.
fn reading(cell: &str, [decimal, group]: [char; 2]) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let (whole, fraction) = cell.split_once(decimal).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let mut groups = whole.strip_prefix(['-', MINUS]).unwrap_or(whole).split(group);
    let first = groups.next().filter(|it| is_digits(it))?;
    let is_grouped = groups.all(|it| it.len() == 3 && is_digits(it) && first.len() <= 3 && !first.starts_with('0'));
    (is_grouped && fraction.is_none_or(is_digits))
        .then(|| cell.replace(group, "").replace(decimal, ".").replace(MINUS, "-"))
}

/// As the number is read with a decimal point, and with a decimal comma.
fn readings(cell: &str) -> [Option<String>; 2] {
    match cell.chars().find(|it| SPACES.contains(it)) {
        Some(space) => ['.', ','].map(|decimal| reading(cell, [decimal, space])),
        None if cell.contains(['.', ',', MINUS]) => [['.', ','], [',', '.']].map(|marks| reading(cell, marks)),
        None => [None, None],
    }
}

/// Whether a cell may be a number that Rust would not read, or would read otherwise than was meant.
pub(crate) fn is_doubtful(cell: &str) -> bool {
    cell.contains([',', MINUS])
        || cell.contains(SPACES)
        || cell.split_once('.').is_some_and(|(_, rest)| rest.len() == 3 || rest.contains('.'))
}

impl Decimals {
    pub fn learn(&mut self, cell: &str) {
        let [point, comma] = readings(cell).map(|it| it.is_some());
        self.point |= point && !comma;
        self.comma |= comma && !point;
    }

    /// A cell with any number in it as Rust reads one; or its two readings, if the table does not tell which.
    pub fn plain(self, cell: &str) -> Result<Cow<'_, str>, [String; 2]> {
        match (readings(cell), self.point, self.comma) {
            ([Some(number), None], ..) | ([None, Some(number)], ..) => Ok(number.into()),
            ([Some(point), Some(comma)], ..) if point == comma => Ok(point.into()),
            ([Some(number), _], true, false) | ([_, Some(number)], false, true) => Ok(number.into()),
            ([Some(number), _], false, false) if !cell.contains(',') => Ok(number.into()),
            ([Some(point), Some(comma)], ..) => Err(if cell.contains(',') { [comma, point] } else { [point, comma] }),
            _ => Ok(cell.into()),
        }
    }
}
