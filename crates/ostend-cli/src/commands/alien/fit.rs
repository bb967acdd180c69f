//! `ostend alien fit`

use std::path::PathBuf;

use ostend::alien::{Fit, FitOptions};

use super::options::{DataArgs, ModelArgs, NetworkArgs};
use crate::console::Console;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien fit answers.csv --free orient,config,alpha,beta,tl --out model.json
  ostend alien fit categorization.csv --published --only E1 --mcmc";

/// Fit a model's parameters to people's answers or drawings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    network: NetworkArgs,

    /// The parameters to fit [default: the model's free ones]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    free: Option<Vec<String>>,

    /// The precision of a normal prior that pulls each parameter towards its default [default: the model's]
    #[arg(long, value_name = "X")]
    shrinkage: Option<f64>,

    /// Starting points for maximum likelihood
    #[arg(long, conflicts_with = "mcmc", value_name = "N", default_value_t = FitOptions::default().restarts)]
    restarts: usize,

    /// Skip the profile intervals, which take longer than the fit
    #[arg(long, conflicts_with = "mcmc")]
    no_intervals: bool,

    /// Sample the parameters' posterior and keep its mode, as the paper did
    #[arg(long)]
    mcmc: bool,

    /// Chains to run
    #[arg(long, requires = "mcmc", value_name = "N", default_value_t = FitOptions::default().chains)]
    chains: usize,

    /// Passes over the parameters for each chain
    #[arg(long, requires = "mcmc", value_name = "N", default_value_t = FitOptions::default().sweeps)]
    sweeps: usize,

    /// The same seed gives the same fit
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Write the fitted model to this file, for --model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        if let Some(path) = &self.out {
            ostend::check_output(
                path,
                self.data.files().chain(self.model.model.exists().then(|| self.model.model.clone())),
            )?;
        }
        let mut model = self.model.load()?.with_encoder(&self.network.encoder(console));
        if let Some(free) = &self.free {
            model = model.with_free(free)?;
        }
        if let Some(shrinkage) = self.shrinkage {
            model = model.with_shrinkage(shrinkage)?;
        }
        if let Some(stem) = self.out.as_ref().and_then(|path| path.file_stem()) {
            model = model.named(&stem.to_string_lossy());
        }
        let mut options = FitOptions::default();
        (options.restarts, options.intervals, options.seed) = (self.restarts, !self.no_intervals, self.seed);
        (options.mcmc, options.chains, options.sweeps) = (self.mcmc, self.chains, self.sweeps);
        let experiment = self.data.read(console)?;
        console.listener().progress("fitting", 0, None);
        let fit = experiment.fit(&model, &options)?;
        console.clear();
        super::warn(console, &fit.warnings);
        if let Some(path) = &self.out {
            fit.model.save(path)?;
        }
        Ok(if self.json { print_json(&fit) } else { show(&fit) }?)
    }
}

fn show(fit: &Fit) -> std::io::Result<()> {
    print(format_args!("{}: mean ln P {:.4} over {} responses", fit.model.name(), fit.log_likelihood, fit.responses))?;
    for estimate in &fit.estimates {
        let interval = estimate.interval.map(|[low, high]| format!("  95% from {low:.3} to {high:.3}"));
        let mixing = estimate.r_hat.map(|r_hat| format!("  R-hat {r_hat:.3}"));
        let (interval, mixing) = (interval.unwrap_or_default(), mixing.unwrap_or_default());
        print(format_args!("  {:13}{:8.3}{interval}{mixing}", estimate.name, estimate.value))?;
    }
    Ok(())
}
