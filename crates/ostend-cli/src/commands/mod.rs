//! One file for each subcommand: its `Args`, and `Args::run`, which calls the `ostend` crate and prints the result.

mod alien;
mod audit;
mod cache;
mod classify;
mod completions;
mod demo;
mod evaluate;
mod explain;
mod extract;
mod extractor;
mod generate;
mod learn;
mod library;
mod reproduce;
mod rule;
mod serve;
mod suggest;
mod train;

use clap::{CommandFactory, Parser};

use crate::console::Console;
use crate::exit::Exit;

const EXAMPLES: &str = "Examples:
  ostend demo                                 draw a small task and learn it
  ostend learn examples/ --out rule.json      examples/ holds true/ and false/
  ostend classify rule.json photos/ --why     label new images and say why";

/// Learns a short readable rule from a few labelled images.
#[derive(Parser)]
#[command(name = "ostend", bin_name = "ostend", version, after_help = EXAMPLES, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "General")]
    threads: Option<u16>,

    /// Show no progress and no notes
    #[arg(long, short, global = true, help_heading = "General")]
    pub quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Demo(demo::Args),
    Learn(learn::Args),
    Classify(classify::Args),
    Audit(audit::Args),
    Explain(explain::Args),
    Rule(rule::Args),
    Suggest(suggest::Args),
    Serve(serve::Args),
    Extract(extract::Args),
    Evaluate(evaluate::Args),
    Train(train::Args),
    Library(library::Args),
    Generate(generate::Args),
    Reproduce(reproduce::Args),
    #[command(subcommand)]
    Extractor(extractor::Command),
    #[command(subcommand)]
    Alien(alien::Command),
    Cache(cache::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        match self.command {
            Command::Demo(args) => args.run(console),
            Command::Learn(args) => args.run(console),
            Command::Classify(args) => return args.run(console),
            Command::Audit(args) => args.run(console),
            Command::Explain(args) => args.run(console),
            Command::Rule(args) => args.run(console),
            Command::Suggest(args) => args.run(console),
            Command::Serve(args) => args.run(console),
            Command::Extract(args) => args.run(console),
            Command::Evaluate(args) => args.run(console),
            Command::Train(args) => args.run(console),
            Command::Library(args) => args.run(),
            Command::Generate(args) => args.run(console),
            Command::Reproduce(args) => args.run(console),
            Command::Extractor(args) => args.run(console),
            Command::Alien(args) => args.run(console),
            Command::Cache(args) => args.run(),
            Command::Completions(args) => args.run(Self::command()),
        }?;
        Ok(Exit::Success)
    }
}
