//! Models of how people answer: a family, its parameters, and which of them a fit may move.

mod file;
mod parameter;
mod pixels;
mod preference;
mod similarity;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use parameter::{Parameter, Parameters};
pub use pixels::Encoder;
pub(crate) use preference::Effort;
pub(crate) use similarity::Distances;

use crate::error::excerpt;
use crate::{Error, Result};

/// The bundled models, as model files.
const BUNDLED: [(&str, &str); 7] = [
    ("paper", include_str!("../../data/models/paper.json")),
    ("no-orientation-bias", include_str!("../../data/models/no-orientation-bias.json")),
    ("no-configuration-bias", include_str!("../../data/models/no-configuration-bias.json")),
    ("string-gcm", include_str!("../../data/models/string-gcm.json")),
    ("pixel-gcm", include_str!("../../data/models/pixel-gcm.json")),
    ("mixture", include_str!("../../data/models/mixture.json")),
    ("drawing", include_str!("../../data/models/drawing.json")),
];

/// Where a model's belief comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    /// A posterior over programs, which may be mixed with similarity of parts.
    Bayesian,
    /// Mean similarity of tokens to the examples.
    StringGcm,
    /// Mean similarity of image features to the examples.
    PixelGcm,
}

impl Family {
    /// The weights of its distances from a figure to an example.
    fn distance_weights(self) -> &'static [Parameter] {
        use Parameter::{Angle, Attachments, Count, Letters, Missing, Moved, Novel, Pixels, Turned};
        match self {
            Self::Bayesian => &[Novel, Missing, Count, Moved, Turned],
            Self::StringGcm => &[Letters, Attachments, Angle],
            Self::PixelGcm => &[Pixels],
        }
    }

    fn parameters(self) -> Vec<Parameter> {
        let of_exemplars =
            |p: &Parameter| [Self::StringGcm, Self::PixelGcm].iter().any(|f| f.distance_weights().contains(p));
        match self {
            Self::Bayesian => Parameter::all().filter(|parameter| !of_exemplars(parameter)).collect(),
            _ => [self.distance_weights(), &[Parameter::Alpha, Parameter::Beta]].concat(),
        }
    }
}

/// A model of people's answers and drawings. The default is the paper's, with its four parameters.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) name: String,
    pub(crate) family: Family,
    pub(crate) values: Parameters,
    pub(crate) free: Vec<Parameter>,
    pub(crate) shrinkage: f64,
    encoder: Option<Encoder>,
}

/// One parameter of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// Its name.
    pub name: &'static str,
    /// Its value.
    pub value: f64,
    /// Whether a fit moves it.
    pub free: bool,
    /// What it is the chance, distance or factor of.
    pub meaning: &'static str,
}

impl Default for Model {
    fn default() -> Self {
        Self::load("paper").expect("the bundled models are sound")
    }
}

impl Model {
    /// The names of the bundled models.
    pub fn bundled() -> impl Iterator<Item = &'static str> {
        BUNDLED.iter().map(|model| model.0)
    }

    /// The bundled model of this name, or else the model file at this path.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        let path = source.as_ref();
        match BUNDLED.iter().find(|model| path.as_os_str().eq_ignore_ascii_case(model.0)) {
            Some((_, text)) => file::parse(path, text),
            None if path.exists() => file::parse(path, &ostend_scene::read_text(path)?),
            None => {
                let (name, bundled) =
                    (excerpt(&path.to_string_lossy()), Self::bundled().collect::<Vec<_>>().join(", "));
                Err(Error::Setting(format!("there is no model `{name}`; give a model file or one of {bundled}")))
            }
        }
    }

    /// Writes the model file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(ostend_scene::write_atomic_with(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })?)
    }

    /// What tables and plots call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every parameter that it has.
    pub fn settings(&self) -> Vec<Setting> {
        let setting = |parameter: Parameter| Setting {
            name: parameter.name(),
            value: self.values[parameter],
            free: self.free.contains(&parameter),
            meaning: parameter.meaning(),
        };
        self.family.parameters().into_iter().map(setting).collect()
    }

    /// The model under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The model with one parameter fixed at `value`. [`Self::with_free`] can free it again.
    pub fn with(mut self, name: &str, value: f64) -> Result<Self> {
        let parameter = Parameter::named(name, &self.family.parameters())?;
        self.values[parameter] = parameter.check(value)?;
        self.free.retain(|&free| free != parameter);
        Ok(self)
    }

    /// The model in which a fit moves exactly these parameters.
    pub fn with_free(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        let known = self.family.parameters();
        let free = names.iter().map(|name| Parameter::named(name.as_ref(), &known)).collect::<Result<Vec<_>>>()?;
        self.free = known.into_iter().filter(|parameter| free.contains(parameter)).collect();
        Ok(self)
    }

    /// The model whose fit is pulled towards the default values by a normal prior of this precision, on the log odds
    /// of each chance and the logarithm of each other number. With 0 there is no pull.
    pub fn with_shrinkage(self, shrinkage: f64) -> Result<Self> {
        if !(0.0..=1e6).contains(&shrinkage) {
            return Err(Error::Setting(format!("the shrinkage is {shrinkage}; it must be from 0 to 1000000")));
        }
        Ok(Self { shrinkage, ..self })
    }

    /// The model with the source of image features that the pixel-GCM needs. Other models never call it.
    #[must_use]
    pub fn with_encoder(self, encoder: &Encoder) -> Self {
        Self { encoder: Some(encoder.clone()), ..self }
    }

    /// Refuses an exemplar model, which says how well a figure fits but not how to make one.
    pub(crate) fn require_programs(&self, purpose: &str) -> Result<()> {
        let cause = || format!("{} has no programs, so it cannot {purpose}; use a Bayesian model", self.name);
        if self.family == Family::Bayesian { Ok(()) } else { Err(Error::Setting(cause())) }
    }
}
