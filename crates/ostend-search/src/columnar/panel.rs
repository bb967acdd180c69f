//! Running many rules on many scenes, labelled or not.

use ostend_lang::relational::Formula;
use ostend_scene::{Scene, Schema};
use rayon::prelude::*;

use super::table::Table;
use super::vector::{LANES, Word, set_bits, vectorised};
use crate::Confusion;

/// About how many words a column of two variables may have in one table, so that it stays in the processor's cache.
const BLOCK_LENGTH: usize = 2048;

/// Scenes made ready for rules to run on. Those with like numbers of objects share a table, so that few slots are empty.
pub struct Panel<'a> {
    /// The attributes that the scenes' values refer to.
    pub schema: &'a Schema,
    /// The scenes, in the order given.
    pub scenes: Vec<&'a Scene>,
    tables: Vec<Table<'a>>,
    /// The position of the scene in each lane.
    order: Vec<u32>,
}

/// Some of the scenes of a [`Panel`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Extension(Vec<Word>);

impl<'a> Panel<'a> {
    /// A panel of scenes whose values refer to `schema`.
    pub fn new(schema: &'a Schema, scenes: impl IntoIterator<Item = &'a Scene>) -> Self {
        let scenes: Vec<&Scene> = scenes.into_iter().collect();
        let mut order: Vec<u32> = (0..scenes.len() as u32).collect();
        order.sort_by_cached_key(|&at| std::cmp::Reverse(scenes[at as usize].objects.len()));
        let (mut tables, mut rest) = (Vec::new(), &order[..]);
        while let Some(&largest) = rest.first() {
            let words = (BLOCK_LENGTH / scenes[largest as usize].objects.len().max(1).pow(2)).max(1);
            let block;
            (block, rest) = rest.split_at(rest.len().min(words * LANES));
            tables.push(Table::new(schema, block.iter().map(|&at| scenes[at as usize]).collect()));
        }
        Self { schema, scenes, tables, order }
    }

    /// How many scenes it has.
    pub fn size(&self) -> usize {
        self.order.len()
    }

    /// For each rule, the scenes on which it holds. A scene on which a rule would take too long is not among them.
    pub fn extensions(&self, rules: &[&Formula]) -> Vec<Extension> {
        let words = self.tables.iter().map(|table| table.length(2)).sum::<usize>();
        // Waking threads would take about as long.
        let is_small = self.size() <= 2048 && words <= 4 * BLOCK_LENGTH;
        let answers: Vec<Vec<_>> = match is_small {
            true => self.tables.iter().map(|table| rules.iter().map(|rule| table.answers(rule)).collect()).collect(),
            false => {
                self.tables.par_iter().map(|table| rules.par_iter().map(|rule| table.answers(rule)).collect()).collect()
            }
        };
        let extension = |rule: usize| {
            let mut words = Vec::with_capacity(self.size().div_ceil(LANES));
            answers.iter().for_each(|block| words.extend_from_slice(&block[rule]));
            if let (Some(last), used @ 1..) = (words.last_mut(), self.size() % LANES) {
                *last &= (1 << used) - 1;
            }
            Extension(words)
        };
        (0..rules.len()).map(extension).collect()
    }

    /// The scenes whose positions pass a test.
    pub fn select(&self, passes: impl Fn(usize) -> bool) -> Extension {
        let word = |lanes: &[u32]| lanes.iter().rev().fold(0, |word, &at| word << 1 | Word::from(passes(at as usize)));
        Extension(self.order.chunks(LANES).map(word).collect())
    }

    /// The positions of an extension's scenes, those with the most objects first.
    pub fn members<'e>(&'e self, extension: &'e Extension) -> impl Iterator<Item = usize> + 'e {
        let words = extension.0.iter().zip(self.order.chunks(LANES));
        words.flat_map(|(&word, positions)| set_bits(word).map(|lane| positions[lane] as usize))
    }
}

impl Extension {
    /// How many scenes it has.
    pub fn size(&self) -> u32 {
        self.shared(self)
    }

    /// How many scenes it shares with another.
    pub fn shared(&self, other: &Self) -> u32 {
        vectorised(
            #[inline(always)]
            || {
                let ((wide, rest), (other_wide, other_rest)) = (self.0.as_chunks::<16>(), other.0.as_chunks::<16>());
                let mut shared = [0; 16];
                for (a, b) in wide.iter().zip(other_wide) {
                    for at in 0..16 {
                        shared[at] += (a[at] & b[at]).count_ones();
                    }
                }
                let mut total = 0;
                for count in shared {
                    total += count;
                }
                for (a, b) in rest.iter().zip(other_rest) {
                    total += (a & b).count_ones();
                }
                total
            },
        )
    }

    /// The scenes that it shares with another.
    pub fn within(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    /// The scenes that are in one of the two and not in the other.
    pub fn difference(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a ^ b).collect())
    }
}

impl Confusion {
    /// The counts for a rule with this extension, on a panel of `size` scenes with these positives.
    pub fn between(extension: &Extension, positives: &Extension, size: usize) -> Self {
        let true_positives = extension.shared(positives);
        let (false_positives, false_negatives) = (extension.size() - true_positives, positives.size() - true_positives);
        let true_negatives = size as u32 - true_positives - false_positives - false_negatives;
        Self { true_positives, false_positives, false_negatives, true_negatives }
    }
}
