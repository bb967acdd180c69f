//! How well a rule will do on new scenes.

use ostend_search::Confusion;

/// Into how many steps the range of accuracies is cut.
const STEPS: usize = 400;
/// The probability outside the interval, on each side.
const TAIL: f64 = 0.05;

/// The balanced accuracy to expect on a hundred new scenes, from 0 to 1, with an interval that holds it nine times in ten.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expectation {
    /// The mean.
    pub accuracy: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// An accuracy that is known as well as if it had been measured on so many scenes.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// The mean.
    pub accuracy: f64,
    /// How many scenes it is worth.
    pub scenes: f64,
}

impl Record {
    /// From the right answers and all answers in each class, none of which was learnt from.
    pub fn held_out(classes: &[(u32, u32)]) -> Self {
        let count = classes.len() as f64;
        let recalls = classes.iter().map(|&(right, all)| f64::from(right) / f64::from(all.max(1)));
        let scenes = count * count / classes.iter().map(|&(_, all)| 1.0 / f64::from(all.max(1))).sum::<f64>();
        // As if a few more scenes had been answered half way between chance and perfection.
        let (usual, few) = (0.5 + 0.5 / count, 4.0);
        Self { accuracy: (scenes * recalls.sum::<f64>() / count + few * usual) / (scenes + few), scenes: scenes + few }
    }

    pub(super) fn of(held_out: &Confusion) -> Self {
        Self::held_out(&[
            (held_out.true_positives, held_out.positives()),
            (held_out.true_negatives, held_out.negatives()),
        ])
    }
}

impl Expectation {
    /// If each record is the truth with its probability.
    pub fn of(records: &[(f64, Record)]) -> Self {
        const NEW_SCENES: f64 = 100.0;
        let middle = |step: usize| (step as f64 + 0.5) / STEPS as f64;
        let logs: Vec<f64> = (0..STEPS).map(|step| middle(step).ln()).collect();
        let (mut masses, mut mean) = ([0.0; STEPS], 0.0);
        let total: f64 = records.iter().map(|(probability, _)| probability).sum();
        for &(probability, Record { accuracy, scenes }) in records {
            let (accuracy, scenes) = (accuracy.clamp(1e-3, 1.0 - 1e-3), 1.0 / (1.0 / scenes + 1.0 / NEW_SCENES));
            let (a, b) = (accuracy * scenes - 1.0, (1.0 - accuracy) * scenes - 1.0);
            let beta: Vec<f64> =
                logs.iter().zip(logs.iter().rev()).map(|(right, wrong)| a * right + b * wrong).collect();
            let beta = crate::weights::normalise(&beta).unwrap_or_default();
            masses.iter_mut().zip(beta).for_each(|(mass, share)| *mass += probability / total * share);
            mean += probability / total * accuracy;
        }
        let quantile = |share: f64| {
            let below = masses.iter().scan(0.0, |sum, mass| Some(std::mem::replace(sum, *sum + mass) + mass));
            middle(below.take_while(|&sum| sum < share).count())
        };
        // A hundred scenes give whole percentages, so the ends are rounded outwards.
        let (low, high) = ((100.0 * quantile(TAIL).min(mean)).floor(), (100.0 * quantile(1.0 - TAIL).max(mean)).ceil());
        Self { accuracy: mean, low: low / 100.0, high: high.min(100.0) / 100.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_narrows_with_more_scenes_and_spans_rival_accounts() {
        let of = |scenes| Expectation::of(&[(1.0, Record { accuracy: 0.8, scenes })]);
        // 0.8 and 1.645 standard deviations of a hundred tosses.
        assert_eq!((of(1e9).low, of(1e9).high), (0.73, 0.87));
        assert!(of(10.0).low < 0.6 && of(10.0).high > 0.94);
        let split = Expectation::of(&[0.6, 1.0].map(|accuracy| (0.5, Record { accuracy, scenes: 1e9 })));
        assert!(split.low < 0.6 && split.high == 1.0 && (split.accuracy - 0.8).abs() < 0.01);
    }
}
