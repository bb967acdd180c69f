//! Suites: `support/` and `query/`, with one entry of the same name for each task.

use std::path::{Path, PathBuf};

use crate::files::{has_extension, name_of, visible_entries};
use crate::{Error, Label, Result};

const TASK_EXTENSIONS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];

/// Tasks to learn from and to be tested on. Opening a suite never touches `query/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    /// The folder that holds `support/`.
    pub root: PathBuf,
    /// The tasks, in bytewise order of their entries' names; at least one.
    pub tasks: Vec<SuiteTask>,
}

/// One task of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteTask {
    /// The entry's name, less a file's extension.
    pub name: String,
    /// The examples to learn from.
    pub support: PathBuf,
    query: PathBuf,
}

impl SuiteTask {
    /// The examples to test on; an error if the suite has none for this task.
    pub fn query(&self) -> Result<&Path> {
        if self.query.exists() {
            return Ok(&self.query);
        }
        Err(Error::new(&self.query, format_args!("missing, so the task `{}` cannot be scored", self.name))
            .cure("give `query/` an entry of the same name for each entry of `support/`"))
    }
}

impl Suite {
    /// Lists the tasks of the suite at `root`.
    pub fn open(root: &Path) -> Result<Self> {
        let parts = if root.is_file() { Vec::new() } else { visible_entries(root)? };
        let part = |name: &str| parts.iter().find(|part| name_of(part).eq_ignore_ascii_case(name));
        let Some(support) = part("support") else {
            let inner = parts.iter().find(|part| part.join("support").is_dir());
            return Err(Error::new(root, "not a suite: it has no `support/` folder").cure(match inner {
                Some(inner) => format!("did you mean {}?", inner.display()),
                None => "put each task's examples in `support/`, and its test examples in `query/`".to_owned(),
            }));
        };
        let query = part("query").cloned().unwrap_or_else(|| root.join("query"));

        let mut entries = visible_entries(support)?;
        entries.retain(|entry| entry.is_dir() || is_task_file(entry));
        if entries.is_empty() {
            return Err(Error::new(support, "holds no tasks").cure("add task files, label CSVs or class folders"));
        }
        let tasks = if are_classes(&entries)? {
            let name = name_of(&root.canonicalize().map_err(|error| Error::reading(root, &error))?);
            vec![SuiteTask { name, support: support.clone(), query }]
        } else {
            let task = |support: PathBuf| SuiteTask {
                name: name_of(&if support.is_dir() { support.clone() } else { support.with_extension("") }),
                query: query.join(support.file_name().unwrap_or_default()),
                support,
            };
            entries.into_iter().map(task).collect()
        };
        Ok(Self { root: root.to_owned(), tasks })
    }
}

fn is_task_file(path: &Path) -> bool {
    has_extension(path, &TASK_EXTENSIONS) && name_of(path) != "schema.json"
}

/// Whether these entries of `support/` are the class folders of one task: a task's folder holds folders, not images.
fn are_classes(entries: &[PathBuf]) -> Result<bool> {
    if entries.iter().any(|entry| entry.is_dir() && Label::truth_of(&name_of(entry)).is_some()) {
        return Ok(true);
    }
    if !entries.iter().all(|entry| entry.is_dir()) {
        return Ok(false);
    }
    for entry in entries {
        if visible_entries(entry)?.iter().any(|inner| inner.is_dir()) {
            return Ok(false);
        }
    }
    Ok(true)
}
