//! The paper's inference: Metropolis-Hastings over programs.

use ostend_base::options::number;
use ostend_bayes::mcmc::{self, Tree};
use ostend_bayes::weights::normalise;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Concept, Scoring};
use crate::error::within;
use crate::geometry::{Census, FigureId, FigureSet};
use crate::model::{Parameter, Parameters};
use crate::program::{grammar, program_of};
use crate::{Error, Result};

ostend_base::options! {
    /// How to sample programs. The default is the paper's three chains of 100,000 steps.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Sampler {
        /// Chains to run.
        pub chains: usize = number("N").needs("mcmc"),
        /// Steps for each chain; the first tenth is burn-in.
        pub steps: usize = number("N").needs("mcmc"),
        /// Weigh the best N programs found by their scores, rather than all programs by their visits.
        pub top_set: Option<usize> = number::<usize>("N").needs("mcmc"),
        /// The same seed gives the same result.
        pub seed: u64 = number("N"),
    }
}

impl Default for Sampler {
    fn default() -> Self {
        let mcmc::Settings { chains, steps, seed, .. } = mcmc::Settings::default();
        Self { chains, steps, top_set: None, seed }
    }
}

/// How far to trust a run of the sampler.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The chains that found a program to start from.
    pub chains: usize,
    /// The share of steps that moved.
    pub acceptance: f64,
    /// Split R-hat of the log posterior; `None` if the chains are too short to tell.
    pub r_hat: Option<f64>,
    /// The effective number of samples of the log posterior.
    pub effective_samples: Option<f64>,
    /// Whether R-hat is under 1.05, with at least 100 effective samples.
    pub converged: bool,
}

impl Sampler {
    /// The sampled posterior, each extension with its heaviest derivation's program.
    pub(crate) fn posterior(
        &self,
        census: &Census,
        values: &Parameters,
        examples: &[FigureId],
    ) -> Result<(Vec<Concept>, Diagnostics)> {
        if values[Parameter::PriorTemperature] != 1.0 {
            let cause = "tp tempers the summed prior of each extension, which the sampler never sees";
            return Err(Error::Setting(format!("{cause}; set tp to 1, or use exact inference")));
        }
        let settings = mcmc::Settings {
            chains: within("chains", self.chains, 256)?,
            steps: within("steps", self.steps, 1_000_000_000)?,
            top: within("programs in the top set", self.top_set.unwrap_or(1), 1_000_000)?,
            seed: self.seed,
            ..mcmc::Settings::default()
        };
        let (grammar, scoring) = (grammar(census, values)?, Scoring::new(values, examples.len()));
        let score = |tree: &Tree| {
            let (program, gain) = program_of(&grammar, tree, census)?;
            let extension = program.extension(census);
            let covers = examples.iter().all(|&figure| extension.contains(figure));
            covers.then(|| gain + scoring.log_likelihood(census.sizes(&extension)))
        };
        let samples = mcmc::sample(&grammar, |tree| score(tree).unwrap_or(f64::NEG_INFINITY), &settings);
        let trees = if self.top_set.is_some() {
            let (trees, scores): (Vec<_>, Vec<_>) = samples.top.into_iter().unzip();
            trees.into_iter().zip(normalise(&scores).unwrap_or_default()).collect()
        } else {
            samples.visits
        };
        let (mut concepts, mut places): (Vec<Concept>, FxHashMap<FigureSet, usize>) = Default::default();
        for ((program, _), weight) in
            trees.iter().filter_map(|(tree, weight)| Some((program_of(&grammar, tree, census)?, weight)))
        {
            let place = places.entry(program.extension(census)).or_insert_with_key(|extension| {
                concepts.push(Concept { program, extension: extension.clone(), weight: 0.0 });
                concepts.len() - 1
            });
            concepts[*place].weight += weight;
        }
        let diagnostics = Diagnostics {
            chains: samples.chains,
            acceptance: samples.acceptance,
            r_hat: samples.convergence.map(|convergence| convergence.r_hat),
            effective_samples: samples.convergence.map(|convergence| convergence.effective_samples),
            converged: samples.chains == self.chains
                && samples.convergence.is_some_and(|convergence| convergence.is_good()),
        };
        Ok((concepts, diagnostics))
    }
}
