//! Abstraction sleep: grows the library while that makes the solutions more probable.

use ostend_lang::Term;
use ostend_search::{Confusion, Limits};
use rayon::prelude::*;

use crate::experience::Experience;
use crate::frontier::{Frontier, Scores, Solution, best};
use crate::grammar::{Grammar, Proposal};
use crate::library::{Library, body, replace};

/// The most entries added in a round.
const MAX_NEW_ENTRIES: usize = 8;
/// What a change must gain, in nats.
const LEAST_GAIN: f64 = 1.0;
/// How many background scenes measure what a narrower entry does to a rule's size.
const SAMPLE: usize = 512;

/// A library with fitted weights, and the solutions as they are written with it.
pub(crate) struct Knowledge<G: Grammar> {
    pub grammar: G,
    pub frontiers: Vec<Frontier<G::Program>>,
    /// How many random negatives a task's own count as.
    pub k: f32,
}

impl<G: Grammar> Knowledge<G> {
    fn scores(&self) -> impl Iterator<Item = Scores> {
        self.frontiers.iter().map(|frontier| Scores::of(frontier, self.k, |program| self.grammar.cost(program)))
    }

    pub fn posteriors(&self) -> Vec<Vec<f64>> {
        self.scores().map(|scores| scores.posterior()).collect()
    }

    fn library_cost(&self) -> f64 {
        (0..self.grammar.library().entries.len()).map(|at| f64::from(self.grammar.entry_cost(at))).sum()
    }

    /// The log probability of the library and of all tasks given it, up to a constant.
    fn score(&self) -> f64 {
        self.scores().map(|scores| scores.evidence()).sum::<f64>() - self.library_cost()
    }

    /// The nats that it takes to state the library and each task's best solution.
    pub fn description_length(&self) -> f64 {
        let solutions = self.frontiers.iter().filter_map(|frontier| frontier.first());
        self.library_cost() + solutions.map(|each| f64::from(self.grammar.cost(&each.program))).sum::<f64>()
    }

    /// One step of expectation-maximisation on the weights.
    pub fn refit(&mut self) {
        let posteriors = self.posteriors();
        let programs = self.frontiers.iter().flatten().map(|each| &each.program);
        let weighted: Vec<_> = programs.zip(posteriors.iter().flatten().map(|&share| share as f32)).collect();
        let library = Library { weights: self.grammar.refit(&weighted), ..self.grammar.library().clone() };
        if let Ok(grammar) = G::new(library) {
            self.grammar = grammar;
        }
    }

    /// Ranks each task's solutions again, and keeps the best.
    pub fn tidy(&mut self) {
        for frontier in &mut self.frontiers {
            *frontier = best(&self.grammar, std::mem::take(frontier), self.k);
        }
    }

    /// Adds, narrows and drops entries. An interruption keeps what has been gained so far.
    pub fn abstract_entries(&mut self, experience: &Experience, limits: &Limits) {
        let names: Vec<String> = self.grammar.library().entries.iter().map(|entry| entry.name.clone()).collect();
        names.into_iter().for_each(|name| self.narrow(name, experience, limits));
        for _ in 0..MAX_NEW_ENTRIES {
            if limits.interruption().is_some() {
                break;
            }
            self.refit();
            if !self.adopt_best(self.grammar.propose(&self.frontiers, &self.posteriors())) {
                break;
            }
            let newest = self.grammar.library().entries.last().map(|entry| entry.name.clone());
            newest.into_iter().for_each(|name| self.narrow(name, experience, limits));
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
                && let Ok(grammar) = G::new(library.with(term, words))
            {
                self.grammar = grammar;
            }
        }
    }

    /// Takes the proposal that gains most, if any gains enough.
    fn adopt_best(&mut self, proposals: Vec<Proposal<G::Program>>) -> bool {
        let k = self.k;
        let tried = |Proposal { library, frontiers }| {
            let mut tried = Self { grammar: G::new(library).ok()?, frontiers, k };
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

    /// The solution with `new` in place of the entry `old`, as a program of `grammar`.
    fn rewritten(&self, solution: &Solution<G::Program>, old: &Term, new: &Term, grammar: &G) -> Option<G::Program> {
        grammar.program(&replace(&self.grammar.term(&solution.program), old, new)?).ok()
    }

    fn calls(&self, solution: &Solution<G::Program>, entry: &Term) -> bool {
        self.grammar.term(&solution.program).uses(entry)
    }

    /// The proposal to write an entry out wherever it is called.
    fn without(&self, position: usize) -> Option<Proposal<G::Program>> {
        let old = self.free_entry(position)?;
        let written_out = |solution: &Solution<G::Program>| match self.calls(solution, old) {
            true => Some(solution.written(self.rewritten(solution, old, body(old), &self.grammar)?)),
            false => Some(solution.clone()),
        };
        let frontiers = self.frontiers.iter().map(|frontier| frontier.iter().filter_map(written_out).collect());
        Some(Proposal {
            library: self.grammar.library().without(|entry| entry.term == *old),
            frontiers: frontiers.collect(),
        })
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
                let calling = frontier.iter().zip(&posteriors[task]).filter(|(each, _)| self.calls(each, old));
                callers.extend(calling.map(|(solution, &probability)| Caller { task, solution, probability }));
            }
            let narrowed = |new: &Term| self.narrowed(&base, old, new, &callers, experience);
            if !self.adopt_best(candidates.par_iter().filter_map(narrowed).collect()) {
                return;
            }
            name = self.grammar.library().entries.last().map_or(name, |entry| entry.name.clone());
        }
    }

    /// `base`, which lacks the entry `old`, with the entry `new` and the callers of `old` that still fit with it.
    fn narrowed(
        &self,
        base: &Proposal<G::Program>,
        old: &Term,
        new: &Term,
        callers: &[Caller<'_, G::Program>],
        experience: &Experience,
    ) -> Option<Proposal<G::Program>> {
        let library = base.library.welcomes(new).then(|| base.library.with(new.clone(), self.grammar.describe(new)))?;
        let grammar = G::new(library.clone()).ok()?;
        let still_fits = |caller: &Caller<'_, G::Program>| {
            let (task, program) =
                (&experience.tasks[caller.task], self.rewritten(caller.solution, old, new, &grammar)?);
            let answers = grammar.run(&[&program], &task.scenes).pop()??;
            let confusion = Confusion::of(answers.into_iter().zip(task.labels.iter().copied()));
            (confusion.errors() <= caller.solution.confusion.errors()).then_some((program, confusion))
        };
        let fitting: Vec<_> = callers.iter().filter_map(|caller| Some((caller, still_fits(caller)?))).collect();
        let kept: f64 = fitting.iter().map(|(caller, _)| caller.probability).sum();
        if kept < callers.iter().map(|caller| caller.probability).sum::<f64>() / 2.0 {
            return None;
        }
        let mut frontiers = base.frontiers.clone();
        for group in fitting.chunk_by(|(a, _), (b, _)| a.task == b.task) {
            let task = group[0].0.task;
            let programs = group.iter().flat_map(|(caller, (program, _))| [&caller.solution.program, program]);
            let scenes = experience.sample(&experience.tasks[task].scenes, SAMPLE);
            let answers = grammar.run(&programs.collect::<Vec<_>>(), &scenes);
            for ((caller, (program, confusion)), both) in group.iter().zip(answers.chunks(2)) {
                let size = resized(caller.solution.size, both[0].as_ref()?, both[1].as_ref()?);
                frontiers[task].push(Solution { program: program.clone(), confusion: *confusion, size });
            }
        }
        Some(Proposal { library, frontiers })
    }
}

/// A solution that calls some entry.
struct Caller<'a, P> {
    task: usize,
    solution: &'a Solution<P>,
    probability: f64,
}

/// A size whose odds have moved as those of two rules' answers on a sample do.
pub(crate) fn resized(size: f32, before: &[bool], after: &[bool]) -> f32 {
    let odds = |share: f32| share / (1.0 - share);
    let moved = odds(size) * odds(crate::frontier::share(after)) / odds(crate::frontier::share(before));
    (moved / (1.0 + moved)).clamp(1e-6, 1.0 - 1e-6)
}
