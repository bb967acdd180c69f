//! `ostend audit`

use std::path::PathBuf;

use ostend::{Loader, check_output};

use crate::console::Console;
use crate::options::{InputArgs, input_path};
use crate::output::{cell, print, print_json};

const EXAMPLES: &str = "Examples:
  ostend audit instances.json --report audit.html
  ostend audit labels/ --json

Each line gives a score from 0 to 1, the image's id and what is odd, the worst first.";

/// Find what nearly always holds of some annotations, and list the exceptions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Annotations in any format, or a scene file; - is standard input
    #[arg(value_name = "ANNOTATIONS", value_parser = input_path())]
    input: PathBuf,

    /// Also write a page with a picture of each of the worst findings
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,

    /// Print a line of JSON for each finding
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: InputArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        self.report
            .iter()
            .try_for_each(|report| check_output(report, self.source.given.paths().chain([self.input.clone()])))?;
        let control = console.control()?;
        let dataset = Loader::new(&self.source.given.options()?, &control)?.read(&self.input)?;
        let audit = ostend::audit(&dataset, &control)?;
        self.report.map(|path| audit.save(path)).transpose()?;
        console.clear();
        for finding in audit.findings() {
            match self.json {
                true => print_json(finding)?,
                false => print(format_args!("{:.2}\t{}\t{}", finding.score, cell(&finding.id), cell(&finding.why)))?,
            }
        }
        console.note(format_args!("findings: {}, in {} images", audit.findings().len(), dataset.len()));
        Ok(())
    }
}
