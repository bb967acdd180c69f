//! Alien figures (Zhou and Lake, 2021): Bayesian program induction over figures built from parts, its exemplar rivals,
//! and their fit to people's answers and drawings.
//!
//! Internal to Ostend: use `ostend::alien`.
//!
//! ```
//! use ostend_alien::{PredictOptions, Primitives, Universe};
//!
//! let universe = Universe::new(&Primitives::default(), &[0, 4, 6, 7])?;
//! let prediction = universe.predict(&["AA0+0", "BB1+90", "CC0+0"], &["DD0+0"], &PredictOptions::default())?;
//! assert_eq!(prediction.programs[0].english, "two copies of any one primitive, attached any way");
//! assert!(prediction.probabilities[0].1 > 0.5);
//! # Ok::<(), ostend_alien::Error>(())
//! ```

mod compare;
mod error;
mod experiment;
mod fit;
mod geometry;
mod inference;
mod model;
mod picture;
mod predict;
mod program;
mod sample;

mod token;
mod universe;

pub use compare::{Ceiling, CompareOptions, Comparison, Item, Score};
pub use error::{Error, Result};
pub use experiment::{DataOptions, Experiment};
pub use fit::{Estimate, Fit, FitOptions};
pub use geometry::Primitives;
pub use inference::{Diagnostics, Sampler};
pub use model::{Encoder, Model, Setting};
pub use picture::{Picture, Style};
pub use predict::{Explanation, PredictOptions, Prediction};
pub use sample::{Sample, SampleOptions};
pub use universe::{Counts, Placement, Universe};
