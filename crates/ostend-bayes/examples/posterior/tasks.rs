//! A suite of task files, in memory.

use std::path::Path;

use anyhow::{Result, bail};
use ostend_scene::{Content, Label, ReadOptions, Reader, Scene, Schema, Suite};
use ostend_search::Examples;

#[derive(Clone)]
pub struct Labelled {
    pub schema: Schema,
    pub scenes: Vec<Scene>,
    pub labels: Vec<bool>,
}

pub struct Task {
    pub name: String,
    pub support: Labelled,
    pub query: Labelled,
}

impl Labelled {
    fn read(path: &Path) -> Result<Self> {
        let Content::Scenes { set, .. } = Reader::new(&ReadOptions::default())?.read(path)?.content else {
            bail!("{} holds images; this benchmark takes task files", path.display());
        };
        let labels = set.labels.iter().map(|label| *label == Some(Label::Truth(true))).collect();
        Ok(Self { schema: set.schema, scenes: set.scenes, labels })
    }

    pub fn examples(&self) -> Examples<'_> {
        Examples { schema: &self.schema, scenes: &self.scenes, labels: &self.labels }
    }

    /// The examples whose positions pass a test.
    pub fn only(&self, passes: impl Fn(usize) -> bool) -> Self {
        let kept = (0..self.scenes.len()).filter(|&at| passes(at));
        let (scenes, labels) = kept.map(|at| (self.scenes[at].clone(), self.labels[at])).unzip();
        Self { schema: self.schema.clone(), scenes, labels }
    }
}

/// The tasks whose names contain `filter`, every `step`th of them.
pub fn read(suite: &Path, filter: &str, step: usize) -> Result<Vec<Task>> {
    let tasks = Suite::open(suite)?.tasks.into_iter().filter(|task| task.name.contains(filter)).step_by(step);
    let read = |task: ostend_scene::SuiteTask| {
        Ok(Task { support: Labelled::read(&task.support)?, query: Labelled::read(task.query()?)?, name: task.name })
    };
    tasks.map(read).collect()
}
