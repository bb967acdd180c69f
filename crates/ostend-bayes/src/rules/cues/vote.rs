//! A pose as a vote of a few measures of its key points.
//!
//! Thousands of measures tell nearly the same, so no one of them is likely to be the rule, and a vote of several errs less.
//! Its evidence is how well it predicts each part of the examples from the parts before, so its choice of measures is paid for.

use ostend_search::Confusion;
use ostend_search::named::{Ballot, Listing};

use super::logistic::loss;
use super::{FOLDS, Sum, Tariff, folds};
use crate::rules::Record;
use crate::rules::score::chance;
use crate::weights::normalise;

/// The usual number of votes at which both labels are as likely, and how far tasks differ in it.
const EVEN: [f64; 2] = [0.55 * Ballot::VOTES as f64, 0.6];
/// The same for the log of the log odds that a vote is worth.
const LOG_SLOPE: [f64; 2] = [0.6, 0.35];
/// The folds from which on the examples are predicted from those before.
const STAGES: [usize; 6] = [2, 3, 4, 6, 8, FOLDS];
/// With this many of the rarer label to learn from, a vote is worth half of what is usual.
const HALF_TRUST: f64 = 2.0;

/// The log probability of the labels, and the sum; `None` if the listing has no poses.
pub(in crate::rules) fn vote(listing: &Listing, labels: &[bool]) -> Option<(f64, Sum)> {
    let (folds, all) = (folds(labels), 0..labels.len());
    let ballot = |is_known: &dyn Fn(usize) -> bool| {
        listing.ballot(&Vec::from_iter(all.clone().map(|at| is_known(folds[at]).then_some(labels[at]))))
    };
    let whole = ballot(&|_| true)?;
    let before = |stage: usize| {
        Confusion::perfect(&Vec::from_iter(all.clone().filter(|&at| folds[at] < stage).map(|at| labels[at])))
    };
    let mut evidence = chance(&before(STAGES[0]));
    for stage in STAGES.windows(2) {
        let (ballot, known) = (ballot(&|fold| fold < stage[0])?, before(stage[0]));
        let (positives, negatives) = (f64::from(known.positives()), f64::from(known.negatives()));
        let trust = positives.min(negatives) / (positives.min(negatives) + HALF_TRUST);
        let log_odds =
            |at: usize| trust * LOG_SLOPE[0].exp() * (ballot.votes(at) as f64 - EVEN[0]) + (positives / negatives).ln();
        let next = all.clone().filter(|&at| (stage[0]..stage[1]).contains(&folds[at]));
        evidence -= next.map(|at| loss(log_odds(at), labels[at].into())).sum::<f64>();
    }

    let mut votes = vec![0.0; labels.len()];
    for fold in 0..FOLDS {
        let ballot = ballot(&|other| other != fold)?;
        all.clone().filter(|&at| folds[at] == fold).for_each(|at| votes[at] = ballot.votes(at) as f64);
    }
    let (even, slope) = calibrated(&votes, labels);
    let held_out = Vec::from_iter(votes.iter().map(|it| slope * (it - even)));
    let record = Record::of(&Confusion::of(held_out.iter().zip(labels).map(|(&it, &label)| (it > 0.0, label))));
    Some((
        evidence,
        Sum { tariff: Tariff { card: whole.card(even.ceil() as i32), offset: -slope * even, slope }, record, held_out },
    ))
}

/// The posterior means of the even number of votes and of a vote's worth, were both labels as common.
fn calibrated(votes: &[f64], labels: &[bool]) -> (f64, f64) {
    let counts = Confusion::perfect(labels);
    let imbalance = (f64::from(counts.positives()) / f64::from(counts.negatives())).ln();
    let steps = || (-6..=6).map(|step| f64::from(step) / 2.0);
    let grid = Vec::from_iter(steps().flat_map(|a| steps().map(move |b| (a, b))));
    let at = |(a, b): (f64, f64)| (EVEN[0] + a * EVEN[1], (LOG_SLOPE[0] + b * LOG_SLOPE[1]).exp());
    let score = |&(a, b): &(f64, f64)| {
        let (even, slope) = at((a, b));
        let losses =
            votes.iter().zip(labels).map(|(votes, &label)| loss(slope * (votes - even) + imbalance, label.into()));
        -losses.sum::<f64>() - (a * a + b * b) / 2.0
    };
    let shares = normalise(&Vec::from_iter(grid.iter().map(score))).unwrap_or_default();
    at(grid.iter().zip(shares).fold((0.0, 0.0), |sum, ((a, b), share)| (sum.0 + share * a, sum.1 + share * b)))
}
