//! `ostend alien`

mod compare;
mod count;
mod draw;
mod fit;
mod models;
mod options;
mod predict;
mod sample;

use crate::console::Console;

const EXAMPLES: &str = "Examples:
  ostend alien predict --primitives 0,4,6,7 --examples AA0+0 BB1+90 CC0+0 --tests DD0+0 AB0+0
  ostend alien draw --primitives 0,4,6,7 AB1+90 --out figure.svg
  ostend alien compare answers.csv --folds 5 --out plots

The token AB1+90 is B joined to A by attachment 1, counted from 0, all turned 90 degrees anticlockwise.";

/// Model how people generalise from a few figures built of parts
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    Predict(predict::Args),
    Draw(draw::Args),
    Sample(sample::Args),
    Fit(fit::Args),
    Compare(compare::Args),
    Models(models::Args),
    Count(count::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::Predict(args) => args.run(console),
            Self::Draw(args) => args.run(),
            Self::Sample(args) => args.run(console),
            Self::Fit(args) => args.run(console),
            Self::Compare(args) => args.run(console),
            Self::Models(args) => args.run(),
            Self::Count(args) => args.run(),
        }
    }
}
