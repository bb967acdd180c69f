//! How well people predict each other.

use std::sync::Arc;

use ostend_bayes::statistics::{correlation, mean};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde::Serialize;

use crate::experiment::Trial;

const SPLITS: usize = 1000;

/// The reliability of a condition's yes-rates: the mean r between random halves of its people, stepped up by the
/// Spearman-Brown formula. A model that knew the true rates would reach about its square root.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ceiling {
    /// The condition's name.
    pub condition: String,
    /// How many people it has.
    pub people: usize,
    /// Within trials.
    pub trial_r: Option<f64>,
    /// Over all its items.
    pub pooled_r: Option<f64>,
}

impl Ceiling {
    /// `None` with fewer than two people.
    pub(super) fn of(trials: &[Arc<Trial>], seed: u64) -> Option<Self> {
        let responses = trials.iter().flat_map(|trial| trial.probes()).flat_map(|probe| &probe.responses);
        let mut people: Vec<usize> = responses.map(|response| response.0).collect();
        people.sort_unstable();
        people.dedup();
        let mut halves = vec![0; people.last().filter(|_| people.len() > 1)? + 1];
        let mut rng = rand_pcg::Pcg64::seed_from_u64(seed);
        let (mut within, mut pooled) = (Vec::new(), Vec::new());
        for _ in 0..SPLITS {
            people.shuffle(&mut rng);
            people.iter().enumerate().for_each(|(place, &person)| halves[person] = place % 2);
            let (trial_r, pooled_r) =
                correlations(&trials.iter().map(|trial| rates(trial, &halves)).collect::<Vec<_>>());
            within.extend(trial_r);
            pooled.extend(pooled_r);
        }
        // The formula has no meaning for halves that disagree.
        let stepped_up = |rs: &[f64]| mean(rs).map(|r| 2.0 * r.max(0.0) / (1.0 + r.max(0.0)));
        let condition = trials[0].condition.clone();
        Some(Self { condition, people: people.len(), trial_r: stepped_up(&within), pooled_r: stepped_up(&pooled) })
    }
}

/// The two halves' yes-rates, for each item that both answered.
fn rates(trial: &Trial, halves: &[usize]) -> Vec<(f64, f64)> {
    let mut counts = vec![[(0u32, 0u32); 2]; trial.items];
    for probe in trial.probes() {
        for &(person, yes) in &probe.responses {
            let count = &mut counts[probe.item][halves[person]];
            *count = (count.0 + u32::from(yes), count.1 + 1);
        }
    }
    let rate = |(yes, all): (u32, u32)| (all > 0).then(|| f64::from(yes) / f64::from(all));
    counts.into_iter().filter_map(|[a, b]| rate(a).zip(rate(b))).collect()
}

/// The mean of each trial's r, and the r of all their pairs together.
pub(super) fn correlations(trials: &[Vec<(f64, f64)>]) -> (Option<f64>, Option<f64>) {
    (mean(&trials.iter().filter_map(|pairs| correlation(pairs)).collect::<Vec<_>>()), correlation(&trials.concat()))
}
