//! How far a figure is from each example, and the answer that follows.

use ostend_bayes::likelihood::Lapse;

use super::{Family, Model, Parameter, Parameters};
use crate::geometry::{Figure, Kit};
use crate::token::{Stimulus, Token};
use crate::{Error, Result};

/// How a figure differs from the examples.
#[derive(Clone, Debug)]
pub(crate) struct Distances {
    /// How many of its primitives no example has.
    pub novel: u8,
    /// For each example, one distance for each of the family's weights.
    by_example: Vec<Vec<f64>>,
}

impl Distances {
    pub fn new(model: &Model, kit: &Kit, examples: &[Stimulus], test: &Stimulus) -> Result<Self> {
        let seen = examples.iter().fold(0, |kinds, example| kinds | example.figure.kinds());
        let novel = (test.figure.kinds() & !seen).count_ones() as u8;
        let from = |example: &Stimulus| match (model.family, &model.encoder) {
            (Family::Bayesian, _) => Ok(by_parts(kit, novel, example.figure, test.figure)),
            (Family::StringGcm, _) => Ok(by_edits(&example.token, &test.token)),
            (Family::PixelGcm, Some(encoder)) => Ok(vec![encoder.distance(kit, example.figure, test.figure)?]),
            (Family::PixelGcm, None) => Err(Error::Features("the model has no encoder; give it one".into())),
        };
        Ok(Self { novel, by_example: examples.iter().map(from).collect::<Result<_>>()? })
    }

    /// The chance of "yes", given the posterior mass that holds the figure (`None` if no program covers the examples).
    pub fn answer(&self, family: Family, values: &Parameters, membership: Option<f64>) -> f64 {
        let lapse = Lapse { rate: 1.0 - values[Parameter::Alpha], guess: values[Parameter::Beta] };
        // Shepard's law: similarity falls exponentially with distance.
        let similarities = self.by_example.iter().map(|distances| {
            let weighted = family.distance_weights().iter().zip(distances).map(|(&weight, far)| values[weight] * far);
            (-weighted.sum::<f64>()).exp()
        });
        if family != Family::Bayesian {
            return lapse.apply(similarities.sum::<f64>() / self.by_example.len() as f64);
        }
        let (share, fallback) = (values[Parameter::Similarity], values[Parameter::Fallback]);
        let nearest = if share + fallback == 0.0 { 0.0 } else { similarities.fold(0.0, f64::max) };
        let trust = (1.0 - values[Parameter::Caution]).powi(self.novel.into());
        let by_rule = trust * membership.unwrap_or(lapse.guess).min(1.0);
        lapse.apply((1.0 - share) * (by_rule + (1.0 - by_rule) * fallback * nearest) + share * nearest)
    }
}

/// Levenshtein distances between the letters, the attachment numbers and the angles.
fn by_edits(a: &Token, b: &Token) -> Vec<f64> {
    let edits =
        [strsim::generic_levenshtein(&a.slots, &b.slots), strsim::generic_levenshtein(&a.attachments, &b.attachments)];
    vec![edits[0] as f64, edits[1] as f64, f64::from(a.turns != b.turns)]
}

/// Novel primitives, missing primitives, the change in part count, parts moved, and a mere turn.
///
/// It looks at geometry, so two tokens of one figure are equally far.
fn by_parts(kit: &Kit, novel: u8, example: Figure, test: Figure) -> Vec<f64> {
    let copies = |figure: Figure, slot| figure.slots().filter(|&own| own == slot).count();
    let shared: usize = (0..kit.slots()).map(|slot| copies(example, slot).min(copies(test, slot))).sum();
    let same_shape = kit.shape(example) == kit.shape(test);
    let attached_pairs = |figure: Figure| -> Vec<Figure> {
        let attached = figure.pairs().filter(|&[a, b]| kit.shared_edges(a, b) != Some(0));
        attached.map(|pair| kit.shape(Figure::new(pair))).collect()
    };
    let (ours, theirs) = (attached_pairs(example), attached_pairs(test));
    let rigid = if same_shape { shared } else { 1 + usize::from(ours.iter().any(|pair| theirs.contains(pair))) };
    vec![
        f64::from(novel),
        f64::from((example.kinds() & !test.kinds()).count_ones()),
        example.parts().len().abs_diff(test.parts().len()) as f64,
        shared.saturating_sub(rigid) as f64,
        f64::from(same_shape && example != test),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Primitives;

    fn distances(model: &str, examples: &[&str], test: &str) -> Vec<f64> {
        let kit = Kit::new(&Primitives::default(), &[0, 4, 6, 7]).unwrap();
        let examples: Vec<_> = examples.iter().map(|token| kit.read(token, 0).unwrap()).collect();
        Distances::new(&Model::load(model).unwrap(), &kit, &examples, &kit.read(test, 0).unwrap())
            .unwrap()
            .by_example
            .remove(0)
    }

    #[test]
    fn a_number_is_one_symbol_of_a_token() {
        assert_eq!(distances("string-gcm", &["AB12+0"], "AB3+270"), [0.0, 1.0, 1.0]);
        assert_eq!(distances("string-gcm", &["A+90"], "BA0C1+90"), [2.0, 2.0, 0.0]);
    }

    #[test]
    fn each_change_of_parts_has_its_own_distance() {
        assert_eq!(distances("paper", &["AB0+0"], "AB0+0"), [0.0; 5]);
        assert_eq!(distances("paper", &["AB0+0"], "AB0+90"), [0.0, 0.0, 0.0, 0.0, 1.0]);
        assert_eq!(distances("paper", &["AB0+0"], "AB1+0"), [0.0, 0.0, 0.0, 1.0, 0.0]);
        assert_eq!(distances("paper", &["AB0+0"], "AB0A0+0"), [0.0, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(distances("paper", &["AB0+0"], "AC0+0"), [1.0, 1.0, 0.0, 0.0, 0.0]);
        assert_eq!(distances("paper", &["AB0+0", "C+0"], "AC0+0"), [0.0, 1.0, 0.0, 0.0, 0.0]);
    }
}
