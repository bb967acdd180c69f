//! Scenes in and out.

use std::path::PathBuf;

use ostend::scene::Column;
use ostend::{Error, ErrorKind, Extractor, Label};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{from_json, to_json};
use crate::loader::{ImageRow, images_of};
use crate::rows::{LabelValue, SceneRow, scene, scene_row};
use crate::work::run;

/// A heading; then doubles, or else 32-bit codes with their names and whether those are in order.
type ColumnRow = (String, PyBackedBytes, Option<(Vec<String>, bool)>);

#[pyclass(frozen, module = "ostend._ostend")]
pub struct Dataset(pub ostend::Dataset);

#[pymethods]
impl Dataset {
    #[new]
    fn new(py: Python<'_>, schema: &str, scenes: Vec<SceneRow>, size: Option<(f32, f32)>) -> PyResult<Self> {
        run(py, |control| {
            let scenes = scenes.into_iter().map(scene).collect();
            ostend::Dataset::detailed_with_size(from_json(schema)?, scenes, size, control).map(Self)
        })
    }

    #[staticmethod]
    fn from_columns(py: Python<'_>, columns: Vec<ColumnRow>, size: Option<(f32, f32)>) -> PyResult<Self> {
        let column = |(heading, bytes, names): &ColumnRow| {
            let column = match names.clone() {
                None => Column::Numbers(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect()),
                Some((names, ordered)) => {
                    let codes = bytes.as_chunks().0.iter().copied().map(i32::from_ne_bytes).collect();
                    Column::Names { codes, names, ordered }
                }
            };
            (heading.clone(), column)
        };
        run(py, |control| {
            ostend::Dataset::from_columns(&columns.iter().map(column).collect::<Vec<_>>(), size, control).map(Self)
        })
    }

    #[staticmethod]
    fn concatenate(py: Python<'_>, parts: Vec<Py<Self>>) -> PyResult<Self> {
        run(py, |_| {
            let mut all = ostend::Dataset::default();
            parts.iter().for_each(|part| all.append(part.get().0.clone()));
            Ok(Self(all))
        })
    }

    /// With `as_written`, labels that are all words for true and false become truths.
    fn with_labels(&self, py: Python<'_>, labels: Vec<Option<LabelValue>>, as_written: bool) -> PyResult<Self> {
        run(py, |_| {
            let (dataset, labels) = (self.0.clone(), labels.into_iter().map(|label| label.map(Label::from)));
            if as_written { dataset.with_written_labels(labels) } else { dataset.with_labels(labels) }.map(Self)
        })
    }

    fn with_sources(&self, py: Python<'_>, images: Vec<Option<PathBuf>>, extractor: Option<&str>) -> PyResult<Self> {
        run(py, |_| {
            let dataset = self.0.clone().with_images(images)?;
            let Some(name) = extractor else { return Ok(Self(dataset)) };
            Ok(Self(dataset.with_extractor(Extractor::open(name)?)))
        })
    }

    fn with_pixels(&self, py: Python<'_>, images: Vec<ImageRow>) -> PyResult<Self> {
        run(py, |_| self.0.clone().with_pixels(images_of(&images)?).map(Self))
    }

    fn readable(&self) -> Vec<usize> {
        self.0.readable()
    }

    /// Records which of the user's stages found the scenes.
    pub fn with_stages(&self, py: Python<'_>, stages: &str) -> PyResult<Self> {
        run(py, |_| {
            let extractor = crate::stages::extractor(stages, None, self.0.detailed_schema().clone())?;
            Ok(Self(self.0.clone().with_extractor(extractor)))
        })
    }

    fn stages(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| to_json(&self.0.extractor().map_or(&[][..], Extractor::stages)))
    }

    fn select(&self, py: Python<'_>, positions: Vec<usize>) -> PyResult<Self> {
        run(py, |_| match positions.iter().find(|&&position| position >= self.0.len()) {
            Some(position) => Err(Error::input(format!("there is no scene {position}"))),
            None => Ok(Self(self.0.select(&positions))),
        })
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn schema(&self, py: Python<'_>) -> PyResult<String> {
        to_json(self.0.detailed_schema()).map_err(|error| crate::error::raise(py, &error))
    }

    fn ids(&self) -> Vec<&str> {
        self.0.detailed_scenes().iter().map(|scene| scene.id.as_str()).collect()
    }

    fn labels(&self) -> Vec<Option<LabelValue>> {
        self.0.labels().iter().map(|label| label.as_ref().map(LabelValue::from)).collect()
    }

    fn images(&self) -> Vec<Option<PathBuf>> {
        (0..self.0.len()).map(|position| self.0.image(position)).collect()
    }

    fn extractor(&self) -> Option<&str> {
        self.0.extractor().filter(|it| it.stages().is_empty()).map(Extractor::name)
    }

    /// The first scene's width and height.
    fn image_size(&self) -> Option<(f32, f32)> {
        self.0.detailed_scenes().first().map(|scene| (scene.width, scene.height))
    }

    /// What the constructor takes.
    fn rows(&self) -> Vec<SceneRow> {
        self.0.detailed_scenes().iter().map(scene_row).collect()
    }

    /// The text of the scene file.
    fn lines(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| {
            let mut text = Vec::new();
            self.0.write_scenes(&mut text)?;
            String::from_utf8(text).map_err(|error| Error::new(ErrorKind::Input, error))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, |_| self.0.save(path))
    }
}
