//! Abstraction sleep: grows the library while that makes the solutions more probable.

use ostend_lang::Term;
use ostend_search::{Confusion, Limits};
use rayon::prelude::*;

use crate::experience::Experience;
use crate::frontier::{Solution, share};
use crate::grammar::Proposal;
use crate::knowledge::{Knowledge, grammar_of};
use crate::library::body;

/// The most entries added in a round.
const MAX_NEW_ENTRIES: usize = 8;
/// What a change must gain, in nats.
const LEAST_GAIN: f64 = 1.0;
/// How many background scenes measure what a narrower entry does to a rule's size.
const SAMPLE: usize = 512;

impl Knowledge {
    /// Adds, narrows and drops entries. An interruption keeps what has been gained so far.
    pub fn abstract_entries(&mut self, experience: &Experience, limits: &Limits) {
        let names: Vec<String> = self.entry_names().collect();
        names.into_iter().for_each(|name| self.narrow(name, experience, limits));
        for _ in 0..MAX_NEW_ENTRIES {
            if limits.interruption().is_some() {
                break;
            }
            self.refit();
            if !self.adopt_best(self.grammar.propose(&self.frontiers, &self.posteriors())) {
                break;
            }
            self.entry_names().last().into_iter().for_each(|name| self.narrow(name, experience, limits));
        }
        for position in (0..self.grammar.library().entries.len()).rev() {
            self.adopt_best(self.without(position).into_iter().collect());
        }
        self.tidy();
    }

    /// Adds entries on trial. The round's abstraction drops those that its searches found no use for.
    pub fn conjecture(&mut self) {
        for (term, words) in self.grammar.conjectures() {
            let library = self.grammar.library();
            if library.welcomes(&term)
                && let Ok(grammar) = grammar_of(library.with(term, words))
            {
                self.grammar = grammar;
            }
        }
    }

    /// Takes the proposal that gains most, if any gains enough.
    fn adopt_best(&mut self, proposals: Vec<Proposal>) -> bool {
        let labelling = self.labelling;
        let tried = |Proposal { library, frontiers }| {
            let mut tried = Self { grammar: grammar_of(library).ok()?, frontiers, labelling };
            tried.refit();
            Some((tried.score(), tried))
        };
        let tried: Vec<_> = proposals.into_par_iter().filter_map(tried).collect();
        let best = tried.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best });
        let Some((_, better)) = best.filter(|(score, _)| *score > self.score() + LEAST_GAIN) else { return false };
        *self = better;
        true
    }

    /// The entry at this position, if training may change it: no person wrote it, and no other entry calls it.
    fn free_entry(&self, position: usize) -> Option<&Term> {
        let library = self.grammar.library();
        let entry = &library.entries[position];
        let is_called = library.entries.iter().any(|other| body(&other.term).uses(&entry.term));
        (!entry.written && !is_called && !library.fixed.contains_key(&entry.name)).then_some(&entry.term)
    }

    /// The proposal to write an entry out wherever it is called.
    fn without(&self, position: usize) -> Option<Proposal> {
        let old = self.free_entry(position)?;
        let written_out = |solution: &Solution| match solution.program.term().uses(old) {
            true => Some(solution.written(self.grammar.rewritten(&solution.program, old, body(old))?)),
            false => Some(solution.clone()),
        };
        let frontiers = self.frontiers.iter().map(|frontier| frontier.iter().filter_map(written_out).collect());
        let library = self.grammar.library().without(|entry| entry.term == *old);
        Some(Proposal { library, frontiers: frontiers.collect() })
    }

    /// Adds conditions to an entry while the tasks that use it gain more by the size principle than they cost.
    ///
    /// No single task has the examples to pay for a long predicate, so each finds only a short part of it, and
    /// compression can share no more than that part. Together they can pay for the rest.
    fn narrow(&mut self, mut name: String, experience: &Experience, limits: &Limits) {
        while limits.interruption().is_none()
            && let Some(position) = self.grammar.library().entries.iter().position(|entry| entry.name == name)
            && let candidates = self.grammar.narrowings(position)
            && !candidates.is_empty()
            && let Some(base) = self.without(position)
        {
            let old = &self.grammar.library().entries[position].term;
            let (posteriors, mut callers) = (self.posteriors(), Vec::new());
            for (task, frontier) in self.frontiers.iter().enumerate() {
                let calling = frontier.iter().zip(&posteriors[task]).filter(|(each, _)| each.program.term().uses(old));
                callers.extend(calling.map(|(solution, &probability)| Caller { task, solution, probability }));
            }
            let narrowed = |new: &Term| self.narrowed(&base, old, new, &callers, experience);
            if !self.adopt_best(candidates.par_iter().filter_map(narrowed).collect()) {
                return;
            }
            name = self.entry_names().last().unwrap_or(name);
        }
    }

    /// `base`, which lacks the entry `old`, with the entry `new` and the callers of `old` that still fit with it.
    fn narrowed(
        &self,
        base: &Proposal,
        old: &Term,
        new: &Term,
        callers: &[Caller<'_>],
        experience: &Experience,
    ) -> Option<Proposal> {
        let library = base.library.welcomes(new).then(|| base.library.with(new.clone(), self.grammar.describe(new)))?;
        let grammar = grammar_of(library.clone()).ok()?;
        let still_fits = |caller: &Caller<'_>| {
            let task = &experience.tasks[caller.task];
            let program = grammar.rewritten(&caller.solution.program, old, new)?;
            let answers = grammar.run(&[&program], &task.scenes).pop()??;
            let confusion = Confusion::of(answers.into_iter().zip(task.labels.iter().copied()));
            (confusion.errors() <= caller.solution.confusion.errors()).then_some((program, confusion))
        };
        let fitting: Vec<_> = callers.iter().filter_map(|caller| Some((caller, still_fits(caller)?))).collect();
        let kept: f64 = fitting.iter().map(|(caller, _)| caller.probability).sum();
        if kept < callers.iter().map(|caller| caller.probability).sum::<f64>() / 2.0 {
            return None;
        }
        let (mut frontiers, mut is_narrower) = (base.frontiers.clone(), false);
        for group in fitting.chunk_by(|(a, _), (b, _)| a.task == b.task) {
            let task = group[0].0.task;
            let programs = group.iter().flat_map(|(caller, (program, _))| [&caller.solution.program, program]);
            let scenes = experience.sample(&experience.tasks[task].scenes, SAMPLE);
            let answers = grammar.run(&programs.collect::<Vec<_>>(), &scenes);
            for ((caller, (program, confusion)), both) in group.iter().zip(answers.chunks(2)) {
                is_narrower |= both[0] != both[1];
                let size = resized(caller.solution.size, both[0].as_ref()?, both[1].as_ref()?);
                frontiers[task].push(Solution { program: program.clone(), confusion: *confusion, size });
            }
        }
        // A condition that changes nothing would still gain, by counting each caller twice.
        is_narrower.then_some(Proposal { library, frontiers })
    }
}

/// A solution that calls some entry.
struct Caller<'a> {
    task: usize,
    solution: &'a Solution,
    probability: f64,
}

/// A size whose odds have moved as those of two rules' answers on a sample do.
fn resized(size: f32, before: &[bool], after: &[bool]) -> f32 {
    let odds = |share: f32| share / (1.0 - share);
    let moved = odds(size) * odds(share(after)) / odds(share(before));
    (moved / (1.0 + moved)).clamp(1e-6, 1.0 - 1e-6)
}
