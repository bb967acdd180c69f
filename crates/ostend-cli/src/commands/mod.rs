//! One file for each subcommand: its `Args`, and `Args::run`, which calls the `ostend` crate and prints the result.

mod alien;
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

use crate::Exit;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Learn(learn::Args),
    Classify(classify::Args),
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
    Extractor(extractor::Args),
    Alien(alien::Args),
    Cache(cache::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        match self {
            Self::Demo(args) => args.run(console),
            Self::Learn(args) => args.run(console),
            Self::Classify(args) => args.run(console),
            Self::Explain(args) => args.run(console),
            Self::Rule(args) => args.run(console),
            Self::Suggest(args) => args.run(console),
            Self::Serve(args) => args.run(console),
            Self::Extract(args) => args.run(console),
            Self::Evaluate(args) => args.run(console),
            Self::Train(args) => args.run(console),
            Self::Library(args) => args.run(console),
            Self::Generate(args) => args.run(console),
            Self::Reproduce(args) => args.run(console),
            Self::Extractor(args) => args.run(console),
            Self::Alien(args) => args.run(console),
            Self::Cache(args) => args.run(console),
            Self::Completions(args) => args.run(),
        }
    }
}
