//! The few unlike clauses about a pose that each tell most of the labels, for a card on which they vote.

use ostend_lang::relational::{Comparison, Formula};

use super::Listing;
use super::clause::{Clause, Property};

/// How many clauses vote.
const VOTERS: usize = 5;
/// The nats that a clause loses for each positive that it misses, and for each negative that it lets in. The others can
/// outvote a false alarm more easily, since negatives differ from each other.
const MISS: f32 = 3.0;
const FALSE_ALARM: f32 = 2.0;
/// From this correlation, two measures say the same.
const ALIKE: f32 = 0.9;

/// Some clauses of a listing, each with one vote.
pub struct Ballot<'a> {
    listing: &'a Listing,
    entries: Vec<usize>,
}

impl Listing {
    /// The ballot for the scenes that have a label; `None` unless there are enough clauses about key points.
    pub fn ballot(&self, labels: &[Option<bool>]) -> Option<Ballot<'_>> {
        if self.words.joints.is_empty() {
            return None;
        }
        let [negatives, positives] = [false, true].map(|label| self.bits(&|at| labels[at] == Some(label)));
        let count = |answers: &[u64], among: &[u64]| {
            answers.iter().zip(among).map(|(a, b)| (a & b).count_ones()).sum::<u32>() as f32
        };
        // For each joint and each way of bounding it, the best threshold.
        let mut best = vec![(f32::MIN, usize::MAX); 2 * self.words.joints.len()];
        for (at, entry) in self.entries.iter().enumerate() {
            let Clause::Some(_, Property::Posed(joint, (comparison, _))) = entry.clause else { continue };
            let fit = MISS * count(self.answers(at), &positives) - FALSE_ALARM * count(self.answers(at), &negatives);
            let (score, best) =
                (fit + entry.chances[0].ln(), &mut best[2 * joint + usize::from(comparison == Comparison::Less)]);
            if score > best.0 {
                *best = (score, at);
            }
        }
        let mut ranked = Vec::from_iter((0..best.len()).filter(|&at| best[at].1 != usize::MAX));
        ostend_base::sort_by(&mut ranked, |&a, &b| best[b].0.total_cmp(&best[a].0));
        let profile = |at: usize| &self.words.joints[at / 2].profiles[at % 2];
        let is_alike = |a: usize, b: usize| profile(a).iter().zip(profile(b)).map(|(a, b)| a * b).sum::<f32>() > ALIKE;
        let mut chosen: Vec<usize> = Vec::new();
        for at in ranked {
            if chosen.len() < VOTERS && !chosen.iter().any(|&other| is_alike(at, other)) {
                chosen.push(at);
            }
        }
        (chosen.len() == VOTERS)
            .then(|| Ballot { listing: self, entries: chosen.into_iter().map(|at| best[at].1).collect() })
    }
}

impl Ballot<'_> {
    /// How many votes there are.
    pub const VOTES: usize = VOTERS;

    /// How many the scene at this position gets.
    pub fn votes(&self, scene: usize) -> usize {
        self.entries.iter().filter(|&&entry| self.listing.answers(entry)[scene / 64] >> (scene % 64) & 1 == 1).count()
    }

    /// The score card that needs so many.
    pub fn card(&self, least: i32) -> Formula {
        let cue = |&entry: &usize| (1, self.listing.words.formula(self.listing.entries[entry].clause, false));
        Formula::Card(self.entries.iter().map(cue).collect(), least)
    }
}
