//! The one posterior over rules, of either vocabulary: weigh them on a background, and say what is in doubt.

mod background;
mod diagnosis;
mod infer;
mod inference;
mod near_misses;
mod posterior;
mod program;
mod score;
mod settings;
mod suggest;
mod threshold;
mod weighing;

pub use infer::{infer, sizes, weigh};
pub use inference::{Hypothesis, Inference, Separating, Suspect};
pub use near_misses::resemblance;
pub use posterior::{Posterior, Prediction};
pub use program::{Answers, Program};
pub use score::{Likelihood, share};
pub use settings::{Negatives, Noise, Settings};
pub use suggest::{Suggestion, suggest};
pub use threshold::infer_with_threshold;
