//! Scoring models against people.

mod ceiling;
mod plots;
mod report;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ostend_base::options::{number, text};
use rayon::prelude::*;
use serde::Serialize;

pub use ceiling::Ceiling;
use ceiling::correlations;

use crate::error::within;
use crate::experiment::{Predictor, Trial};
use crate::fit::MAX_RESTARTS;
use crate::{Error, Experiment, FitOptions, Model, Result};

ostend_base::options! {
    /// How to compare models.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct CompareOptions {
        /// Fit each model to these conditions first, and hold out the others [default: score the models as given].
        pub fit_on: Vec<String> = text("CONDITIONS").with_commas(),
        /// Cross-validate over this many folds of the trials fitted on, or of all; a fold has at least one trial.
        pub folds: Option<usize> = number::<usize>("N"),
        /// Starting points for each fit.
        pub restarts: usize = number("N"),
        /// The same seed gives the same fits and noise ceilings.
        pub seed: u64 = number("N"),
    }
    {
        /// Set it from any thread to stop the work with [`Error::Cancelled`].
        pub cancel: Arc<AtomicBool>,
    }
}

impl Default for CompareOptions {
    fn default() -> Self {
        let FitOptions { restarts, seed, cancel, .. } = FitOptions::default();
        Self { fit_on: Vec::new(), folds: None, restarts, seed, cancel }
    }
}

/// How some models did on an experiment.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The models, with their fitted values if they were fitted.
    pub models: Vec<Model>,
    /// One for each model and condition.
    pub scores: Vec<Score>,
    /// One for each condition of answers in which several people are told apart.
    pub ceilings: Vec<Ceiling>,
    /// Every item, trial by trial.
    pub items: Vec<Item>,
    /// What the user should know before trusting the scores.
    pub warnings: Vec<String>,
    #[serde(skip)]
    experiment: Experiment,
}

/// One model on one condition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The model's name.
    pub model: String,
    /// The condition's name.
    pub condition: String,
    /// `as given`, `fitted`, `cross-validated` or `held out`.
    pub basis: &'static str,
    /// The mean over trials of Pearson's r between predictions and yes-rates, where both vary. Drawings have none.
    pub trial_r: Option<f64>,
    /// Pearson's r over all the condition's items.
    pub pooled_r: Option<f64>,
    /// The mean log likelihood of a response.
    pub log_likelihood: f64,
    /// The number of responses.
    pub responses: usize,
}

/// A test item, pooled over people; or a figure that was drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// Its condition's name.
    pub condition: String,
    /// Its trial's name.
    pub trial: String,
    /// Its token, counting attachments from 0.
    pub token: String,
    /// How many answers it had, or how many drawings were made from the same examples and primitives.
    pub responses: usize,
    /// The share of them that were "yes", or this figure.
    pub rate: f64,
    /// Each model's prediction of that share.
    pub predictions: Vec<f64>,
}

/// One model's results on one trial.
struct Outcome {
    basis: &'static str,
    log_likelihood: f64,
    by_item: Vec<f64>,
}

impl Experiment {
    /// Scores each of `models` on each condition.
    pub fn compare(&self, models: &[Model], options: &CompareOptions) -> Result<Comparison> {
        within("models", models.len(), 1000)?;
        within("restarts", options.restarts, MAX_RESTARTS)?;
        let fitting = !options.fit_on.is_empty() || options.folds.is_some();
        let training = if fitting { self.trials_of(&options.fit_on)? } else { Vec::new() };
        if options.folds.is_some_and(|folds| folds.min(training.len()) < 2) {
            return Err(Error::Setting("cross-validation needs at least 2 folds and 2 trials".into()));
        }
        let conditions = || self.trials.chunk_by(|a, b| a.condition == b.condition);
        let mut comparison = Comparison {
            models: Vec::new(),
            scores: Vec::new(),
            ceilings: conditions()
                .filter(|_| !self.drawn)
                .filter_map(|trials| Ceiling::of(trials, options.seed))
                .collect(),
            items: Vec::new(),
            warnings: Vec::new(),
            experiment: self.clone(),
        };
        let mut items: Vec<Vec<Item>> = self.trials.iter().map(|trial| items(trial, self.drawn)).collect();
        for model in models {
            let outcomes = comparison.run(&Predictor::new(self, model, &options.cancel)?, &training, options)?;
            for (items, outcome) in items.iter_mut().zip(&outcomes) {
                items.iter_mut().zip(&outcome.by_item).for_each(|(item, &chance)| item.predictions.push(chance));
            }
            let mut start = 0;
            for trials in conditions() {
                let range = start..start + trials.len();
                start = range.end;
                let pairs = |(items, outcome): (&Vec<Item>, &Outcome)| {
                    items.iter().map(|item| item.rate).zip(outcome.by_item.iter().copied()).collect()
                };
                let judged = items[range.clone()].iter().zip(&outcomes[range.clone()]).filter(|_| !self.drawn);
                let (trial_r, pooled_r) = correlations(&judged.map(pairs).collect::<Vec<_>>());
                let responses = trials.iter().map(|trial| trial.responses()).sum();
                let basis = outcomes[range.start].basis;
                let log_likelihood =
                    outcomes[range].iter().map(|trial| trial.log_likelihood).sum::<f64>() / responses as f64;
                let (model, condition) = (model.name.clone(), trials[0].condition.clone());
                comparison.scores.push(Score { model, condition, basis, trial_r, pooled_r, log_likelihood, responses });
            }
        }
        comparison.items = items.concat();
        Ok(comparison)
    }
}

impl Comparison {
    /// Fits one model as `options` ask, keeps it, and predicts each trial.
    fn run(&mut self, predictor: &Predictor, training: &[usize], options: &CompareOptions) -> Result<Vec<Outcome>> {
        let (restarts, seed, cancel) = (options.restarts, options.seed, options.cancel.clone());
        let fit_options = FitOptions { restarts, intervals: false, seed, cancel, ..Default::default() };
        let mut model = predictor.model.clone();
        let training = if model.free.is_empty() { &[] } else { training };
        if !training.is_empty() {
            let fit = predictor.fit(training, &fit_options)?;
            self.warnings.extend(fit.warnings.iter().map(|warning| format!("{}: {warning}", model.name)));
            model = fit.model;
        }
        let folds = options.folds.unwrap_or(0).min(training.len());
        let without = |fold: usize| {
            let kept = training.iter().enumerate().filter(|(place, _)| place % folds != fold);
            predictor.fit(&kept.map(|(_, &trial)| trial).collect::<Vec<_>>(), &fit_options).map(|fit| fit.model.values)
        };
        let by_fold = (0..folds).into_par_iter().map(without).collect::<Result<Vec<_>>>()?;
        let outcome = |(index, trial): (usize, &Arc<Trial>)| {
            let (basis, values) = match training.binary_search(&index) {
                Ok(place) if folds > 0 => ("cross-validated", &by_fold[place % folds]),
                Ok(_) => ("fitted", &model.values),
                Err(_) => (if training.is_empty() { "as given" } else { "held out" }, &model.values),
            };
            let chances = predictor.chances(index, values);
            // Each person saw one display, so an item's prediction is the mean over its people.
            let mut sums = vec![(0.0, 0.0); trial.items];
            for (probe, chance) in trial.probes().zip(&chances) {
                let people = probe.responses.len() as f64;
                sums[probe.item] = (sums[probe.item].0 + chance * people, sums[probe.item].1 + people);
            }
            let by_item = sums.into_iter().map(|(sum, people)| sum / people).collect();
            Outcome { basis, log_likelihood: predictor.log_likelihood(trial, &chances), by_item }
        };
        let outcomes = self.experiment.trials.iter().enumerate().map(outcome).collect();
        self.models.push(model);
        Ok(outcomes)
    }
}

/// A trial's items, with no predictions yet.
fn items(trial: &Trial, drawn: bool) -> Vec<Item> {
    let (condition, name) = (trial.condition.clone(), trial.name.clone());
    let blank = Item { condition, trial: name, token: String::new(), responses: 0, rate: 0.0, predictions: Vec::new() };
    let mut items = vec![blank; trial.items];
    for display in trial.displays.iter().rev() {
        let drawings = display.responses();
        for probe in &display.probes {
            let item = &mut items[probe.item];
            item.token = probe.stimulus.token.to_string();
            item.responses += if drawn { drawings } else { probe.responses.len() };
            item.rate += probe.yes as f64;
        }
    }
    items.iter_mut().for_each(|item| item.rate /= item.responses as f64);
    items
}
