//! People's answers or drawings, grouped by what they were shown.

mod canvas;
mod cells;
mod columns;
mod conditions;
mod predictor;
mod read;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use predictor::Predictor;

use ostend_base::options::{opened, path, switch, text};

use crate::error::excerpt;
use crate::geometry::Kit;
use crate::inference::Case;
use crate::token::Stimulus;
use crate::{Error, Primitives, Result};

ostend_base::options! {
    /// How to read an experiment's CSV.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct DataOptions {
        /// A file of your own primitives, which the `primitives` column indexes [default: the paper's nine].
        pub catalogue: Primitives = opened("FILE", |path| Ok(Primitives::read(path)?)),
        /// Define a condition by its trials, such as E1=20-30,35 [default: the `condition` column].
        pub conditions: Vec<String> = text("NAME=TRIALS").named("condition"),
        /// The conditions whose attachment numbers count from 1; a file with no conditions has one, `all`.
        pub count_from_one: Vec<String> = text("CONDITIONS").with_commas(),
        /// For drawings with no `examples` column: the CSV of answers that describes their trials.
        pub trials: Option<PathBuf> = path("CSV"),
        /// The data is Zhou, Feinman and Lake's categorization.csv or generation.csv, with conditions E1, E2-3 and E2-6.
        pub published: bool = switch().excludes(&["condition", "count_from_one"]),
    }
}

/// The responses of one experiment: all answers, or all drawings.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub(crate) drawn: bool,
    /// In the order of their conditions.
    pub(crate) trials: Vec<Arc<Trial>>,
    warnings: Vec<String>,
}

/// One concept of one condition. People may have seen it with different primitives.
#[derive(Debug)]
pub(crate) struct Trial {
    pub condition: String,
    pub name: String,
    /// How many items its probes are pooled into.
    pub items: usize,
    pub displays: Vec<Display>,
}

/// A trial as some people saw it.
#[derive(Debug)]
pub(crate) struct Display {
    pub kit: Arc<Kit>,
    pub examples: Vec<Stimulus>,
    pub probes: Vec<Probe>,
    case: OnceLock<Case>,
}

/// A figure that people judged or drew. Each drawing counts as a "yes".
#[derive(Debug)]
pub(crate) struct Probe {
    pub stimulus: Stimulus,
    pub item: usize,
    /// Each person's number and answer.
    pub responses: Vec<(usize, bool)>,
    pub yes: usize,
}

impl Display {
    pub fn responses(&self) -> usize {
        self.probes.iter().map(|probe| probe.responses.len()).sum()
    }
}

impl Trial {
    pub fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.displays.iter().flat_map(|display| &display.probes)
    }

    pub fn responses(&self) -> usize {
        self.displays.iter().map(Display::responses).sum()
    }
}

impl Experiment {
    /// Reads a CSV with one row for each answer (`primitives, examples, test, response`) or each drawing
    /// (`primitives, examples, drawing`). `participant`, `condition`, `trial` and `test_id` are optional.
    pub fn read(path: impl AsRef<Path>, options: &DataOptions) -> Result<Self> {
        Ok(read::read(path.as_ref(), options)?.finish())
    }

    /// Whether people drew figures, rather than judged them.
    pub fn has_drawings(&self) -> bool {
        self.drawn
    }

    /// The names of its conditions.
    pub fn conditions(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.trials.iter().map(|trial| trial.condition.as_str()).collect();
        names.dedup();
        names
    }

    /// The number of answers or drawings.
    pub fn responses(&self) -> usize {
        self.trials.iter().map(|trial| trial.responses()).sum()
    }

    /// What was left out or looked doubtful when the file was read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The experiment with only these conditions; with all of them if none is named.
    pub fn select(&self, conditions: &[impl AsRef<str>]) -> Result<Self> {
        let chosen = self.trials_of(conditions)?;
        let trials = chosen.into_iter().map(|index| self.trials[index].clone()).collect();
        Ok(Self { trials, ..self.clone() })
    }

    /// The indices of the trials of these conditions; of all trials if none is named.
    pub(crate) fn trials_of(&self, conditions: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let known = self.conditions();
        let chosen =
            conditions.iter().map(|name| condition_named(name.as_ref(), &known)).collect::<Result<Vec<_>>>()?;
        let wanted = |&index: &usize| chosen.is_empty() || chosen.contains(&self.trials[index].condition.as_str());
        Ok((0..self.trials.len()).filter(wanted).collect())
    }
}

/// The one of `known` that is `name`, in any letter case.
fn condition_named<'a>(name: &str, known: &[&'a str]) -> Result<&'a str> {
    known.iter().copied().find(|known| known.to_lowercase() == name.trim().to_lowercase()).ok_or_else(|| {
        let names: Vec<_> = known.iter().take(20).map(|name| excerpt(name)).collect();
        Error::Setting(format!("there is no condition `{}`; the data has {}", excerpt(name), names.join(", ")))
    })
}
