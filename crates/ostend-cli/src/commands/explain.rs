//! `ostend explain`

use std::path::PathBuf;

use ostend::Rule;

use crate::Exit;
use crate::console::Console;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend explain rule.json";

/// Show a rule in English, with its rivals and the doubts about it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file
    rule: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, _: &Console) -> anyhow::Result<Exit> {
        let summary = Rule::load(&self.rule)?.summary();
        if self.json { print_json(&summary) } else { print(format_args!("{summary:#}")) }?;
        Ok(Exit::Success)
    }
}
