//! Which photos to ask about. The one that a rule is least sure of is often an oddity, whose label says little of the rest.

/// The share of a photo's variance that is its own, and tells of no other.
const NOISE: f64 = 0.2;
/// How quickly doubt falls with the score, in standard deviations of the pool's.
const STEEPNESS: f64 = 2.5;

/// How many more examples of one label than of the other move the questions a standard deviation, which is the most, towards the other.
const LOPSIDED: f64 = 4.0;

/// From 1 at the threshold down to 0, for each of some log odds. It goes by their spread where that is small, since a rule
/// from a few examples is a poor judge of its own scale.
///
/// A `surplus` of positive examples draws the threshold into their side, where the next question would add to it. So the
/// doubt is greatest on the other side.
pub fn doubts(log_odds: &[f64], surplus: f64) -> Vec<f64> {
    let mean = log_odds.iter().sum::<f64>() / log_odds.len() as f64;
    let spread = (log_odds.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / log_odds.len() as f64).sqrt();
    let place = |it: &f64| it / spread.clamp(1e-6, STEEPNESS) + (surplus / LOPSIDED).clamp(-1.0, 1.0);
    log_odds.iter().map(|it| (STEEPNESS * place(it) / 2.0).clamp(-300.0, 300.0).cosh().powi(-2)).collect()
}

/// Up to `count` of the first photos, each with the greatest doubt times the variance that its label would take from all, once
/// those before it have theirs. `covariances` has a row for each that has a doubt, and a column for every photo.
pub fn most_telling(doubts: &[f64], mut covariances: Vec<Vec<f64>>, count: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    while chosen.len() < count.min(doubts.len()) {
        let worth = |&at: &usize| {
            doubts[at] * covariances[at].iter().map(|it| it * it).sum::<f64>() / (covariances[at][at] + NOISE)
        };
        let left = (0..doubts.len()).rev().filter(|at| !chosen.contains(at));
        let Some(best) = left.max_by(|a, b| worth(a).total_cmp(&worth(b))) else { break };
        let known = covariances[best].clone();
        for row in &mut covariances {
            let share = row[best] / (known[best] + NOISE);
            row.iter_mut().zip(&known).for_each(|(it, known)| *it -= share * known);
        }
        chosen.push(best);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typical_photo_comes_before_an_oddity_and_its_twins_after() {
        let covariances = |groups: [u8; 5]| groups.map(|a| groups.map(|b| f64::from(a == b)).to_vec()).to_vec();
        assert_eq!(most_telling(&[1.0, 0.8, 0.8, 0.8, 0.01], covariances([0, 1, 1, 1, 2]), 3), [1, 0, 2]);
        let found = doubts(&[-4.0, 0.0, 1.0, 4.0], 0.0);
        assert!(found[1] == 1.0 && found[2] > found[3] && found[0] == found[3]);
    }

    #[test]
    fn questions_lean_towards_the_rarer_label() {
        let [no, edge, yes] = doubts(&[-3.0, 0.0, 3.0], 5.0)[..] else { panic!() };
        assert!(no > edge && edge > yes);
    }
}
