//! Whether several chains agree, and how much they know (Gelman et al., Bayesian Data Analysis, 3rd edition, 11.4).

use crate::statistics::{mean, variance};

/// How well the chains' traces of one quantity have mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convergence {
    /// Split R-hat: 1 when the halves of all chains agree, infinite when they are stuck apart.
    pub r_hat: f64,
    /// The number of independent draws that the traces are worth.
    pub effective_samples: f64,
}

impl Convergence {
    /// Diagnoses one trace for each chain; `None` if there is none, or one has under four values.
    pub fn of(traces: &[Vec<f64>]) -> Option<Self> {
        let length = traces.iter().map(Vec::len).min()? / 2;
        let halves: Vec<&[f64]> = traces
            .iter()
            .flat_map(|trace| [&trace[trace.len() - 2 * length..][..length], &trace[trace.len() - length..]])
            .collect();
        let within = mean(&halves.iter().map(|half| variance(half)).collect::<Option<Vec<_>>>()?)?;
        let between = variance(&halves.iter().map(|half| mean(half)).collect::<Option<Vec<_>>>()?)?;
        let total = within * (length - 1) as f64 / length as f64 + between;
        let draws = (halves.len() * length) as f64;
        if total < 1e-20 {
            return Some(Self { r_hat: 1.0, effective_samples: draws });
        }
        let autocorrelation = |lag: usize| {
            let squares = halves.iter().flat_map(|half| half.iter().zip(&half[lag..])).map(|(a, b)| (a - b).powi(2));
            1.0 - squares.sum::<f64>() / (halves.len() * (length - lag)) as f64 / (2.0 * total)
        };
        // Geyer's rule: sum the autocorrelations in pairs for as long as a pair is positive.
        // Far pairs change slowly, so one stands for its neighbours; else stuck chains would take quadratic time.
        let stride = |pair: usize| 1 + pair / 16;
        let pairs = std::iter::successors(Some(0), |&pair| Some(pair + stride(pair)))
            .take_while(|&pair| pair < length / 2)
            .map(|pair| stride(pair) as f64 * (autocorrelation(2 * pair) + autocorrelation(2 * pair + 1)));
        let time = 2.0 * pairs.take_while(|&pair| pair > 0.0).sum::<f64>() - 1.0;
        Some(Self { r_hat: (total / within).sqrt(), effective_samples: draws / time.max(1.0) })
    }

    /// Whether the usual thresholds are met: R-hat under 1.05, and at least 100 effective samples.
    pub fn is_good(&self) -> bool {
        self.r_hat < 1.05 && self.effective_samples >= 100.0
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::mcmc::stream;

    fn autoregression(chain: usize, memory: f64, offset: f64) -> Vec<f64> {
        let (mut rng, mut state) = (stream(3, chain), 0.0);
        let mut next = || {
            state = memory * state + rng.random_range(-1.0..1.0);
            state + offset
        };
        (0..5000).map(|_| next()).collect()
    }

    #[test]
    fn effective_samples_match_the_theory_of_an_autoregression() {
        let traces: Vec<_> = (0..4).map(|chain| autoregression(chain, 0.8, 0.0)).collect();
        let convergence = Convergence::of(&traces).unwrap();
        assert!(convergence.is_good());
        assert!((convergence.effective_samples / (20_000.0 * 0.2 / 1.8) - 1.0).abs() < 0.2, "{convergence:?}");
    }

    #[test]
    fn long_stuck_chains_are_worth_a_few_draws() {
        let convergence = Convergence::of(&[vec![1.0; 1_000_000], vec![2.0; 1_000_000]]).unwrap();
        assert!((1.8..2.1).contains(&convergence.effective_samples), "{convergence:?}");
    }

    #[test]
    fn chains_that_disagree_are_caught() {
        assert!(Convergence::of(&[autoregression(0, 0.0, 0.0), autoregression(1, 0.0, 1.0)]).unwrap().r_hat > 1.3);
        assert_eq!(Convergence::of(&[vec![1.0; 10], vec![2.0; 10]]).unwrap().r_hat, f64::INFINITY);
        assert_eq!(Convergence::of(&[vec![1.0; 3]]), None);
    }
}
