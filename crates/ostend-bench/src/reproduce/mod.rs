//! Running the papers' experiments again.

mod catalogue;
mod data;
mod journal;
mod laboratory;
mod models;
mod plan;
mod plot;
mod renamed;
mod run;
mod table;
mod trial;

use std::path::{Path, PathBuf};

pub use catalogue::{EXPERIMENTS, Experiment};
pub use data::{DataSet, Part, Store, Suite};
use ostend_base::options::{number, pair, path, switch, text};
pub use plan::Plan;
pub use run::Run;
pub use table::{Table, TableCell, TableRow};
pub use trial::{Change, Detector, Figures, Learning, Training, Trial, measure};

use self::laboratory::Laboratory;
use crate::{Control, Error, ErrorKind, Result};

const MAX_SEEDS: u64 = 100;
/// The entries of a data folder that some table reads, besides suites named `curi-...`.
const DATA_ENTRIES: [&str; 5] = ["suites", "relkp", "curi", "coco", "alien"];

ostend_base::options! {
    /// How [`reproduce`] works. Start from the default and set fields.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct ReproduceOptions {
        /// A folder with any of suites/, curi/, coco/ and alien/ [default: generate what can be].
        pub data: Option<PathBuf> = path("FOLDER"),
        /// One seed, three suites, few tasks and little training: a check that everything runs.
        pub quick: bool = switch(),
        /// How many seeds; more can be added to an earlier run [default: 3].
        pub seeds: Option<u64> = number::<u64>("N"),
        /// Measure only the cells whose row and column headings have all these words.
        pub only: Vec<String> = text("WORDS").with_commas(),
        /// The most training and test tasks of a suite [default: all of the data's, or 100,100].
        pub tasks: Option<(usize, usize)> = pair("TRAIN,TEST").under("Sizes"),
        /// The pix2code vocabulary's work for a task in a round of training [default: 7000000].
        pub train_budget: Option<u64> = number::<u64>("N").under("Sizes"),
        /// Its work for a test task [default: 20000000].
        pub test_budget: Option<u64> = number::<u64>("N").under("Sizes"),
        /// Its rounds of training [default: 10].
        pub rounds: Option<usize> = number::<usize>("N").under("Sizes"),
        /// CURI-B's training steps [default: 1000].
        pub steps: Option<usize> = number::<usize>("N").under("Sizes"),
    }
    {
        /// The tables by name; with none, all of [`tables`].
        pub tables: Vec<String>,
    }
}

/// The name and the title of each table that [`reproduce`] can make.
pub fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    EXPERIMENTS.iter().map(|experiment| (experiment.name, experiment.title))
}

/// Measures tables of the Pix2Code and alien figures papers, and writes each into `folder` as Markdown, JSON and SVG.
///
/// Each figure is kept as soon as it is measured, so a second call with the same folder and sizes goes on from there.
pub fn reproduce(folder: impl AsRef<Path>, options: &ReproduceOptions, control: &Control) -> Result<Vec<Table>> {
    let (folder, plan) = (folder.as_ref(), options.plan()?);
    let experiments = options.experiments(&plan)?;
    let seeds = options.seeds.unwrap_or(if plan.quick { 1 } else { 3 });
    let mut run = Run::open(folder, plan.clone(), seeds)?;
    let laboratory = Laboratory::new(folder, plan, control);
    let (mut tables, mut failures) = (Vec::new(), Vec::new());
    for experiment in experiments {
        let pending = run.pending(experiment, &options.only);
        for (done, (trial, seed)) in pending.iter().enumerate() {
            control.note(format_args!("{} {}/{}: {trial}, seed {seed}", experiment.name, done + 1, pending.len()));
            let figures = laboratory.measure(trial, *seed);
            // Interrupted work may return its best so far, which is no figure to keep.
            if control.is_cancelled() {
                return Err(Error::new(ErrorKind::Cancelled, "interrupted; the same command goes on from here"));
            }
            match figures {
                Ok(figures) => run.record(trial, *seed, figures)?,
                // A download that fails in the night should not cost the other tables.
                Err(error) if error.kind() == ErrorKind::Extractor => {
                    control.warn(format_args!("{trial}, seed {seed}, is left out: {error}"));
                    failures.push(error);
                }
                Err(error) => return Err(error),
            }
            run.write(experiment)?;
        }
        tables.push(run.write(experiment)?);
    }
    let Some(first) = failures.first() else { return Ok(tables) };
    let (count, folder) = (failures.len(), folder.display());
    let message =
        format!("the tables in {folder} lack {count} of their trials, which the same command tries again: {first}");
    Err(Error::new(ErrorKind::Extractor, message))
}

impl ReproduceOptions {
    fn plan(&self) -> Result<Plan> {
        let counts = [
            ("tasks", self.tasks.map(|(train, test)| train.min(test) as u64)),
            ("train-budget", self.train_budget),
            ("test-budget", self.test_budget),
            ("rounds", self.rounds.map(|rounds| rounds as u64)),
            ("steps", self.steps.map(|steps| steps as u64)),
        ];
        if let Some((name, _)) = counts.iter().find(|(_, count)| *count == Some(0)) {
            return Err(Error::setting(format!("--{name} must be at least 1")));
        } else if self.seeds.is_some_and(|seeds| !(1..=MAX_SEEDS).contains(&seeds)) {
            return Err(Error::setting(format!("--seeds must be from 1 to {MAX_SEEDS}")));
        }
        let usual = Plan::new(self.data.as_deref().map(data_folder).transpose()?, self.quick);
        Ok(Plan {
            tasks: self.tasks.map(Into::into).or(usual.tasks),
            train_budget: self.train_budget.unwrap_or(usual.train_budget),
            test_budget: self.test_budget.unwrap_or(usual.test_budget),
            rounds: self.rounds.unwrap_or(usual.rounds),
            steps: self.steps.unwrap_or(usual.steps),
            ..usual
        })
    }

    fn experiments(&self, plan: &Plan) -> Result<Vec<&'static Experiment>> {
        let named = |name: &String| {
            let names = || tables().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            let found = EXPERIMENTS.iter().find(|experiment| experiment.name == name);
            found.ok_or_else(|| Error::setting(format!("there is no table `{name}`; choose from {}", names())))
        };
        let mut chosen = self.tables.iter().map(named).collect::<Result<Vec<_>>>()?;
        if chosen.is_empty() {
            chosen.extend(&EXPERIMENTS);
        }
        if !self.only.is_empty() {
            chosen.retain(|experiment| !experiment.trials(plan, &self.only).is_empty());
        }
        if chosen.is_empty() {
            let words = self.only.join("`, `");
            return Err(Error::setting(format!(
                "no cell's headings have `{words}`; give words such as `curi-iid` or `CURI-B`"
            )));
        }
        Ok(chosen)
    }
}

/// The folder's full path. One with nothing to read is a mistake, which generated data would hide.
fn data_folder(folder: &Path) -> Result<PathBuf> {
    let unreadable = |error| ostend_scene::Error::reading(folder, &error);
    let is_data = |name: &str| DATA_ENTRIES.contains(&name) || name.starts_with("curi-");
    if !folder.read_dir().map_err(unreadable)?.flatten().any(|entry| is_data(&entry.file_name().to_string_lossy())) {
        let cure = format!("name a folder with any of {}, or leave out --data", DATA_ENTRIES.join("/, ") + "/");
        return Err(ostend_scene::Error::new(folder, "holds none of the papers' data").cure(cure).into());
    }
    Ok(folder.canonicalize().map_err(unreadable)?)
}
