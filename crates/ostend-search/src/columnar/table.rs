//! Scenes laid side by side, one in each bit of a word.
//!
//! A formula under `depth` binders has a column with one cell for each way to give those variables an object slot, and
//! a cell is a few words with a bit for each scene. The innermost variable changes slowest, so a quantifier is an OR of
//! whole blocks. Bits for slots that a scene does not fill mean nothing, and binders mask them.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use ostend_lang::relational::{Feature, Formula, Range, Variable};
use ostend_scene::{Scene, Schema};

use super::memo::Memo;
use super::vector::{LANES, Word, pack};

/// A formula's value everywhere in a table. It is copied only when changed.
pub(super) type Column<'t> = Cow<'t, [Word]>;

/// The most variables that a column has.
pub(super) const MAX_DEPTH: Variable = 5;

/// Scenes laid side by side.
pub(super) struct Table<'a> {
    pub schema: &'a Schema,
    pub scenes: Vec<&'a Scene>,
    /// The most objects in a scene, and at least 1.
    pub slots: usize,
    /// How many words a cell has.
    pub words: usize,
    /// The atoms' columns computed so far, by atom and depth.
    pub columns: Memo<(Formula, Variable), Vec<Word>>,
    /// How many words those hold.
    pub held: AtomicUsize,
    /// The features' values computed so far.
    pub features: Memo<Feature, OnceLock<Vec<[f32; LANES]>>>,
    ranges: [[OnceLock<Vec<Word>>; 2]; MAX_DEPTH as usize],
    /// A bit for each scene.
    pub everywhere: Vec<Word>,
}

impl<'a> Table<'a> {
    pub fn new(schema: &'a Schema, scenes: Vec<&'a Scene>) -> Self {
        let slots = scenes.iter().map(|scene| scene.objects.len()).fold(1, usize::max);
        let words = scenes.len().div_ceil(LANES).max(1);
        let (columns, held, features, ranges, everywhere) = Default::default();
        let table = Self { schema, scenes, slots, words, columns, held, features, ranges, everywhere };
        Self { everywhere: table.lanes(|_| true), ..table }
    }

    /// How many cells a column under `depth` binders has.
    pub fn cells(&self, depth: Variable) -> usize {
        self.slots.saturating_pow(depth.into())
    }

    /// How many words such a column has.
    pub fn length(&self, depth: Variable) -> usize {
        self.cells(depth).saturating_mul(self.words)
    }

    pub fn filled(&self, truth: bool, depth: Variable) -> Column<'static> {
        vec![if truth { !0 } else { 0 }; self.length(depth)].into()
    }

    /// The cell that has a bit for each scene that passes.
    pub fn lanes(&self, passes: impl Fn(usize) -> bool) -> Vec<Word> {
        let word = |first: usize| pack(|lane| first + lane < self.scenes.len() && passes(first + lane));
        (0..self.words).map(|at| word(at * LANES)).collect()
    }

    /// Where the object that a binder under `depth` others takes is one that it ranges over.
    pub fn range(&self, range: Range, depth: Variable) -> &[Word] {
        self.ranges[usize::from(depth)][usize::from(range == Range::Others)].get_or_init(|| {
            let mut mask = Vec::with_capacity(self.length(depth + 1));
            for slot in 0..self.slots {
                let present = self.lanes(|lane| slot < self.scenes[lane].objects.len());
                for outer in 0..self.cells(depth) {
                    let taken = range == Range::Others && self.objects_of(outer, depth).any(|held| held == slot);
                    mask.extend(present.iter().map(|&word| if taken { 0 } else { word }));
                }
            }
            mask
        })
    }

    /// The slot that each variable has in a cell, the outermost first.
    pub fn objects_of(&self, cell: usize, depth: Variable) -> impl Iterator<Item = usize> {
        (0..depth).map(move |level| cell / self.cells(level) % self.slots)
    }

    /// For each cell under `depth` binders, the cell of a term that reads these variables as its own.
    pub fn sources(&self, variables: &[Variable], depth: Variable) -> Vec<u32> {
        let mut sources = Vec::with_capacity(self.cells(depth));
        sources.push(0);
        for level in 0..depth {
            let reading = (0..).zip(variables).filter(|(_, variable)| **variable == level);
            let stride: usize = reading.map(|(own, _)| self.cells(own)).sum();
            let block = sources.len();
            for slot in 1..self.slots {
                sources.extend_from_within(..block);
                sources[slot * block..].iter_mut().for_each(|source| *source += (slot * stride) as u32);
            }
        }
        sources
    }

    /// A term's column, moved under `depth` binders where it reads these variables.
    pub fn spread(&self, column: &[Word], variables: &[Variable], depth: Variable) -> Column<'static> {
        let mut spread = Vec::with_capacity(self.length(depth));
        for source in self.sources(variables, depth) {
            spread.extend_from_slice(&column[source as usize * self.words..][..self.words]);
        }
        spread.into()
    }

    /// The column of a test that is run on each scene with each choice of `depth` of its objects.
    pub fn tabulate(&self, depth: Variable, holds: impl Fn(&Scene, &[usize]) -> bool) -> Column<'static> {
        let mut column = vec![0; self.length(depth)];
        for (cell, words) in column.chunks_exact_mut(self.words).enumerate() {
            let objects: Vec<usize> = self.objects_of(cell, depth).collect();
            let needed = objects.iter().max().map_or(0, |last| last + 1);
            for (word, scenes) in words.iter_mut().zip(self.scenes.chunks(LANES)) {
                for (lane, scene) in scenes.iter().enumerate().filter(|(_, scene)| scene.objects.len() >= needed) {
                    *word |= Word::from(holds(scene, &objects)) << lane;
                }
            }
        }
        column.into()
    }
}

/// Two columns of one depth, joined word by word.
#[inline]
pub(super) fn combine(column: Column<'_>, other: &[Word], join: impl Fn(Word, Word) -> Word) -> Column<'static> {
    match column {
        Cow::Borrowed(words) => words.iter().zip(other).map(|(&word, &other)| join(word, other)).collect(),
        Cow::Owned(mut words) => {
            words.iter_mut().zip(other).for_each(|(word, &other)| *word = join(*word, other));
            words.into()
        }
    }
}

pub(super) fn complement(column: Column<'_>) -> Column<'static> {
    match column {
        Cow::Borrowed(words) => words.iter().map(|word| !word).collect(),
        Cow::Owned(mut words) => {
            words.iter_mut().for_each(|word| *word = !*word);
            words.into()
        }
    }
}
