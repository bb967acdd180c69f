//! `ostend reproduce`

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use ostend::ReproduceOptions;

use crate::given::Given;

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

    #[command(flatten)]
    given: Given<ReproduceOptions>,

    /// Print a line of JSON for each table
    #[arg(long)]
    json: bool,
}

fn table_names() -> PossibleValuesParser {
    PossibleValuesParser::new(ostend::tables().map(|(name, title)| PossibleValue::new(name).help(title)))
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut options = self.given.options()?;
        options.tables = self.tables;
        let tables = ostend::reproduce(&self.out, &options, &console.control()?)?;
        console.clear();
        tables.iter().try_for_each(|table| if self.json { print_json(table) } else { print(table) })?;
        console.note(format_args!("The tables and their plots are in {}", self.out.display()));
        Ok(())
    }
}
