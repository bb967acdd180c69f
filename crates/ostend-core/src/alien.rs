//! Alien figures (Zhou and Lake, 2021): which figures people put with a few examples, and which they draw.
//!
//! A [`Universe`] holds every figure of one trial's primitives, and predicts, samples, draws and snaps parts together
//! in memory. An [`Experiment`] holds people's responses, and fits and compares each [`Model`].
//!
//! ```
//! use ostend::alien::{PredictOptions, Primitives, Style, Universe};
//!
//! let universe = Universe::new(&Primitives::default(), &[0, 4, 6, 7])?;
//! let prediction = universe.predict(&["A+0"], &["A+90", "B+0"], &PredictOptions::default())?;
//! assert!(prediction.probabilities[0].1 > prediction.probabilities[1].1);
//! assert!(universe.draw(&["AB1+90"], &Style::default())?.svg().starts_with("<svg"));
//! # Ok::<(), ostend::Error>(())
//! ```

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub use ostend_alien::{
    Ceiling, CompareOptions, Comparison, Counts, DataOptions, Diagnostics, Encoder, Error, Estimate, Experiment,
    Explanation, Fit, FitOptions, Item, Model, Picture, Placement, PredictOptions, Prediction, Primitives, Result,
    Sample, SampleOptions, Sampler, Score, Setting, Style, Universe,
};
use ostend_neural::{Image, ImageEncoder, hub};

pub use crate::report::comparison_page;
use crate::{Cache, Control};

/// The pixel-GCM's encoder: ResNet-50, read from `folder` or else from the hub when the first figure needs it.
///
/// The features of the hub's model are kept in the [`Cache`].
pub fn resnet(folder: Option<&Path>, control: &Control) -> Encoder {
    let cache = Cache::open().ok().filter(|_| folder.is_none());
    let (folder, control) = (folder.map(Path::to_owned), control.clone());
    let (network, encoded) = (OnceLock::new(), AtomicU64::new(0));
    let encoder = Encoder::new(move |rgb| {
        control.check().map_err(|error| error.to_string())?;
        let network = network.get_or_init(|| load(folder.as_deref(), &control).map_err(|error| error.to_string()));
        let network = network.as_ref().map_err(String::clone)?;
        control.progress("encoding figures", encoded.fetch_add(1, Ordering::Relaxed), None);
        let image = Image::new(Encoder::SIZE, Encoder::SIZE, rgb.to_vec()).map_err(|error| error.to_string())?;
        Ok(network.features(&image))
    });
    match cache {
        Some(cache) => encoder.cached_in(cache.folder().join("resnet-50")),
        None => encoder,
    }
}

fn load(folder: Option<&Path>, control: &Control) -> ostend_neural::Result<ImageEncoder> {
    ImageEncoder::load(&folder.map_or_else(|| hub::fetch(ImageEncoder::MODEL, control), |folder| Ok(folder.into()))?)
}
