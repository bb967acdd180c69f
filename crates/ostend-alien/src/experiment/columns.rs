//! Which column of an experiment's CSV holds what.

use std::path::Path;

use csv::StringRecord;
use ostend_scene::table::{column, heading};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Participant,
    Condition,
    Trial,
    Seed,
    ExampleCount,
    Primitives,
    Examples,
    Item,
    Test,
    Response,
    Drawing,
    Canvas,
}

/// Each field's headings: Ostend's first, then the published files' and other likely ones.
const HEADINGS: [&[&str]; 12] = [
    &["participant", "pid", "participant_id", "subject", "subject_id", "person", "id"],
    &["condition"],
    &["trial", "zoo_id", "trial_id"],
    &["seed", "seed_id"],
    &["n_example", "n_examples"],
    &["primitives", "prims"],
    &["examples", "zoo_type", "exemplars"],
    &["test_id", "item_id"],
    &["test", "test_type", "test_token", "test_item"],
    &["response", "answer"],
    &["drawing"],
    &["canvasdata"],
];

pub(super) struct Columns([Option<usize>; HEADINGS.len()]);

impl Columns {
    pub fn new(header: &StringRecord) -> Self {
        Self(HEADINGS.map(|names| names.iter().find_map(|name| column(header, &[&heading(name)]))))
    }

    /// Whether enough is recognised for this to be a header, and not a title.
    pub fn is_header(&self) -> bool {
        self.0.iter().flatten().count() >= 2
    }

    pub fn has(&self, field: Field) -> bool {
        self.0[field as usize].is_some()
    }

    /// The cell of `field`; empty if there is none.
    pub fn cell<'a>(&self, row: &'a StringRecord, field: Field) -> &'a str {
        self.0[field as usize].and_then(|index| row.get(index)).unwrap_or_default()
    }

    pub fn require(&self, path: &Path, fields: &[Field]) -> ostend_scene::Result<()> {
        let Some(&absent) = fields.iter().find(|&&field| !self.has(field)) else { return Ok(()) };
        let headings = HEADINGS[absent as usize];
        let cause = format!("has no column `{}`", headings.join("` or `"));
        Err(ostend_scene::Error::new(path, cause).cure(LAYOUT))
    }
}

pub(super) const LAYOUT: &str =
    "answers need the columns primitives, examples, test and response, and drawings primitives, examples and drawing";
