//! Thresholds on numbers, taken from the examples and rounded.

use ostend_lang::relational::{Feature, Values};
use ostend_scene::{Kind, Scene, Schema};
use rustc_hash::FxHashMap;

use super::objective::gain;
use crate::{Confusion, Examples};

/// The most objects of one scene whose distances are looked at.
const MAX_OBJECTS: usize = 160;

/// The values that each continuous feature takes in the examples.
pub(super) struct Cuts {
    features: FxHashMap<Feature, Spread>,
}

struct Spread {
    /// In order, each once.
    values: Vec<f32>,
    /// The thresholds that best tell the labels from a scene's least value, and from its greatest.
    telling: Vec<f32>,
}

impl Cuts {
    pub fn new(examples: &Examples<'_>) -> Self {
        let is_number = |it: &Feature| {
            (it.values == Values::Number && it.tolerance().is_none() && !it.is_specialised)
                || it.listed(examples.schema).is_some_and(|(_, attribute)| attribute.kind == Kind::Numeric)
        };
        let numbers = Feature::table(examples.schema).into_iter().filter(is_number);
        let spread = |each: Feature| (each.clone(), Spread::new(&each.resolved(examples.schema), examples));
        Self { features: numbers.map(spread).collect() }
    }

    /// The different values of a feature, in order.
    pub fn values(&self, feature: &Feature) -> &[f32] {
        self.features.get(feature).map_or(&[], |spread| &spread.values)
    }

    /// The thresholds to start from: the telling ones, and those that split the values into `parts`.
    pub fn coarse(&self, feature: &Feature, parts: usize) -> Vec<f32> {
        let Some(Spread { values, telling }) = self.features.get(feature) else { return Vec::new() };
        let slack = values.len() / parts / 4;
        let quantiles = (1..parts).map(|part| part * values.len() / parts).filter(|&at| at > slack);
        let even = quantiles.map(|at| roundest(values[at - 1 - slack], values[at + slack]));
        telling.iter().copied().chain(even).collect()
    }

    /// Thresholds on each side of one, the nearest closest together.
    pub fn around(&self, feature: &Feature, threshold: f32) -> Vec<f32> {
        let values = self.values(feature);
        let here = values.partition_point(|&value| value < threshold);
        let steps =
            std::iter::successors(Some(1), |step| Some(step + 1 + step / 2)).take_while(|&step| step < values.len());
        let places = steps.flat_map(|step| [here.saturating_sub(step), here + step]);
        places.filter(|at| (1..values.len()).contains(at)).map(|at| roundest(values[at - 1], values[at])).collect()
    }
}

impl Spread {
    fn new(feature: &Feature, examples: &Examples<'_>) -> Self {
        let (mut values, mut least, mut greatest) = (Vec::new(), Vec::new(), Vec::new());
        for (scene, &label) in examples.scenes.iter().zip(examples.labels) {
            let start = values.len();
            values.extend(values_in(feature, examples.schema, scene));
            least.push((values[start..].iter().copied().fold(f32::INFINITY, f32::min), label));
            greatest.push((values[start..].iter().copied().fold(f32::NEG_INFINITY, f32::max), label));
        }
        values.sort_unstable_by(f32::total_cmp);
        values.dedup();
        Self { values, telling: [least, greatest].into_iter().filter_map(most_telling).collect() }
    }
}

fn values_in(feature: &Feature, schema: &Schema, scene: &Scene) -> impl Iterator<Item = f32> {
    let (count, two) = (scene.objects.len(), feature.objects == 2);
    let firsts = [1, count, count.min(MAX_OBJECTS)][usize::from(feature.objects)];
    let pairs = (0..firsts).flat_map(move |first| (0..if two { first } else { 1 }).map(move |second| [first, second]));
    pairs.map(|pair| feature.value(schema, scene, &pair[..feature.objects.into()])).filter(|value| value.is_finite())
}

/// The threshold that gains the most information about the labels.
fn most_telling(mut scenes: Vec<(f32, bool)>) -> Option<f32> {
    scenes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut above = Confusion::of(scenes.iter().map(|&(_, label)| (true, label)));
    let splits = scenes.windows(2).filter_map(|pair| {
        let (from, to) = match pair[0].1 {
            true => (&mut above.true_positives, &mut above.false_negatives),
            false => (&mut above.false_positives, &mut above.true_negatives),
        };
        (*from, *to) = (*from - 1, *to + 1);
        let (low, high) = (pair[0].0, pair[1].0);
        (low < high && (high - low).is_finite()).then(|| (gain(&above), low, high))
    });
    splits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, low, high)| roundest(low, high))
}

/// The number with the fewest digits in the middle half of a gap.
pub(crate) fn roundest(low: f32, high: f32) -> f32 {
    let (middle, reach) = (f64::from(low).midpoint(high.into()), (f64::from(high) - f64::from(low)) / 4.0);
    let coarsest = (reach * 4.0).log10().ceil() as i32 + 1;
    let rounded = |digit: i32| (middle * 10f64.powi(-digit)).round() / 10f64.powi(-digit);
    let mut candidates = (0..4).map(|finer| rounded(coarsest - finer));
    candidates.find(|number| (number - middle).abs() <= reach).unwrap_or(middle) as f32 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_round_and_clear_of_both_sides() {
        assert_eq!(roundest(0.171, 0.243), 0.2);
        assert_eq!(roundest(3.0, 4.0), 3.5);
        assert_eq!(roundest(870.0, 1210.0), 1000.0);
        assert_eq!(roundest(-1.0, 2.0).to_string(), "0");
    }
}
