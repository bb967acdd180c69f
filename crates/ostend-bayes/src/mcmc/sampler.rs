//! Running several chains and pooling what they saw.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Chain, Convergence, Grammar, Tree, stream};

/// The most values of a chain's trace that the diagnostics read.
const TRACE_LENGTH: usize = 4000;

/// How long to sample.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The number of independent chains.
    pub chains: usize,
    /// Steps for each chain, of which the first tenth is burn-in.
    pub steps: usize,
    /// How many of the best trees to keep.
    pub top: usize,
    /// Larger trees are refused, which cuts the prior there.
    pub max_nodes: usize,
    /// The same seed gives the same samples at any thread count.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { chains: 3, steps: 100_000, top: 200, max_nodes: 200, seed: 0 }
    }
}

/// What the chains saw. The lists are empty if none found a tree that the data allow.
#[derive(Clone, Debug)]
pub struct Samples {
    /// Each tree visited after burn-in with its share of the steps, the most visited first.
    pub visits: Vec<(Tree, f64)>,
    /// The best trees ever visited with their unnormalised log posteriors, the best first.
    pub top: Vec<(Tree, f64)>,
    /// The chains that found a tree to start from, in as many draws from the prior as they had steps.
    pub chains: usize,
    /// The share of steps that moved to another tree.
    pub acceptance: f64,
    /// How well the log posterior mixed; `None` if the chains are too short to tell.
    pub convergence: Option<Convergence>,
}

#[derive(Default)]
struct Run {
    /// Each tree's log posterior, and the steps spent on it after burn-in.
    seen: FxHashMap<Tree, (f64, usize)>,
    trace: Vec<f64>,
    moves: usize,
}

/// Samples trees in proportion to their prior under `grammar` times `exp(log_likelihood)`.
pub fn sample<L: Sync>(
    grammar: &Grammar<L>,
    log_likelihood: impl Fn(&Tree) -> f64 + Sync,
    settings: &Settings,
) -> Samples {
    let runs: Vec<Run> = (0..settings.chains)
        .into_par_iter()
        .filter_map(|index| run(grammar, &log_likelihood, settings, index))
        .collect();
    let chains = runs.len();
    let acceptance = runs.iter().map(|run| run.moves).sum::<usize>() as f64 / (chains * settings.steps).max(1) as f64;
    let mut seen: FxHashMap<Tree, (f64, usize)> = FxHashMap::default();
    let mut traces = Vec::new();
    for run in runs {
        for (tree, (score, steps)) in run.seen {
            seen.entry(tree).or_insert((score, 0)).1 += steps;
        }
        traces.push(run.trace);
    }
    let total = seen.values().map(|entry| entry.1).sum::<usize>() as f64;
    let visited = seen.iter().filter(|(_, entry)| entry.1 > 0);
    let visits = ranked(visited.map(|(tree, entry)| (tree.clone(), entry.1 as f64 / total)).collect());
    let mut top = ranked(seen.into_iter().map(|(tree, entry)| (tree, entry.0)).collect());
    top.truncate(settings.top);
    Samples { visits, top, chains, acceptance, convergence: Convergence::of(&traces) }
}

fn ranked(mut trees: Vec<(Tree, f64)>) -> Vec<(Tree, f64)> {
    trees.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    trees
}

fn run<L>(grammar: &Grammar<L>, score: impl Fn(&Tree) -> f64, settings: &Settings, index: usize) -> Option<Run> {
    let mut rng = stream(settings.seed, index);
    let mut draws = (0..settings.steps).filter_map(|_| grammar.generate(settings.max_nodes, &mut rng));
    let start = draws.find(|tree| score(tree).is_finite())?;
    let mut chain = Chain::new(grammar, score, settings.max_nodes, start);
    let burn_in = settings.steps / 10;
    let thinning = (settings.steps - burn_in).div_ceil(TRACE_LENGTH);
    let mut run = Run::default();
    // One look-up for each move, not for each step.
    let mut current = run.seen.entry(chain.tree().clone()).or_insert((chain.log_posterior(), 0));
    for step in 0..settings.steps {
        if chain.step(&mut rng) {
            run.moves += 1;
            current = run.seen.entry(chain.tree().clone()).or_insert_with(|| (chain.log_posterior(), 0));
        }
        if step >= burn_in {
            current.1 += 1;
            if step % thinning == 0 {
                run.trace.push(current.0);
            }
        }
    }
    Some(run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mcmc::Rule;

    fn numbers() -> Grammar<i32> {
        Grammar::new("N", vec![Rule::new("N", 0, &[], 0.5), Rule::new("N", 1, &["N"], 0.5)]).unwrap()
    }

    #[test]
    fn visits_converge_to_the_exact_posterior() {
        // The prior 2^-(n+1) times the likelihood 2^n / n! is a Poisson distribution of mean 1.
        let grammar = numbers();
        let log_factorial = |n: i32| (1..=n).map(|i| f64::from(i).ln()).sum::<f64>();
        let value = |tree: &Tree| grammar.labels(tree).sum::<i32>();
        let likelihood = |tree: &Tree| f64::from(value(tree)) * 2f64.ln() - log_factorial(value(tree));
        let samples = sample(&grammar, likelihood, &Settings { top: 4, ..Settings::default() });
        for (tree, share) in &samples.visits {
            assert!((share - (-1.0 - log_factorial(value(tree))).exp()).abs() < 0.006, "{}: {share}", value(tree));
        }
        assert_eq!(samples.top[2..].iter().map(|best| value(&best.0)).collect::<Vec<_>>(), [2, 3]);
        assert!(samples.convergence.unwrap().is_good());
    }

    #[test]
    fn samples_do_not_depend_on_the_thread_count() {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| sample(&numbers(), |_| 0.0, &Settings { steps: 500, ..Settings::default() }).visits)
        };
        assert_eq!(with(1), with(3));
    }

    #[test]
    fn impossible_data_gives_no_samples() {
        let samples = sample(&numbers(), |_| f64::NEG_INFINITY, &Settings { steps: 100, ..Settings::default() });
        assert!(samples.visits.is_empty() && samples.top.is_empty());
        assert_eq!((samples.chains, samples.acceptance, samples.convergence), (0, 0.0, None));
    }
}
