//! The groups of flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use ostend::{Control, Extractor, LearnOptions, LoadOptions, Loader, Model};

use crate::given::Given;

/// Where the objects of an input come from.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
#[command(mut_arg("extractor", |flag| {
    let help = flag.get_help().map(|help| format!("{help}\n{}", Extractor::choices()));
    flag.help(help.unwrap_or_default())
}))]
pub struct InputArgs {
    #[command(flatten)]
    pub given: Given<LoadOptions>,
}

/// How to learn each task.
#[derive(clap::Args)]
#[command(next_help_heading = "Learning")]
pub struct LearnArgs {
    #[command(flatten)]
    pub given: Given<LearnOptions>,

    #[command(flatten)]
    input: InputArgs,
}

impl LearnArgs {
    /// The loader of the examples, and the options with the pool read by it. `model` replaces the one that the flags name.
    pub fn open(&self, model: Option<Model>, control: &Control) -> ostend::Result<(Loader, LearnOptions)> {
        let input = self.input.given.options()?;
        let mut options = self.given.options_but(if model.is_some() { &["pool", "model"] } else { &["pool"] })?;
        options.model = model.or(options.model);
        let loader = match &options.model {
            Some(model) => {
                self.given.get("vocabulary").map(|_| model.check_vocabulary(options.vocabulary)).transpose()?;
                Loader::for_model(model, &input, control)?
            }
            None => Loader::new(&input, control)?,
        };
        options.pool = self.given.get("pool").map(|pool| loader.read_pool(pool)).transpose()?;
        Ok((loader, options))
    }

    /// The folder of the model.
    pub fn model(&self) -> Option<PathBuf> {
        self.given.get("model").map(PathBuf::from)
    }

    /// The files that these flags name, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let (model, others) = (self.model(), self.input.given.paths().chain(self.given.paths()));
        others.map(move |path| if Some(&path) == model.as_ref() { path.join("model.json") } else { path })
    }
}

/// A path to read, where `-` is standard input.
pub fn input_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| if path.as_os_str() == "-" { "/dev/stdin".into() } else { path })
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above 0")
}

pub fn score(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|score| (0.0..=1.0).contains(score)).ok_or("give a score from 0 to 1")
}
