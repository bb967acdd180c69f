//! Tests batches of programs against the labels, and keeps the best.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::code::{Cell, Routine};
use super::enumerate::Terms;
use super::machine::{Machine, Value};
use super::scenes::Scenes;
use super::table::Cost;
use crate::Meter;

/// How many programs one thread takes at a time.
const CHUNK: usize = 64;
const MAX_BATCH: u64 = 256 * CHUNK as u64;
/// After this many programs, a near miss is only noticed if it is right on the first two examples tried.
const THOROUGH: u64 = 100_000;

/// Wrong answers, each weighted by the size of the other class.
type Errors = u64;

pub(super) struct Kept {
    errors: Errors,
    cost: Cost,
    pub code: Vec<Cell>,
}

pub(super) struct Judge<'a> {
    scenes: &'a Scenes,
    routines: &'a [Routine],
    meter: &'a Meter<'a>,
    /// The negatives, and the positives.
    classes: [Vec<Value>; 2],
    batch: Terms,
    batch_size: usize,
    keep: usize,
    /// By errors, then by cost.
    pub kept: Vec<Kept>,
    pub tested: u64,
    /// The work spent when a program first fitted.
    pub first_fit: Option<u64>,
}

impl<'a> Judge<'a> {
    pub fn new(scenes: &'a Scenes, labels: &[bool], routines: &'a [Routine], meter: &'a Meter, keep: usize) -> Self {
        let class = |label| {
            scenes.scenes.iter().zip(labels).filter(|(_, given)| **given == label).map(|(scene, _)| *scene).collect()
        };
        let (classes, batch, kept) = ([false, true].map(class), Terms::default(), Vec::new());
        Self { scenes, routines, meter, classes, batch, batch_size: 1, keep, kept, tested: 0, first_fit: None }
    }

    /// Whether it has as many programs that fit as it may keep.
    pub fn is_satisfied(&self) -> bool {
        self.kept.get(self.keep - 1).is_some_and(|worst| worst.errors == 0)
    }

    #[inline]
    pub fn submit(&mut self, code: &[Cell], cost: Cost) -> ControlFlow<()> {
        self.batch.push(code, cost);
        if self.batch.len() < self.batch_size { ControlFlow::Continue(()) } else { self.flush() }
    }

    /// Tests the waiting programs. Each chunk's result depends on nothing that another thread does.
    pub fn flush(&mut self) -> ControlFlow<()> {
        let (count, before) = (self.batch.len(), self.meter.spent());
        let worst = self.kept.get(self.keep - 1).map_or(Errors::MAX, |worst| worst.errors);
        let below = if self.first_fit.is_some() { 1 } else { worst };
        let machine = || self.scenes.machine(self.routines);
        let chunks = (0..count.div_ceil(CHUNK)).into_par_iter().with_min_len(4).map_init(machine, |machine, chunk| {
            if !self.kept.is_empty() && self.meter.interrupted() {
                return Vec::new();
            }
            let gate = (self.tested > THOROUGH).then_some(self.tested as usize + chunk).map(|turn| self.gate(turn));
            let positions = chunk * CHUNK..count.min((chunk + 1) * CHUNK);
            let good = positions.clone().filter_map(|position| {
                let code = self.batch.get(position).0;
                for &(scene, label) in gate.iter().flatten().flatten() {
                    machine.run(code, &[scene]).filter(|answer| answer.as_truth() == label)?;
                }
                Some((position, self.errors(machine, code, below)?))
            });
            let good: Vec<_> = good.collect();
            self.meter.spend(machine.take_work().max(positions.len() as u64));
            good
        });
        for (position, errors) in chunks.collect::<Vec<_>>().into_iter().flatten() {
            self.consider(position, errors);
        }
        self.batch.clear();
        self.tested += count as u64;
        // Batches start small, while many programs pass, and shrink again so as not to overrun the budget.
        let each = (self.meter.spent() - before).div_ceil(count.max(1) as u64).max(1);
        self.batch_size = self.tested.min(self.meter.left() / each).clamp(1, MAX_BATCH) as usize;
        if self.meter.stop().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// A positive and a negative to try first. They change, so that one wrong label hides few programs.
    fn gate(&self, turn: usize) -> [Option<(Value, bool)>; 2] {
        [true, false].map(|label| {
            let class = &self.classes[usize::from(label)];
            turn.checked_rem(class.len()).map(|at| (class[at], label))
        })
    }

    /// A program's errors, unless they reach `below` or it fails.
    fn errors<'m>(&self, machine: &mut Machine<'m>, code: &'m [Cell], below: Errors) -> Option<Errors> {
        let mut errors = 0;
        for at in 0..self.classes[0].len().max(self.classes[1].len()) {
            for label in [true, false] {
                let Some(&scene) = self.classes[usize::from(label)].get(at) else { continue };
                if machine.run(code, &[scene])?.as_truth() != label {
                    errors += self.classes[usize::from(!label)].len().max(1) as Errors;
                    (errors < below).then_some(())?;
                }
            }
        }
        Some(errors)
    }

    fn consider(&mut self, position: usize, errors: Errors) {
        let (code, cost) = self.batch.get(position);
        let place = self.kept.partition_point(|kept| (kept.errors, kept.cost) <= (errors, cost));
        if place < self.keep && self.kept.iter().all(|kept| kept.code != code) {
            self.kept.insert(place, Kept { errors, cost, code: code.to_vec() });
            self.kept.truncate(self.keep);
        }
        self.first_fit = self.first_fit.or((errors == 0).then(|| self.meter.spent()));
    }
}
