//! `ostend alien predict`

use std::collections::BTreeMap;

use ostend::alien::{PredictOptions, Prediction, Sampler};

use super::options::{ModelArgs, NetworkArgs, TrialArgs};
use crate::console::Console;
use crate::given::Given;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien predict --primitives 0,4,6,7 --examples AA0+0 BB1+90 CC0+0 --tests DD0+0 AB0+0
  ostend alien predict --primitives 0,4,6,7 --examples A+0 --tests AA0+0 --model mixture --json";

/// Give the probability that a person says each test figure belongs with the examples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    trial: TrialArgs,

    /// The figures shown; repeats count
    #[arg(long, num_args = 0.., value_name = "TOKEN", value_delimiter = ',')]
    examples: Vec<String>,

    /// The figures asked about
    #[arg(long, required = true, num_args = 1.., value_name = "TOKEN", value_delimiter = ',')]
    tests: Vec<String>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    network: NetworkArgs,

    #[command(flatten)]
    given: Given<PredictOptions>,

    /// Sample programs by Metropolis-Hastings, as the paper did, rather than enumerate them exactly
    #[arg(long)]
    mcmc: bool,

    #[command(flatten)]
    sampler: Given<Sampler>,

    /// Print one JSON object that maps each test token to its probability
    #[arg(long)]
    json: bool,

    /// Print JSON that also has the programs, the sampler's diagnostics and the warnings
    #[arg(long, conflicts_with = "json")]
    json_full: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut options = self.given.options()?;
        options.model = self.model.load()?.with_encoder(&self.network.encoder(console));
        options.sampler = self.mcmc.then_some(self.sampler.options()?);
        let prediction = self.trial.universe()?.predict(&self.examples, &self.tests, &options)?;
        console.clear();
        console.warn(&prediction.warnings);
        if self.json {
            print_json(&prediction.probabilities.into_iter().collect::<BTreeMap<_, _>>())?;
        } else if self.json_full {
            print_json(&prediction)?;
        } else {
            show(&prediction)?;
        }
        Ok(())
    }
}

fn show(prediction: &Prediction) -> std::io::Result<()> {
    print("P(yes)  figure")?;
    for (token, probability) in &prediction.probabilities {
        print(format_args!("{probability:6.3}  {token}"))?;
    }
    if !prediction.programs.is_empty() {
        print("\nposterior  figures  program")?;
    }
    for program in &prediction.programs {
        print(format_args!("{:9.3}{:9}  {}", program.probability, program.figures, program.english))?;
        print(format_args!("{:20}{}", "", program.readable))?;
    }
    if let Some(run) = &prediction.diagnostics {
        let mixing = run.r_hat.zip(run.effective_samples);
        let mixing = mixing.map(|(r_hat, samples)| format!(", R-hat {r_hat:.3}, {samples:.0} effective samples"));
        let moved = 100.0 * run.acceptance;
        print(format_args!("\nchains: {}, {moved:.1}% of steps moved{}", run.chains, mixing.unwrap_or_default()))?;
    }
    Ok(())
}
