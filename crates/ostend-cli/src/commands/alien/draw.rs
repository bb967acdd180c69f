//! `ostend alien draw`

use std::path::PathBuf;

use ostend::alien::Style;

use super::options::TrialArgs;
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

    /// Black outlines on white, as people saw them
    #[arg(long)]
    plain: bool,

    /// Write each figure's token under it (SVG only)
    #[arg(long)]
    captions: bool,

    /// Pixels for each cell
    #[arg(long, value_name = "N", default_value_t = Style::default().scale)]
    scale: u32,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let universe = self.trial.universe()?;
        let tokens = self.program.map_or(Ok(self.tokens), |program| universe.extension(&program))?;
        let mut style = Style::default();
        (style.plain, style.captions, style.scale) = (self.plain, self.captions, self.scale);
        let picture = universe.draw(&tokens, &style)?;
        match self.out {
            Some(path) => picture.save(path)?,
            None => print(picture.svg().trim_end())?,
        }
        Ok(())
    }
}
