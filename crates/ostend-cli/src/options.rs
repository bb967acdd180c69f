//! The groups of flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use ostend::{Definitions, Extractor, LearnOptions, LoadOptions, Loader, Model, Negatives, Vocabulary};

/// Where the objects of an input come from.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// How to find objects in images: shapes, clevr, coco, an ONNX file or a trained extractor's folder
    #[arg(long, value_name = "E")]
    extractor: Option<String>,

    /// Take the images' objects from a COCO, YOLO, VOC, LabelMe, CVAT, CLEVR or CSV file or folder
    #[arg(long, value_name = "A")]
    annotations: Option<PathBuf>,

    /// A schema file, which names the attributes and values
    #[arg(long, value_name = "F")]
    schema: Option<PathBuf>,

    /// Neither read nor write the cache of objects found in images
    #[arg(long)]
    no_cache: bool,
}

impl InputArgs {
    pub fn options(&self) -> ostend::Result<LoadOptions> {
        let mut options = LoadOptions::default();
        options.extractor = self.extractor.as_deref().map(Extractor::open).transpose()?;
        options.annotations.clone_from(&self.annotations);
        options.schema.clone_from(&self.schema);
        options.no_cache = self.no_cache;
        Ok(options)
    }

    /// The files that these flags name, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let model = self.extractor.iter().map(PathBuf::from).filter(|path| path.exists());
        self.annotations.iter().chain(&self.schema).cloned().chain(model)
    }
}

/// The words that rules are made of.
#[derive(clap::Args)]
#[command(next_help_heading = "Language")]
pub struct LanguageArgs {
    /// The words of rules: relational, or the paper's pix2code [default: relational]
    #[arg(long, value_name = "V")]
    pub vocabulary: Option<Vocabulary>,

    /// Add a predicate, as in 'on(x, y) = above(x, y) and overlaps(x, y)'; may be repeated
    #[arg(long, value_name = "TEXT")]
    define: Vec<String>,
}

impl LanguageArgs {
    pub fn definitions(&self) -> Definitions {
        let mut definitions = Definitions::default();
        self.define.iter().for_each(|text| definitions.define(text));
        definitions
    }
}

/// How to learn each task.
#[derive(clap::Args)]
#[command(next_help_heading = "Learning")]
pub struct LearnArgs {
    /// Unlabelled images or scenes like those that the rule will meet; they make it more accurate
    #[arg(long, value_name = "P")]
    pool: Option<PathBuf>,

    /// What `ostend train` learnt from other tasks
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,

    /// An attribute, value or word that no rule may use; may be repeated
    #[arg(long, value_name = "NAME")]
    forbid: Vec<String>,

    /// How the negatives were picked: near (the positives) or random [default: estimated]
    #[arg(long, value_name = "HOW")]
    negatives: Option<Negatives>,

    /// The share of wrong labels, from 0 to under 0.5 [default: estimated]
    #[arg(long, value_name = "RATE", value_parser = noise)]
    noise: Option<f64>,

    /// Ignore a detector's boxes under this score [default: inferred]
    #[arg(long, value_name = "SCORE", value_parser = score)]
    score_threshold: Option<f32>,

    /// Give the cheapest rule that fits: quicker, and less accurate
    #[arg(long)]
    cheapest: bool,

    /// The work allowed for each task, in candidates, such as 1e9; the result repeats exactly
    #[arg(long, value_name = "N", value_parser = count)]
    budget: Option<u64>,

    /// Stop each task's search after this long, and keep the best rule so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    language: LanguageArgs,

    #[command(flatten)]
    input: InputArgs,
}

impl LearnArgs {
    /// The loader of the examples, and the options with the pool read.
    pub fn open(&self, control: &ostend::Control) -> ostend::Result<(Loader, LearnOptions)> {
        self.open_from(None, control)
    }

    /// The same, with `model` in place of the one that the flags name.
    pub fn open_from(&self, model: Option<Model>, control: &ostend::Control) -> ostend::Result<(Loader, LearnOptions)> {
        let (mut options, input) = (LearnOptions::default(), self.input.options()?);
        options.model = model.map(Ok).or_else(|| self.model.as_ref().map(Model::load)).transpose()?;
        let loader = match &options.model {
            Some(model) => {
                self.language.vocabulary.map(|wanted| model.check_vocabulary(wanted)).transpose()?;
                Loader::for_model(model, &input, control)?
            }
            None => Loader::new(&input, control)?,
        };
        options.pool = self.pool.as_ref().map(|pool| loader.read_pool(pool)).transpose()?;
        options.vocabulary = self.language.vocabulary.unwrap_or_default();
        options.definitions = self.language.definitions();
        options.forbid.clone_from(&self.forbid);
        options.negatives = self.negatives;
        options.noise = self.noise;
        options.score_threshold = self.score_threshold;
        options.cheapest = self.cheapest;
        options.budget = self.budget;
        options.time_limit = self.time_limit;
        options.seed = self.seed;
        Ok((loader, options))
    }

    /// The files that these flags name, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.input.paths().chain(self.pool.clone()).chain(self.model.as_ref().map(|folder| folder.join("model.json")))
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

fn noise(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..0.5).contains(share)).ok_or("give a share from 0 to under 0.5")
}

fn count(text: &str) -> Result<u64, &'static str> {
    let number = text.parse::<f64>().ok().filter(|number| *number >= 1.0 && number.fract() == 0.0);
    number.map(|number| number as u64).ok_or("give a whole number above 0, such as 5000000 or 5e6")
}
