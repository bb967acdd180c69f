//! Measures how many labels `suggest` saves against random picks: `suggest_gain SUITE [EVERY_NTH_TASK]`.
//!
//! Each task starts from one positive and one negative. The rest of its support and half of its query are there to be
//! labelled, and are also the pool; the other half of the query is the test.

use ostend::{Control, Dataset, Label, LearnOptions, LoadOptions, Loader, Result, Rule, Tally, learn};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

/// The numbers of labels at which a rule is scored.
const STEPS: [usize; 13] = [2, 4, 6, 8, 10, 12, 14, 16, 20, 28, 40, 56, 75];
/// `suggest` learns again after each label, so it is not taken as far.
const MOST_SUGGESTED: usize = 20;

struct Task {
    candidates: Dataset,
    test: Dataset,
    options: LearnOptions,
}

impl Task {
    fn learn(&self, labelled: &[usize]) -> Result<Rule> {
        learn(&self.candidates.select(labelled), &self.options, &Control::new())
    }

    fn score(&self, rule: &Rule) -> Result<f64> {
        let mut tally = Tally::new(rule);
        tally.add(&self.test, &rule.classify(&self.test, &Control::new())?);
        Ok(100.0 * tally.balanced_accuracy().unwrap_or_default())
    }

    /// The candidates at random, after the first positive and the first negative.
    fn random_order(&self, seed: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        let is_first = |at: usize| !self.candidates.labels()[..at].contains(&self.candidates.labels()[at]);
        order.shuffle(&mut Pcg64::seed_from_u64(seed));
        order.sort_by_key(|&at| !is_first(at));
        order
    }

    /// The score at each step, taking `order`'s next scene wherever the rules agree on all that are left.
    fn with_suggestions(&self, mut order: Vec<usize>) -> Result<Vec<f64>> {
        let mut scores = Vec::new();
        for labels in STEPS[0]..=MOST_SUGGESTED {
            let (labelled, left) = order.split_at_mut(labels);
            let rule = self.learn(labelled)?;
            if STEPS.contains(&labels) {
                scores.push(self.score(&rule)?);
            }
            if let Some(best) = rule.suggest(&self.candidates.select(left), 1, &Control::new())?.first() {
                left[..=best.position].rotate_right(1);
            }
        }
        Ok(scores)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let suite = ostend_scene::Suite::open(arguments.next().ok_or("give a suite")?.as_ref())?;
    let every = arguments.next().map_or(Ok(1), |word| word.parse())?;
    let loader = Loader::new(&LoadOptions::default(), &Control::new())?;
    let (mut random, mut suggested) = (Vec::new(), Vec::new());
    for (entry, seed) in suite.tasks.iter().step_by(every).zip(0..) {
        let (mut candidates, query) = (loader.read(&entry.support)?, loader.read(entry.query()?)?);
        let mut by_label: Vec<usize> = (0..query.len()).collect();
        by_label.sort_by_key(|&at| query.labels()[at] == Some(Label::Truth(true)));
        let half = |first| query.select(&by_label.iter().copied().skip(first).step_by(2).collect::<Vec<_>>());
        candidates.append(half(0));
        let mut options = LearnOptions::default();
        options.pool = Some(candidates.clone());

        let task = Task { candidates, test: half(1), options };
        let order = task.random_order(seed);
        let scores = STEPS.iter().map(|&labels| task.score(&task.learn(&order[..labels.min(order.len())])?));
        random.push(scores.collect::<Result<Vec<_>>>()?);
        suggested.push(task.with_suggestions(order)?);
    }
    println!("{} tasks\nlabels  random  suggested", random.len());
    for (step, labels) in STEPS.iter().enumerate() {
        let mean = |curves: &[Vec<f64>]| {
            let sum: Option<f64> = curves.iter().map(|curve| curve.get(step)).sum();
            sum.map_or(String::new(), |sum| format!("{:.1}", sum / curves.len() as f64))
        };
        println!("{labels:6}  {:>6}  {:>9}", mean(&random), mean(&suggested));
    }
    Ok(())
}
