//! A gallery's yes and no labels, in a CSV that `learn` reads.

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
        if !self.path.exists() {
            return Ok(None);
        }
        let mut labels = BTreeMap::new();
        for image in read_label_csv(&self.path)? {
            let id = relative(&image.path, &self.folder).or_else(|| relative(&resolved(&image.path), &self.folder));
            let id = id.unwrap_or_else(|| image.path.to_string_lossy().into_owned());
            let refuse = |cause: String, cure| Err(FileError::new(&self.path, cause).cure(cure).into());
            match image.label {
                Some(Label::Truth(truth)) if labels.insert(id.clone(), truth) == Some(!truth) => {
                    return refuse(format!("`{id}` is labelled both true and false"), "keep one of its rows");
                }
                Some(Label::Class(class)) => {
                    return refuse(format!("`{class}` is neither true nor false"), "keep these labels in another file");
                }
                _ => {}
            }
        }
        Ok(Some(labels))
    }

    /// Replaces the file, whole or not at all. With no labels it is removed, as a table with no rows is no input.
    pub fn write(&self, labels: &BTreeMap<String, bool>) -> Result<()> {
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
        let rows: Vec<_> = labels.iter().map(|(id, &truth)| (cell(id), Label::Truth(truth))).collect();
        Ok(write_label_csv(&self.path, rows.iter().map(|(image, label)| (image.as_str(), label)))?)
    }
}

/// Whether an id comes back from a label file as it went in. Readers take a backslash for Windows' separator.
pub(super) fn can_hold(id: &str) -> bool {
    !id.is_empty() && !id.contains(['\\', char::REPLACEMENT_CHARACTER]) && !id.ends_with(char::is_whitespace)
}
