//! Reading paths and images.

use std::path::PathBuf;

use ostend::{Control, Extractor, Image, LoadOptions};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;

use crate::dataset::{Dataset, LabelValue};
use crate::model::Model;
use crate::rule::Rule;
use crate::work::run;

/// An id; then a file's bytes, or else RGB or RGBA bytes with a width and a height.
type ImageRow = (String, PyBackedBytes, Option<(u32, u32)>);

/// What makes an `ostend::Loader`, which is tied to one call's control.
#[pyclass(frozen, module = "ostend._ostend")]
pub struct Loader {
    options: LoadOptions,
    rule: Option<Py<Rule>>,
    model: Option<Py<Model>>,
}

impl Loader {
    pub fn open(&self, control: &Control) -> ostend::Result<ostend::Loader> {
        match (&self.rule, &self.model) {
            (Some(rule), _) => {
                let loader = ostend::Loader::for_rule(&rule.get().0, &self.options, control)?;
                Ok(loader.reusing(rule.get().open_extractor().clone()))
            }
            (_, Some(model)) => ostend::Loader::for_model(&model.get().0, &self.options, control),
            _ => ostend::Loader::new(&self.options, control),
        }
    }

    fn load(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&ostend::Loader) -> ostend::Result<ostend::Dataset> + Send,
    ) -> PyResult<Dataset> {
        let dataset = run(py, |control| read(&self.open(control)?))?;
        if let Some((rule, extractor)) = self.rule.as_ref().zip(dataset.extractor()) {
            *rule.get().open_extractor() = Some(extractor.clone());
        }
        Ok(Dataset(dataset))
    }
}

#[pymethods]
impl Loader {
    #[new]
    #[pyo3(signature = (*, schema, annotations, extractor, cache, rule, model))]
    fn new(
        py: Python<'_>,
        schema: Option<PathBuf>,
        annotations: Option<PathBuf>,
        extractor: Option<&str>,
        cache: bool,
        rule: Option<Py<Rule>>,
        model: Option<Py<Model>>,
    ) -> PyResult<Self> {
        let mut options = LoadOptions::default();
        (options.schema, options.annotations, options.no_cache) = (schema, annotations, !cache);
        let open = rule.as_ref().and_then(|rule| rule.get().open_extractor().clone());
        let open = |name| open.filter(|it| it.name() == name).map_or_else(|| run(py, |_| Extractor::open(name)), Ok);
        options.extractor = extractor.map(open).transpose()?;
        Ok(Self { options, rule, model })
    }

    fn read(&self, py: Python<'_>, path: PathBuf) -> PyResult<Dataset> {
        self.load(py, |loader| loader.read(path))
    }

    fn read_examples(&self, py: Python<'_>, path: PathBuf) -> PyResult<Dataset> {
        self.load(py, |loader| loader.read_examples(path))
    }

    fn read_pool(&self, py: Python<'_>, path: PathBuf) -> PyResult<Dataset> {
        self.load(py, |loader| loader.read_pool(path))
    }

    fn read_files(&self, py: Python<'_>, paths: Vec<PathBuf>, ids: Vec<String>) -> PyResult<Dataset> {
        self.load(py, |loader| loader.read_files(ids.into_iter().zip(paths)))
    }

    fn read_images(&self, py: Python<'_>, images: Vec<ImageRow>) -> PyResult<Dataset> {
        let image = |(id, bytes, size): &ImageRow| match *size {
            Some((width, height)) if bytes.len() as u64 == 4 * u64::from(width) * u64::from(height) => {
                Image::from_rgba(id, width, height, bytes.to_vec())
            }
            Some((width, height)) => Image::from_rgb(id, width, height, bytes.to_vec()),
            None => Image::decode(id, bytes),
        };
        self.load(py, |loader| loader.read_images(&images.par_iter().map(image).collect::<ostend::Result<Vec<_>>>()?))
    }

    #[expect(clippy::type_complexity)]
    fn list_images(
        &self,
        py: Python<'_>,
        path: PathBuf,
    ) -> PyResult<Option<Vec<(String, PathBuf, Option<LabelValue>)>>> {
        let row = |image: ostend::ImageFile| (image.id, image.path, image.label.as_ref().map(LabelValue::from));
        Ok(run(py, |control| self.open(control)?.list_images(path))?.map(|all| all.into_iter().map(row).collect()))
    }
}

/// The concept, and the folders of examples and of test images.
#[pyfunction]
pub fn demo(py: Python<'_>, folder: PathBuf, seed: u64) -> PyResult<(&'static str, PathBuf, PathBuf)> {
    run(py, |_| ostend::Demo::draw(folder, seed)).map(|demo| (demo.concept, demo.support, demo.query))
}
