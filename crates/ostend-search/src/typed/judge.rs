//! Tests batches of programs against the labels, and keeps the best.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::code::{Cell, Routine};
use super::enumerate::Terms;
use super::joins::{Joiner, Misses};
use super::machine::{Machine, Value};
use super::scenes::Scenes;
use super::table::{Cost, Table};
use crate::Meter;

/// How many programs one thread takes at a time.
const CHUNK: usize = 64;
const MAX_BATCH: u64 = 256 * CHUNK as u64;
/// After this many programs, a near miss is only noticed if it is right on the first two examples tried.
const THOROUGH: u64 = 100_000;
/// How many examples show whether a program reads the order of the objects.
const MAX_REORDERED: usize = 64;

/// Wrong answers, each weighted by the size of the other class.
type Errors = u64;

pub(super) struct Kept {
    errors: Errors,
    cost: Cost,
    pub code: Vec<Cell>,
}

/// Puts a program in its place among the best `most`.
fn rank(best: &mut Vec<Kept>, most: usize, errors: Errors, cost: Cost, code: &[Cell]) {
    let place = best.partition_point(|kept| (kept.errors, kept.cost) <= (errors, cost));
    if place < most && best.iter().all(|kept| kept.code != code) {
        best.insert(place, Kept { errors, cost, code: code.to_vec() });
        best.truncate(most);
    }
}

pub(super) struct Judge<'a> {
    scenes: &'a Scenes,
    routines: &'a [Routine],
    meter: &'a Meter<'a>,
    /// The negatives, and the positives.
    classes: [Vec<Value>; 2],
    /// After this many programs, some fit by chance, and most of those read the order of the objects.
    lucky: u64,
    batch: Terms,
    batch_size: usize,
    keep: usize,
    /// By errors, then by cost.
    kept: Vec<Kept>,
    /// For the programs that are wrong on negatives only, and on positives only.
    joiners: [Option<Joiner>; 2],
    pub tested: u64,
    /// The work spent when a program first fitted.
    pub first_fit: Option<u64>,
}

impl<'a> Judge<'a> {
    pub fn new(scenes: &'a Scenes, labels: &[bool], table: &'a Table, meter: &'a Meter, keep: usize) -> Self {
        let class = |label| {
            scenes
                .scenes
                .iter()
                .zip(labels)
                .filter(|(_, given)| **given == label)
                .map(|(scene, _)| *scene)
                .collect::<Vec<_>>()
        };
        let (classes, batch, kept) = ([false, true].map(class), Terms::default(), Vec::new());
        let (routines, joiners) = (&table.grammar.routines, [false, true].map(|label| Joiner::new(table, label)));
        let batch_size = 1;
        let labellings = (1..=classes[0].len()).map(|at| (classes[1].len() + at) as f64 / at as f64).product::<f64>();
        let lucky = THOROUGH.max(labellings as u64);
        Self {
            scenes,
            routines,
            meter,
            classes,
            lucky,
            batch,
            batch_size,
            keep,
            kept,
            joiners,
            tested: 0,
            first_fit: None,
        }
    }

    /// The best programs, by errors and then by cost.
    pub fn best(mut self) -> Vec<Kept> {
        let mut joined: Vec<_> = self.joiners.iter().flatten().flat_map(Joiner::fits).collect();
        ostend_base::sort_by_key(&mut joined, |it| it.cost);
        // Parts often fit by chance, so they leave room for the near misses.
        joined.truncate(self.keep.div_ceil(2));
        joined.iter().for_each(|it| rank(&mut self.kept, self.keep, 0, it.cost, &it.code));
        self.kept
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
        let hard = [false, true].map(|label| self.hard(label));
        let machine = || self.scenes.machine(self.routines);
        let chunks = (0..count.div_ceil(CHUNK)).into_par_iter().with_min_len(4).map_init(machine, |machine, chunk| {
            if !self.kept.is_empty() && self.meter.interrupted() {
                return Vec::new();
            }
            let gate =
                (self.tested > THOROUGH).then_some(self.tested as usize + chunk).map(|turn| self.gate(turn, &hard));
            let positions = chunk * CHUNK..count.min((chunk + 1) * CHUNK);
            let good = positions.clone().filter_map(|position| {
                let code = self.batch.get(position).0;
                for &(scene, label) in gate.iter().flatten().flatten() {
                    machine.run(code, &[scene]).filter(|answer| answer.as_truth() == label)?;
                }
                let misses = self.misses(machine, code, below)?;
                let is_part = self.side_of(&misses).is_some();
                let is_free = self.tested <= self.lucky;
                let is_orderless = (is_part || !is_free) && self.ignores_order(machine, code);
                (is_free || is_orderless).then_some((position, misses, is_orderless))
            });
            let good: Vec<_> = good.collect();
            self.meter.spend(machine.take_work().max(positions.len() as u64));
            good
        });
        for (position, misses, is_orderless) in chunks.collect::<Vec<_>>().into_iter().flatten() {
            self.consider(position, &misses, below);
            if is_orderless {
                self.join(position, misses);
            }
        }
        self.batch.clear();
        self.tested += count as u64;
        // Batches start small, while many programs pass, and shrink again so as not to overrun the budget.
        let each = (self.meter.spent() - before).div_ceil(count.max(1) as u64).max(1);
        self.batch_size = self.tested.min(self.meter.left() / each).clamp(1, MAX_BATCH) as usize;
        if self.meter.stop().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The examples of a label that the best part gets wrong.
    fn hard(&self, label: bool) -> Vec<Value> {
        let misses = self.joiners[usize::from(label)].as_ref().and_then(Joiner::fewest_misses);
        let class = self.classes[usize::from(label)].iter().enumerate();
        class.filter(|&(at, _)| misses.is_none_or(|it| it.contains(at))).map(|(_, &scene)| scene).collect()
    }

    /// A positive and a negative to try first, every other time `hard` ones. They change, so that one wrong label hides
    /// few programs.
    fn gate(&self, turn: usize, hard: &[Vec<Value>; 2]) -> [Option<(Value, bool)>; 2] {
        [true, false].map(|label| {
            let class = &[&self.classes, hard][turn % 2][usize::from(label)];
            (turn / 2).checked_rem(class.len()).map(|at| (class[at], label))
        })
    }

    /// Where a program is wrong, for each label; `None` if it fails, or if it is no part and its errors reach `below`.
    fn misses<'m>(&self, machine: &mut Machine<'m>, code: &'m [Cell], below: Errors) -> Option<[Misses; 2]> {
        let (mut misses, mut counts) = (self.classes.each_ref().map(|class| Misses::none(class.len())), [0; 2]);
        for at in 0..self.classes[0].len().max(self.classes[1].len()) {
            for label in [true, false] {
                let side = usize::from(label);
                let Some(&scene) = self.classes[side].get(at) else { continue };
                if machine.run(code, &[scene])?.as_truth() != label {
                    misses[side].insert(at);
                    counts[side] += 1;
                    let may_be_part = counts[1 - side] == 0 && self.first_fit.is_none();
                    (may_be_part || self.errors(counts) < below).then_some(())?;
                }
            }
        }
        Some(misses)
    }

    fn errors(&self, counts: [usize; 2]) -> Errors {
        (0..2).map(|side| (counts[side] * self.classes[1 - side].len().max(1)) as Errors).sum()
    }

    fn ignores_order<'m>(&self, machine: &mut Machine<'m>, code: &'m [Cell]) -> bool {
        let mut pairs = self.scenes.scenes.iter().zip(&self.scenes.reordered).take(MAX_REORDERED);
        pairs.all(|(&scene, &other)| machine.run(code, &[scene]) == machine.run(code, &[other]))
    }

    /// The joiner that has use for a program with these misses.
    fn side_of(&self, misses: &[Misses; 2]) -> Option<usize> {
        (0..2).find(|&side| {
            misses[1 - side].count() == 0
                && (1..self.classes[side].len()).contains(&misses[side].count())
                && self.joiners[side].as_ref().is_some_and(|joiner| joiner.wants(&misses[side]))
        })
    }

    fn consider(&mut self, position: usize, misses: &[Misses; 2], below: Errors) {
        let ((code, cost), errors) = (self.batch.get(position), self.errors(misses.each_ref().map(Misses::count)));
        if errors == 0 || errors < below {
            rank(&mut self.kept, self.keep, errors, cost, code);
        }
        self.first_fit = self.first_fit.or((errors == 0).then(|| self.meter.spent()));
    }

    fn join(&mut self, position: usize, misses: [Misses; 2]) {
        let (code, cost) = self.batch.get(position);
        if let Some(side) = self.side_of(&misses)
            && let Some(joiner) = &mut self.joiners[side]
        {
            joiner.add(code, cost, &misses[side]);
        }
    }
}
