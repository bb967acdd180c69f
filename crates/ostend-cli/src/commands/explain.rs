//! `ostend explain`

use std::path::PathBuf;
use std::time::Duration;

use ostend::{LanguageModel, Paraphrase, Rule, Summary};
use serde::Serialize;

use crate::console::Console;
use crate::options::seconds;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend explain rule.json
  ostend explain rule.json --llm http://localhost:8080/v1

Nothing leaves the machine without --llm. Its key is read from OSTEND_LLM_KEY.";

/// Show a rule in English, with its rivals and the doubts about it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file
    rule: PathBuf,

    /// Also ask this OpenAI-compatible endpoint for a one-sentence paraphrase
    #[arg(long, value_name = "URL")]
    llm: Option<String>,

    /// The model to ask the endpoint for
    #[arg(long, value_name = "NAME", requires = "llm")]
    llm_model: Option<String>,

    /// How long to wait for the endpoint
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60", requires = "llm")]
    llm_timeout: Duration,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explained {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    model_paraphrases: Vec<Paraphrase>,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let endpoint = self.llm.as_deref().map(LanguageModel::new).transpose()?;
        let rule = Rule::load(&self.rule)?;
        let summary = rule.summary();
        if !self.json {
            // The exact text does not wait for the endpoint.
            print(format_args!("{summary:#}"))?;
        }
        let ask = |endpoint: LanguageModel| {
            let endpoint = endpoint.named(self.llm_model).with_key(std::env::var("OSTEND_LLM_KEY").ok());
            let answer = endpoint.with_timeout(self.llm_timeout).paraphrase(&rule);
            answer.inspect_err(|error| console.warn([error])).ok()
        };
        let model_paraphrases = endpoint.and_then(ask).unwrap_or_default();
        if self.json {
            print_json(&Explained { summary, model_paraphrases })?;
        } else {
            for Paraphrase { class, text, .. } in model_paraphrases {
                let class = class.map(|class| format!("{class}: ")).unwrap_or_default();
                print(format_args!("Paraphrase   {class}{text} (by a language model; it may be wrong)"))?;
            }
        }
        Ok(())
    }
}
