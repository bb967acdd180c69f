//! What learning found out about the examples.

use ostend_search::StopReason;
use serde::{Deserialize, Serialize};

/// How a search ended, and how its rule stands to the examples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Whether the rule explains the labels enough better than chance to be worth trusting.
    pub trusted: bool,
    /// The log of how much better rules explain the labels than chance does, in nats.
    #[serde(deserialize_with = "crate::rule::exact::number")]
    pub evidence: f64,
    /// The estimated share of wrong labels.
    #[serde(deserialize_with = "crate::rule::exact::number")]
    pub noise: f64,
    /// Why the search ended.
    pub stop: StopReason,
    /// The work spent, in the units of the budget.
    pub work: u64,
    /// How many examples hold no object.
    pub empty_scenes: usize,
    /// The examples that the rule gets wrong.
    pub misses: Vec<Example>,
    /// The examples that are probably mislabelled, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// Pairs of a positive and a negative example with the same objects, so that no rule can fit both.
    pub indistinguishable: Vec<(Example, Example)>,
    /// The limits of the search that may have kept it from a better rule, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<String>,
    /// What else than their subject tells the photos' labels apart, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shortcuts: Vec<String>,
    /// Whether the misses, and the rules' counts, are of answers given with that example left out of the learning.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held_out: bool,
}

impl Diagnosis {
    /// One that finds nothing amiss, of a rule that took no search.
    pub(crate) fn sound() -> Self {
        Self {
            trusted: true,
            evidence: 0.0,
            noise: 0.0,
            stop: StopReason::Settled,
            work: 0,
            empty_scenes: 0,
            misses: Vec::new(),
            suspects: Vec::new(),
            indistinguishable: Vec::new(),
            limits: Vec::new(),
            shortcuts: Vec::new(),
            held_out: false,
        }
    }

    /// For examples that were these of a longer list.
    pub(crate) fn renumber(&mut self, positions: &[usize]) {
        let pairs = self.indistinguishable.iter_mut().flat_map(|(a, b)| [a, b]);
        let all = self.misses.iter_mut().chain(self.suspects.iter_mut().map(|it| &mut it.example)).chain(pairs);
        all.for_each(|example| example.position = positions[example.position]);
    }
}

/// One of the examples.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// Its position among them.
    pub position: usize,
    /// Its scene's id.
    pub id: String,
}

/// An example whose label is probably wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suspect {
    /// Which one.
    #[serde(flatten)]
    pub example: Example,
    /// The probability that its label is wrong.
    #[serde(deserialize_with = "crate::rule::exact::number")]
    pub probability: f64,
}
