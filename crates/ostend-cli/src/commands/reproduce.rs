//! `ostend reproduce`

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use ostend::ReproduceOptions;

use super::generate::pair;
use crate::Exit;
use crate::console::Console;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend reproduce --quick --out quick                     every table, small, in minutes
  ostend reproduce annotations --only relational           two columns of one table
  ostend reproduce curi-eg curi-hans                       two tables; run it again to resume
  ostend reproduce coco alien --data data --out on-data    tables that need data of yours";

/// Run the papers' experiments again, and write their tables as Markdown, JSON and plots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The tables to make [default: all, which takes days]
    #[arg(value_name = "TABLE", value_parser = table_names())]
    tables: Vec<String>,

    /// A new or empty folder, or that of an earlier run to go on with
    #[arg(long, value_name = "FOLDER", default_value = "reproduction")]
    out: PathBuf,

    /// A folder with any of suites/, curi/, coco/ and alien/ [default: generate what can be]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,

    /// One seed, three suites, few tasks and little training: a check that everything runs
    #[arg(long)]
    quick: bool,

    /// How many seeds; more can be added to an earlier run [default: 3]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,

    /// Measure only the cells whose row and column headings have all these words
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    only: Vec<String>,

    /// Print a line of JSON for each table
    #[arg(long)]
    json: bool,

    /// The most training and test tasks of a suite [default: all of --data's, or 100,100]
    #[arg(long, value_name = "TRAIN,TEST", value_parser = pair, help_heading = "Sizes")]
    tasks: Option<(usize, usize)>,

    /// The pix2code vocabulary's work for a task in a round of training [default: 7000000]
    #[arg(long, value_name = "N", help_heading = "Sizes")]
    train_budget: Option<u64>,

    /// Its work for a test task [default: 20000000]
    #[arg(long, value_name = "N", help_heading = "Sizes")]
    test_budget: Option<u64>,

    /// Its rounds of training [default: 10]
    #[arg(long, value_name = "N", help_heading = "Sizes")]
    rounds: Option<usize>,

    /// CURI-B's training steps [default: 1000]
    #[arg(long, value_name = "N", help_heading = "Sizes")]
    steps: Option<usize>,
}

fn table_names() -> PossibleValuesParser {
    PossibleValuesParser::new(ostend::tables().map(|(name, title)| PossibleValue::new(name).help(title)))
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        let mut options = ReproduceOptions::default();
        options.tables = self.tables;
        options.data = self.data;
        options.quick = self.quick;
        options.seeds = self.seeds;
        options.only = self.only;
        options.tasks = self.tasks;
        options.train_budget = self.train_budget;
        options.test_budget = self.test_budget;
        options.rounds = self.rounds;
        options.steps = self.steps;
        let tables = ostend::reproduce(&self.out, &options, &console.control()?)?;
        console.clear();
        tables.iter().try_for_each(|table| if self.json { print_json(table) } else { print(table) })?;
        console.note(format_args!("The tables and their plots are in {}", self.out.display()));
        Ok(Exit::Success)
    }
}
