//! A gallery's labels, in a CSV that `learn` reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ostend_scene::{Error as FileError, Label, read_label_csv, write_label_csv};

use super::{Gallery, relative};
use crate::Result;
use crate::output::resolved;

/// A CSV of `image,label` about the images of one [`Gallery`]. It may lie anywhere.
#[derive(Clone, Debug)]
pub struct LabelFile {
    path: PathBuf,
    folder: PathBuf,
}

impl LabelFile {
    /// The file at `path`, which need not exist yet.
    pub fn new(path: impl AsRef<Path>, gallery: &Gallery) -> Self {
        let path = path.as_ref();
        let beside = resolved(path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")));
        Self { path: beside.join(path.file_name().unwrap_or_default()), folder: gallery.folder.clone() }
    }

    /// Where it lies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The label of each id in the file; `None` if there is no file. Ids that the gallery lacks are kept.
    pub fn read(&self) -> Result<Option<BTreeMap<String, bool>>> {
        let truth = |(id, label)| match label {
            Label::Truth(truth) => Ok((id, truth)),
            Label::Class(class) => {
                let error = FileError::new(&self.path, format!("`{class}` is neither true nor false"));
                Err(error.cure("keep these labels in another file").into())
            }
        };
        self.read_labels()?.map(|labels| labels.into_iter().map(truth).collect()).transpose()
    }

    /// The same for truths or classes.
    pub fn read_labels(&self) -> Result<Option<BTreeMap<String, Label>>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let mut labels = BTreeMap::new();
        for image in read_label_csv(&self.path)? {
            let id = relative(&image.path, &self.folder).or_else(|| relative(&resolved(&image.path), &self.folder));
            let id = id.unwrap_or_else(|| image.path.to_string_lossy().into_owned());
            let Some(label) = image.label else { continue };
            if let Some(other) = labels.insert(id.clone(), label.clone()).filter(|other| *other != label) {
                let error = FileError::new(&self.path, format!("`{id}` is labelled both {other} and {label}"));
                return Err(error.cure("keep one of its rows").into());
            }
        }
        Ok(Some(labels))
    }

    /// Replaces the file, whole or not at all. With no labels it is removed, as a table with no rows is no input.
    pub fn write(&self, labels: &BTreeMap<String, bool>) -> Result<()> {
        self.write_labels(&labels.iter().map(|(id, &truth)| (id.clone(), Label::Truth(truth))).collect())
    }

    /// The same for truths or classes.
    pub fn write_labels(&self, labels: &BTreeMap<String, Label>) -> Result<()> {
        if labels.is_empty() {
            return match fs::remove_file(&self.path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(FileError::writing(&self.path, &error).into())
                }
                _ => Ok(()),
            };
        }
        let is_beside = self.path.parent() == Some(&self.folder);
        let cell = |id: &String| match is_beside {
            // Readers trim their cells.
            true if id.starts_with(char::is_whitespace) => format!("./{id}"),
            true => id.clone(),
            false => self.folder.join(id).to_string_lossy().into_owned(),
        };
        let rows: Vec<_> = labels.iter().map(|(id, label)| (cell(id), label)).collect();
        Ok(write_label_csv(&self.path, rows.iter().map(|(image, label)| (image.as_str(), *label)))?)
    }
}

/// Whether an id comes back from a label file as it went in. Readers take a backslash for Windows' separator.
pub(super) fn can_hold(id: &str) -> bool {
    !id.is_empty() && !id.contains(['\\', char::REPLACEMENT_CHARACTER]) && !id.ends_with(char::is_whitespace)
}
