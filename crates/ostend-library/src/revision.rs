//! A person's changes to a library.

use std::fmt;
use std::sync::Arc;

use ostend_base::Result;
use ostend_lang::Term;

use crate::experience::Experience;
use crate::frontier::{Frontier, Program, Solution, is_solved, share};
use crate::grammar::Grammar;
use crate::knowledge::{Knowledge, grammar_of};
use crate::library::{Entry, Library, body, refuse};
use crate::state::Snapshot;
use crate::{Model, dream};

/// How many revisions can be undone.
pub const MAX_UNDO: usize = 10;
/// Steps of fine-tuning after a revision.
const STEPS: usize = 80;
/// The log weights that a person may set.
const WEIGHTS: std::ops::RangeInclusive<f32> = -30.0..=30.0;
/// The greatest `relational` log weight: with free choices there would be no end to the rules under a cost.
const MAX_RELATIONAL_WEIGHT: f32 = -0.1;

/// A change to a library.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Revision {
    /// Removes a primitive, an attribute, a value or an entry, with the entries and solutions that use it.
    Remove(String),
    /// Adds the entry `name(...) = body`, perhaps with a fixed log weight.
    Add(String, Option<f32>),
    /// Replaces the entry of this name by a definition, which may rename it. Its callers follow.
    Edit(String, String),
    /// Fixes the log weight of an entry or another choice; training keeps it.
    Weight(String, f32),
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remove(name) => write!(f, "remove {name}"),
            Self::Add(definition, _) => write!(f, "add {}", definition.trim()),
            Self::Edit(name, _) => write!(f, "edit {name}"),
            Self::Weight(name, weight) => write!(f, "weight {name} {weight}"),
        }
    }
}

/// What a revision took away.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Revised {
    /// The entries that are gone.
    pub removed_entries: Vec<String>,
    /// The tasks that had a program that fits, and now have none.
    pub unsolved_tasks: Vec<String>,
}

impl Model {
    /// Makes a change and fine-tunes the network. After an error the model is as it was.
    pub fn revise(&mut self, revision: &Revision) -> Result<Revised> {
        let before = Snapshot::of(self, revision.to_string())?;
        let revised = self.apply(revision)?;
        self.undo.push(before);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
        Ok(revised)
    }

    /// Takes back the last revision, and says what it was.
    pub fn undo(&mut self) -> Result<String> {
        let Some(last) = self.undo.last() else {
            return refuse("there is no revision to undo: none was made since the model was last trained");
        };
        let revision = last.revision.clone();
        self.state = last.restore(self)?;
        self.undo.pop();
        Ok(revision)
    }

    /// The model with these primitives, attributes, values and entries removed, and no fine-tuning: for one run.
    pub fn forbidding(&self, names: &[String]) -> Result<Self> {
        let mut model = self.clone();
        for name in names {
            // An entry may have gone with an earlier name.
            let is_gone = self.state.library.entry(name).is_some() && model.state.library.entry(name).is_none();
            if is_gone || model.state.library.removed.contains(name) {
                continue;
            }
            model.keep(&model.knowledge()?.remove(name)?, 0)?;
        }
        Ok(model)
    }

    fn apply(&mut self, revision: &Revision) -> Result<Revised> {
        let old = self.knowledge()?;
        let new = match revision {
            Revision::Remove(name) => old.remove(name)?,
            Revision::Add(definition, weight) => old.add(definition, *weight)?,
            Revision::Edit(name, definition) => old.edit(name, definition, &self.experience)?,
            Revision::Weight(name, weight) => old.weigh(name, *weight)?,
        };
        let mut revised = Revised::default();
        if matches!(revision, Revision::Remove(_)) {
            revised.removed_entries =
                old.entry_names().filter(|name| new.grammar.library().entry(name).is_none()).collect();
        }
        for (at, task) in self.experience.tasks.iter().enumerate() {
            let [was, is] = [&old, &new].map(|each| is_solved(&each.frontiers[at]));
            revised.unsolved_tasks.extend((was && !is).then(|| task.name.clone()));
        }
        self.keep(&new, STEPS)?;
        Ok(revised)
    }

    fn keep(&mut self, knowledge: &Knowledge, steps: usize) -> Result<()> {
        let tuned = |old| dream::train(Some(old), knowledge, &self.experience, steps, self.undo.len() as u64);
        let network = self.state.network.as_deref().map(tuned).transpose()?;
        self.adopt(knowledge, network.map(Arc::new));
        Ok(())
    }
}

impl Knowledge {
    /// Another library, with each solution as `rewrite` has it.
    fn under(&self, library: Library, rewrite: &dyn Fn(&Program, &dyn Grammar) -> Option<Program>) -> Result<Self> {
        let grammar = grammar_of(library)?;
        let each = |old: &Solution| Some(old.written(rewrite(&old.program, &*grammar)?));
        let frontiers = self.frontiers.iter().map(|frontier| frontier.iter().filter_map(each).collect()).collect();
        let mut knowledge = Self { grammar, frontiers, labelling: self.labelling };
        knowledge.tidy();
        Ok(knowledge)
    }

    fn remove(&self, name: &str) -> Result<Self> {
        let (grammar, old) = (&self.grammar, self.grammar.library());
        if let Some(Entry { term, .. }) = old.entry(name) {
            let mut library = old.without(|entry| entry.term.uses(term));
            library.rejected.push(term.clone());
            return self.under(library, &|program, _| (!program.term().uses(term)).then(|| program.clone()));
        } else if old.removed.contains(name) {
            return refuse(format!("`{name}` has been removed already"));
        } else if !grammar.words().iter().any(|word| word == name) {
            let known = grammar.words().into_iter().chain(self.entry_names());
            return unknown("entry, primitive, attribute or value", name, known);
        }
        let lost: Vec<&Entry> =
            old.entries.iter().enumerate().filter(|(at, _)| grammar.entry_uses(*at, name)).map(|(_, e)| e).collect();
        let is_lost = |term: &Term| lost.iter().any(|entry| term.uses(&entry.term));
        let mut library = old.without(|entry| is_lost(&entry.term));
        library.removed.insert(name.to_owned());
        let survives = |program: &Program| !grammar.uses(program, name) && !is_lost(&program.term());
        self.under(library, &|program, _| survives(program).then(|| program.clone()))
    }

    fn add(&self, definition: &str, weight: Option<f32>) -> Result<Self> {
        let entry = self.grammar.read_entry(definition)?;
        let (name, mut library) = (entry.name.clone(), self.grammar.library().clone());
        self.check_new(&entry, &library)?;
        library.rejected.retain(|rejected| *rejected != entry.term);
        library.entries.push(entry);
        let added = self.under(library, &|program, _| Some(program.clone()))?.checked_for_removed(&name)?;
        let Some(weight) = weight else { return Ok(added) };
        added.weigh(&name, weight)
    }

    fn edit(&self, name: &str, definition: &str, experience: &Experience) -> Result<Self> {
        let current = self.grammar.library();
        let Some(Entry { term: old, .. }) = current.entry(name) else {
            return unknown("entry", name, self.entry_names());
        };
        // Read under a spare name, so that the definition may keep its own and a call of that is seen as a circle.
        let start = definition.trim_start();
        let keeps_name = start.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['(', '=']));
        let mut entry = match keeps_name {
            true => self.grammar.read_entry(&format!("{}{}", self.spare_name(name), &start[name.len()..]))?,
            false => self.grammar.read_entry(definition)?,
        };
        if keeps_name {
            entry.name = name.to_owned();
        }
        if body(&entry.term).uses(old) {
            return refuse(format!("`{name}` would call itself, directly or through another entry; no entry may"));
        }
        self.check_new(&entry, &current.without(|other| other.name == name))?;
        let Some(mut library) = current.replacing(old, &entry.term) else {
            return refuse(format!("the entries that call `{name}` would grow too large"));
        };
        for weights in [&mut library.weights, &mut library.fixed] {
            let weight = weights.remove(name);
            weights.extend(weight.map(|weight| (entry.name.clone(), weight)));
        }
        library.entries.iter_mut().filter(|each| each.name == name).for_each(|each| *each = entry.clone());
        if let Err(error) = grammar_of(library.clone()) {
            return refuse(format!("{error}; an entry that others call must keep its parameters"));
        }
        let follow = |program: &Program, new: &dyn Grammar| new.rewritten(program, old, &entry.term);
        let mut edited = self.under(library, &follow)?.checked_for_removed(&entry.name)?;
        if *old != entry.term {
            edited.frontiers = edited.remeasured(&entry.term, experience);
            edited.tidy();
        }
        Ok(edited)
    }

    /// A name that is free, and as long as `name` so that a fault's column is the user's.
    fn spare_name(&self, name: &str) -> String {
        let spares = ['q', 'j', 'k'].map(|letter| letter.to_string().repeat(name.chars().count().max(2)));
        spares.into_iter().find(|spare| !self.grammar.library().is_taken(spare)).unwrap_or_default()
    }

    /// The solutions, with new answers and sizes for the tasks that call this entry.
    fn remeasured(&self, entry: &Term, experience: &Experience) -> Vec<Frontier> {
        let mut frontiers = self.frontiers.clone();
        for (frontier, task) in frontiers.iter_mut().zip(&experience.tasks) {
            if frontier.iter().any(|each| each.program.term().uses(entry)) {
                *frontier = self.checked(frontier, task);
                let programs: Vec<_> = frontier.iter().map(|each| &each.program).collect();
                let answers = self.grammar.run(&programs, &experience.background(&task.scenes));
                for (solution, answers) in frontier.iter_mut().zip(answers) {
                    solution.size = answers.map_or(solution.size, |answers| share(&answers));
                }
            }
        }
        frontiers
    }

    fn weigh(&self, name: &str, weight: f32) -> Result<Self> {
        let mut library = self.grammar.library().clone();
        let weights: Vec<_> = self.grammar.weights().into_iter().filter(|each| each.weight.is_finite()).collect();
        if weights.iter().all(|known| known.name != name) {
            let of_word = weights.iter().filter(|each| each.word.as_deref() == Some(name));
            let choices: Vec<&str> = of_word.map(|each| &*each.name).collect();
            return match choices.is_empty() {
                true => unknown("weight", name, weights.into_iter().map(|each| each.name)),
                false => refuse(format!("`{name}` has no weight of its own; set one of {}", choices.join(", "))),
            };
        }
        let most = if library.vocabulary == Default::default() { MAX_RELATIONAL_WEIGHT } else { *WEIGHTS.end() };
        if !WEIGHTS.contains(&weight) || weight > most {
            return refuse(format!("a log weight must be from {} to {most}, not {weight}", WEIGHTS.start()));
        }
        library.fixed.insert(name.to_owned(), weight);
        self.under(library, &|program, _| Some(program.clone()))
    }

    /// Checks that an entry's name and meaning are new to a library.
    fn check_new(&self, Entry { name, term, .. }: &Entry, library: &Library) -> Result<()> {
        let is_choice = self.grammar.weights().iter().any(|each| each.name == *name);
        let is_word =
            self.grammar.words().contains(name) || (is_choice && self.grammar.library().entry(name).is_none());
        if library.entry(name).is_some() {
            refuse(format!("there is an entry `{name}` already; edit it, or choose another name"))
        } else if library.is_taken(name) || is_word {
            refuse(format!("`{name}` is an attribute, a value or a word of the language; choose another name"))
        } else if let Some(same) = library.entries.iter().find(|known| known.term == *term) {
            refuse(format!("`{name}` is the same as `{}`; edit that entry to rename it", same.name))
        } else {
            Ok(())
        }
    }

    fn checked_for_removed(self, name: &str) -> Result<Self> {
        let library = self.grammar.library();
        let position = library.entries.iter().position(|entry| entry.name == name);
        match library.removed.iter().find(|word| position.is_some_and(|at| self.grammar.entry_uses(at, word))) {
            Some(word) => refuse(format!("`{name}` uses `{word}`, which has been removed")),
            None => Ok(self),
        }
    }
}

fn unknown<T>(kind: &str, name: &str, known: impl Iterator<Item = String>) -> Result<T> {
    let near = known.map(|each| (strsim::damerau_levenshtein(name, &each), each)).min();
    match near.filter(|(distance, _)| *distance <= name.len().div_ceil(3)) {
        Some((_, near)) => refuse(format!("there is no {kind} `{name}`; did you mean `{near}`?")),
        None => refuse(format!("there is no {kind} `{name}`; `ostend library show --weights` lists a model's names")),
    }
}
