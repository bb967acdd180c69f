//! Reading a user's concept list, and the file that says which of them each split uses.

use std::collections::BTreeMap;
use std::path::Path;

use ostend_scene::{Error, Result, read_text};
use serde::Deserialize;

use super::{Concept, Split};

const SPLITS_SHAPE: &str = r#"a splits file looks like {"iid": {"train": [0, 225], "test": null}}"#;

/// The line numbers, from 0, of a split's concepts.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Listed {
    pub train: Vec<usize>,
    /// If missing, the split's own rule decides.
    pub test: Option<Vec<usize>>,
}

pub(super) fn read_concepts(path: &Path) -> Result<Vec<Concept>> {
    let cure = "write one concept a line, in CURI's postfix, such as `x color? red = lambda S. for-all=`";
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(Error::new(path, "lists no concepts").cure(cure));
    }
    // A line's number is its concept's id, so an empty line among the others is a fault.
    let parse = |(line, number): (&str, usize)| {
        line.parse().map_err(|cause| Error::new(path, cause).at_line(number).cure(cure))
    };
    text.trim_end().lines().zip(1..).map(parse).collect()
}

pub(super) fn read_splits(path: &Path, concepts: usize) -> Result<Vec<(Split, Listed)>> {
    let listed: BTreeMap<String, Listed> =
        serde_json::from_str(&read_text(path)?).map_err(|error| Error::json(path, &error).cure(SPLITS_SHAPE))?;
    let check = |(name, listed): (String, Listed)| {
        let split = Split::named(&name).ok_or_else(|| {
            Error::new(path, format_args!("`{name}` is no split"))
                .cure(format_args!("the splits are {}", Split::ALL.map(Split::name).join(", ")))
        })?;
        if let Some(id) = listed.train.iter().chain(listed.test.iter().flatten()).find(|&&id| id >= concepts) {
            let error =
                Error::new(path, format_args!("names concept {id}, but the list has {concepts}, counted from 0"));
            return Err(error.at(format_args!("split `{name}`")).cure("give the concept list that it was made for"));
        }
        Ok((split, listed))
    };
    listed.into_iter().map(check).collect()
}
