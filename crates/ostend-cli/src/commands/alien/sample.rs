//! `ostend alien sample`

use std::path::PathBuf;

use ostend::alien::{SampleOptions, Style};

use super::options::{ModelArgs, TrialArgs};
use crate::console::Console;
use crate::given::Given;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien sample --primitives 0,4,6,7 --examples AA0+0 BB1+90 CC0+0 --model drawing --out new.svg
  ostend alien sample --primitives 0,4,6,7 --program 'rotations(has(A))' --count 6";

/// Make new figures of the concept behind some examples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    trial: TrialArgs,

    /// The figures shown; repeats count
    #[arg(long, num_args = 0.., value_name = "TOKEN", value_delimiter = ',')]
    examples: Vec<String>,

    /// Sample from this program, with no examples
    #[arg(long, conflicts_with = "examples")]
    program: Option<String>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    given: Given<SampleOptions>,

    /// Also draw them in this .svg or .png file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut options = self.given.options()?;
        options.model = self.model.load()?;

        let universe = self.trial.universe()?;
        let sample = match &self.program {
            Some(program) => universe.sample_program(program, &options)?,
            None => universe.sample(&self.examples, &options)?,
        };
        console.warn(&sample.warnings);
        if let Some(path) = self.out {
            let tokens: Vec<_> = sample.figures.iter().map(|(token, _)| token).collect();
            let mut style = Style::default();
            style.captions = true;
            universe.draw(&tokens, &style)?.save(path)?;
        }
        if self.json {
            return Ok(print_json(&sample)?);
        }
        Ok(sample.figures.iter().try_for_each(|(token, _)| print(token))?)
    }
}
