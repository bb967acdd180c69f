//! `ostend alien predict`

use std::collections::BTreeMap;

use ostend::alien::{PredictOptions, Prediction, Sampler};

use super::options::{ModelArgs, NetworkArgs, TrialArgs};
use crate::console::Console;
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

    /// How many of the most probable programs to show
    #[arg(long, value_name = "N", default_value_t = PredictOptions::default().programs)]
    programs: usize,

    /// Sample programs by Metropolis-Hastings, as the paper did, rather than enumerate them exactly
    #[arg(long)]
    mcmc: bool,

    /// Chains to run
    #[arg(long, requires = "mcmc", value_name = "N", default_value_t = Sampler::default().chains)]
    chains: usize,

    /// Steps for each chain
    #[arg(long, requires = "mcmc", value_name = "N", default_value_t = Sampler::default().steps)]
    steps: usize,

    /// Weigh the best N programs found by their scores, rather than all programs by their visits
    #[arg(long, requires = "mcmc", value_name = "N")]
    top_set: Option<usize>,

    /// The sampler's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print one JSON object that maps each test token to its probability
    #[arg(long)]
    json: bool,

    /// Print JSON that also has the programs, the sampler's diagnostics and the warnings
    #[arg(long, conflicts_with = "json")]
    json_full: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let mut sampler = Sampler::default();
        (sampler.chains, sampler.steps) = (self.chains, self.steps);
        (sampler.top_set, sampler.seed) = (self.top_set, self.seed);
        let mut options = PredictOptions::default();
        options.model = self.model.load()?.with_encoder(&self.network.encoder(console));
        (options.sampler, options.programs) = (self.mcmc.then_some(sampler), self.programs);
        let prediction = self.trial.universe()?.predict(&self.examples, &self.tests, &options)?;
        console.clear();
        super::warn(console, &prediction.warnings);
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
