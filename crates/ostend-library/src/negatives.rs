//! Fitting `k`: how many random negatives a task's own are worth.

use ostend_search::Limits;
use rayon::prelude::*;

use crate::experience::Experience;
use crate::frontier::{Labelling, Scores, is_solved};
use crate::grammar::{Grammar, Request};
use crate::knowledge::Knowledge;

/// What `k` is before any fit: the negatives are near misses.
pub const DEFAULT_K: f32 = 2.0;
/// A `k` under which every negative counts as a random one.
pub const RANDOM_K: f32 = 1e6;
const GRID: [f32; 8] = [0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
/// The `k` of the searches, which is near enough to all of the grid for their rules to serve it.
const SEARCH_K: f32 = 6.0;
/// The most tasks that are searched again; the quickest are taken.
const MAX_TASKS: usize = 64;
/// The chance that a held-out positive is any background scene, which bounds what one surprise can cost.
const LAPSE: f64 = 0.02;

/// The `k` under which positives that were held out of the solved tasks are most probable. `work` is what each task took.
pub(crate) fn fit(knowledge: &Knowledge, experience: &Experience, work: &[u64], limits: &Limits) -> f32 {
    let is_useful =
        |&at: &usize| is_solved(&knowledge.frontiers[at]) && experience.tasks[at].positions(true).len() >= 3;
    let mut tasks: Vec<usize> = (0..experience.tasks.len()).filter(is_useful).collect();
    ostend_base::sort_by_key(&mut tasks, |&at| work[at]);
    tasks.truncate(MAX_TASKS);
    let held_out = |&at: &usize| held_out(&*knowledge.grammar, experience, at, 2 * work[at], limits);
    let scores: Vec<_> = tasks.par_iter().map(held_out).collect();
    if scores.is_empty() || limits.interruption().is_some() {
        return knowledge.labelling.k;
    }
    // A broad prior on ln k keeps the default where the tasks do not tell.
    let prior = |k: f32| -f64::from(((k + 1.0) / (DEFAULT_K + 1.0)).ln().powi(2)) / 2.0;
    let total = |step: usize| prior(GRID[step]) + scores.iter().map(|scores| scores[step]).sum::<f64>();
    (0..GRID.len()).max_by(|&a, &b| total(a).total_cmp(&total(b))).map_or(DEFAULT_K, |step| GRID[step])
}

/// For each `k` of the grid, the log probability of a third of a task's positives given its other examples.
fn held_out(
    grammar: &dyn Grammar,
    experience: &Experience,
    at: usize,
    work: u64,
    limits: &Limits,
) -> [f64; GRID.len()] {
    let task = &experience.tasks[at];
    let hidden: Vec<usize> = task.positions(true).into_iter().step_by(3).collect();
    let seen = task.selection((0..task.scenes.len()).filter(|at| !hidden.contains(at)));
    let (examples, background) = (seen.examples(&grammar.library().schema), experience.background(&task.scenes));
    let labelling = Labelling { k: SEARCH_K, noise: None };
    let request = Request { examples, background, logits: None, labelling, seed: at as u64 };
    let solutions = grammar.search(&request, &Limits { budget: Some(work), ..limits.clone() }).solutions;
    let programs: Vec<_> = solutions.iter().map(|each| &each.program).collect();
    let answers = grammar.run(&programs, &task.selection(hidden.iter().copied()).scenes);
    GRID.map(|k| {
        let posterior = Scores::of(&solutions, Labelling { k, ..labelling }, &|it| grammar.cost(it)).posterior();
        let density = |scene: usize| {
            let holding = (0..solutions.len()).filter(|&at| answers[at].as_ref().is_some_and(|answers| answers[scene]));
            holding.map(|at| posterior[at] / f64::from(solutions[at].size)).sum::<f64>()
        };
        (0..hidden.len()).map(|scene| (LAPSE + density(scene)).ln()).sum()
    })
}
