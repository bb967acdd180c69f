//! Terms of one kind, cheapest first, with their values laid out for the vector kernel.

use std::hash::BuildHasher;

use ostend_lang::relational::{Range, Variable};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::table::{Column, Table, combine};
use super::term::Term;
use super::vector::{CHUNK, Vector, Word};
use crate::Meter;

/// The most words that one bank holds.
const MAX_WORDS: usize = 8 << 20;

/// Terms with the same free variables and different values.
#[derive(Default)]
pub(super) struct Bank {
    pub terms: Vec<Term>,
    chunks: Vec<Vec<Vector>>,
}

impl Bank {
    /// Keeps the cheapest term of each value, and none that is forbidden or that is the same everywhere.
    pub fn new(table: &Table<'_>, objects: Variable, mut terms: Vec<Term>, meter: &Meter<'_>) -> Self {
        terms.retain(|term| term.cost.is_finite());
        keep_first(&mut terms, (MAX_WORDS / table.length(objects)).max(CHUNK));
        let everywhere = real_bits(table, objects);
        meter.spend(terms.iter().map(|term| term.effort(table, objects)).sum());
        let trivial = [fingerprint(&everywhere), fingerprint(&table.filled(false, objects))];
        let value = |term: &Term| {
            if meter.interrupted() {
                return trivial[0];
            }
            let column = combine(term.column(table, objects), &everywhere, |a, b| a & b).into_owned();
            let fingerprint = fingerprint(&column);
            term.remember(column);
            fingerprint
        };
        let mut fingerprints = meter.map(&terms, value).into_iter();
        let mut seen = FxHashSet::with_capacity_and_hasher(terms.len() + 2, FxBuildHasher);
        seen.extend(trivial);
        terms.retain(|_| fingerprints.next().is_some_and(|it| seen.insert(it)));
        let cells = table.cells(objects);
        let laid_out = |terms: &[Term]| {
            let mut vectors = vec![Vector::default(); cells * table.words];
            for (place, term) in terms.iter().enumerate() {
                let column = term.column(table, objects);
                vectors.iter_mut().zip(&*column).for_each(|(vector, &word)| vector.0[place] = word);
            }
            vectors
        };
        Self { chunks: meter.map(terms.chunks(CHUNK), laid_out), terms }
    }

    /// The columns of the terms of a chunk.
    #[inline(always)]
    pub fn chunk(&self, chunk: usize) -> &[Vector] {
        &self.chunks[chunk]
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
fn real_bits(table: &Table<'_>, objects: Variable) -> Column<'static> {
    let within = |outer: Column<'_>, depth| {
        combine(outer.repeat(table.slots).into(), table.range(Range::Others, depth), |a, b| a & b)
    };
    (0..objects).fold(table.everywhere.clone().into(), within)
}
