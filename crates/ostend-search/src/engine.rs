//! What both engines take and give.

use ostend_scene::{Scene, Schema};
use serde::{Deserialize, Serialize};

use crate::StopReason;

/// Scenes that are, and are not, examples of a concept.
#[derive(Clone, Copy, Debug)]
pub struct Examples<'a> {
    /// The attributes that the objects' values refer to.
    pub schema: &'a Schema,
    /// The scenes.
    pub scenes: &'a [Scene],
    /// One for each scene.
    pub labels: &'a [bool],
}

impl<'a> Examples<'a> {
    /// The scenes with this label.
    pub fn labelled(&self, label: bool) -> impl Iterator<Item = &'a Scene> + use<'a> {
        self.scenes.iter().zip(self.labels).filter(move |(_, given)| **given == label).map(|(scene, _)| scene)
    }
}

/// How a rule's answers stand to the labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// Positives on which it holds.
    pub true_positives: u32,
    /// Negatives on which it holds.
    pub false_positives: u32,
    /// Positives on which it fails.
    pub false_negatives: u32,
    /// Negatives on which it fails.
    pub true_negatives: u32,
}

impl Confusion {
    /// That of a rule which gives each of these labels.
    pub fn perfect(labels: &[bool]) -> Self {
        Self::of(labels.iter().map(|&label| (label, label)))
    }

    /// Counts pairs of (answer, label).
    pub fn of(answers: impl IntoIterator<Item = (bool, bool)>) -> Self {
        let mut counts = Self::default();
        for pair in answers {
            *match pair {
                (true, true) => &mut counts.true_positives,
                (true, false) => &mut counts.false_positives,
                (false, true) => &mut counts.false_negatives,
                (false, false) => &mut counts.true_negatives,
            } += 1;
        }
        counts
    }

    /// Whether its counts are small enough to add up, as those of a damaged file may not be.
    pub fn is_in_range(&self) -> bool {
        [self.true_positives, self.false_positives, self.false_negatives, self.true_negatives]
            .iter()
            .all(|&it| it < 1 << 30)
    }

    /// How many examples are labelled true.
    pub fn positives(&self) -> u32 {
        self.true_positives + self.false_negatives
    }

    /// How many examples are labelled false.
    pub fn negatives(&self) -> u32 {
        self.false_positives + self.true_negatives
    }

    /// How many answers differ from their labels.
    pub fn errors(&self) -> u32 {
        self.false_positives + self.false_negatives
    }

    /// The mean share of right answers over the classes that have examples, from 0 to 1.
    pub fn balanced_accuracy(&self) -> f64 {
        let classes = [(self.true_positives, self.positives()), (self.true_negatives, self.negatives())];
        let recalls = classes.iter().filter(|(_, all)| *all > 0).map(|&(right, all)| f64::from(right) / f64::from(all));
        recalls.clone().sum::<f64>() / recalls.count().max(1) as f64
    }
}

/// A program that a search kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate<P> {
    /// The program.
    pub program: P,
    /// Minus its log prior, in nats.
    pub cost: f32,
    /// Its answers on the examples.
    pub confusion: Confusion,
}

/// What a search found. Unless the clock or a cancellation stopped it, it is the same at any thread count.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<P> {
    /// The best programs, best first, whether or not they fit.
    pub candidates: Vec<Candidate<P>>,
    /// Why the search ended.
    pub stop: StopReason,
    /// How much of the budget it spent.
    pub work: u64,
}
