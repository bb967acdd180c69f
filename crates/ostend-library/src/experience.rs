//! The scenes that a model was trained on.

use ostend_base::evenly;
use ostend_scene::{Scene, Schema};
use ostend_search::Examples;

/// The most scenes in a task's background.
const BACKGROUND: usize = 4096;

/// A concept's labelled scenes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Task {
    /// Its name in the suite.
    pub name: String,
    /// The scenes, in the model's schema.
    pub scenes: Vec<Scene>,
    /// One for each scene.
    pub labels: Vec<bool>,
}

impl Task {
    pub(crate) fn examples<'a>(&'a self, schema: &'a Schema) -> Examples<'a> {
        Examples { schema, scenes: &self.scenes, labels: &self.labels }
    }

    /// The task with only the examples at these positions.
    pub(crate) fn selection(&self, positions: impl IntoIterator<Item = usize>) -> Self {
        let (scenes, labels) = positions.into_iter().map(|at| (self.scenes[at].clone(), self.labels[at])).unzip();
        Self { name: self.name.clone(), scenes, labels }
    }

    /// The positions of the examples with this label.
    pub(crate) fn positions(&self, label: bool) -> Vec<usize> {
        (0..self.labels.len()).filter(|&at| self.labels[at] == label).collect()
    }

    /// The task with at most `most` examples of each label.
    pub(crate) fn thinned(&self, most: usize) -> Self {
        let mut kept =
            [true, false].map(|label| evenly(&self.positions(label), most).copied().collect::<Vec<_>>()).concat();
        kept.sort_unstable();
        self.selection(kept)
    }
}

/// What a model learns from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Experience {
    /// The tasks, each with a name of its own and a positive example.
    pub tasks: Vec<Task>,
    /// Unlabelled scenes for the background; with none, the tasks' scenes serve.
    pub pool: Vec<Scene>,
}

impl Experience {
    /// The scenes against which the size of a rule for these examples is measured.
    ///
    /// They have no more and no fewer objects than some example has. Otherwise a rule could look narrow only because it
    /// fails on scenes of a kind that the task never shows.
    pub(crate) fn background(&self, examples: &[Scene]) -> Vec<Scene> {
        self.sample(examples, BACKGROUND)
    }

    /// At most `most` scenes of the background.
    pub(crate) fn sample(&self, examples: &[Scene], most: usize) -> Vec<Scene> {
        let counts = examples.iter().map(|scene| scene.objects.len());
        let range = counts.clone().min().unwrap_or(0)..=counts.max().unwrap_or(usize::MAX);
        let labelled = self.tasks.iter().flat_map(|task| &task.scenes).filter(|_| self.pool.is_empty());
        let alike = self.pool.iter().chain(labelled).filter(|scene| range.contains(&scene.objects.len()));
        evenly(&alike.collect::<Vec<_>>(), most).map(|&scene| scene.clone()).collect()
    }

    /// As much as a model keeps: enough for a background and for replays.
    pub(crate) fn kept(&self) -> Self {
        let most = (BACKGROUND / self.tasks.len().max(1)).max(64);
        let pool = evenly(&self.pool, 2 * BACKGROUND).cloned().collect();
        Self { tasks: self.tasks.iter().map(|task| task.thinned(most)).collect(), pool }
    }
}
