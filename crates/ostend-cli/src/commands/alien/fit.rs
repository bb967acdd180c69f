//! `ostend alien fit`

use std::path::PathBuf;

use ostend::alien::{Fit, FitOptions};

use super::options::{DataArgs, ModelArgs, NetworkArgs};
use crate::console::Console;
use crate::given::Given;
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

    #[command(flatten)]
    given: Given<FitOptions>,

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
            let model_file = self.model.model.exists().then(|| self.model.model.clone());
            ostend::check_output(path, self.data.files().chain(model_file))?;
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
        let options = self.given.options()?;
        let experiment = self.data.read(console)?;
        console.listener().progress("fitting", 0, None);
        let fit = experiment.fit(&model, &options)?;
        console.clear();
        console.warn(&fit.warnings);
        // A result that cannot be stored is still printed.
        let saved = self.out.iter().try_for_each(|path| fit.model.save(path));
        if self.json { print_json(&fit) } else { show(&fit) }?;
        Ok(saved?)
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
