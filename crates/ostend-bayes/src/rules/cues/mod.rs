//! Concepts that are a sum of weak cues, and the score cards that state them.
//!
//! The hypothesis is a logistic regression on plain cues. Its weight in the posterior is that of all such sums, and
//! the card is the nearest of them that has few cues and small whole points.

mod card;
mod logistic;
mod table;
mod vote;

use ostend_lang::relational::Formula;
use ostend_search::Confusion;

pub(super) use self::logistic::sigmoid;
use self::logistic::{Fit, Problem};
use self::table::Cue;
pub(super) use self::table::CueTable;
pub(super) use self::vote::vote;
use super::Record;

/// Into how many parts the examples are split, so that each is predicted from the others.
const FOLDS: usize = 10;
/// The share of what a cue says alone that its prior leans to, and the deviation around that.
const LEAN: f64 = 0.5;
const SPREAD: f64 = 0.35;
/// The deviation where no lean is taken from the labels.
const BLIND_SPREAD: f64 = 1.5;
/// With this many negatives, a cue against has half the weight of one for. The negatives are everything else, so what a
/// few of them hold is mostly chance.
const AGAINST: f64 = 15.0;

/// A score card with what its points mean: the log odds of `true` are `offset + slope * points`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tariff {
    /// The card.
    pub card: Formula,
    /// The log odds at no points, were both labels as common.
    pub offset: f64,
    /// The log odds that each point adds.
    pub slope: f64,
}

/// The sum of weak cues that best explains some labels.
pub(super) struct Sum {
    pub tariff: Tariff,
    /// How well the other scenes predict each.
    pub record: Record,
    /// For each scene of the table, the log odds that the other scenes give it.
    pub held_out: Vec<f64>,
}

/// The fold of each example. Each label is dealt out in turn.
fn folds(labels: &[bool]) -> Vec<usize> {
    let mut seen = [0; 2];
    let fold = |&label: &bool| {
        seen[usize::from(label)] += 1;
        (seen[usize::from(label)] - 1) % FOLDS
    };
    labels.iter().map(fold).collect()
}

impl CueTable {
    /// The log probability of the labels, averaged over the prior of the weights.
    pub fn evidence(&self, labels: &[bool]) -> f64 {
        let spreads: Vec<f64> = self.cues.iter().map(|cue| BLIND_SPREAD * cue.spread).collect();
        let targets: Vec<f64> = labels.iter().map(|&label| label.into()).collect();
        let (means, weights) = (vec![0.0; spreads.len()], vec![1.0; labels.len()]);
        let problem =
            Problem { columns: &self.columns, targets: &targets, weights: &weights, means: &means, spreads: &spreads };
        problem.evidence(&problem.fit())
    }

    /// The card, unless no cue is worth a point.
    pub fn sum(&self, labels: &[bool], seed: u64) -> Option<Sum> {
        let folds = folds(labels);
        let mut held_out = vec![0.0; labels.len()];
        for fold in 0..FOLDS {
            let fit = self.weighed(labels, &folds.iter().map(|&it| f64::from(it != fold)).collect::<Vec<_>>());
            (0..labels.len()).filter(|&at| folds[at] == fold).for_each(|at| held_out[at] = fit.log_odds[at]);
        }
        let sharpness = logistic::sharpness(&held_out, labels);
        let Tariff { card, offset, slope } =
            card::nearest(self, &self.weighed(labels, &vec![1.0; labels.len()]), seed)?;
        held_out.iter_mut().for_each(|log_odds| *log_odds *= sharpness);
        let record = Record::of(&Confusion::of(held_out.iter().zip(labels).map(|(&it, &label)| (it > 0.0, label))));
        Some(Sum { record, tariff: Tariff { card, offset: sharpness * offset, slope: sharpness * slope }, held_out })
    }

    /// The regression on the scenes that have a weight, stated as if both labels were as common.
    ///
    /// Each cue's prior leans towards what it says alone, as in naive Bayes, which learns faster from few examples.
    fn weighed(&self, labels: &[bool], weights: &[f64]) -> Fit {
        let count = |scenes: &mut dyn Iterator<Item = usize>| {
            let mut counts = [0.0; 2];
            scenes.for_each(|at| counts[usize::from(labels[at])] += weights[at]);
            counts
        };
        let all = count(&mut (0..labels.len()));
        let alone = |column: &Vec<usize>| {
            let having = count(&mut column.iter().copied());
            let log_odds = |label: usize| {
                let unseen = 0.8 * all[label] / (all[0] + all[1]);
                ((having[label] + unseen) / (all[label] - having[label] + unseen)).ln()
            };
            log_odds(1) - log_odds(0)
        };
        let prior = |(alone, cue): (f64, &Cue)| {
            let scale = cue.spread * if alone < 0.0 { all[0] / (all[0] + AGAINST) } else { 1.0 };
            (LEAN * scale * alone, SPREAD * scale)
        };
        let (means, spreads): (Vec<f64>, Vec<f64>) = self.columns.iter().map(alone).zip(&self.cues).map(prior).unzip();
        let targets: Vec<f64> = labels.iter().map(|&label| label.into()).collect();
        let problem = Problem { columns: &self.columns, targets: &targets, weights, means: &means, spreads: &spreads };
        let (mut fit, imbalance) = (problem.fit(), (all[1] / all[0]).ln());
        fit.log_odds.iter_mut().chain([&mut fit.offset]).for_each(|log_odds| *log_odds -= imbalance);
        fit
    }
}
