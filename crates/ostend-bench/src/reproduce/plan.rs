//! What decides a figure, besides its seed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::baseline::Schedule;

/// The data and the sizes of the experiments. Figures of two plans must not meet in one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The user's data. What it lacks is generated, if it can be.
    pub data: Option<PathBuf>,
    /// Three suites and little training: a check that everything runs.
    pub quick: bool,
    /// The most training and test tasks of a suite.
    pub tasks: Option<[usize; 2]>,
    /// The `pix2code` vocabulary's work for a task in a round of training.
    pub train_budget: u64,
    /// Its work for a test task.
    pub test_budget: u64,
    /// Its rounds of training.
    pub rounds: usize,
    /// CURI-B's training steps.
    pub steps: usize,
}

impl Plan {
    /// The papers' sizes, or the quick ones.
    pub fn new(data: Option<PathBuf>, quick: bool) -> Self {
        let (tasks, train_budget, test_budget, rounds, steps) =
            if quick { (Some([20, 10]), 100_000, 300_000, 2, 30) } else { (None, 7_000_000, 20_000_000, 10, 1_000) };
        Self { data, quick, tasks, train_budget, test_budget, rounds, steps }
    }

    /// The file or folder of this name in the user's data, if it is there.
    pub fn given(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        self.data.as_ref().map(|data| data.join(name)).filter(|path| path.exists())
    }

    /// How CURI-B trains.
    pub fn schedule(&self, on_images: bool) -> Schedule {
        Schedule { steps: self.steps, episodes: if on_images { 2 } else { 8 }, queries: if on_images { 5 } else { 10 } }
    }

    /// An extractor's training images, test images and epochs.
    pub fn extractor_sizes(&self) -> (usize, usize, u32) {
        if self.quick { (48, 16, 1) } else { (2_000, 750, 40) }
    }

    /// The most test tasks that are drawn as images.
    pub(super) fn pictured_tasks(&self) -> usize {
        if self.quick { 2 } else { 100 }
    }
}
