//! How probable the examples, and a person's answers, are under a hypothesis.

/// The size principle: the log likelihood of `examples` drawn evenly from an extension of `size`.
///
/// `size` is a count or a share of all things; the two differ by a constant that a posterior cancels. `examples` is
/// real, so that it can be tempered. With none, the result is 0 whatever the size.
pub fn size_principle(size: f64, examples: f64) -> f64 {
    if examples == 0.0 { 0.0 } else { -examples * size.ln() }
}

/// The log likelihood of `yes` successes and `no` failures, each a success with `probability`.
pub fn bernoulli(probability: f64, yes: f64, no: f64) -> f64 {
    let term = |count: f64, chance: f64| if count == 0.0 { 0.0 } else { count * chance.ln() };
    term(yes, probability) + term(no, 1.0 - probability)
}

/// A responder who sometimes ignores what they believe, and guesses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lapse {
    /// The share of responses that are guesses.
    pub rate: f64,
    /// The chance that a guess is the response in question.
    pub guess: f64,
}

impl Lapse {
    /// The chance of a response to which the responder's beliefs give `probability`.
    pub fn apply(self, probability: f64) -> f64 {
        (1.0 - self.rate) * probability + self.rate * self.guess
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_doubles_the_odds_of_an_extension_half_the_size() {
        let odds = (size_principle(5.0, 3.0) - size_principle(10.0, 3.0)).exp();
        assert!((odds - 8.0).abs() < 1e-12);
        assert_eq!(size_principle(0.0, 0.0), 0.0);
    }

    #[test]
    fn an_outcome_never_seen_costs_nothing_even_if_impossible() {
        assert_eq!(bernoulli(1.0, 4.0, 0.0), 0.0);
        assert_eq!(bernoulli(1.0, 4.0, 1.0), f64::NEG_INFINITY);
        assert!((bernoulli(0.25, 1.0, 2.0).exp() - 0.25 * 0.75 * 0.75).abs() < 1e-12);
    }

    #[test]
    fn a_lapse_pulls_certainty_towards_the_guess() {
        let lapse = Lapse { rate: 0.5, guess: 0.25 };
        assert_eq!((lapse.apply(0.0), lapse.apply(1.0)), (0.125, 0.625));
    }
}
