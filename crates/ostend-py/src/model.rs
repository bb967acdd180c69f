//! A trained model, and its revisions.

use std::path::PathBuf;

use ostend::Revision;
use pyo3::prelude::*;

use crate::dataset::Dataset;
use crate::error::to_json;
use crate::work::run;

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
