//! `ostend::alien`

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ostend::alien::{
    Ceiling, CompareOptions, Comparison, Counts, DataOptions, Diagnostics, Encoder, Error, Estimate, Experiment,
    Explanation, Fit, FitOptions, Item, Model, Picture, Placement, PredictOptions, Prediction, Primitives, Result,
    Sample, SampleOptions, Sampler, Score, Setting, Style, Universe,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::is;

fields!(Ceiling { condition: String, people: usize, trial_r: Option<f64>, pooled_r: Option<f64> });
implements!(Ceiling: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(CompareOptions { fit_on: Vec<String>, folds: Option<usize>, restarts: usize, seed: u64, cancel: Arc<AtomicBool> });
implements!(CompareOptions: Clone, Debug, Default, Send, Sync);

fields!(Comparison { models: Vec<Model>, scores: Vec<Score>, ceilings: Vec<Ceiling>, items: Vec<Item>, warnings: Vec<String> });
implements!(Comparison: Clone, Debug, Display, Send, Serialize, Sync);
const _: fn(&Comparison) -> String = Comparison::scatter_plot;
const _: fn(&Comparison) -> String = Comparison::trial_plot;
fn comparison_save(this: &Comparison, folder: impl AsRef<Path>) -> Result<()> {
    Comparison::save(this, folder)
}

fields!(Counts { shapes: [usize; 3], figures: [usize; 3], extensions: usize, mass_kept: f64 });
implements!(Counts: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(DataOptions { catalogue: Primitives, conditions: Vec<String>, count_from_one: Vec<String>, trials: Option<PathBuf>, published: bool });
implements!(DataOptions: Clone, Debug, Default, Send, Sync);

fields!(Diagnostics { chains: usize, acceptance: f64, r_hat: Option<f64>, effective_samples: Option<f64>, converged: bool });
implements!(Diagnostics: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Encoder: Clone, Debug, Send, Sync);
const _: u32 = Encoder::SIZE;
fn encoder_new(network: impl Fn(&[u8]) -> std::result::Result<Vec<f32>, String> + Send + Sync + 'static) -> Encoder {
    Encoder::new(network)
}
fn encoder_cached_in(this: Encoder, folder: impl AsRef<Path>) -> Encoder {
    Encoder::cached_in(this, folder)
}

fn error_variants(it: Error) -> Error {
    match it {
        Error::Token { token, cause } => Error::Token { token: is::<String>(token), cause: is::<String>(cause) },
        Error::Program { program, cause } => {
            Error::Program { program: is::<String>(program), cause: is::<String>(cause) }
        }
        Error::Primitives(a) => Error::Primitives(is::<String>(a)),
        Error::Placement(a) => Error::Placement(is::<String>(a)),
        Error::NoExamples => Error::NoExamples,
        Error::Setting(a) => Error::Setting(is::<String>(a)),
        Error::Features(a) => Error::Features(is::<String>(a)),
        Error::Cancelled => Error::Cancelled,
        Error::File(a) => Error::File(a),
        other => other,
    }
}
implements!(Error: Debug, Display, Send, Sync, std::error::Error);

fields!(Estimate { name: &'static str, value: f64, interval: Option<[f64; 2]>, r_hat: Option<f64> });
implements!(Estimate: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Experiment: Clone, Debug, Send, Sync);
const _: fn(&Experiment, &[Model], &CompareOptions) -> Result<Comparison> = Experiment::compare;
fn experiment_read(path: impl AsRef<Path>, options: &DataOptions) -> Result<Experiment> {
    Experiment::read(path, options)
}
const _: fn(&Experiment) -> bool = Experiment::has_drawings;
const _: fn(&Experiment) -> Vec<&str> = Experiment::conditions;
const _: fn(&Experiment) -> usize = Experiment::responses;
const _: fn(&Experiment) -> &[String] = Experiment::warnings;
fn experiment_select(this: &Experiment, conditions: &[impl AsRef<str>]) -> Result<Experiment> {
    Experiment::select(this, conditions)
}
const _: fn(&Experiment, &Model, &FitOptions) -> Result<Fit> = Experiment::fit;

fields!(Explanation { probability: f64, figures: usize, readable: String, english: String, term: String });
implements!(Explanation: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(Fit { model: Model, estimates: Vec<Estimate>, log_likelihood: f64, responses: usize, warnings: Vec<String> });
implements!(Fit: Clone, Debug, Send, Serialize, Sync);

fields!(FitOptions { mcmc: bool, restarts: usize, intervals: bool, chains: usize, sweeps: usize, seed: u64, cancel: Arc<AtomicBool> });
implements!(FitOptions: Clone, Debug, Default, Send, Sync);

fields!(Item { condition: String, trial: String, token: String, responses: usize, rate: f64, predictions: Vec<f64> });
implements!(Item: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Model: Clone, Debug, Default, Send, Serialize, Sync);
fn model_bundled() -> impl Iterator<Item = &'static str> {
    Model::bundled()
}
fn model_load(source: impl AsRef<Path>) -> Result<Model> {
    Model::load(source)
}
fn model_save(this: &Model, path: impl AsRef<Path>) -> Result<()> {
    Model::save(this, path)
}
const _: fn(&Model) -> &str = Model::name;
const _: fn(&Model) -> Vec<Setting> = Model::settings;
const _: fn(Model, &str) -> Model = Model::named;
const _: fn(Model, &str, f64) -> Result<Model> = Model::with;
fn model_with_free(this: Model, names: &[impl AsRef<str>]) -> Result<Model> {
    Model::with_free(this, names)
}
const _: fn(Model, f64) -> Result<Model> = Model::with_shrinkage;
const _: fn(Model, &Encoder) -> Model = Model::with_encoder;

implements!(Picture: Clone, Debug, Send, Sync);
const _: fn(&Picture) -> String = Picture::svg;
const _: fn(&Picture) -> Result<Vec<u8>> = Picture::png;
fn picture_save(this: &Picture, path: impl AsRef<Path>) -> Result<()> {
    Picture::save(this, path)
}

fields!(Placement { primitive: usize, turns: u8, x: i32, y: i32 });
implements!(Placement: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
const _: fn(usize, u8, i32, i32) -> Placement = Placement::new;

fields!(PredictOptions { model: Model, sampler: Option<Sampler>, programs: usize });
implements!(PredictOptions: Clone, Debug, Default, Send, Sync);

fields!(Prediction { probabilities: Vec<(String, f64)>, programs: Vec<Explanation>, diagnostics: Option<Diagnostics>, warnings: Vec<String> });
implements!(Prediction: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Primitives: Clone, Debug, Default, PartialEq, Send, Sync);
fn primitives_new(outlines: &[impl AsRef<[[i32; 2]]>]) -> Result<Primitives> {
    Primitives::new(outlines)
}
fn primitives_read(path: impl AsRef<Path>) -> Result<Primitives> {
    Primitives::read(path)
}
const _: fn(&Primitives) -> Vec<Vec<[i32; 2]>> = Primitives::outlines;

fields!(Sample { figures: Vec<(String, f64)>, warnings: Vec<String> });
implements!(Sample: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(SampleOptions { model: Model, count: usize, repeats: bool, seed: u64 });
implements!(SampleOptions: Clone, Debug, Default, Send, Sync);

fields!(Sampler { chains: usize, steps: usize, top_set: Option<usize>, seed: u64 });
implements!(Sampler: Clone, Debug, Default, PartialEq, Send, Sync);

fields!(Score { model: String, condition: String, basis: &'static str, trial_r: Option<f64>, pooled_r: Option<f64>, log_likelihood: f64, responses: usize });
implements!(Score: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(Setting { name: &'static str, value: f64, free: bool, meaning: &'static str });
implements!(Setting: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(Style { plain: bool, captions: bool, scale: u32 });
implements!(Style: Clone, Debug, Default, PartialEq, Send, Sync);

implements!(Universe: Debug, Send, Sync);
fn universe_predict(
    this: &Universe,
    examples: &[impl AsRef<str>],
    tests: &[impl AsRef<str>],
    options: &PredictOptions,
) -> Result<Prediction> {
    Universe::predict(this, examples, tests, options)
}
fn universe_sample(this: &Universe, examples: &[impl AsRef<str>], options: &SampleOptions) -> Result<Sample> {
    Universe::sample(this, examples, options)
}
const _: fn(&Universe, &str, &SampleOptions) -> Result<Sample> = Universe::sample_program;
const _: fn(&Universe, &str) -> Result<Vec<String>> = Universe::extension;
const _: fn(&Primitives, &[usize]) -> Result<Universe> = Universe::new;
const _: fn(&Universe, &Model) -> Counts = Universe::counts;
fn universe_figures(this: &Universe) -> impl Iterator<Item = String> {
    Universe::figures(this)
}
const _: fn(&Universe, &str) -> Result<String> = Universe::canonical;
const _: fn(&Universe, &str) -> Result<Vec<Placement>> = Universe::parts;
const _: fn(&Universe, Placement) -> Result<Vec<[i32; 2]>> = Universe::outline;
const _: fn(&Universe, &[Placement]) -> Result<String> = Universe::assemble;
const _: fn(&Universe, &[Placement], usize) -> Result<Vec<Placement>> = Universe::attachments;
const _: fn(&Universe, &[Placement], Placement) -> Result<Option<Placement>> = Universe::snap;
fn universe_draw(this: &Universe, tokens: &[impl AsRef<str>], style: &Style) -> Result<Picture> {
    Universe::draw(this, tokens, style)
}

const _: fn(Option<&Path>, &ostend::Control) -> Encoder = ostend::alien::resnet;

const _: fn(std::result::Result<u8, Error>) -> Result<u8> = is;
const _: fn(std::result::Result<u8, String>) -> Result<u8, String> = is;
