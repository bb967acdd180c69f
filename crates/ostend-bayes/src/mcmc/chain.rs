//! One Markov chain over a grammar's trees.

use rand::Rng;

use super::{Grammar, Tree};

/// A chain whose stationary distribution is the prior times the likelihood, over trees of bounded size.
pub struct Chain<'a, L, F> {
    grammar: &'a Grammar<L>,
    log_likelihood: F,
    max_nodes: usize,
    tree: Tree,
    score: f64,
    proposal: Tree,
}

impl<'a, L, F: Fn(&Tree) -> f64> Chain<'a, L, F> {
    /// A chain that stands at `tree`, which must come from `grammar`.
    pub fn new(grammar: &'a Grammar<L>, log_likelihood: F, max_nodes: usize, tree: Tree) -> Self {
        let score = log_likelihood(&tree);
        Self { grammar, log_likelihood, max_nodes, tree, score, proposal: Tree::default() }
    }

    /// Where the chain stands.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The log prior plus the log likelihood of [`Self::tree`].
    pub fn log_posterior(&self) -> f64 {
        self.grammar.log_prior(&self.tree) + self.score
    }

    /// Proposes to redraw one subtree from the prior, and says whether the chain moved to another tree.
    pub fn step(&mut self, rng: &mut impl Rng) -> bool {
        let node = rng.random_range(0..self.tree.0.len() as u32) as usize;
        let fits = self.grammar.regenerate(&self.tree, node, self.max_nodes, rng, &mut self.proposal);
        if !fits || self.proposal == self.tree {
            return false;
        }
        let score = (self.log_likelihood)(&self.proposal);
        // The priors cancel against the proposal, which leaves the chance of picking that node in each tree.
        let ratio = (score - self.score).exp() * self.tree.0.len() as f64 / self.proposal.0.len() as f64;
        let accepted = rng.random::<f64>() < ratio;
        if accepted {
            std::mem::swap(&mut self.tree, &mut self.proposal);
            self.score = score;
        }
        accepted
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::mcmc::{Rule, stream};

    /// Between any two trees, as much posterior mass flows one way as the other.
    #[test]
    fn steps_keep_detailed_balance() {
        const MAX_NODES: usize = 4;
        const TRIES: usize = 40_000;
        let rules = vec![
            Rule::new("E", 0, &["E", "E"], 0.3),
            Rule::new("E", 1, &["E"], 0.2),
            Rule::new("E", 2, &[], 0.3),
            Rule::new("E", 3, &[], 0.2),
        ];
        let grammar = Grammar::new("E", rules).unwrap();
        let likelihood = |tree: &Tree| 0.4 * f64::from(grammar.labels(tree).sum::<i32>());
        let mut rng = stream(1, 0);
        let trees: BTreeSet<Tree> = (0..TRIES).filter_map(|_| grammar.generate(MAX_NODES, &mut rng)).collect();
        assert_eq!(trees.len(), 2 + 2 + 6 + 14);

        let mut moves: BTreeMap<(&Tree, &Tree), f64> = BTreeMap::new();
        for from in &trees {
            for _ in 0..TRIES {
                let mut chain = Chain::new(&grammar, likelihood, MAX_NODES, from.clone());
                if chain.step(&mut rng) {
                    *moves.entry((from, trees.get(chain.tree()).unwrap())).or_default() += 1.0;
                }
            }
        }
        let mass = |tree: &Tree| (grammar.log_prior(tree) + likelihood(tree)).exp();
        let mut telling = 0;
        for (&(from, to), &forth) in &moves {
            let back = moves.get(&(to, from)).copied().unwrap_or(0.0);
            let error = (mass(from).powi(2) * (forth + 1.0) + mass(to).powi(2) * (back + 1.0)).sqrt();
            let imbalance = (mass(from) * forth - mass(to) * back).abs();
            assert!(imbalance < 4.5 * error, "{from:?} to {to:?}: {forth} against {back}");
            telling += usize::from(from.0.len() != to.0.len() && error < 0.05 * mass(from) * forth);
        }
        assert!(telling > 20, "too few flows between trees of different sizes are measured precisely");
    }
}
