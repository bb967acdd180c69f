//! Logistic regression on yes/no cues, with a normal prior on each weight.

/// The deviation of the offset's prior, which is wide enough to say nothing.
const OFFSET_SPREAD: f64 = 3.0;
/// The fit is done when no weight moves by more.
const SETTLED: f64 = 2e-3;
const MOST_SWEEPS: usize = 100;

/// The probability with these log odds.
pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Minus the log probability that these log odds give an outcome whose chance is `target`.
pub(super) fn loss(log_odds: f64, target: f64) -> f64 {
    log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p() - target * log_odds
}

pub(super) struct Problem<'a> {
    /// For each cue, the scenes that have it.
    pub columns: &'a [Vec<usize>],
    /// For each scene, 1 or 0.
    pub targets: &'a [f64],
    /// How much each scene counts.
    pub weights: &'a [f64],
    /// The mean of each cue's prior, and its deviation.
    pub means: &'a [f64],
    pub spreads: &'a [f64],
}

pub(super) struct Fit {
    /// For each cue.
    pub weights: Vec<f64>,
    pub offset: f64,
    /// For each scene, whether or not it counts.
    pub log_odds: Vec<f64>,
}

impl Problem<'_> {
    /// The most probable weights, by Newton steps on one at a time.
    pub fn fit(&self) -> Fit {
        let every: Vec<usize> = (0..self.targets.len()).collect();
        let (mut weights, mut log_odds) = (vec![0.0; self.columns.len() + 1], vec![0.0; every.len()]);
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0f64;
            for ((column, mean, spread), weight) in self.terms(&every).zip(&mut weights) {
                let (mut slope, mut curve) = ((mean - *weight) / spread.powi(2), spread.powi(-2));
                for &at in column {
                    let chance = sigmoid(log_odds[at]);
                    slope += self.weights[at] * (self.targets[at] - chance);
                    curve += self.weights[at] * chance * (1.0 - chance);
                }
                let step = (slope / curve).clamp(-1.0, 1.0);
                column.iter().for_each(|&at| log_odds[at] += step);
                (*weight, moved) = (*weight + step, moved.max(step.abs()));
            }
            if moved < SETTLED {
                break;
            }
        }
        Fit { offset: weights.remove(0), weights, log_odds }
    }

    /// The log probability of the targets with the weights integrated out, by Laplace's method.
    pub fn evidence(&self, fit: &Fit) -> f64 {
        let every: Vec<usize> = (0..self.targets.len()).collect();
        let (size, weights) = (self.columns.len() + 1, [fit.offset].into_iter().chain(fit.weights.iter().copied()));
        let mut evidence =
            -every.iter().map(|&at| self.weights[at] * loss(fit.log_odds[at], self.targets[at])).sum::<f64>();
        let mut rows = vec![Vec::new(); every.len()];
        for (term, ((column, mean, spread), weight)) in self.terms(&every).zip(weights).enumerate() {
            evidence -= ((weight - mean) / spread).powi(2) / 2.0;
            column.iter().for_each(|&at| rows[at].push((term, spread)));
        }
        // The lower half of the curvature, in units of the prior's.
        let mut curvature: Vec<Vec<f64>> = (0..size).map(|a| (0..=a).map(|b| f64::from(a == b)).collect()).collect();
        for (at, row) in rows.iter().enumerate() {
            let variance = self.weights[at] * sigmoid(fit.log_odds[at]) * sigmoid(-fit.log_odds[at]);
            for (last, &(a, first)) in row.iter().enumerate() {
                row[..=last].iter().for_each(|&(b, second)| curvature[a][b] += variance * first * second);
            }
        }
        evidence - log_determinant(curvature) / 2.0
    }

    /// The offset, then each cue.
    fn terms<'s>(&'s self, every: &'s [usize]) -> impl Iterator<Item = (&'s [usize], f64, f64)> {
        let cues = (0..self.columns.len()).map(|cue| (&self.columns[cue][..], self.means[cue], self.spreads[cue]));
        [(every, 0.0, OFFSET_SPREAD)].into_iter().chain(cues)
    }
}

/// Of a positive definite matrix, from its lower half, by Cholesky's method.
fn log_determinant(mut rows: Vec<Vec<f64>>) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for at in 0..rows.len() {
        let (done, [row, ..]) = rows.split_at_mut(at) else { break };
        for (column, above) in done.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], above)) / above[column];
        }
        row[at] = (row[at] - dot(&row[..at], row)).sqrt();
    }
    rows.iter().enumerate().map(|(at, row)| 2.0 * row[at].ln()).sum()
}

/// What held-out log odds should be multiplied by to be true. Its log has a normal prior around 0.
pub(super) fn sharpness(log_odds: &[f64], labels: &[bool]) -> f64 {
    let positives = labels.iter().filter(|&&label| label).count() as f64;
    let imbalance = (positives / (labels.len() as f64 - positives)).ln();
    let cost = |log: &f64| {
        let losses = log_odds.iter().zip(labels).map(|(it, &label)| loss(log.exp() * it + imbalance, label.into()));
        losses.sum::<f64>() + (log / 0.4).powi(2) / 2.0
    };
    let logs = (-40..=25).map(|step| f64::from(step) / 20.0).map(|log| (cost(&log), log));
    logs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, log)| log.exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_evidence_of_all_labellings_sums_to_about_one() {
        let columns = [vec![0, 1, 2], vec![2, 3], vec![0, 5]];
        let evidence = |labels: u32| {
            let targets: Vec<f64> = (0..6).map(|at| (labels >> at & 1).into()).collect();
            let problem = Problem {
                columns: &columns,
                targets: &targets,
                weights: &[1.0; 6],
                means: &[0.0; 3],
                spreads: &[1.0; 3],
            };
            problem.evidence(&problem.fit()).exp()
        };
        let total: f64 = (0..64).map(evidence).sum();
        assert!((0.9..1.05).contains(&total), "{total}");
    }

    #[test]
    fn log_odds_that_tell_nothing_are_flattened() {
        let labels: Vec<bool> = (0..200).map(|at| at % 2 == 0).collect();
        let log_odds: Vec<f64> = (0..200).map(|at| if at % 4 < 2 { 3.0 } else { -3.0 }).collect();
        assert!(sharpness(&log_odds, &labels) < 0.2);
    }
}
