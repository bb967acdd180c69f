//! `ostend learn`

use std::path::PathBuf;
use std::time::Instant;

use ostend::{Report, Summary, check_output};
use serde::Serialize;

use crate::console::Console;
use crate::options::{LearnArgs, input_path};
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend learn photos/ --out rule.json --report rule.html
  ostend learn sites/ --objects 'person, hard hat' --out rule.json
  ostend learn good-boards.json --inspect --out checklist.json
  ostend learn labels.csv --annotations instances.json --forbid count --out rule.json

Ctrl-C stops the search and keeps the best rule so far.";

/// Learn the rule that separates labelled examples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder with true/ and false/ or a folder for each class, a CSV of image,label, a task file or a scene file
    #[arg(value_parser = input_path())]
    examples: PathBuf,

    /// Where to write the rule
    #[arg(long, short, value_name = "RULE")]
    out: PathBuf,

    /// Also write a page with the rule, its rivals and the examples
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    learning: LearnArgs,
}

#[derive(Serialize)]
struct Learnt {
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let inputs = || self.learning.paths().chain([self.examples.clone()]);
        check_output(&self.out, inputs())?;
        self.report.iter().try_for_each(|report| check_output(report, inputs().chain([self.out.clone()])))?;

        let (control, start) = (console.control()?, Instant::now());
        let (loader, options) = self.learning.open(None, &control)?;
        let examples =
            if options.inspect { loader.read(&self.examples) } else { loader.read_examples(&self.examples) }?;
        let reading = start.elapsed().as_secs_f64();
        let rule = ostend::learn(&examples, &options, &control)?;
        let seconds = start.elapsed().as_secs_f64();
        let report = |path| {
            let mut report = Report::new(&rule);
            options.pool.iter().for_each(|pool| report.find_pictures_in(pool));
            report.add(&examples, &rule.classify(&examples, &control)?);
            report.save(path)
        };
        // A result that cannot be stored is still printed.
        let saved = rule.save(&self.out).and_then(|()| self.report.iter().try_for_each(report));

        if self.json {
            print_json(&Learnt { summary: rule.summary(), seconds })?;
        } else {
            let (searching, work) = (seconds - reading, if rule.reads_photos() { "look and search" } else { "search" });
            print(format_args!("{}\nTime         {reading:.2} s to read, {searching:.2} s to {work}", rule.summary()))?;
        }
        Ok(saved?)
    }
}
