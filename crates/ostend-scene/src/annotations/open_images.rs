//! What Open Images' CSV of boxes has besides the columns of any other.

use std::collections::HashMap;
use std::path::Path;

use crate::files::{folder_of, name_of, visible_entries};
use crate::table::{Table, heading};
use crate::{Result, read_text};

/// The heading of its column of classes.
pub(super) const CLASS: &str = "labelname";
/// What it writes for a flag that is not known.
pub(super) const UNKNOWN: &str = "-1";

/// Whether a column says how a box was drawn.
pub(super) fn is_bookkeeping(name: &str) -> bool {
    heading(name) == "source" || heading(name).starts_with("xclick")
}

/// The name of each class such as `/m/0k4j`, from the lists beside the boxes or one folder up, as FiftyOne lays them out.
pub(super) fn class_names(boxes: &Path) -> Result<HashMap<String, String>> {
    let folders = [folder_of(boxes).to_owned(), folder_of(boxes).join("../metadata")];
    let files = folders.iter().flat_map(|folder| visible_entries(folder)).flatten();
    let mut names = HashMap::new();
    for path in files.filter(|it| name_of(it).contains("class-descriptions") || name_of(it) == "classes.csv") {
        let text = read_text(&path)?;
        let Some(table) = Table::find(&path, &text, |row| row.len() == 2) else { continue };
        table.for_each_row(false, |row, _| {
            names.extend(row.get(1).map(|name| (row[0].to_owned(), name.to_owned())));
            Ok(())
        })?;
    }
    Ok(names)
}
