//! `ostend suggest`

use std::path::PathBuf;

use ostend::{Loader, Rule, Suggestion};

use crate::console::Console;
use crate::options::InputArgs;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend suggest rule.json unlabelled/
  ostend suggest rule.json unlabelled/ --count 20 --json

Label what it lists, add that to the examples, and learn again.";

/// Find the unlabelled images whose labels would tell most
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file that `learn` wrote
    rule: PathBuf,

    /// The images or scenes to choose from
    pool: PathBuf,

    /// How many to list at most
    #[arg(long, short = 'n', value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,

    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: InputArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (rule, control) = (Rule::load(&self.rule)?, console.control()?);
        let pool = Loader::for_rule(&rule, &self.source.given.options()?, &control)?.read_pool(&self.pool)?;
        let suggestions = rule.suggest(&pool, self.count.into(), &control)?;
        if suggestions.is_empty() {
            console.say(format_args!("No rival disagrees with the rule on any of these {} scenes.", pool.len()));
        }
        for suggestion in &suggestions {
            if self.json { print_json(suggestion) } else { print(text(suggestion)) }?;
        }
        Ok(())
    }
}

fn text(Suggestion { id, class, bits, if_true, if_false, probability, .. }: &Suggestion) -> String {
    let (yes, no) = class.as_ref().map_or(("true".into(), "false".into()), |it| (it.clone(), format!("not {it}")));
    if if_true == if_false {
        return format!("{id} ({bits:.2} bits): {:.0}% {yes}", 100.0 * probability);
    }
    format!("{id} ({bits:.2} bits)\n  if {yes}: {if_true}\n  if {no}: {if_false}")
}
