//! What Open Images' CSV of boxes has besides the columns of any other.

use std::collections::HashMap;
use std::path::Path;

use csv::StringRecord;

use crate::files::{folder_of, name_of, visible_entries};
use crate::table::{Table, heading};
use crate::{Result, Warnings, read_text};

/// The heading of its column of classes.
pub(super) const CLASS: &str = "labelname";

/// Whether a flag is -1, for not known.
pub(super) fn is_unknown(number: &str) -> bool {
    number.parse() == Ok(-1.0)
}

/// Whether a column says how a box was drawn.
pub(super) fn is_bookkeeping(name: &str) -> bool {
    heading(name) == "source" || heading(name).starts_with("xclick")
}

/// Whether this is a class's id, such as `/m/0k4j`.
fn is_id(cell: &str) -> bool {
    cell.starts_with('/')
}

/// The name of each class, by its id in lower case.
pub(super) struct ClassNames(HashMap<String, String>);

impl ClassNames {
    /// From the lists beside the boxes or one folder up, as FiftyOne lays them out.
    pub fn near(boxes: &Path) -> Result<Self> {
        let folders = [folder_of(boxes).to_owned(), folder_of(boxes).join("../metadata")];
        let files = folders.iter().flat_map(|folder| visible_entries(folder)).flatten();
        let mut names = HashMap::new();
        for path in files.filter(|it| name_of(it).contains("class-descriptions") || name_of(it) == "classes.csv") {
            let text = read_text(&path)?;
            let find = |starts: &dyn Fn(&StringRecord) -> bool| Table::find(&path, &text, starts);
            let table = find(&|row| row.len() > 1 && row.iter().any(is_id)).or_else(|| find(&|row| row.len() == 2));
            let Some(table) = table else { continue };
            let id = table.first.iter().position(is_id).unwrap_or(0);
            // The name follows the id, unless that is last.
            let name = if id + 1 < table.first.len() { id + 1 } else { id - 1 };
            table.for_each_row(false, |row, _| {
                let named = row.get(id).zip(row.get(name)).filter(|(_, name)| !name.is_empty());
                names.extend(named.map(|(id, name)| (id.to_lowercase(), name.to_owned())));
                Ok(())
            })?;
        }
        Ok(Self(names))
    }

    /// The name of this class; failing that its id, with a warning.
    pub fn of<'a>(&'a self, class: &'a str, warnings: &mut Warnings) -> &'a str {
        let name = self.0.get(&class.to_lowercase());
        if name.is_none() && is_id(class) {
            warnings.note("boxes of a class that no class-descriptions.csv beside them names, kept by its id", class);
        }
        name.map_or(class, String::as_str)
    }
}
