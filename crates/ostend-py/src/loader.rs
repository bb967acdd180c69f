//! Reading paths and images.

use std::path::PathBuf;

use ostend::{Control, Extractor, Image, LoadOptions};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use rayon::prelude::*;

use crate::dataset::Dataset;
use crate::model::Model;
use crate::options::options;
use crate::rows::LabelValue;
use crate::rule::Rule;
use crate::stages;
use crate::work::run;

/// An id; then a file's bytes, or else RGB or RGBA bytes with a width and a height.
pub type ImageRow = (String, PyBackedBytes, Option<(u32, u32)>);
/// An id, a path and a label.
type FileRow = (String, PathBuf, Option<LabelValue>);

pub fn images_of(rows: &[ImageRow]) -> ostend::Result<Vec<Image>> {
    let image = |(id, bytes, size): &ImageRow| match *size {
        Some((width, height)) if bytes.len() as u64 == 4 * u64::from(width) * u64::from(height) => {
            Image::from_rgba(id, width, height, bytes.to_vec())
        }
        Some((width, height)) => Image::from_rgb(id, width, height, bytes.to_vec()),
        None => Ok(Image::undecoded(id, bytes.to_vec())),
    };
    rows.par_iter().map(image).collect()
}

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
    fn new(
        py: Python<'_>,
        given: &Bound<'_, PyDict>,
        extractor: Option<&str>,
        rule: Option<Py<Rule>>,
        model: Option<Py<Model>>,
    ) -> PyResult<Self> {
        let mut options: LoadOptions = options(given)?;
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
        self.load(py, |loader| loader.read_images(&images_of(&images)?))
    }

    /// Runs the user's stages on files; with no paths, on the images that `pipeline` holds.
    fn detect(
        &self,
        py: Python<'_>,
        pipeline: Py<PyAny>,
        stages: &str,
        paths: Option<Vec<PathBuf>>,
        ids: Vec<String>,
    ) -> PyResult<Dataset> {
        let mut options = self.options.clone();
        let found = run(py, |control| {
            options.extractor = Some(stages::extractor(stages, Some(pipeline), Default::default())?);
            let loader = ostend::Loader::new(&options, control)?;
            match paths {
                Some(paths) => loader.read_files(ids.into_iter().zip(paths)),
                None => {
                    loader.read_images(&ids.into_iter().map(|id| Image::undecoded(id, Vec::new())).collect::<Vec<_>>())
                }
            }
        })?;
        // The scenes must not keep the pipeline, which holds the images.
        Dataset(found).with_stages(py, stages)
    }

    fn list_images(&self, py: Python<'_>, path: PathBuf) -> PyResult<Option<Vec<FileRow>>> {
        let row = |image: ostend::ImageFile| (image.id, image.path, image.label.as_ref().map(LabelValue::from));
        Ok(run(py, |control| self.open(control)?.list_images(path))?.map(|all| all.into_iter().map(row).collect()))
    }
}

/// The concept, and the folders of examples and of test images.
#[pyfunction]
pub fn demo(py: Python<'_>, folder: PathBuf, seed: u64) -> PyResult<(&'static str, PathBuf, PathBuf)> {
    run(py, |_| ostend::Demo::draw(folder, seed)).map(|demo| (demo.concept, demo.support, demo.query))
}
