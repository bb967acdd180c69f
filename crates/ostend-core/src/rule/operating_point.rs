//! Trading misses for false alarms, and setting doubtful scenes aside.

use ostend_base::options::{Options, number};
use ostend_scene::Label;
use serde::{Deserialize, Serialize};

use super::{Prediction, Rule};
use crate::{Error, Result};

/// What files, folders and the command line call an answer that is set aside.
pub const UNSURE: &str = "unsure";

ostend_base::options! {
    /// How probabilities become answers. By default the rule that is shown gives each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct OperatingPoint {
        /// Answer true from this probability up: a lower one misses less, and a higher one gives fewer false alarms.
        pub threshold: Option<f64> = number::<f64>("P").within(0.0..=1.0, "a probability from 0 to 1"),
        /// Set an image aside as `unsure` if its answer is less likely than this to be right.
        pub unsure: Option<f64> = number::<f64>("P").within(0.0..=1.0, "a probability from 0 to 1"),
    }
}

impl OperatingPoint {
    /// Gives a prediction the answer that it has at this point.
    pub fn apply(&self, prediction: &mut Prediction) {
        if let (Some(Label::Truth(truth)), Some(threshold)) = (&mut prediction.label, self.threshold) {
            *truth = prediction.probability >= threshold;
        }
        prediction.unsure =
            prediction.label.is_some() && self.unsure.is_some_and(|least| prediction.confidence() < least);
    }
}

impl Rule {
    /// How it turns probabilities into answers.
    pub fn operating_point(&self) -> OperatingPoint {
        self.operating_point
    }

    /// Sets those parts of it that `point` has. The rule file keeps them.
    pub fn set_operating_point(&mut self, point: OperatingPoint) -> Result<()> {
        point.check()?;
        if point.threshold.is_some() && self.has_classes() {
            return Err(Error::setting(
                "a threshold parts true from false, and this rule has classes; --unsure works on those",
            ));
        } else if point.unsure.is_some() && self.labels().iter().any(|it| it.to_string().eq_ignore_ascii_case(UNSURE)) {
            return Err(Error::setting(format!(
                "the rule has a class named `{UNSURE}`, so nothing else can be called that; rename it"
            )));
        }
        let OperatingPoint { threshold, unsure } = self.operating_point;
        self.operating_point =
            OperatingPoint { threshold: point.threshold.or(threshold), unsure: point.unsure.or(unsure) };
        Ok(())
    }
}

impl Prediction {
    /// Its label as files and folders have it: `unsure` if it is set aside.
    pub fn answer(&self) -> Option<Label> {
        if self.unsure { Some(Label::Class(UNSURE.into())) } else { self.label.clone() }
    }
}
