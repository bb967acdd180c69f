//! Every clause that holds of some example, with its prior probability and its answers.

use ostend_scene::{Scene, Schema};

use super::clause::Clause;
use super::lister::Lister;
use super::words::Words;
use crate::columnar::Costs;

/// A clause with the probability that a clause is this one, and that it is its opposite.
pub(super) struct Entry {
    pub clause: Clause,
    pub chances: [f32; 2],
}

/// The clauses about the things of some scenes. It knows no labels, so it serves every class.
///
/// A clause is chosen by its family, then its kind of thing, then each word or threshold, and each choice sums to one.
/// A threshold has the share of the examples' values that lie between it and the last.
pub struct Listing {
    pub(super) words: Words,
    pub(super) entries: Vec<Entry>,
    /// For each entry, a bit for each scene.
    answers: Vec<u64>,
    pub(super) scenes: usize,
}

impl Listing {
    /// Lists the clauses that `costs` allows.
    pub fn new(schema: &Schema, scenes: &[&Scene], costs: &Costs<'_>) -> Self {
        let mut listing =
            Self { words: Words::default(), entries: Vec::new(), answers: Vec::new(), scenes: scenes.len() };
        if let Some(noun) = costs.world.noun {
            listing.words = Words::new(schema, scenes, noun, costs);
            Lister::list(schema, scenes, noun, costs, &mut listing);
        }
        listing
    }

    /// How much of the prior of a single clause is listed; the rest is that of clauses that hold of no example.
    pub fn mass(&self) -> f32 {
        self.entries.iter().flat_map(|entry| entry.chances).sum()
    }

    /// A bit for each scene.
    pub(super) fn bits(&self, is_set: &dyn Fn(usize) -> bool) -> Vec<u64> {
        let word =
            |first: usize| (first..self.scenes.min(first + 64)).rfold(0, |word, at| word << 1 | u64::from(is_set(at)));
        (0..self.scenes).step_by(64).map(word).collect()
    }

    pub(super) fn answers(&self, entry: usize) -> &[u64] {
        let words = self.scenes.div_ceil(64);
        &self.answers[entry * words..][..words]
    }

    /// Adds a clause that holds of these scenes. Of its `chance`, the share `negated` goes to its opposite.
    pub(super) fn add(&mut self, clause: Clause, chance: f32, negated: f32, scenes: impl Iterator<Item = usize>) {
        let start = self.answers.len();
        self.answers.resize(start + self.scenes.div_ceil(64), 0);
        let holding = scenes.inspect(|scene| self.answers[start + scene / 64] |= 1 << (scene % 64)).count();
        // Among many examples, a clause that holds of so few can never pay for itself.
        if holding as f32 * (self.scenes as f32).ln().max(1.0) * 2.0 < -chance.ln() && self.scenes > 256 || holding == 0
        {
            return self.answers.truncate(start);
        }
        self.entries.push(Entry { clause, chances: [chance * (1.0 - negated), chance * negated] });
    }
}
