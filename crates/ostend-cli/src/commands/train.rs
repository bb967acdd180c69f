//! `ostend train`

use std::path::PathBuf;
use std::time::Instant;

use ostend::TrainOptions;
use serde_json::json;

use crate::console::Console;
use crate::given::Given;
use crate::options::LearnArgs;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend train suite/train --out model/
  ostend train suite/train --out model/ --vocabulary pix2code --total-time 1800
  ostend train suite/train --out model/ --resume --rounds 6
  ostend evaluate suite/test --model model/

The model is saved after each round. Ctrl-C keeps the last whole round.";

/// Learn a library, weights and a recognition network from many tasks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("out", |flag| flag.short('o').required(true)))]
pub struct Args {
    /// A folder whose support/ has one entry for each task
    suite: PathBuf,

    #[command(flatten)]
    training: Given<TrainOptions>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    learning: LearnArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (control, start) = (console.control()?, Instant::now());
        let mut options = self.training.options()?;
        let out = options.out.clone().unwrap_or_default();
        let (loader, learning) = self.learning.open(options.checkpoint()?, &control)?;
        let tasks = loader.read_suite(&self.suite)?;
        options.total_time = options.total_time.map(|time| time.saturating_sub(start.elapsed()));
        let model = ostend::train(&tasks, &learning, &options, &control)?;

        let (summary, seconds) = (model.summary()?, start.elapsed().as_secs_f64());
        let (solved, tasks, entries, k) = (summary.solved, summary.tasks, summary.entries.len(), summary.k);
        if self.json {
            let rounds = model.rounds();
            print_json(&json!({
                "tasks": tasks, "solved": solved, "entries": entries, "k": k, "rounds": rounds, "seconds": seconds
            }))?;
        } else {
            let (plot, out) = (out.join("training.svg"), out.display());
            print(format_args!(
                "Solved       {solved} of {tasks} tasks\nEntries      {entries}; `ostend library show {out}` lists them\n\
                 Negatives    worth {k} random ones\nRounds       {}, plotted in {}\nTime         {seconds:.1} s",
                model.rounds().len(),
                plot.display()
            ))?;
        }
        Ok(())
    }
}
