//! Python functions as the stages of an extractor.

use std::sync::Arc;

use ostend::perception::{Decoder, Encoder, Features, Stage};
use ostend::scene::detailed::{Scene, Schema};
use ostend::{Error, ErrorKind, Extractor, Image, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::from_json;
use crate::rows::{SceneRow, scene};
use crate::work::on_caller;

/// What Ostend believes of a detector that it knows nothing about.
const THRESHOLD: f32 = 0.5;

/// A name, a shape, and the bytes of 32-bit floats.
type ArrayRow<B> = (String, Vec<usize>, B);

/// With no pipeline, it only says which stages found some scenes.
struct Stages {
    stages: [Stage; 2],
    pipeline: Option<Arc<Py<PyAny>>>,
    schema: Schema,
}

/// The extractor that runs an `ostend._stages.Pipeline`. `stages` is a JSON list of one or two.
pub fn extractor(stages: &str, pipeline: Option<Py<PyAny>>, schema: Schema) -> Result<Extractor> {
    let stages: Vec<Stage> = from_json(stages)?;
    let (first, last) = stages.first().zip(stages.last()).ok_or_else(|| Error::setting("there is no stage"))?;
    let both = Arc::new(Stages { stages: [first.clone(), last.clone()], pipeline: pipeline.map(Arc::new), schema });
    Ok(Extractor::from_stages(both.clone(), both))
}

impl Stages {
    fn call<T: Send + 'static>(
        &self,
        kind: ErrorKind,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let missing =
            || Error::new(ErrorKind::Extractor, "the rule's extractor is your own code; give it as `extractor`");
        let pipeline = self.pipeline.clone().ok_or_else(missing)?;
        on_caller(kind, move |py| call(pipeline.bind(py)))
    }
}

impl Encoder for Stages {
    fn stage(&self) -> Stage {
        self.stages[0].clone()
    }

    fn encode(&self, image: &Image) -> Result<Features> {
        let file = image.file().map(<[u8]>::to_vec);
        let (width, height, text, arrays): (_, _, _, Vec<ArrayRow<PyBackedBytes>>) =
            self.call(ErrorKind::Extractor, |pipeline| pipeline.call_method1("encode", (file,))?.extract())?;
        let mut features = Features::new(width, height);
        features.text = text;
        arrays.iter().try_fold(features, |features, (name, shape, bytes)| {
            features.with_array(name, shape, bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
        })
    }
}

impl Decoder for Stages {
    fn stage(&self) -> Stage {
        self.stages[1].clone()
    }

    fn decode(&self, features: &Features) -> Result<Scene> {
        let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_ne_bytes()).collect();
        let arrays = features.arrays().map(|(name, shape, values)| (name.to_owned(), shape.to_vec(), bytes(values)));
        let arrays: Vec<ArrayRow<Vec<u8>>> = arrays.collect();
        let given = ((features.width, features.height), features.text.clone(), arrays);
        self.call(ErrorKind::Input, |pipeline| pipeline.call_method1("decode", given)?.extract::<SceneRow>()).map(scene)
    }

    fn schema(&self) -> Schema {
        let grown = self.call(ErrorKind::Input, |pipeline| pipeline.call_method0("schema")?.extract::<String>());
        grown.and_then(|text| from_json(&text)).unwrap_or_else(|_| self.schema.clone())
    }

    fn threshold(&self) -> f32 {
        THRESHOLD
    }

    fn is_serial(&self) -> bool {
        true
    }
}
