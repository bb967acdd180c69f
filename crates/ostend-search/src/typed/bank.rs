//! The cheap terms for each hole, with one kept of those that agree on the task.

use std::hash::Hasher;
use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use super::code::Cell;
use super::dialect::{Ground, INTEGER, TRUTH};
use super::enumerate::{Shelf, Terms, enumerate};
use super::holes::ROOT;
use super::machine::{Machine, Value};
use super::scenes::Scenes;
use super::table::{Cost, Table};
use crate::Meter;

/// The bank stops growing at this many terms tried, to bound its memory.
const MAX_TRIED: usize = 1 << 21;
/// The most terms that are run between looks at the budget.
const MAX_BATCH: u64 = 512;

/// What a term does on the probes of its scope.
#[derive(Clone, Copy, Debug, Default)]
struct Behaviour {
    hash: u64,
    varies: bool,
    answers: bool,
    /// Whether its first value is an integer that the vocabulary has.
    is_digit: bool,
}

#[derive(Debug)]
pub(super) struct Bank {
    pub shelves: Vec<Shelf>,
    /// By the hash of a shape and a term, since one term turns up in many contexts.
    behaviours: FxHashMap<u64, Behaviour>,
    probes: FxHashMap<Vec<Ground>, Vec<Value>>,
    tried: usize,
}

impl Bank {
    pub fn new(table: &Table) -> Self {
        let shelves = table.least.iter().map(|_| Shelf::default()).collect();
        Self { shelves, behaviours: FxHashMap::default(), probes: FxHashMap::default(), tried: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.tried >= MAX_TRIED
    }

    /// Takes in every part of the programs that cost less than `bound`. If it is stopped, it takes in none.
    pub fn grow(&mut self, bound: Cost, table: &Table, scenes: &Scenes, meter: &Meter) -> ControlFlow<()> {
        let (mut terms, mut holes, mut tried) = (Terms::default(), Vec::new(), self.tried);
        for hole in (ROOT + 1..self.shelves.len()).filter(|&hole| table.outside[hole] + table.least[hole] < bound) {
            let (band, first) = (self.shelves[hole].limit..bound - table.outside[hole], terms.len());
            let flow = enumerate(table, &self.shelves, meter, hole, band.clone(), |code, cost| {
                terms.push(code, cost);
                tried += 1;
                if tried < MAX_TRIED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            self.tried = tried;
            flow?;
            holes.push((hole, band.end, first..terms.len()));
        }
        meter.spend(terms.len() as u64);

        let (layout, mut keys, mut unknown) = (&table.grammar.holes, Vec::new(), Vec::new());
        for (hole, _, positions) in &holes {
            let scope = &layout.shape(*hole).scope;
            self.probes.entry(scope.clone()).or_insert_with(|| scenes.probes(scope));
            for position in positions.clone() {
                let cells = terms.get(position).0.iter().map(|cell| cell.key());
                let key = hash([layout.holes[*hole].shape as u64].into_iter().chain(cells));
                self.behaviours.entry(key).or_insert_with(|| {
                    unknown.push((position, scope));
                    Behaviour::default()
                });
                keys.push(key);
            }
        }
        let (mut waiting, before) = (&unknown[..], meter.spent());
        while !waiting.is_empty() {
            let batch;
            let done = unknown.len() - waiting.len();
            (batch, waiting) = waiting.split_at(batch_size(done, meter.spent() - before, meter).min(waiting.len()));
            let machine = || scenes.machine(&table.grammar.routines);
            let run = batch.par_iter().with_min_len(16).map_init(machine, |machine, &(position, scope)| {
                let probes = self.probes[scope].chunks(scope.len());
                let behaviour = (!meter.interrupted()).then(|| behaviour(machine, terms.get(position).0, probes));
                meter.spend(machine.take_work());
                (keys[position], behaviour.unwrap_or_default())
            });
            let found: Vec<_> = run.collect();
            self.behaviours.extend(found);
            if meter.stop().is_some() {
                return ControlFlow::Break(());
            }
        }

        for (hole, limit, positions) in holes {
            let must_vary = layout.must_vary[layout.holes[hole].context] && layout.shape(hole).ty == TRUTH;
            let is_integer = layout.shape(hole).ty == INTEGER;
            let (shelf, mut positions) = (&mut self.shelves[hole], Vec::from_iter(positions));
            ostend_base::sort_by_key(&mut positions, |&position| terms.get(position).1);
            for position in positions {
                let (Behaviour { hash, varies, answers, is_digit }, (code, cost)) =
                    (self.behaviours[&keys[position]], terms.get(position));
                // `(count s o)` is no way to write 1, however cheap the weights make it.
                let is_disguised = is_integer && is_digit && !varies && code.len() > 2;
                if answers && (varies || !must_vary) && !is_disguised && shelf.seen.insert(hash) {
                    shelf.terms.push(code, cost);
                }
            }
            shelf.limit = limit;
        }
        ControlFlow::Continue(())
    }
}

/// Batches start small, and shrink again so as not to overrun the budget.
fn batch_size(done: usize, spent: u64, meter: &Meter) -> usize {
    let each = spent.div_ceil(done.max(1) as u64).max(1);
    (done as u64).min(meter.left() / each).clamp(1, MAX_BATCH) as usize
}

fn hash(words: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = FxHasher::default();
    words.for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

/// A term that runs too long on any probe is dropped at once, since it would spend as much on the others.
fn behaviour<'a>(machine: &mut Machine<'a>, code: &'a [Cell], probes: std::slice::Chunks<Value>) -> Behaviour {
    let (mut first, mut varies) = (None, false);
    let digests = probes.map_while(|variables| {
        let digest = machine.run(code, variables).map(|value| machine.digest(value));
        first = first.or(digest);
        varies |= digest.is_some() && digest != first;
        (!machine.ran_out()).then(|| digest.unwrap_or(0))
    });
    let hash = hash(digests);
    let is_digit = (0..10).any(|digit| first == Some(machine.digest(Value::integer(digit))));
    Behaviour { hash, varies, answers: first.is_some() && !machine.ran_out(), is_digit }
}
