//! The search itself: bands of programs, and between them the growth of the bank.

use std::ops::ControlFlow;

use ostend_lang::{Program, Term, pix2code};
use rand::Rng;
use rayon::prelude::*;

use super::bank::Bank;
use super::code::{Cell, decompile};
use super::enumerate::enumerate;
use super::grammar::Grammar;
use super::holes::ROOT;
use super::judge::Judge;
use super::scenes::Scenes;
use super::table::{Cost, NAT, NEVER, Table};
use crate::{Candidate, Confusion, Examples, Limits, Meter, Outcome, StopReason};

/// The work allowed when the limits set none: a few seconds on one core.
pub const DEFAULT_BUDGET: u64 = 20_000_000;

const BAND: Cost = NAT;
/// How much the bank's bound rises at a time.
const BANK_STEP: Cost = NAT / 2;
/// The bank grows while it has had less than one part in this many of the work.
const BANK_SHARE: u64 = 5;
/// After the first fit, the search looks for rivals until it has done this much more than twice the work.
const PATIENCE: u64 = 20_000;

/// The typed engine, for one grammar and one set of weights.
#[derive(Debug)]
pub struct Typed<'a> {
    table: Table<'a>,
    keep: usize,
    merging: bool,
}

impl<'a> Typed<'a> {
    /// An engine that goes by these weights: see [`Grammar`].
    pub fn new(grammar: &'a Grammar, weights: &[f32]) -> Self {
        Self { table: Table::new(grammar, weights), keep: 5, merging: true }
    }

    /// Sets how many programs a search returns at most; the default is 5.
    pub fn keeping(self, programs: usize) -> Self {
        Self { keep: programs.max(1), ..self }
    }

    /// Turns off the merging of sub-programs that agree on the task, to see what it gains and that it loses nothing.
    pub fn without_merging(self) -> Self {
        Self { merging: false, ..self }
    }

    /// A program drawn from the prior; `None` if it grew past this [`Term::size`].
    pub fn sample(&self, rng: &mut impl Rng, max_size: usize) -> Option<Term> {
        let mut code = Vec::new();
        self.table.sample(ROOT, &mut code, max_size, rng).map(|()| self.term(&code))
    }

    /// The programs in the order that a search without merging tests them: one band of a nat after another.
    pub fn programs(&self) -> impl Iterator<Item = Term> {
        let bank = Bank::new(&self.table);
        self.bands().flat_map(move |band| {
            let (limits, mut programs) = (Limits::default(), Vec::new());
            let _ = enumerate(&self.table, &bank.shelves, &Meter::new(&limits, u64::MAX), ROOT, band, |code, _| {
                programs.push(self.term(code));
                ControlFlow::Continue(())
            });
            programs
        })
    }

    /// Searches until it is done or a limit stops it. The candidates are in order of balanced error, then of cost.
    pub fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Outcome<Term> {
        self.search_counting(examples, limits).0
    }

    /// Searches, and also tells how many programs it tested.
    pub fn search_counting(&self, examples: &Examples<'_>, limits: &Limits) -> (Outcome<Term>, u64) {
        let (meter, scenes) = (Meter::new(limits, DEFAULT_BUDGET), Scenes::new(examples.schema, examples.scenes));
        let mut judge = Judge::new(&scenes, examples.labels, &self.table, &meter, self.keep);
        let stop = self.run(&mut judge, &scenes, &meter).break_value().and_then(|()| meter.stop());
        let tested = judge.tested;
        let candidates = judge.best().iter().filter_map(|kept| self.checked(self.term(&kept.code), examples)).collect();
        (Outcome { candidates, stop: stop.unwrap_or(StopReason::Settled), work: meter.spent() }, tested)
    }

    /// Breaks if a limit stops it.
    fn run(&self, judge: &mut Judge, scenes: &Scenes, meter: &Meter) -> ControlFlow<()> {
        let (table, mut bank) = (&self.table, Bank::new(&self.table));
        let (mut bank_bound, mut bank_work) = (table.least[ROOT], 0);
        for band in self.bands() {
            let flow =
                enumerate(table, &bank.shelves, meter, ROOT, band.clone(), |code, cost| judge.submit(code, cost));
            judge.flush()?;
            flow?;
            if judge.is_satisfied() || judge.first_fit.is_some_and(|work| meter.spent() > 2 * work + PATIENCE) {
                break;
            }
            while self.merging && !bank.is_full() && bank_bound < band.end && bank_work * BANK_SHARE <= meter.spent() {
                let before = meter.spent();
                bank_bound += BANK_STEP;
                if bank.grow(bank_bound, table, scenes, meter).is_break() && meter.stop().is_some() {
                    return ControlFlow::Break(());
                }
                bank_work += meter.spent() - before;
            }
        }
        ControlFlow::Continue(())
    }

    fn bands(&self) -> impl Iterator<Item = std::ops::Range<Cost>> + use<> {
        (self.table.least[ROOT]..NEVER).step_by(BAND as usize).map(|start| start..start + BAND)
    }

    fn term(&self, code: &[Cell]) -> Term {
        Term::lambda(decompile(code, &self.table.grammar.productions, &self.table.grammar.routines))
    }

    /// The program with the reference interpreter's answers, unless that finds fault with it.
    fn checked(&self, term: Term, examples: &Examples) -> Option<Candidate<Term>> {
        let runner = Program::Pix2Code(pix2code::Program::new(term.clone(), examples.schema).ok()?);
        let runner = runner.prepare(examples.schema);
        let answers = examples.scenes.par_iter().with_min_len(256).map(|scene| runner.holds(scene).ok());
        let answers: Vec<bool> = answers.collect::<Option<_>>()?;
        let confusion = Confusion::of(answers.into_iter().zip(examples.labels.iter().copied()));
        Some(Candidate { cost: self.table.grammar.cost(&term, &self.table.weights)?, program: term, confusion })
    }
}
