//! `ostend train`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ostend::TrainOptions;
use serde_json::json;

use crate::Exit;
use crate::console::Console;
use crate::options::{LearnArgs, seconds};
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend train suite/train --out model/
  ostend train suite/train --out model/ --vocabulary pix2code --total-time 1800
  ostend train suite/train --out model/ --resume --rounds 6
  ostend evaluate suite/test --model model/

The model is saved after each round. Ctrl-C keeps the last whole round.";

/// Learn a library, weights and a recognition network from many tasks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder whose support/ has one entry for each task
    suite: PathBuf,

    /// The folder to write the model to
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,

    /// The time for the whole of training
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    total_time: Option<Duration>,

    /// How many rounds the model will have had in all [default: 4, or 10 for pix2code]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,

    /// Go on from the model in DIR
    #[arg(long)]
    resume: bool,

    /// Learn no library entries
    #[arg(long)]
    no_library: bool,

    /// Train no recognition network
    #[arg(long)]
    no_network: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    learning: LearnArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        let (control, start) = (console.control()?, Instant::now());
        let mut options = TrainOptions::default();
        (options.out, options.resume) = (Some(self.out.clone()), self.resume);
        (options.no_library, options.no_network) = (self.no_library, self.no_network);
        options.rounds = self.rounds.map(usize::from);
        let (loader, learning) = self.learning.open_from(options.checkpoint()?, &control)?;
        let tasks = loader.read_suite(&self.suite)?;
        options.total_time = self.total_time.map(|time| time.saturating_sub(start.elapsed()));
        let model = ostend::train(&tasks, &learning, &options, &control)?;

        let (summary, seconds) = (model.summary()?, start.elapsed().as_secs_f64());
        let (solved, tasks, entries, k) = (summary.solved, summary.tasks, summary.entries.len(), summary.k);
        if self.json {
            let rounds = model.rounds();
            print_json(&json!({
                "tasks": tasks, "solved": solved, "entries": entries, "k": k, "rounds": rounds, "seconds": seconds
            }))?;
        } else {
            let out = self.out.display();
            print(format_args!(
                "Solved       {solved} of {tasks} tasks\nEntries      {entries}; `ostend library show {out}` lists them\n\
                 Negatives    worth {k} random ones\nRounds       {}, plotted in {}\nTime         {seconds:.1} s",
                model.rounds().len(),
                self.out.join("training.svg").display()
            ))?;
        }
        Ok(Exit::Success)
    }
}
