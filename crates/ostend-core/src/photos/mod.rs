//! What a rule knows of photos: all that it needs, besides the models, to compute its percepts.

mod covariance;
mod likeness;
mod packed;
mod patches;
mod perceive;
mod standard;
mod thresholds;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use ostend_bayes::photos::Slopes;
use ostend_lang::relational::Percept;
use ostend_scene::Label;
use ostend_vision::sight::{Checkpoints, Sight};
use serde::{Deserialize, Serialize};

pub(crate) use likeness::{Glance, Likeness, Sample, Views};
pub(crate) use packed::Packed;
use patches::Patches;
pub(crate) use patches::{Comparisons, MOST_COMPARED, Pairs};
pub(crate) use perceive::{Glances, Request};
pub(crate) use standard::{Specimen, worst};
pub(crate) use thresholds::{BELIEVED, Thresholds};

use crate::Dataset;

/// The `photos` part of a rule file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    pub checkpoints: Checkpoints,
    #[serde(skip_serializing_if = "Thresholds::is_empty")]
    pub thresholds: Thresholds,
    /// Empty unless the rule's probabilities come from how far its percepts are past their thresholds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slopes: Slopes,
    /// So that a later list of everyday phrases changes no answer, and the text model is not needed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub phrases: BTreeMap<String, Packed>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub likenesses: BTreeMap<String, Likeness>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Exemplar>,
    /// The good photos of a checklist. If there are any, spots are found against them, and their label is `true`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub standard: Vec<Specimen>,
    /// The examples' patches, ready to be compared.
    #[serde(skip)]
    pub unpacked: OnceLock<Vec<Option<Patches>>>,
}

/// An example as a likeness or an odd spot knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exemplar {
    pub id: String,
    pub label: String,
    /// That of its file, by which a report knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    pub subject: Packed,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patches: Option<Packed>,
}

/// A rule's memory, with the models that it has loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Photos {
    pub memory: Arc<Memory>,
    pub sight: Sight,
}

impl Photos {
    pub fn new(memory: Memory, sight: &Sight) -> Self {
        Self { memory: Arc::new(Memory { checkpoints: sight.checkpoints().clone(), ..memory }), sight: sight.clone() }
    }

    /// Drops the features of the examples, which a rule should not carry without need.
    pub fn forget_examples(&mut self) {
        let Memory { examples, likenesses, standard, unpacked, .. } = Arc::make_mut(&mut self.memory);
        (*examples, *likenesses, *standard, *unpacked) = Default::default();
    }

    /// Its own models with the dataset's cache, unless the dataset's loader was told of other models.
    fn sight_for(&self, dataset: &Dataset) -> Sight {
        let is_usual = |it: &Sight| *it.checkpoints() == Checkpoints::default();
        match &dataset.sight {
            Some(given) if given.checkpoints() != self.sight.checkpoints() && !is_usual(given) => given.clone(),
            Some(given) => self.sight.with_cache(given.cache().cloned()),
            None => self.sight.clone(),
        }
    }
}

impl Memory {
    /// For each example, its patches; none if they are not kept.
    fn patches(&self) -> &[Option<Patches>] {
        let ready = |it: &Exemplar| it.patches.as_ref().map(|it| Patches::of(&it.0));
        self.unpacked.get_or_init(|| self.examples.iter().map(ready).collect())
    }

    /// The examples that `odd(x, label)` compares with.
    fn references<'a>(&'a self, label: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.examples.len())
            .filter(move |&at| self.examples[at].label == label && self.examples[at].patches.is_some())
    }

    /// Says what it lacks to compute a percept.
    pub fn check_for(&self, percept: &Percept) -> Result<(), String> {
        let is_known = match percept {
            Percept::Shows { .. } => true,
            Percept::Likeness(label) => self.likenesses.contains_key(label),
            Percept::Odd(label) | Percept::Missing(label) if !self.standard.is_empty() => {
                *label == Label::Truth(true).to_string()
            }
            Percept::Odd(label) => self.references(label).next().is_some(),
            Percept::Missing(_) => false,
        };
        if is_known {
            Ok(())
        } else {
            Err(format!("`{percept}` is defined by examples, and the rule holds none for it"))
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let has_patches = self.examples.iter().all(|it| it.patches.is_some());
        let is_sound = self.likenesses.values().all(|it| it.suits(self.examples.len(), has_patches))
            && self.slopes.values().all(|slope| slope.is_finite() && *slope >= 0.0)
            && self.standard.iter().all(Specimen::is_sound)
            && self.thresholds.are_scores();
        if is_sound { Ok(()) } else { Err("the numbers of `photos` do not fit together".to_owned()) }
    }
}
