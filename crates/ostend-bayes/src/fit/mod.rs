//! Fitting bounded parameters to data: by maximum likelihood with profile intervals, or by MCMC.

mod ascent;
mod bounds;
mod metropolis;
mod profile;

pub use ascent::{Optimum, maximise};
pub use bounds::{Bounds, Scale};
pub use metropolis::{Marginal, Posterior, posterior};
pub use profile::profile_intervals;

/// What to fit.
pub struct Problem<'a> {
    /// Where each parameter may lie.
    pub bounds: Vec<Bounds>,
    /// The first guess.
    pub start: Vec<f64>,
    /// The precision of a normal prior about `start`, on each parameter's [`Scale`]. With 0 there is none.
    pub shrinkage: f64,
    /// The log likelihood of the data, given the parameters.
    pub log_likelihood: &'a (dyn Fn(&[f64]) -> f64 + Sync),
}

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Problem<'_> {
    fn values(&self, point: &[f64]) -> Vec<f64> {
        self.bounds.iter().zip(point).map(|(bounds, &coordinate)| bounds.value(coordinate)).collect()
    }

    fn point(&self, values: &[f64]) -> Vec<f64> {
        self.bounds.iter().zip(values).map(|(bounds, &value)| bounds.coordinate(value)).collect()
    }

    /// The log likelihood at the coordinates `point`, less the shrinkage penalty; never NaN.
    fn objective(&self, point: &[f64]) -> f64 {
        let distance: f64 = self.point(&self.start).iter().zip(point).map(|(a, b)| (a - b).powi(2)).sum();
        let score = (self.log_likelihood)(&self.values(point)) - 0.5 * self.shrinkage * distance;
        if score.is_nan() { f64::NEG_INFINITY } else { score }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::likelihood::bernoulli;

    const CHANCE: Bounds = Bounds { low: 0.001, high: 0.999, scale: Scale::Logit };

    fn problem<'a>(bounds: &[Bounds], start: &[f64], score: &'a (dyn Fn(&[f64]) -> f64 + Sync)) -> Problem<'a> {
        Problem { bounds: bounds.to_vec(), start: start.to_vec(), shrinkage: 0.0, log_likelihood: score }
    }

    #[test]
    fn maximum_likelihood_finds_a_rate_and_stops_at_a_bound() {
        let score = |p: &[f64]| bernoulli(p[0], 30.0, 70.0) + bernoulli(p[1], 20.0, 0.0);
        let best = maximise(&problem(&[CHANCE; 2], &[0.999, 0.5], &score), 1, 0);
        assert!((best.values[0] - 0.3).abs() < 1e-3 && (best.values[1] - 0.999).abs() < 1e-9, "{best:?}");
    }

    #[test]
    fn restarts_escape_a_local_optimum() {
        let line = [Bounds { low: -10.0, high: 10.0, scale: Scale::Linear }];
        let score = |x: &[f64]| (-(x[0] + 3.0).powi(2)).max(1.0 - (x[0] - 3.0).powi(2));
        let two_peaks = problem(&line, &[-3.5], &score);
        assert!((maximise(&two_peaks, 1, 0).values[0] + 3.0).abs() < 1e-2);
        let best = maximise(&two_peaks, 10, 0);
        assert!((best.values[0] - 3.0).abs() < 1e-2 && (1..10).contains(&best.agreeing), "{best:?}");
    }

    #[test]
    fn shrinkage_gives_the_normal_posterior_mode() {
        let score = |x: &[f64]| -0.5 * (x[0] - 4.0).powi(2);
        let line = [Bounds { low: -10.0, high: 10.0, scale: Scale::Linear }];
        let shrunk = Problem { shrinkage: 3.0, ..problem(&line, &[0.0], &score) };
        assert!((maximise(&shrunk, 1, 0).values[0] - 1.0).abs() < 1e-3);
    }

    #[test]
    fn profile_intervals_allow_for_a_correlated_parameter() {
        // A normal of unit variances and correlation 0.9, and a third parameter that the data ignore.
        let score = |x: &[f64]| -(x[0] * x[0] - 1.8 * x[0] * x[1] + x[1] * x[1]) / (2.0 * 0.19);
        let line = Bounds { low: -10.0, high: 10.0, scale: Scale::Linear };
        let problem = problem(&[line; 3], &[1.0, -2.0, 0.0], &score);
        let intervals = profile_intervals(&problem, &maximise(&problem, 1, 0));
        assert!((intervals[0].low + 1.96).abs() < 0.03 && (intervals[0].high - 1.96).abs() < 0.03, "{intervals:?}");
        assert_eq!(intervals[2], Interval { low: -10.0, high: 10.0 });
    }

    #[test]
    fn mcmc_recovers_a_beta_posterior() {
        // Three successes in three under a uniform prior: Beta(4, 1), whose distribution function is p^4.
        let score = |p: &[f64]| bernoulli(p[0], 3.0, 0.0);
        let found = posterior(&problem(&[CHANCE], &[0.5], &score), 4, 20_000, 0);
        let marginal = &found.marginals[0];
        assert!((marginal.median - 0.5f64.powf(0.25)).abs() < 0.01, "{marginal:?}");
        assert!((marginal.interval.low - 0.025f64.powf(0.25)).abs() < 0.02, "{marginal:?}");
        assert!(marginal.convergence.unwrap().is_good() && found.mode[0] > 0.99);
    }
}
