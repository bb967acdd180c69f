//! The phrases that tell the labels apart. A phrase is likely beforehand as far as it describes the examples of its side,
//! which keeps out those that fit twenty labels by chance.

use rayon::prelude::*;

use super::Cut;
use crate::weights::log_sum_exp;

/// The variance, in squared nats, that a phrase's score has for reasons that are beside the point. So a phrase that
/// moves a little is weak evidence, however neatly it sorts the examples.
const JITTER: f64 = 2.0;
/// The mean score that a phrase needs to be set against others. Some phrase scores just over 0 on any mixed photos.
const CLEARLY: f64 = 1.5;
/// How many phrases of each side are tried in pairs, and as further phrases.
const PAIRED: usize = 40;
const ADDED: usize = 16;
const MOST_A_SIDE: usize = 3;
/// Phrases for one thing come together, so a further one costs this much less than the first did, in nats.
const COMPANY: f64 = 1.5;
const MOST_FOLDS: usize = 20;
const MOST_PHRASINGS: usize = 3;

/// How well each phrase describes each example, in nats; over 0 if it fits.
#[derive(Clone, Debug)]
pub struct WordScores {
    /// A row for each example.
    pub rows: Vec<Vec<f32>>,
    /// How many of the first phrases are the user's. They share half of the prior.
    pub own: usize,
}

/// The mean score of some phrases, less that of any others.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrasing {
    /// The positions of the phrases of `true`, and of those that they are set against.
    pub sides: [Vec<usize>; 2],
    /// Where the labels part.
    pub cut: Cut,
    /// The log of its prior and its likelihood.
    pub score: f64,
}

/// What phrases make of the labels.
#[derive(Clone, Debug)]
pub struct Wording {
    /// The best few that start with different phrases, the best first; never empty.
    pub phrasings: Vec<Phrasing>,
    /// Each example's margin under the phrasing that would have been chosen without it.
    pub held_out: Vec<f64>,
    /// The log of how much better phrases explain the labels than chance does.
    pub evidence: f64,
}

impl WordScores {
    /// Both labels occur, and there is at least one phrase.
    pub fn wording(&self, labels: &[bool]) -> Wording {
        let folds = labels.len().min(MOST_FOLDS);
        let study = |fold: Option<usize>| {
            let kept = (0..labels.len()).filter(|at| Some(at % folds) != fold);
            let (rows, labels): (Vec<_>, Vec<_>) = kept.map(|at| (&self.rows[at][..], labels[at])).unzip();
            (labels.contains(&true) && labels.contains(&false)).then(|| Study::new(rows, labels, self.own))
        };
        let chosen: Vec<_> = (0..folds).into_par_iter().map(|fold| study(Some(fold))?.search(1).0.pop()).collect();
        let margin =
            |at: usize| chosen[at % folds].as_ref().map_or(0.0, |it| it.cut.margin(value(&it.sides, &self.rows[at])));
        let (phrasings, evidence) = study(None).map(|it| it.search(MOST_PHRASINGS)).unwrap_or_default();
        Wording { phrasings, held_out: (0..labels.len()).map(margin).collect(), evidence }
    }

    /// The log prior of each phrase as a description of all the examples.
    pub fn descriptions(&self) -> Vec<f64> {
        log_prior(&mean_scores(self.rows.iter().map(|row| &row[..])), self.own)
    }
}

fn value(sides: &[Vec<usize>; 2], row: &[f32]) -> f64 {
    let mean = |side: &[usize]| side.iter().map(|&at| f64::from(row[at])).sum::<f64>() / side.len().max(1) as f64;
    mean(&sides[0]) - mean(&sides[1])
}

fn mean_scores<'a>(rows: impl Iterator<Item = &'a [f32]>) -> Vec<f64> {
    let (mut sums, mut count) = (Vec::new(), 0.0);
    for row in rows {
        sums.resize(row.len(), 0.0);
        sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += f64::from(*it));
        count += 1.0;
    }
    sums.into_iter().map(|sum| sum / count).collect()
}

fn log_prior(means: &[f64], own: usize) -> Vec<f64> {
    let (total, half) = (log_sum_exp(means), if own > 0 { 0.5_f64 } else { 1.0 });
    let each =
        means.iter().enumerate().map(|(at, mean)| (mean - total).exp() + if at < own { 1.0 / own as f64 } else { 0.0 });
    each.map(|share| (half * share).ln()).collect()
}

struct Study<'a> {
    rows: Vec<&'a [f32]>,
    labels: Vec<bool>,
    /// For the side of `true`, then the other.
    priors: [Vec<f64>; 2],
    /// The phrases that fit that side's examples, the most promising first.
    eligible: [Vec<usize>; 2],
}

impl<'a> Study<'a> {
    fn new(rows: Vec<&'a [f32]>, labels: Vec<bool>, own: usize) -> Self {
        let means = [true, false]
            .map(|label| mean_scores(rows.iter().zip(&labels).filter(|it| *it.1 == label).map(|it| *it.0)));
        let priors = [0, 1].map(|side| log_prior(&means[side], own));
        let eligible = [0, 1].map(|side| {
            let best = means[side].iter().copied().fold(f64::MIN, f64::max);
            let fits = |&at: &usize| at < own || means[side][at] >= if side == 0 { best.min(0.0) } else { CLEARLY };
            let promise = |at: usize| {
                let values =
                    Vec::from_iter(rows.iter().map(|row| f64::from(row[at]) * if side == 0 { 1.0 } else { -1.0 }));
                (priors[side][at] + Cut::of(&values, &labels, JITTER).evidence, at)
            };
            let mut ranked: Vec<_> = (0..means[side].len()).filter(fits).map(promise).collect();
            ostend_base::sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().take(PAIRED).map(|(_, at)| at).collect()
        });
        Self { rows, labels, priors, eligible }
    }

    fn phrasing(&self, sides: [Vec<usize>; 2]) -> Phrasing {
        let cut = Cut::of(&Vec::from_iter(self.rows.iter().map(|row| value(&sides, row))), &self.labels, JITTER);
        let prior = |side: usize| {
            sides[side].iter().map(|&at| self.priors[side][at]).sum::<f64>()
                + COMPANY * sides[side].len().saturating_sub(1) as f64
        };
        // Half of the prior is for phrases alone, and half for phrases against others.
        Phrasing { score: cut.evidence + prior(0) + prior(1) - 2_f64.ln(), sides, cut }
    }

    /// The best phrasings, and the evidence of all with at most one phrase a side.
    fn search(&self, count: usize) -> (Vec<Phrasing>, f64) {
        let of_one = |&first: &usize| {
            let against = self.eligible[1].iter().filter(|&&it| it != first).map(|&it| vec![it]).chain([Vec::new()]);
            Vec::from_iter(against.map(|against| self.phrasing([vec![first], against])))
        };
        let groups: Vec<Vec<Phrasing>> = self.eligible[0].iter().map(of_one).collect();
        let evidence = log_sum_exp(&Vec::from_iter(groups.iter().flatten().map(|it| it.score)));
        let mut starts: Vec<_> = groups.into_iter().filter_map(best).collect();
        ostend_base::sort_by(&mut starts, |a, b| b.score.total_cmp(&a.score));
        let mut found: Vec<Phrasing> = Vec::new();
        for start in starts {
            if found.len() < count && found.iter().all(|it| !it.sides[0].contains(&start.sides[0][0])) {
                found.push(if found.is_empty() { self.grown(start) } else { start });
            }
        }
        (found, evidence)
    }

    fn grown(&self, phrasing: Phrasing) -> Phrasing {
        let open = (0..2).filter(|&side| phrasing.sides[side].len() < MOST_A_SIDE);
        let additions = open.flat_map(|side| self.eligible[side].iter().take(ADDED).map(move |&at| (side, at)));
        let longer =
            additions.filter(|(_, at)| phrasing.sides.iter().all(|side| !side.contains(at))).map(|(side, at)| {
                let mut sides = phrasing.sides.clone();
                sides[side].push(at);
                self.phrasing(sides)
            });
        match best(longer).filter(|it| it.score > phrasing.score) {
            Some(longer) => self.grown(longer),
            None => phrasing,
        }
    }
}

fn best(phrasings: impl IntoIterator<Item = Phrasing>) -> Option<Phrasing> {
    phrasings.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))
}
