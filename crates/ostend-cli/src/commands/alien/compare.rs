//! `ostend alien compare`

use std::path::PathBuf;

use ostend::alien::{self, CompareOptions, Model};

use super::options::{DataArgs, NetworkArgs};
use crate::console::Console;
use crate::given::Given;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend alien compare answers.csv --folds 5 --out plots
  ostend alien compare categorization.csv --published --fit-on E1 --model paper --model pixel-gcm";

const OF_ANSWERS: &[&str] = &["paper", "no-orientation-bias", "no-configuration-bias", "string-gcm", "mixture"];
const OF_DRAWINGS: &[&str] = &["paper", "no-orientation-bias", "no-configuration-bias", "drawing"];

/// Score models against people's answers or drawings, and plot them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,

    /// A bundled model or a model file; repeat it [default: those bundled for such data, except pixel-gcm]
    #[arg(long)]
    model: Vec<PathBuf>,

    #[command(flatten)]
    network: NetworkArgs,

    #[command(flatten)]
    given: Given<CompareOptions>,

    /// Write index.html, scatter.svg, trials.svg and items.csv into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Also write a page with the scores and the plots
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,

    /// Print JSON, with every item's predictions
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(mut self, console: &Console) -> anyhow::Result<()> {
        if let Some(folder) = self.out.as_ref().filter(|folder| folder.is_dir()) {
            ostend::check_output(&folder.join("items.csv"), self.data.files())?;
        }
        self.report.iter().try_for_each(|page| ostend::check_output(page, self.data.files()))?;
        let experiment = self.data.read(console)?;
        if self.model.is_empty() {
            self.model.extend(if experiment.has_drawings() { OF_DRAWINGS } else { OF_ANSWERS }.iter().map(Into::into));
        }
        let encoder = self.network.encoder(console);
        let load = |source| Ok(Model::load(source)?.with_encoder(&encoder));
        let models = self.model.iter().map(load).collect::<alien::Result<Vec<_>>>()?;
        let options = self.given.options()?;
        console.listener().progress("comparing", 0, None);
        let comparison = experiment.compare(&models, &options)?;
        console.clear();
        console.warn(&comparison.warnings);
        // A result that cannot be stored is still printed.
        let mut pages = self.out.iter().map(|folder| folder.join("index.html")).chain(self.report);
        let saved = self.out.iter().try_for_each(|folder| comparison.save(folder)).map_err(ostend::Error::from);
        let saved = saved
            .and_then(|()| pages.try_for_each(|page| ostend::write_atomic(page, alien::comparison_page(&comparison))));
        if self.json { print_json(&comparison) } else { print(comparison.to_string().trim_end()) }?;
        Ok(saved?)
    }
}
