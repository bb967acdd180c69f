//! `ostend evaluate`

use std::path::PathBuf;

use ostend::{Evaluation, TaskScore};

use crate::console::Console;
use crate::options::LearnArgs;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend demo task && ostend evaluate task
  ostend evaluate suite/test --pool suite/train --json

Scores are balanced accuracies on query/, from 0 to 100.";

/// Learn each task of a suite and score its rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder with support/ and query/, which have one entry of the same name for each task
    suite: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    learning: LearnArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (loader, options) = self.learning.open(None, &console.control()?)?;
        let evaluation = ostend::evaluate(&self.suite, &loader, &options)?;
        Ok(if self.json { print_json(&evaluation) } else { print(table(&evaluation)) }?)
    }
}

fn table(evaluation: &Evaluation) -> String {
    let Evaluation { balanced_accuracy, acc_all, acc_solved, solved, calibration_error, cpu_seconds, tasks, .. } =
        evaluation;
    let width = tasks.iter().map(|task| task.name.chars().count()).max().unwrap_or(0).max(4);
    let row = |TaskScore { name, rule, balanced_accuracy, solved, cpu_seconds, .. }: &TaskScore| {
        let (fits, rule) = (if *solved { "yes" } else { "no" }, rule.replace('\n', "; "));
        format!("{name:width$}  {balanced_accuracy:5.1}  {fits:4}  {:8.1}  {rule}\n", 1e3 * cpu_seconds)
    };
    format!(
        "{:width$}  score  fits    CPU ms  rule\n{}\n\
         tasks              {}\n\
         balanced accuracy  {balanced_accuracy:.1}\n\
         Acc@all            {acc_all:.1}\n\
         Acc@solved         {acc_solved:.1}\n\
         solved             {solved:.1}%\n\
         calibration error  {calibration_error:.3}\n\
         CPU time a task    {:.1} ms",
        "task",
        tasks.iter().map(row).collect::<String>(),
        tasks.len(),
        1e3 * cpu_seconds
    )
}
