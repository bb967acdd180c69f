//! Writing tasks as suites, of task files and of images.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ostend_scene::{Label, Result, write_atomic, write_label_csv, write_task};
use rayon::prelude::*;
use serde::Serialize;

use super::output::{self, Steps};
use super::{Example, Task, Tasks, World, scenes_of};
use crate::Control;

/// One suite, or one folder of annotated scenes, that was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// Where it is.
    pub folder: PathBuf,
    /// Its tasks.
    pub tasks: usize,
    /// The concepts that held, or failed, too rarely to make a task of.
    pub left_out: usize,
    /// The images drawn for it.
    pub images: usize,
}

/// Writes suites into one new folder.
///
/// Suite `NAME` holds task files. With images, `NAME-images` holds the same tasks as label CSVs, and `images` their
/// pictures.
pub struct SuiteWriter<'a> {
    folder: &'a Path,
    image_width: Option<u32>,
    drawn: Mutex<HashSet<u64>>,
}

impl<'a> SuiteWriter<'a> {
    /// Starts on a new or empty folder. With a width, images are drawn too.
    pub fn new(folder: &'a Path, image_width: Option<u32>) -> Result<Self> {
        output::start(folder, image_width)?;
        Ok(Self { folder, image_width, drawn: Mutex::default() })
    }

    /// Writes one suite, with its `schema.json` and with the true concepts in `concepts.tsv`.
    pub fn write(&self, name: &str, tasks: &Tasks<'_>, control: &Control) -> Result<Generated> {
        let (files, pictures) = (self.folder.join(name), self.folder.join(format!("{name}-images")));
        let mut suites = vec![&files];
        if self.image_width.is_some() {
            output::create_folder(&self.folder.join("images"))?;
            suites.push(&pictures);
        }
        for part in suites.iter().flat_map(|suite| ["support", "query"].map(|part| suite.join(part))) {
            output::create_folder(&part)?;
        }
        tasks.world.schema().write(&files.join("schema.json"))?;

        let steps = Steps::new(self.folder, tasks.count, control);
        let write = |index| {
            let written = tasks.get(index).map(|task| self.write_task(&task, tasks.world, &files, &pictures));
            steps.step().and(written.transpose())
        };
        let written: Vec<_> = (0..tasks.count).into_par_iter().map(write).collect::<Result<_>>()?;
        let (mut lines, images): (Vec<String>, Vec<usize>) = written.into_iter().flatten().unzip();
        lines.sort();
        suites.iter().try_for_each(|suite| write_atomic(suite.join("concepts.tsv"), lines.concat()))?;
        let left_out = tasks.count - lines.len();
        Ok(Generated { folder: files, tasks: lines.len(), left_out, images: images.iter().sum() })
    }

    /// Gives the task's line of `concepts.tsv`, and how many images it drew.
    fn write_task(&self, task: &Task, world: World, files: &Path, pictures: &Path) -> Result<(String, usize)> {
        let Task { name, concept, support, query } = task;
        let mut images = 0;
        for (part, examples) in [("support", support), ("query", query)] {
            write_task(&files.join(part).join(format!("{name}.json")), &scenes_of(world, examples))?;
            if let Some(width) = self.image_width {
                images += self.draw(examples, width)?;
                let row = |example: &Example| (format!("../../{}", image_path(example)), Label::Truth(example.label));
                let rows: Vec<_> = examples.iter().map(row).collect();
                let rows = rows.iter().map(|(image, label)| (image.as_str(), label));
                write_label_csv(&pictures.join(part).join(format!("{name}.csv")), rows)?;
            }
        }
        Ok((format!("{name}\t{concept}\n"), images))
    }

    fn draw(&self, examples: &[Example], width: u32) -> Result<usize> {
        let is_new = |example: &&Example| self.drawn.lock().unwrap_or_else(PoisonError::into_inner).insert(example.id);
        let draw = |example: &Example| output::write_png(&self.folder.join(image_path(example)), &example.image(width));
        examples.par_iter().filter(is_new).map(|example| draw(example).map(|()| 1)).sum()
    }
}

fn image_path(example: &Example) -> String {
    format!("images/{:09x}.png", example.id)
}
