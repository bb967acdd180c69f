//! Terms of one kind, cheapest first, with their values laid out for the vector kernel.

use std::hash::BuildHasher;

use ostend_lang::relational::{Formula, Range, Variable};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::table::{Column, Table, combine};
use super::vector::{CHUNK, Vector, Word};
use crate::Meter;

/// The most words that one bank holds.
const MAX_WORDS: usize = 8 << 20;

/// A formula with free variables, and its cost.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub formula: Formula,
    pub cost: f32,
    /// What orders it among the others: its cost, less a head start for common values.
    pub rank: f32,
}

impl Term {
    pub fn new(cost: f32, formula: Formula) -> Self {
        Self { formula, cost, rank: cost }
    }
}

/// Terms with the same free variables and different values.
#[derive(Default)]
pub(super) struct Bank {
    pub terms: Vec<Term>,
    /// By chunk, then word, then cell.
    vectors: Vec<Vector>,
    cells: usize,
    words: usize,
}

impl Bank {
    /// Keeps the cheapest term of each value, and none that is forbidden or that is the same everywhere.
    pub fn new(table: &Table<'_>, objects: Variable, mut terms: Vec<Term>, meter: &Meter<'_>) -> Self {
        terms.retain(|term| term.cost.is_finite());
        keep_first(&mut terms, (MAX_WORDS / table.length(objects)).max(CHUNK));
        let everywhere = real_bits(table, objects);
        meter.spend(terms.iter().map(|term| table.effort(&term.formula, objects)).sum());
        let value = |term: &Term| {
            if meter.interrupted() {
                return (fingerprint(&everywhere), everywhere.clone());
            }
            let column = if objects == 0 { table.answers(&term.formula) } else { table.column(&term.formula, objects) };
            let column = combine(column, &everywhere, |a, b| a & b);
            (fingerprint(&column), column)
        };
        let values: Vec<(u64, Column)> = terms.par_iter().with_min_len(64).map(value).collect();
        let trivial = [fingerprint(&everywhere), fingerprint(&table.filled(false, objects))];
        let mut seen = FxHashSet::from_iter(trivial);
        let mut bank = Self { cells: table.cells(objects), words: table.words, ..Self::default() };
        for (term, (fingerprint, column)) in terms.into_iter().zip(values) {
            if seen.insert(fingerprint) {
                bank.push(term, &column);
            }
        }
        bank
    }

    fn push(&mut self, term: Term, column: &[Word]) {
        let (chunk, place) = (self.terms.len() / CHUNK, self.terms.len() % CHUNK);
        self.vectors.resize((chunk + 1) * column.len(), Vector::default());
        let vectors = &mut self.vectors[chunk * column.len()..];
        for (cell, words) in column.chunks_exact(self.words).enumerate() {
            words.iter().enumerate().for_each(|(at, &word)| vectors[at * self.cells + cell].0[place] = word);
        }
        self.terms.push(term);
    }

    /// One word of each cell, for the terms of a chunk.
    #[inline(always)]
    pub fn cells(&self, chunk: usize, word: usize) -> &[Vector] {
        &self.vectors[(chunk * self.words + word) * self.cells..][..self.cells]
    }
}

/// Keeps the `most` terms that rank first, in order.
pub(super) fn keep_first(terms: &mut Vec<Term>, most: usize) {
    terms.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    terms.truncate(most);
}

/// A hash of a value. Terms and rules that share one are taken to be equal.
#[inline]
pub(super) fn fingerprint(value: &[Word]) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The bits that stand for a scene and for different objects of it.
fn real_bits(table: &Table<'_>, objects: Variable) -> Column {
    let within = |outer: Column, depth| {
        combine(outer.repeat(table.slots).into(), table.range(Range::Others, depth), |a, b| a & b)
    };
    (0..objects).fold(table.lanes(|_| true).into(), within)
}
