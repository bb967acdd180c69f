//! One file for each subcommand: its `Args`, and `Args::run`, which calls the `ostend` crate and prints the result.

mod cache;
mod completions;
mod generate;

use crate::Exit;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    Generate(generate::Args),
    Cache(cache::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        match self {
            Self::Generate(args) => args.run(console),
            Self::Cache(args) => args.run(console),
            Self::Completions(args) => args.run(),
        }
    }
}
