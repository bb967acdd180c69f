//! Learning rules and models, and scoring the learner.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ostend::{Evaluation, TrainOptions, WorkerError, Workers};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict};

use crate::dataset::Dataset;
use crate::error::{from_json, to_json};
use crate::model::Model;
use crate::options::options;
use crate::predicate::Definitions;
use crate::rule::Rule;
use crate::work::{run, run_keeping};

#[pyclass(frozen, module = "ostend._ostend")]
pub struct LearnOptions(pub ostend::LearnOptions);

#[pymethods]
impl LearnOptions {
    #[new]
    fn new(
        given: &Bound<'_, PyDict>,
        definitions: &Definitions,
        pool: Option<&Dataset>,
        model: Option<&Model>,
    ) -> PyResult<Self> {
        let mut options: ostend::LearnOptions = options(given)?;
        options.definitions = definitions.0.clone();
        options.pool = pool.map(|pool| pool.0.clone());
        options.model = model.map(|model| model.0.clone());
        if let (Some(model), false) = (model, given.contains("vocabulary")?) {
            options.vocabulary = model.0.vocabulary();
        }
        Ok(Self(options))
    }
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

/// How many searches run at once, and a function from an order, and a test for Ctrl-C, to its answer.
#[derive(Debug)]
struct Remote(usize, Py<PyAny>);

impl Workers for Remote {
    fn count(&self) -> usize {
        self.0
    }

    fn search(&self, order: &str, cancel: &Arc<AtomicBool>) -> Result<String, WorkerError> {
        let cancel = cancel.clone();
        let call = |py: Python<'_>| -> PyResult<String> {
            let is_cancelled = PyCFunction::new_closure(py, None, None, move |_, _| cancel.load(Ordering::Relaxed))?;
            self.1.bind(py).call1((order, is_cancelled))?.extract()
        };
        Ok(Python::attach(call)?)
    }
}

fn named(tasks: &[(String, Py<Dataset>)]) -> Vec<(String, ostend::Dataset)> {
    tasks.iter().map(|(name, examples)| (name.clone(), examples.get().0.clone())).collect()
}

#[pyfunction]

pub fn train(
    py: Python<'_>,
    tasks: Vec<(String, Py<Dataset>)>,
    learn: &LearnOptions,
    given: &Bound<'_, PyDict>,
    workers: Option<(usize, Py<PyAny>)>,
) -> PyResult<Model> {
    let mut options: TrainOptions = options(given)?;
    options.workers = workers.map(|(count, run)| Arc::new(Remote(count, run)) as Arc<dyn Workers>);
    run_keeping(py, |control| ostend::train(&named(&tasks), &learn.0, &options, control).map(Model))
}

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Searcher(ostend::Searcher);

#[pymethods]
impl Searcher {
    #[new]
    fn new(py: Python<'_>, tasks: Vec<(String, Py<Dataset>)>, learn: &LearnOptions) -> PyResult<Self> {
        run(py, |_| Ok(Self(ostend::Searcher::new(named(&tasks), learn.0.clone()))))
    }

    fn search(&self, py: Python<'_>, order: &str) -> PyResult<String> {
        run(py, |control| self.0.search(order, control))
    }
}
