//! A rule.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ostend::{Extractor, Report, RuleOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::dataset::Dataset;
use crate::error::to_json;
use crate::loader::Loader;
use crate::options::options;
use crate::predicate::Definitions;
use crate::rows::LabelValue;
use crate::work::run;

/// The label, its probability, that of each class, why there is no label, and whether it is set aside.
type PredictionRow = (Option<LabelValue>, f64, Vec<f64>, Option<String>, bool);
/// The text, the objects, the near misses and the places.
type WhyRow = (String, Vec<usize>, Vec<usize>, Vec<[i32; 4]>);

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Rule(pub ostend::Rule, Mutex<Option<Extractor>>);

impl Rule {
    /// It keeps the extractor that it last ran with, whose weights would otherwise load at each call.
    pub fn new(rule: ostend::Rule, extractor: Option<&Extractor>) -> Self {
        Self(rule, Mutex::new(extractor.cloned()))
    }

    pub fn open_extractor(&self) -> MutexGuard<'_, Option<Extractor>> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Rule {
    #[staticmethod]
    fn parse(
        py: Python<'_>,
        text: &str,
        vocabulary: &str,
        definitions: &Definitions,
        loader: &Loader,
        about: Option<&Dataset>,
        based_on: Option<&Self>,
    ) -> PyResult<Self> {
        run(py, |control| {
            let mut options = match about {
                Some(dataset) => RuleOptions::for_dataset(&dataset.0),
                None => RuleOptions::for_loader(&loader.open(control)?),
            };
            (options.vocabulary, options.definitions) = (vocabulary.parse()?, definitions.0.clone());
            options.from = based_on.map(|rule| rule.0.clone());
            ostend::Rule::parse(text, &options).map(|rule| Self::new(rule, options.extractor.as_ref()))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, definitions: &Definitions) -> PyResult<Self> {
        run(py, |_| ostend::Rule::load_with(path, &definitions.0).map(|rule| Self::new(rule, None)))
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str, definitions: &Definitions) -> PyResult<Self> {
        run(py, |_| ostend::Rule::from_json(text, &definitions.0).map(|rule| Self::new(rule, None)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, |_| self.0.save(path))
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| self.0.to_json())
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(self.0.to_string()))
    }

    fn english(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(self.0.english()))
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| to_json(&self.0.summary()))
    }

    fn explain(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(format!("{:#}", self.0.summary())))
    }

    fn labels(&self) -> Vec<LabelValue> {
        self.0.labels().iter().map(LabelValue::from).collect()
    }

    fn stages(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| to_json(&self.0.stages()))
    }

    fn reads_photos(&self) -> bool {
        self.0.reads_photos()
    }

    fn image_size(&self) -> Option<(f32, f32)> {
        self.0.image_size()
    }

    fn with_score_threshold(&self, py: Python<'_>, threshold: f32) -> PyResult<Self> {
        let mut rule = self.0.clone();
        run(py, |_| rule.set_score_threshold(threshold))?;
        Ok(Self::new(rule, self.open_extractor().as_ref()))
    }

    fn operating_point(&self) -> (Option<f64>, Option<f64>) {
        let point = self.0.operating_point();
        (point.threshold, point.unsure)
    }

    fn with_operating_point(&self, py: Python<'_>, given: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (mut rule, point) = (self.0.clone(), options(given)?);
        run(py, |_| rule.set_operating_point(point))?;
        Ok(Self::new(rule, self.open_extractor().as_ref()))
    }

    fn classify(&self, py: Python<'_>, dataset: &Dataset) -> PyResult<Vec<PredictionRow>> {
        let row = |it: ostend::Prediction| {
            (it.label.as_ref().map(LabelValue::from), it.probability, it.class_probabilities, it.error, it.unsure)
        };
        run(py, |control| Ok(self.0.classify(&dataset.0, control)?.into_iter().map(row).collect()))
    }

    fn why(&self, py: Python<'_>, dataset: &Dataset) -> PyResult<Vec<WhyRow>> {
        run(py, |control| {
            let why = |(position, prediction): (usize, ostend::Prediction)| {
                control.check()?;
                let Some(label) = prediction.label else {
                    return Ok((prediction.error.unwrap_or_default(), Vec::new(), Vec::new(), Vec::new()));
                };
                self.0.why(&dataset.0, position, &label).map(|why| (why.text, why.objects, why.near_misses, why.places))
            };
            self.0.classify(&dataset.0, control)?.into_iter().enumerate().map(why).collect()
        })
    }

    fn suggest(&self, py: Python<'_>, pool: &Dataset, count: usize) -> PyResult<String> {
        run(py, |control| to_json(&self.0.suggest(&pool.0, count, control)?))
    }

    /// The page, which is also written to `path` if there is one.
    fn report(&self, py: Python<'_>, dataset: Option<&Dataset>, path: Option<PathBuf>) -> PyResult<String> {
        run(py, |control| {
            let mut report = Report::new(&self.0);
            if let Some(Dataset(dataset)) = dataset {
                report.add(dataset, &self.0.classify(dataset, control)?);
            }
            path.map(|path| report.save(path)).transpose()?;
            report.to_html()
        })
    }
}
