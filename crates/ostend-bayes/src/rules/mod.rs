//! The one posterior over rules, of either vocabulary: weigh them on a background, and say what is in doubt.

mod accounts;
mod background;
mod company;
mod cues;
mod detector;
mod diagnosis;
mod expectation;
mod infer;
mod inference;
mod near_misses;
mod noise;
mod outlook;
mod posterior;
mod program;
mod score;
mod settings;
mod study;
mod suggest;
mod threshold;
mod weighing;

pub use cues::Tariff;
pub use expectation::{Expectation, Record};
pub use infer::{infer, sizes, weigh};
pub use inference::{Hypothesis, Inference, Separating, Suspect};
pub use near_misses::resemblance;
pub use noise::Noise;
pub use posterior::{Hedge, Posterior, Prediction, among_classes, fit_sharpness};
pub use program::{Answers, Program};
pub use score::{Likelihood, share};
pub use settings::{Negatives, Settings};
pub use study::Study;
pub use suggest::{Suggestion, suggest};
pub use threshold::infer_with_threshold;
