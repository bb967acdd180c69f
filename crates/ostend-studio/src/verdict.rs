//! A rule, what it says of the images, and which labels it doubts.

use std::collections::BTreeMap;
use std::sync::Arc;

use ostend::{Label, OperatingPoint, Prediction, Rule, Suggestion, Summary};
use serde::Serialize;

/// A rule may grow a clause to fit one wrong label. The rules without the clause have paid dearly for that miss, so if they keep
/// even this much probability, the other labels would not have predicted this one.
const DOUBTFUL: f64 = 0.01;
const MOST_DOUBTFUL: usize = 3;

/// The learner's answer to one revision.
#[derive(Default)]
pub struct Outcome {
    pub revision: u64,
    /// The revision whose labels and settings it is for.
    pub lesson: u64,
    /// Whether a better rule, or more answers, are under way.
    pub is_provisional: bool,
    pub verdict: Option<Verdict>,
    /// Why there is no rule, if there should be one.
    pub error: Option<String>,
}

#[derive(Clone)]
pub struct Verdict {
    pub rule: Arc<Rule>,
    pub summary: Summary,
    pub is_typed: bool,
    /// The words of the rule that may be forbidden.
    pub words: Vec<String>,
    /// Where each image that had been read stands in the gallery, in rising order.
    pub positions: Vec<usize>,
    pub labels: Vec<Option<Label>>,
    /// Which of them it was learnt from.
    pub examples: Vec<usize>,
    /// For the first of them, or for all.
    pub predictions: Vec<Prediction>,
    /// Their positions are the gallery's.
    pub questions: Vec<Suggestion>,
}

/// Why a labelled image needs a look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "probability", rename_all = "snake_case")]
pub enum Concern {
    /// Its label is this likely to be wrong.
    Wrong(f64),
    /// The rule gives it another label, or would had it not seen it.
    Missed,
    /// The rule fits it, but its rivals give another label this much weight.
    Doubtful(f64),
}

impl Verdict {
    /// The answer for the image at this position of the gallery.
    pub fn answer(&self, position: usize, point: OperatingPoint) -> Option<Prediction> {
        let mut prediction = self.predictions.get(self.positions.binary_search(&position).ok()?)?.clone();
        point.apply(&mut prediction);
        Some(prediction)
    }

    /// By position in the gallery. The grid and the panel both go by these.
    pub fn concerns(&self) -> BTreeMap<usize, Concern> {
        let diagnoses = || self.summary.concepts.iter().filter_map(|it| Some((it, it.diagnosis.as_ref()?)));
        let answered = || {
            (0..self.predictions.len()).filter_map(|at| Some((at, self.labels[at].as_ref()?, &self.predictions[at])))
        };
        let mut all = BTreeMap::new();
        if diagnoses().all(|(_, it)| it.trusted && !it.held_out) {
            let mut doubts = Vec::from_iter(answered().map(|(at, _, it)| (at, 1.0 - it.confidence())));
            ostend_base::sort_by(&mut doubts, |a, b| b.1.total_cmp(&a.1));
            // Some doubt falls on every label alike, and a score card is sure of few.
            let usual = doubts.get(doubts.len() / 2).map_or(0.0, |it| it.1);
            let most = if diagnoses().any(|(concept, _)| concept.odds_per_point.is_some()) {
                0.5
            } else {
                2.0 * usual + DOUBTFUL
            };
            doubts.retain(|it| it.1 > most);
            all.extend(doubts.into_iter().take(MOST_DOUBTFUL).map(|(at, doubt)| (at, Concern::Doubtful(doubt))));
        }
        all.extend(
            answered().filter(|(_, label, it)| it.label.as_ref() != Some(label)).map(|it| (it.0, Concern::Missed)),
        );
        for (concept, found) in diagnoses().filter(|(_, it)| it.held_out && it.trusted) {
            let is_own = |&at: &usize| {
                concept.class.is_none() || concept.class == self.labels[at].as_ref().map(Label::to_string)
            };
            all.extend(
                found.misses.iter().map(|it| self.examples[it.position]).filter(is_own).map(|at| (at, Concern::Missed)),
            );
        }
        let suspects = diagnoses().flat_map(|(_, it)| &it.suspects);
        all.extend(suspects.map(|it| (self.examples[it.example.position], Concern::Wrong(it.probability))));
        all.into_iter()
            .filter(|it| self.labels[it.0].is_some())
            .map(|(at, concern)| (self.positions[at], concern))
            .collect()
    }
}

/// The words and quoted names in a rule's text, but for those that only join others.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    const JOINING: [&str; 6] = ["and", "or", "not", "some", "every", "no"];
    let parts = text.split('"').enumerate();
    let words =
        parts.flat_map(|(at, part)| part.split(move |it: char| at % 2 == 0 && !it.is_alphanumeric() && it != '_'));
    words.filter(|word| !JOINING.contains(word))
}
