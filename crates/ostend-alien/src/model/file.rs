//! The model file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use super::{Family, Model, Parameters};
use crate::Result;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    version: u64,
    name: Option<String>,
    family: Family,
    /// Those left out keep their defaults.
    #[serde(default)]
    parameters: BTreeMap<String, f64>,
    #[serde(default)]
    free: Vec<String>,
    #[serde(default)]
    shrinkage: f64,
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Model> {
    let file: File = ostend_scene::parse_versioned(path, text.as_bytes(), VERSION, |error| error)?;
    let name = file.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    let blank = Model {
        name,
        family: file.family,
        values: Parameters::default(),
        free: Vec::new(),
        shrinkage: 0.0,
        encoder: None,
    };
    let model = (file.parameters.iter().try_fold(blank, |model, (name, &value)| model.with(name, value)))
        .and_then(|model| model.with_free(&file.free)?.with_shrinkage(file.shrinkage));
    model.map_err(|error| ostend_scene::Error::new(path, error).into())
}

/// A model is written as its file.
impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let defaults = Parameters::default();
        let changed =
            self.family.parameters().into_iter().filter(|&parameter| self.values[parameter] != defaults[parameter]);
        let file = File {
            version: VERSION,
            name: Some(self.name.clone()),
            family: self.family,
            parameters: changed.map(|parameter| (parameter.name().to_owned(), self.values[parameter])).collect(),
            free: self.free.iter().map(|parameter| parameter.name().to_owned()).collect(),
            shrinkage: self.shrinkage,
        };
        file.serialize(serializer)
    }
}
