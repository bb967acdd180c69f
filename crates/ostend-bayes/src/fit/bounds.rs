//! Where a parameter may lie, and the scale on which it is searched.

use rand::Rng;

/// The scale on which steps of one size mean about as much everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// A probability, searched as log odds. Its prior is uniform.
    Logit,
    /// A positive number, searched as a logarithm. Its prior is uniform in the logarithm.
    Log,
    /// Any number. Its prior is uniform.
    Linear,
}

/// The closed range of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least value; above 0 unless the scale is linear.
    pub low: f64,
    /// The greatest value; below 1 for a probability.
    pub high: f64,
    /// How the range is searched.
    pub scale: Scale,
}

impl Bounds {
    /// The coordinate of the nearest value in range.
    pub(super) fn coordinate(&self, value: f64) -> f64 {
        let value = value.clamp(self.low, self.high);
        match self.scale {
            Scale::Logit => (value / (1.0 - value)).ln(),
            Scale::Log => value.ln(),
            Scale::Linear => value,
        }
    }

    pub(super) fn value(&self, coordinate: f64) -> f64 {
        let value = match self.scale {
            Scale::Logit => 1.0 / (1.0 + (-coordinate).exp()),
            Scale::Log => coordinate.exp(),
            Scale::Linear => coordinate,
        };
        value.clamp(self.low, self.high)
    }

    /// The least and greatest coordinates.
    pub(super) fn ends(&self) -> (f64, f64) {
        (self.coordinate(self.low), self.coordinate(self.high))
    }

    /// A coordinate from the middle half of the range: the likelihood is often flat near the ends.
    pub(super) fn scatter(&self, rng: &mut impl Rng) -> f64 {
        let (low, high) = self.ends();
        low + (high - low) * rng.random_range(0.25..0.75)
    }

    /// The log density of the prior at `coordinate`, up to a constant.
    pub(super) fn log_prior(&self, coordinate: f64) -> f64 {
        match self.scale {
            Scale::Logit => -coordinate.exp().ln_1p() - (-coordinate).exp().ln_1p(),
            Scale::Log | Scale::Linear => 0.0,
        }
    }
}
