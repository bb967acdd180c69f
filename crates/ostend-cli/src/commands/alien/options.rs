//! The options that several of the alien commands share.

use std::path::PathBuf;

use ostend::alien::{self, DataOptions, Encoder, Experiment, Model, Primitives, Universe};

use crate::console::Console;
use crate::given::Given;

#[derive(clap::Args)]
pub struct TrialArgs {
    /// The catalogue's primitives that A, B, C and so on stand for, such as 0,4,6,7
    #[arg(long, required = true, value_name = "NUMBERS", value_delimiter = ',', value_parser = number)]
    primitives: Vec<usize>,

    /// A file of your own primitives [default: the paper's nine]
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

impl TrialArgs {
    pub fn universe(&self) -> alien::Result<Universe> {
        let catalogue = self.catalogue.as_ref().map_or_else(|| Ok(Primitives::default()), Primitives::read)?;
        Universe::new(&catalogue, &self.primitives)
    }
}

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A bundled model (see `ostend alien models`) or a model file
    #[arg(long, default_value = "paper")]
    pub model: PathBuf,

    /// Fix a parameter, such as alpha=0.9
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = assignment)]
    set: Vec<(String, f64)>,
}

impl ModelArgs {
    pub fn load(&self) -> alien::Result<Model> {
        self.set.iter().try_fold(Model::load(&self.model)?, |model, (name, value)| model.with(name, *value))
    }
}

#[derive(clap::Args)]
pub struct NetworkArgs {
    /// For pixel-gcm: a folder with ResNet-50's model.safetensors [default: microsoft/resnet-50 from the hub]
    #[arg(long, value_name = "DIR")]
    network: Option<PathBuf>,
}

impl NetworkArgs {
    pub fn encoder(&self, console: &Console) -> Encoder {
        alien::resnet(self.network.as_deref(), &console.listener())
    }
}

#[derive(clap::Args)]
pub struct DataArgs {
    /// A CSV of answers (primitives, examples, test, response) or of drawings (primitives, examples, drawing)
    data: PathBuf,

    #[command(flatten)]
    given: Given<DataOptions>,

    /// Use only these conditions
    #[arg(long, value_name = "CONDITIONS", value_delimiter = ',')]
    only: Vec<String>,
}

impl DataArgs {
    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let beside = self.given.get("published").map(|_| self.data.with_file_name("categorization.csv"));
        self.given.paths().chain([self.data.clone()]).chain(beside)
    }

    pub fn read(&self, console: &Console) -> ostend::Result<Experiment> {
        let experiment = Experiment::read(&self.data, &self.given.options()?)?;
        console.warn(experiment.warnings());
        Ok(experiment.select(&self.only)?)
    }
}

fn number(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "primitives are numbers from 0, such as 0,4,6,7")
}

fn assignment(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, value)| Some((name.to_owned(), value.trim().parse().ok()?)));
    parsed.ok_or("write a name and a number, such as alpha=0.9")
}
