//! `ostend alien count`

use super::options::{ModelArgs, TrialArgs};
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien count --primitives 0,4,6,7";

/// Count a trial's shapes, figures and hypotheses
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    trial: TrialArgs,

    #[command(flatten)]
    model: ModelArgs,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let counts = self.trial.universe()?.counts(&self.model.load()?);
        if self.json {
            return Ok(print_json(&counts)?);
        }
        for (things, [one, two, three]) in [("shapes", counts.shapes), ("figures", counts.figures)] {
            print(format_args!("{things} of 1, 2 and 3 parts: {one}, {two}, {three}"))?;
        }
        Ok(print(format_args!("distinct extensions: {}\nprior mass kept: {:.6}", counts.extensions, counts.mass_kept))?)
    }
}
