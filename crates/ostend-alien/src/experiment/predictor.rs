//! A model's chance of every response of an experiment, as a function of its parameters.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ostend_bayes::likelihood::bernoulli;
use rayon::prelude::*;

use super::{Display, Experiment, Trial};
use crate::error::proceed;
use crate::geometry::Census;
use crate::inference::{Case, Space};
use crate::model::{Distances, Family, Parameters};
use crate::{Model, Result};

/// No answer is held to be less likely than this, so that one slip cannot decide a fit.
const FLOOR: f64 = 0.001;

pub(crate) struct Predictor<'a> {
    pub experiment: &'a Experiment,
    pub model: &'a Model,
    /// For each trial, display and judged probe.
    distances: Vec<Vec<Vec<Distances>>>,
}

impl<'a> Predictor<'a> {
    /// Does once all the work that does not depend on the parameters.
    pub fn new(experiment: &'a Experiment, model: &'a Model, cancel: &AtomicBool) -> Result<Self> {
        if experiment.drawn {
            model.require_programs("predict drawings")?;
        }
        if model.family == Family::Bayesian {
            prepare_cases(experiment, cancel)?;
        }
        let of_display = |display: &Display| -> Result<Vec<_>> {
            proceed(cancel)?;
            let judged = display.probes.iter().filter(|_| !experiment.drawn);
            judged.map(|probe| Distances::new(model, &display.kit, &display.examples, &probe.stimulus)).collect()
        };
        // One at a time: an encoder loads its network on the first call, and then uses every thread itself.
        let distances = experiment.trials.iter().map(|trial| trial.displays.iter().map(of_display).collect());
        Ok(Self { experiment, model, distances: distances.collect::<Result<_>>()? })
    }

    /// For each probe of a trial, the chance of "yes", or of being drawn.
    pub fn chances(&self, trial: usize, values: &Parameters) -> Vec<f64> {
        let mut chances = Vec::new();
        for (display, distances) in self.experiment.trials[trial].displays.iter().zip(&self.distances[trial]) {
            let case = display.case.get().filter(|_| self.model.family == Family::Bayesian);
            if let Some(case) = case.filter(|_| self.experiment.drawn) {
                chances.extend(case.drawing_chances(values));
                continue;
            }
            let memberships = case.and_then(|case| case.memberships(values));
            chances.extend(distances.iter().enumerate().map(|(probe, distances)| {
                distances.answer(self.model.family, values, memberships.as_ref().map(|all| all[probe]))
            }));
        }
        chances
    }

    /// The log likelihood of a trial's responses, given the `chances` of its probes.
    pub fn log_likelihood(&self, trial: &Trial, chances: &[f64]) -> f64 {
        let (least, most) = if self.experiment.drawn { (f64::MIN_POSITIVE, 1.0) } else { (FLOOR, 1.0 - FLOOR) };
        let terms = trial.probes().zip(chances).map(|(probe, chance)| {
            bernoulli(chance.clamp(least, most), probe.yes as f64, (probe.responses.len() - probe.yes) as f64)
        });
        terms.sum()
    }
}

/// Enumerates each set of primitives once, keeps only its displays' cases, and so holds few spaces at a time.
fn prepare_cases(experiment: &Experiment, cancel: &AtomicBool) -> Result<()> {
    let displays = experiment.trials.iter().flat_map(|trial| &trial.displays);
    let mut waiting: Vec<&Display> = displays.filter(|display| display.case.get().is_none()).collect();
    ostend_base::sort_by_key(&mut waiting, |display| Arc::as_ptr(&display.kit));
    waiting.par_chunk_by(|a, b| Arc::ptr_eq(&a.kit, &b.kit)).try_for_each(|displays| {
        proceed(cancel)?;
        let kit = &displays[0].kit;
        let census = Census::new(kit)?;
        let space = Space::new(&census);
        for display in displays {
            let probes: Vec<_> = display.probes.iter().map(|probe| census.id(&probe.stimulus.figure)).collect();
            display.case.get_or_init(|| Case::new(kit, &census, &space, &display.examples, &probes, experiment.drawn));
        }
        Ok(())
    })
}
