//! `ostend cache`

use indicatif::DecimalBytes;
use ostend::Cache;
use serde_json::json;

use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend cache
  ostend cache clear

The variable OSTEND_CACHE_DIR moves the cache.";

/// Show or clear the cache of objects found in images
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to do
    #[arg(value_enum, default_value = "show")]
    action: Action,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    /// Say where the cache is and how much it holds
    Show,
    /// Remove every entry
    Clear,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let cache = Cache::open()?;
        let (verb, usage) = match self.action {
            Action::Show => ("holds", cache.usage()?),
            Action::Clear => ("cleared", cache.clear()?),
        };
        let folder = cache.folder().display().to_string();
        if self.json {
            print_json(&json!({"folder": folder, "entries": usage.entries, "bytes": usage.bytes}))?;
        } else {
            print(format_args!("{folder}: {verb} {} extractions, {}", usage.entries, DecimalBytes(usage.bytes)))?;
        }
        Ok(())
    }
}
