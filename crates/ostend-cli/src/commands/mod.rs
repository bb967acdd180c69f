//! One file for each subcommand: its `Args`, and `Args::run`, which calls the `ostend` crate and prints the result.

mod cache;
mod completions;

use crate::Exit;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    Cache(cache::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        match self {
            Self::Cache(args) => args.run(console),
            Self::Completions(args) => args.run(),
        }
    }
}
