//! `ostend alien draw`

use std::path::PathBuf;

use ostend::alien::Style;

use super::options::TrialArgs;
use crate::given::Given;
use crate::output::print;

const EXAMPLES: &str = "Examples:
  ostend alien draw --primitives 0,4,6,7 AB1+90 --plain --out stimulus.png
  ostend alien draw --primitives 0,4,6,7 --program 'rotations(any(A, B))' --captions --out sheet.svg";

/// Draw figures as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The figures
    #[arg(value_name = "TOKEN", required_unless_present = "program", value_delimiter = ',')]
    tokens: Vec<String>,

    #[command(flatten)]
    trial: TrialArgs,

    /// Draw every figure of this program
    #[arg(long, conflicts_with = "tokens")]
    program: Option<String>,

    /// The .svg or .png file to write [default: print SVG]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    style: Given<Style>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let universe = self.trial.universe()?;
        let tokens = self.program.map_or(Ok(self.tokens), |program| universe.extension(&program))?;

        let picture = universe.draw(&tokens, &self.style.options()?)?;
        match self.out {
            Some(path) => picture.save(path)?,
            None => print(picture.svg().trim_end())?,
        }
        Ok(())
    }
}
