//! Tree-regeneration Metropolis-Hastings over the programs of any probabilistic grammar (Goodman et al., 2008).
//!
//! ```
//! use ostend_bayes::mcmc::{Grammar, Rule, Settings, Tree, sample};
//!
//! // N -> 0 | N + 1, given that the number is odd: P(1) = 3/4.
//! let grammar = Grammar::new("N", vec![Rule::new("N", 0, &[], 0.5), Rule::new("N", 1, &["N"], 0.5)])?;
//! let value = |tree: &Tree| grammar.labels(tree).sum::<i32>();
//! let odd = |tree: &Tree| if value(tree) % 2 == 1 { 0.0 } else { f64::NEG_INFINITY };
//! let samples = sample(&grammar, odd, &Settings::default());
//! let most_visited = &samples.visits[0];
//! assert_eq!(value(&most_visited.0), 1);
//! assert!((most_visited.1 - 0.75).abs() < 0.01);
//! # Ok::<(), ostend_base::Error>(())
//! ```

mod chain;
mod diagnostics;
mod grammar;
mod sampler;

pub use chain::Chain;
pub use diagnostics::Convergence;
pub use grammar::{Grammar, Rule, Tree};
pub use sampler::{Samples, Settings, sample};

/// The generator of one chain or restart, so that results do not depend on how threads share them.
pub(crate) fn stream(seed: u64, index: usize) -> rand_pcg::Pcg64 {
    rand::SeedableRng::seed_from_u64(seed ^ (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}
