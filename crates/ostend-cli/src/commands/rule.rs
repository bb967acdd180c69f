//! `ostend rule`

use std::path::PathBuf;

use ostend::{Loader, Rule, RuleOptions, check_output};

use crate::console::Console;
use crate::given::Given;
use crate::options::{InputArgs, score};
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend rule 'every x: shape(x) = circle' --extractor shapes --out rule.json
  ostend rule 'every x: class(x) = person -> some y: class(y) = helmet and overlaps(x, y)' \\
      --annotations instances.json --out helmets.json
  ostend rule 'shows(\"a cracked tile\" over \"a plain tile\")' --out cracks.json

With --schema, --annotations or --extractor, the rule's names are checked at once.";

/// Write a rule of your own to a rule file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule, in the readable form or as an s-expression
    text: String,

    /// Where to write the rule
    #[arg(long, short, value_name = "RULE")]
    out: PathBuf,

    /// Ignore a detector's boxes under this score [default: the extractor's own]
    #[arg(long, value_name = "SCORE", value_parser = score)]
    score_threshold: Option<f32>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Language")]
    language: Given<RuleOptions>,

    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        check_output(&self.out, self.input.given.paths().chain(self.language.paths()))?;
        let mut options = RuleOptions::for_loader(&Loader::new(&self.input.given.options()?, &console.control()?)?);
        let language = self.language.options()?;
        (options.vocabulary, options.definitions, options.from) =
            (language.vocabulary, language.definitions, language.from);
        let mut rule = Rule::parse(&self.text, &options)?;
        self.score_threshold.map(|threshold| rule.set_score_threshold(threshold)).transpose()?;
        rule.save(&self.out)?;
        if rule.schema().is_none() && !rule.reads_photos() {
            console.note("note: with no --schema, --annotations or --extractor, names are checked only by `classify`");
        }
        Ok(if self.json { print_json(&rule.summary()) } else { print(rule.summary()) }?)
    }
}
