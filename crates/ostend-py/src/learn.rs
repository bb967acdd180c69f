//! Learning, and scoring the learner.

use std::path::PathBuf;
use std::time::Duration;

use ostend::{Error, ErrorKind, Evaluation};
use pyo3::prelude::*;

use crate::dataset::Dataset;
use crate::error::{from_json, to_json};
use crate::model::Model;
use crate::predicate::Definitions;
use crate::rule::Rule;
use crate::work::{run, run_keeping};

#[pyclass(frozen, module = "ostend._ostend")]
pub struct LearnOptions(pub ostend::LearnOptions);

#[pymethods]
impl LearnOptions {
    #[new]
    #[pyo3(signature = (
        *, definitions, pool, model, vocabulary, forbid, negatives, noise, score_threshold, cheapest, budget, time_limit,
        seed
    ))]
    #[expect(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        definitions: &Definitions,
        pool: Option<&Dataset>,
        model: Option<&Model>,
        vocabulary: Option<&str>,
        forbid: Vec<String>,
        negatives: Option<&str>,
        noise: Option<f64>,
        score_threshold: Option<f32>,
        cheapest: bool,
        budget: Option<u64>,
        time_limit: Option<f64>,
        seed: u64,
    ) -> PyResult<Self> {
        let make = || {
            let mut options = ostend::LearnOptions::default();
            options.definitions = definitions.0.clone();
            options.pool = pool.map(|pool| pool.0.clone());
            options.model = model.map(|model| model.0.clone());
            let of_model = model.map(|model| model.0.vocabulary());
            options.vocabulary = vocabulary.map(str::parse).transpose()?.or(of_model).unwrap_or_default();
            options.negatives = negatives.map(str::parse).transpose()?;
            options.time_limit = duration("time_limit", time_limit)?;
            (options.forbid, options.noise, options.score_threshold) = (forbid, noise, score_threshold);
            (options.cheapest, options.budget, options.seed) = (cheapest, budget, seed);
            Ok(Self(options))
        };
        make().map_err(|error| crate::error::raise(py, &error))
    }
}

pub fn duration(name: &str, seconds: Option<f64>) -> ostend::Result<Option<Duration>> {
    let refuse = |seconds| Error::new(ErrorKind::Setting, format!("`{name}` is {seconds}; give seconds, from 0 up"));
    seconds.map(|seconds| Duration::try_from_secs_f64(seconds).map_err(|_| refuse(seconds))).transpose()
}

#[pyfunction]
pub fn learn(py: Python<'_>, examples: &Dataset, options: &LearnOptions) -> PyResult<Rule> {
    run_keeping(py, |control| {
        ostend::learn(&examples.0, &options.0, control).map(|rule| Rule::new(rule, examples.0.extractor()))
    })
}

/// Each task's name, and the paths of its support and query.
#[pyfunction]
pub fn suite_tasks(py: Python<'_>, suite: PathBuf, scored: bool) -> PyResult<Vec<(String, PathBuf, Option<PathBuf>)>> {
    let row = |task: ostend::SuiteTask| {
        let query = scored.then(|| task.query().map(PathBuf::from)).transpose()?;
        Ok((task.name, task.support, query))
    };
    run(py, |_| ostend::suite_tasks(suite)?.into_iter().map(row).collect())
}

#[pyfunction]
pub fn evaluate_task(
    py: Python<'_>,
    name: &str,
    examples: &Dataset,
    query: &Dataset,
    options: &LearnOptions,
) -> PyResult<String> {
    run(py, |control| to_json(&ostend::evaluate_task(name, &examples.0, &query.0, &options.0, control)?))
}

#[pyfunction]
pub fn combine_scores(py: Python<'_>, tasks: Vec<String>) -> PyResult<String> {
    run(py, |_| to_json(&Evaluation::of(tasks.iter().map(|task| from_json(task)).collect::<ostend::Result<_>>()?)))
}
