//! Training, and revising what it leaves.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ostend::{Revision, TrainOptions, WorkerError, Workers};
use pyo3::prelude::*;
use pyo3::types::PyCFunction;

use crate::dataset::Dataset;
use crate::error::to_json;
use crate::learn::{LearnOptions, duration};
use crate::work::{run, run_keeping};

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Model(pub ostend::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, about: &Dataset, vocabulary: &str) -> PyResult<Self> {
        run(py, |_| Ok(Self(ostend::Model::new(vocabulary.parse()?, about.0.schema()))))
    }

    #[staticmethod]
    fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        run(py, |_| ostend::Model::load(folder).map(Self))
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        run(py, |_| self.0.save(folder))
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| to_json(&self.0.summary()?))
    }

    fn rounds(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| to_json(&self.0.rounds()))
    }

    fn plot(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| self.0.plot())
    }

    fn graph(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(self.0.summary()?.graph()))
    }

    fn remove(&self, py: Python<'_>, name: String) -> PyResult<(Self, String)> {
        self.revised(py, &Revision::Remove(name))
    }

    fn add(&self, py: Python<'_>, definition: String, weight: Option<f32>) -> PyResult<(Self, String)> {
        self.revised(py, &Revision::Add(definition, weight))
    }

    fn edit(&self, py: Python<'_>, name: String, definition: String) -> PyResult<(Self, String)> {
        self.revised(py, &Revision::Edit(name, definition))
    }

    fn weight(&self, py: Python<'_>, name: String, weight: f32) -> PyResult<(Self, String)> {
        self.revised(py, &Revision::Weight(name, weight))
    }

    fn undo(&self, py: Python<'_>) -> PyResult<(Self, String)> {
        let mut model = self.0.clone();
        let revision = run(py, |_| model.undo())?;
        Ok((Self(model), revision))
    }
}

impl Model {
    fn revised(&self, py: Python<'_>, revision: &Revision) -> PyResult<(Self, String)> {
        let mut model = self.0.clone();
        let revised = run(py, |_| to_json(&model.revise(revision)?))?;
        Ok((Self(model), revised))
    }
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
#[pyo3(signature = (tasks, learn, *, out, resume, rounds, total_time, library, network, workers))]
#[expect(clippy::too_many_arguments)]
pub fn train(
    py: Python<'_>,
    tasks: Vec<(String, Py<Dataset>)>,
    learn: &LearnOptions,
    out: Option<PathBuf>,
    resume: bool,
    rounds: Option<usize>,
    total_time: Option<f64>,
    library: bool,
    network: bool,
    workers: Option<(usize, Py<PyAny>)>,
) -> PyResult<Model> {
    run_keeping(py, |control| {
        let mut options = TrainOptions::default();
        (options.out, options.resume, options.rounds) = (out, resume, rounds);
        (options.no_library, options.no_network) = (!library, !network);
        options.total_time = duration("total_time", total_time)?;
        options.workers = workers.map(|(count, run)| Arc::new(Remote(count, run)) as Arc<dyn Workers>);
        ostend::train(&named(&tasks), &learn.0, &options, control).map(Model)
    })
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
