//! Copying images into a folder for each label.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use ostend_base::words::counted;
use ostend_scene::{Error as FileError, Label, write_atomic};

use crate::output::resolved;
use crate::{Control, Dataset, Prediction, Result};

/// File systems allow 255, and a number may follow.
const MAX_NAME_BYTES: usize = 245;

pub(super) struct Sorter<'a> {
    folder: &'a Path,
    names: BTreeMap<Label, String>,
    without_image: usize,
}

impl<'a> Sorter<'a> {
    pub fn new(folder: &'a Path, inputs: &[PathBuf], labels: Vec<Label>) -> Result<Self> {
        let target = resolved(folder);
        if let Some(input) = inputs.iter().find(|input| input.is_dir() && target.starts_with(resolved(input))) {
            let cause = format_args!("lies in the input {}, where the copies would be read next time", input.display());
            return Err(FileError::new(folder, cause).cure("copy to a folder outside it").into());
        }
        Ok(Self { folder, names: folder_names(labels), without_image: 0 })
    }

    pub fn add(&mut self, dataset: &Dataset, predictions: &[Prediction]) -> Result<()> {
        for (position, prediction) in predictions.iter().enumerate() {
            match (dataset.image(position), prediction.answer()) {
                (Some(image), Some(label)) => self.copy(&image, &label)?,
                (None, _) => self.without_image += 1,
                (_, None) => {}
            }
        }
        Ok(())
    }

    pub fn warn(&self, control: &Control) {
        if self.without_image > 0 {
            control.warn(format_args!("found no image to copy for {}", counted(self.without_image, "scene")));
        }
    }

    /// Never overwrites: another image of the same name gets a number, and the same image is left as it is.
    fn copy(&self, image: &Path, label: &Label) -> Result<()> {
        let folder = self.folder.join(self.names.get(label).cloned().unwrap_or_else(|| folder_name(label)));
        fs::create_dir_all(&folder).map_err(|error| FileError::writing(&folder, &error))?;
        let bytes = fs::read(image).map_err(|error| FileError::reading(image, &error))?;
        let is_same = |path: &Path| {
            path.metadata().is_ok_and(|it| it.len() == bytes.len() as u64) && fs::read(path).is_ok_and(|it| it == bytes)
        };
        let mut targets = (1..).map(|number| folder.join(numbered(image, number)));
        match targets.find(|target| target.symlink_metadata().is_err() || is_same(target)) {
            Some(target) if !target.exists() => Ok(write_atomic(target, &bytes)?),
            _ => Ok(()),
        }
    }
}

fn numbered(image: &Path, number: u64) -> PathBuf {
    let mut name = image.file_stem().unwrap_or_default().to_owned();
    if number > 1 {
        name.push(format!("-{number}"));
    }
    PathBuf::from(name).with_added_extension(image.extension().unwrap_or_default())
}

/// A folder of its own for each label, even where letter case does not count. One that needs no change has the first claim.
fn folder_names(mut labels: Vec<Label>) -> BTreeMap<Label, String> {
    ostend_base::sort_by_key(&mut labels, |label| folder_name(label) != label.to_string());
    let mut taken = HashSet::new();
    let name = |label: Label| {
        let (plain, mut name, mut number) = (folder_name(&label), folder_name(&label), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{plain}-{number}");
        }
        (label, name)
    };
    labels.into_iter().map(name).collect()
}

/// A label as the name of one visible folder, whatever it holds.
fn folder_name(label: &Label) -> String {
    let name = label.to_string().replace(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it), "_");
    let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name.to_owned() }
}
