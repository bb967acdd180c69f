//! Accounts of labels by graded scores: phrases, a likeness to the examples, and a cut in one measure.
//!
//! Each treats the labels as +1 and -1 under a regression of unknown scale, so that their evidences compare.

mod blend;
mod cut;
mod graded;
mod matrix;
mod questions;
mod words;

pub use blend::{Blend, Likeness, View};
pub use cut::{Cut, Spread};
pub use graded::{Slopes, log_odds, probability, slope};
pub use questions::{doubts, most_telling};
pub use words::{Phrasing, WordScores, Wording};

/// The mean of the values with each label: false, then true. It is NaN for a label that none has.
fn class_means(values: &[f64], labels: &[bool]) -> [f64; 2] {
    let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
    for (value, &label) in values.iter().zip(labels) {
        sums[usize::from(label)] += value;
        counts[usize::from(label)] += 1.0;
    }
    [sums[0] / counts[0], sums[1] / counts[1]]
}
