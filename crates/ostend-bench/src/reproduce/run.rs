//! The state of a run in its folder: what is still to measure, and the tables so far.

use std::path::{Path, PathBuf};

use ostend_scene::{write_atomic, write_atomic_with};

use super::catalogue::Design;
use super::journal::Journal;
use super::{Experiment, Figures, Plan, Table, Trial, plot};
use crate::Result;

const QUICK: &str = "A quick run: too few tasks and too little training to stand beside a published figure.";

/// A run in one output folder.
pub struct Run {
    folder: PathBuf,
    plan: Plan,
    seeds: u64,
    journal: Journal,
}

impl Run {
    /// Starts in a new or empty folder, or goes on from an earlier run of the same plan.
    pub fn open(folder: &Path, plan: Plan, seeds: u64) -> Result<Self> {
        Ok(Self { folder: folder.to_owned(), journal: Journal::open(folder, &plan)?, plan, seeds })
    }

    /// The trials and seeds that a table still lacks.
    pub fn pending(&self, experiment: &Experiment, only: &[String]) -> Vec<(Trial, u64)> {
        let all = experiment.trials(&self.plan, only).into_iter();
        let seeded = all.flat_map(|trial| (0..self.seeds).map(move |seed| (trial.clone(), seed)));
        seeded.filter(|(trial, seed)| self.journal.get(trial, *seed).is_none()).collect()
    }

    /// Keeps a trial's figures.
    pub fn record(&mut self, trial: &Trial, seed: u64, figures: Figures) -> Result<()> {
        Ok(self.journal.add(trial, seed, figures)?)
    }

    /// Writes a table from the figures so far, as Markdown, JSON and SVG.
    pub fn write(&self, experiment: &Experiment) -> Result<Table> {
        let mut design = (experiment.design)(&self.plan);
        design.notes.extend(source(&design).map(str::to_owned));
        design.notes.extend((self.plan.quick && !design.rows.is_empty()).then(|| QUICK.to_owned()));
        let table = Table::new(experiment, &design, &self.journal, self.seeds);
        let path = |extension| self.folder.join(experiment.name).with_extension(extension);
        write_atomic(path("md"), table.to_string())?;
        write_atomic_with(path("json"), |out| Ok(serde_json::to_writer_pretty(out, &table)?))?;
        if !table.rows.is_empty() {
            write_atomic_with(path("svg"), |out| out.write_all(plot::svg(&table)?.as_bytes()))?;
        }
        Ok(table)
    }
}

impl Experiment {
    /// The distinct trials of the cells whose row and column headings, between them, have all these words.
    pub fn trials(&self, plan: &Plan, only: &[String]) -> Vec<Trial> {
        let (design, mut trials) = ((self.design)(plan), Vec::new());
        for row in design.rows {
            for (cell, column) in row.cells.into_iter().zip(&design.columns) {
                let headings = format!("{} {column}", row.name).to_lowercase();
                let words = || headings.split([' ', ',']);
                let is_chosen = only.iter().all(|wanted| words().any(|word| word == wanted.to_lowercase()));
                for trial in cell.trials.into_iter().filter(|_| is_chosen) {
                    if !trials.contains(&trial) {
                        trials.push(trial);
                    }
                }
            }
        }
        trials
    }
}

/// Says whose test tasks a table has.
fn source(design: &Design) -> Option<&'static str> {
    let trials = design.rows.iter().flat_map(|row| &row.cells).flat_map(|cell| &cell.trials);
    let given = trials.filter_map(|trial| match trial {
        Trial::Rules { test, .. } | Trial::Baseline { test, .. } => Some(test.is_given()),
        _ => None,
    });
    let given: Vec<bool> = given.collect();
    match (given.contains(&true), given.contains(&false)) {
        (true, true) => Some("The test tasks are those of `--data` where it has them, and else generated."),
        (true, false) => Some("The test tasks are those of `--data`."),
        (false, true) => Some("The test tasks are generated."),
        (false, false) => None,
    }
}
