//! Alien figures.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ostend::Control;
use ostend::alien::{self, CompareOptions, DataOptions, FitOptions, PredictOptions, Primitives, SampleOptions, Style};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::to_json;
use crate::options::options;
use crate::work::run;

fn warn(control: &Control, warnings: &[String]) {
    warnings.iter().for_each(|warning| control.warn(warning));
}

#[pyclass(frozen, module = "ostend._ostend")]
pub struct AlienModel(alien::Model);

impl AlienModel {
    fn ready(&self, control: &Control) -> alien::Model {
        self.0.clone().with_encoder(&alien::resnet(None, control))
    }
}

#[pymethods]
impl AlienModel {
    #[new]
    fn new(py: Python<'_>, source: Option<PathBuf>) -> PyResult<Self> {
        run(py, |_| Ok(Self(source.map_or(Ok(alien::Model::default()), alien::Model::load)?)))
    }

    #[staticmethod]
    fn bundled() -> Vec<&'static str> {
        alien::Model::bundled().collect()
    }

    fn changed(&self, py: Python<'_>, values: BTreeMap<String, f64>, free: Option<Vec<String>>) -> PyResult<Self> {
        run(py, |_| {
            let model = values.iter().try_fold(self.0.clone(), |model, (name, &value)| model.with(name, value))?;
            let Some(free) = free else { return Ok(Self(model)) };
            Ok(Self(model.with_free(&free)?))
        })
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn parameters(&self) -> Vec<(&'static str, f64, bool)> {
        self.0.settings().iter().map(|setting| (setting.name, setting.value, setting.free)).collect()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, |_| Ok(self.0.save(path)?))
    }
}

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Universe(alien::Universe);

#[pymethods]
impl Universe {
    #[new]
    fn new(py: Python<'_>, primitives: Vec<usize>, path: Option<PathBuf>) -> PyResult<Self> {
        run(py, |_| {
            Ok(Self(alien::Universe::new(&path.map_or(Ok(Primitives::default()), Primitives::read)?, &primitives)?))
        })
    }

    fn figures(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        run(py, |_| Ok(self.0.figures().collect()))
    }

    fn canonical(&self, py: Python<'_>, token: &str) -> PyResult<String> {
        run(py, |_| Ok(self.0.canonical(token)?))
    }

    fn extension(&self, py: Python<'_>, program: &str) -> PyResult<Vec<String>> {
        run(py, |_| Ok(self.0.extension(program)?))
    }

    /// With a `sampler`'s options, it samples programs.
    fn predict(
        &self,
        py: Python<'_>,
        examples: Vec<String>,
        tests: Vec<String>,
        model: &AlienModel,
        programs: usize,
        sampler: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<String> {
        let sampler = sampler.map(options).transpose()?;
        run(py, |control| {
            let mut options = PredictOptions::default();
            (options.model, options.programs, options.sampler) = (model.ready(control), programs, sampler);
            let prediction = self.0.predict(&examples, &tests, &options)?;
            warn(control, &prediction.warnings);
            to_json(&prediction)
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        examples: Vec<String>,
        model: &AlienModel,
        given: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<String>> {
        let mut options: SampleOptions = options(given)?;
        run(py, |control| {
            options.model = model.ready(control);
            let sample = self.0.sample(&examples, &options)?;
            warn(control, &sample.warnings);
            Ok(sample.figures.into_iter().map(|(token, _)| token).collect())
        })
    }

    /// The SVG. The picture is also written to `path` if there is one.
    fn draw(&self, py: Python<'_>, tokens: Vec<String>, plain: bool, path: Option<PathBuf>) -> PyResult<String> {
        run(py, |_| {
            let mut style = Style::default();
            style.plain = plain;
            let picture = self.0.draw(&tokens, &style)?;
            path.map(|path| picture.save(path)).transpose()?;
            Ok(picture.svg())
        })
    }
}

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Experiment(alien::Experiment);

#[pymethods]
impl Experiment {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, given: &Bound<'_, PyDict>) -> PyResult<Self> {
        let options: DataOptions = options(given)?;
        run(py, |control| {
            let experiment = alien::Experiment::read(path, &options)?;
            warn(control, experiment.warnings());
            Ok(Self(experiment))
        })
    }

    fn conditions(&self) -> Vec<&str> {
        self.0.conditions()
    }

    fn responses(&self) -> usize {
        self.0.responses()
    }

    fn fit(
        &self,
        py: Python<'_>,
        model: &AlienModel,
        conditions: Vec<String>,
        given: &Bound<'_, PyDict>,
    ) -> PyResult<(AlienModel, String)> {
        let mut options: FitOptions = options(given)?;
        run(py, |control| {
            options.cancel = control.flag().clone();
            let fit = self.0.select(&conditions)?.fit(&model.ready(control), &options)?;
            warn(control, &fit.warnings);
            Ok((AlienModel(fit.model.clone()), to_json(&fit)?))
        })
    }

    /// The comparison, and its table as text. It is also written to `folder` if there is one.
    fn compare(
        &self,
        py: Python<'_>,
        models: Vec<Py<AlienModel>>,
        given: &Bound<'_, PyDict>,
        folder: Option<PathBuf>,
    ) -> PyResult<(String, String)> {
        let mut options: CompareOptions = options(given)?;
        run(py, |control| {
            options.cancel = control.flag().clone();
            let models: Vec<_> = models.iter().map(|model| model.get().ready(control)).collect();
            let comparison = self.0.compare(&models, &options)?;
            warn(control, &comparison.warnings);
            folder.map(|folder| comparison.save(folder)).transpose()?;
            Ok((to_json(&comparison)?, comparison.to_string()))
        })
    }
}
