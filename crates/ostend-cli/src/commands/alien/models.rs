//! `ostend alien models`

use std::path::PathBuf;

use ostend::alien::Model;

use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien models
  ostend alien models mixture";

/// List the bundled models, or one model's parameters
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A bundled model or a model file
    model: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(source) = self.model else {
            let names: Vec<_> = Model::bundled().collect();
            return Ok(if self.json { print_json(&names) } else { print(names.join("\n")) }?);
        };
        let settings = Model::load(source)?.settings();
        if self.json {
            return Ok(print_json(&settings)?);
        }
        for setting in settings {
            let state = if setting.free { "free" } else { "fixed" };
            print(format_args!("{:13}{:7.3}  {state:7}{}", setting.name, setting.value, setting.meaning))?;
        }
        Ok(())
    }
}
