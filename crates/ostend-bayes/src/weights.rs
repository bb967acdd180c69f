//! Turning log scores into probabilities without overflow.

/// `ln Σ exp(score)`; negative infinity if there is no score or every one is impossible.
pub fn log_sum_exp(scores: &[f64]) -> f64 {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if best.is_infinite() {
        return best;
    }
    best + scores.iter().map(|score| (score - best).exp()).sum::<f64>().ln()
}

/// Probabilities in proportion to `exp(score)`, or `None` if there is no score or every one is impossible.
pub fn normalise(scores: &[f64]) -> Option<Vec<f64>> {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if !best.is_finite() {
        return None;
    }
    let mut weights: Vec<f64> = scores.iter().map(|score| (score - best).exp()).collect();
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    Some(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_far_outside_the_range_of_exp_keep_their_ratios() {
        for offset in [-2000.0, 0.0, 2000.0] {
            let scores = [offset, offset + 3f64.ln(), f64::NEG_INFINITY];
            assert!((log_sum_exp(&scores) - offset - 4f64.ln()).abs() < 1e-9);
            let weights = normalise(&scores).unwrap();
            assert!((weights[0] - 0.25).abs() < 1e-9 && (weights[1] - 0.75).abs() < 1e-9 && weights[2] == 0.0);
        }
    }

    #[test]
    fn nothing_possible_gives_no_distribution() {
        for scores in [&[][..], &[f64::NEG_INFINITY; 2]] {
            assert_eq!(log_sum_exp(scores), f64::NEG_INFINITY);
            assert_eq!(normalise(scores), None);
        }
    }
}
