//! Fitting a model's free parameters to an experiment.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ostend_base::options::{number, off, switch};
use ostend_bayes::fit::{Interval, Problem, maximise, posterior, profile_intervals};
use serde::Serialize;

use crate::error::{proceed, within};
use crate::experiment::Predictor;
use crate::model::Parameters;
use crate::{Error, Experiment, Model, Result};

pub(crate) const MAX_RESTARTS: usize = 10_000;

ostend_base::options! {
    /// How to fit.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct FitOptions {
        /// Sample the parameters' posterior and keep its mode, as the paper did, rather than climb the likelihood.
        pub mcmc: bool = switch(),
        /// Starting points for maximum likelihood.
        pub restarts: usize = number("N").excludes(&["mcmc"]),
        /// Profile intervals take longer than the fit; `--no-intervals`, or false, skips them.
        pub intervals: bool = off("no_intervals").excludes(&["mcmc"]),
        /// Chains for MCMC.
        pub chains: usize = number("N").needs("mcmc"),
        /// Passes over the parameters for each chain; the first third is warm-up.
        pub sweeps: usize = number("N").needs("mcmc"),
        /// The same seed gives the same fit.
        pub seed: u64 = number("N"),
    }
    {
        /// Set it from any thread to stop the work with [`Error::Cancelled`].
        pub cancel: Arc<AtomicBool>,
    }
}

impl Default for FitOptions {
    fn default() -> Self {
        Self { mcmc: false, restarts: 8, intervals: true, chains: 4, sweeps: 3000, seed: 0, cancel: Arc::default() }
    }
}

/// A fitted model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The model with its fitted values.
    pub model: Model,
    /// One for each free parameter.
    pub estimates: Vec<Estimate>,
    /// The mean log likelihood of a response.
    pub log_likelihood: f64,
    /// The number of responses fitted.
    pub responses: usize,
    /// What the user should know before trusting the estimates.
    pub warnings: Vec<String>,
}

/// A fitted parameter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Its name.
    pub name: &'static str,
    /// Its best value.
    pub value: f64,
    /// Its 95% interval: by profile likelihood, or the posterior's central one.
    pub interval: Option<[f64; 2]>,
    /// Split R-hat of its chains, after MCMC.
    pub r_hat: Option<f64>,
}

impl Experiment {
    /// Fits `model`'s free parameters to every response. [`Self::select`] narrows them first.
    pub fn fit(&self, model: &Model, options: &FitOptions) -> Result<Fit> {
        if model.free.is_empty() {
            return Err(Error::Setting(format!("{} has no free parameter; name some to fit", model.name)));
        }
        within("restarts", options.restarts, MAX_RESTARTS)?;
        within("chains", options.chains, 256)?;
        within("sweeps", options.sweeps, 1_000_000)?;
        Predictor::new(self, model, &options.cancel)?.fit(&(0..self.trials.len()).collect::<Vec<_>>(), options)
    }
}

impl Predictor<'_> {
    /// Fits the model to these of the experiment's trials.
    pub(crate) fn fit(&self, trials: &[usize], options: &FitOptions) -> Result<Fit> {
        let (model, all) = (self.model, &self.experiment.trials);
        let free: Vec<_> = model.free.iter().copied().filter(|free| free.bears_on(self.experiment.drawn)).collect();
        let with = |point: &[f64]| -> Parameters {
            let mut values = model.values;
            free.iter().zip(point).for_each(|(&parameter, &value)| values[parameter] = value);
            values
        };
        let log_likelihood = |point: &[f64]| -> f64 {
            // A likelihood that is zero everywhere ends each climb and chain at once.
            if options.cancel.load(Ordering::Relaxed) {
                return f64::NEG_INFINITY;
            }
            let values = with(point);
            trials.iter().map(|&trial| self.log_likelihood(&all[trial], &self.chances(trial, &values))).sum()
        };
        let problem = Problem {
            bounds: free.iter().map(|parameter| parameter.bounds()).collect(),
            start: free.iter().map(|&p| if model.shrinkage > 0.0 { p.centre() } else { model.values[p] }).collect(),
            shrinkage: model.shrinkage,
            log_likelihood: &log_likelihood,
        };
        let mut warnings = Vec::new();
        let mut spreads: Vec<(Option<Interval>, Option<f64>)> = vec![(None, None); free.len()];
        let best = if options.mcmc {
            let found = posterior(&problem, options.chains, options.sweeps, options.seed);
            if !found.marginals.iter().all(|marginal| marginal.convergence.is_some_and(|mixing| mixing.is_good())) {
                warnings.push("the chains have not converged; take more sweeps, or free fewer parameters".into());
            }
            spreads = found.marginals.iter().map(|m| (Some(m.interval), m.convergence.map(|c| c.r_hat))).collect();
            found.mode
        } else {
            let optimum = maximise(&problem, options.restarts, options.seed);
            if optimum.agreeing == 1 && options.restarts > 1 {
                warnings.push("only one start reached this optimum, so more restarts may find a better one".into());
            }
            if options.intervals {
                spreads = profile_intervals(&problem, &optimum).into_iter().map(|found| (Some(found), None)).collect();
            }
            optimum.values
        };
        for parameter in model.free.iter().filter(|parameter| !free.contains(parameter)) {
            warnings.push(format!("{} has no bearing on this kind of response, so it is not fitted", parameter.name()));
        }
        let estimates = free.iter().zip(&best).zip(spreads).map(|((parameter, &value), (interval, r_hat))| Estimate {
            name: parameter.name(),
            value,
            interval: interval.map(|ends| [ends.low, ends.high]),
            r_hat,
        });
        let responses = trials.iter().map(|&trial| all[trial].responses()).sum();
        let mut model = model.clone();
        model.values = with(&best);
        let log_likelihood = log_likelihood(&best) / responses as f64;
        proceed(&options.cancel)?;
        Ok(Fit { model, estimates: estimates.collect(), log_likelihood, responses, warnings })
    }
}
