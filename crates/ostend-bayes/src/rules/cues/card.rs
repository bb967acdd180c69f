//! The score card that answers most like a regression.
//!
//! Rounding each weight alone loses much. So, as in FasterRisk, several sizes of a point are tried, and each cue's
//! points are chosen to make up for the rounding and dropping of the others.

use ostend_lang::relational::Formula;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::logistic::{Fit, loss, sigmoid};
use super::{CueTable, Tariff};
use crate::rules::company::{ADDED, KEPT};

/// The most points of a cue, either way. Cues with the same points share a clause, so a card has at most six.
const MOST_POINTS: i32 = 3;
/// The most cues on a card.
const MOST_CUES: usize = 24;
/// How many scenes a card is compared with the regression on, if there are fewer examples.
const COMPARED: usize = 500;
/// What a cue must save, in nats for each scene, to be worth reading.
const CHARGE: f64 = 0.0006;
const SWEEPS: usize = 3;

/// The scenes that have each cue, and the regression's probability for each scene.
struct Trial {
    columns: Vec<Vec<usize>>,
    targets: Vec<f64>,
}

struct Draft {
    points: Vec<i32>,
    offset: f64,
    slope: f64,
    loss: f64,
}

pub(super) fn nearest(table: &CueTable, fit: &Fit, seed: u64) -> Option<Tariff> {
    let trial = Trial::new(table, fit, seed);
    let importance = |&cue: &usize| {
        let share = trial.columns[cue].len() as f64 / trial.targets.len() as f64;
        fit.weights[cue].abs() * (share * (1.0 - share)).sqrt()
    };
    let mut order: Vec<usize> = (0..fit.weights.len()).collect();
    ostend_base::sort_by(&mut order, |a, b| importance(b).total_cmp(&importance(a)));
    order.truncate(3 * MOST_CUES);
    let strongest = order.iter().take(MOST_CUES).map(|&cue| fit.weights[cue].abs()).fold(1e-3, f64::max);
    let drafts = [2.0, 2.5, 3.0, 3.5, 4.0, 5.0].map(|points| trial.draft(fit, &order, strongest / points));
    let Draft { mut points, offset, mut slope, .. } = drafts.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))?;
    if let Some(factor) = (2..=MOST_POINTS).find(|factor| points.iter().all(|it| it % factor == 0)) {
        points.iter_mut().for_each(|it| *it /= factor);
        slope *= f64::from(factor);
    }
    order.retain(|&cue| points[cue] != 0);
    ostend_base::sort_by_key(&mut order, |&cue| (-points[cue], table.cues[cue].spread < 1.0));
    let cues: Vec<_> = order.into_iter().map(|cue| (points[cue], table.cues[cue].formula.clone())).collect();
    let (least, reach) =
        ((-offset / slope).ceil() as i32, |sign: i32| points.iter().filter(|it| it.signum() == sign).sum::<i32>());
    (reach(-1) < least && least <= reach(1)).then(|| Tariff { card: Formula::Card(cues, least), offset, slope })
}

impl Trial {
    /// The examples, and scenes that each have most of one example's things and a few of another's.
    fn new(table: &CueTable, fit: &Fit, seed: u64) -> Self {
        let (mut columns, mut random) = (table.columns.clone(), Pcg64Mcg::seed_from_u64(seed));
        let mut rows = vec![Vec::new(); table.scenes];
        (0..columns.len()).for_each(|cue| columns[cue].iter().for_each(|&scene| rows[scene].push(cue)));
        rows.iter_mut().for_each(|row| ostend_base::sort_by_key(row, |&cue| table.cues[cue].subject));
        for scene in table.scenes..COMPARED {
            for (donor, kept) in [(scene % table.scenes, KEPT), (random.random_range(0..table.scenes), ADDED)] {
                let subjects = rows[donor].chunk_by(|&a, &b| table.cues[a].subject == table.cues[b].subject);
                for &cue in subjects.filter(|_| random.random_bool(kept)).flatten() {
                    let is_new = columns[cue].last() != Some(&scene);
                    columns[cue].extend(is_new.then_some(scene));
                }
            }
        }
        let mut log_odds = vec![fit.offset; table.scenes.max(COMPARED)];
        for (column, weight) in columns.iter().zip(&fit.weights) {
            column.iter().for_each(|&scene| log_odds[scene] += weight);
        }
        Self { columns, targets: log_odds.into_iter().map(sigmoid).collect() }
    }

    /// The card whose points are each worth `slope`, from cues in this order of importance.
    fn draft(&self, fit: &Fit, order: &[usize], slope: f64) -> Draft {
        let charge = CHARGE * self.targets.len() as f64;
        let (mut points, mut weights, mut offset) =
            (vec![0; fit.weights.len()], vec![0.0; fit.weights.len()], fit.offset);
        let mut log_odds = vec![offset; self.targets.len()];
        let shift = |log_odds: &mut [f64], cue: usize, by: f64| {
            self.columns[cue].iter().for_each(|&scene| log_odds[scene] += by)
        };
        for &cue in order {
            weights[cue] = fit.weights[cue];
            shift(&mut log_odds, cue, weights[cue]);
        }
        for &cue in std::iter::repeat_n(order, SWEEPS).flatten() {
            let has_room = points[cue] != 0 || points.iter().filter(|&&it| it != 0).count() < MOST_CUES;
            let cost = |worth: i32| {
                let moved = slope * f64::from(worth) - weights[cue];
                let losses = self.columns[cue].iter().map(|&scene| loss(log_odds[scene] + moved, self.targets[scene]));
                (losses.sum::<f64>() + if worth == 0 { 0.0 } else { charge }, worth)
            };
            let choices =
                (0..=if has_room { MOST_POINTS } else { 0 }).map(|size| size * fit.weights[cue].signum() as i32);
            points[cue] = choices.map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, worth)| worth);
            let moved = slope * f64::from(points[cue]) - weights[cue];
            if moved != 0.0 {
                shift(&mut log_odds, cue, moved);
                weights[cue] += moved;
                offset += self.centre(&mut log_odds);
            }
        }
        let losses = log_odds.iter().zip(&self.targets).map(|(&log_odds, &target)| loss(log_odds, target));
        Draft {
            loss: losses.sum::<f64>() + charge * points.iter().filter(|&&it| it != 0).count() as f64,
            points,
            offset,
            slope,
        }
    }

    /// Moves all log odds by a Newton step towards the targets, and returns it.
    fn centre(&self, log_odds: &mut [f64]) -> f64 {
        let (mut slope, mut curve) = (0.0, 1e-6);
        for (chance, target) in log_odds.iter().map(|&it| sigmoid(it)).zip(&self.targets) {
            (slope, curve) = (slope + target - chance, curve + chance * (1.0 - chance));
        }
        let step = (slope / curve).clamp(-1.0, 1.0);
        log_odds.iter_mut().for_each(|it| *it += step);
        step
    }
}
