//! What wake-sleep needs of a vocabulary.

use ostend_base::Result;
use ostend_bayes::rules::Settings;
use ostend_lang::Term;
use ostend_neural::recognition::Choice;
use ostend_scene::Scene;
use ostend_search::{Examples, Limits};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use crate::frontier::{Frontier, Labelling, Program};
use crate::library::{Entry, Library, Weights, replace};

/// The choices that the recognition network weighs.
pub(crate) struct Layout {
    pub contexts: Vec<String>,
    pub children: Vec<String>,
    /// The log weight of each child in each context, at `context * children + child`.
    pub prior: Vec<f32>,
}

/// One task's search.
pub(crate) struct Request<'a> {
    pub examples: Examples<'a>,
    pub background: Vec<Scene>,
    /// What the recognition network adds to [`Layout::prior`].
    pub logits: Option<Vec<f32>>,
    pub labelling: Labelling,
    pub seed: u64,
}

impl Request<'_> {
    pub fn settings(&self) -> Settings<'_> {
        Settings { pool: &self.background, seed: self.seed, ..self.labelling.settings() }
    }
}

/// What a search found; with its programs as text, a worker's answer.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "struct Answer")]
pub(crate) struct Found<P = Program> {
    pub solutions: Frontier<P>,
    pub work: u64,
}

/// A library with one more entry, and the solutions rewritten to call it.
pub(crate) struct Proposal {
    pub library: Library,
    pub frontiers: Vec<Frontier>,
}

/// A choice that has a weight.
pub(crate) struct Weighted {
    pub name: String,
    /// The word that brings it in, and by which it can be removed.
    pub word: Option<String>,
    pub weight: f32,
}

/// How training suits itself to a vocabulary.
pub(crate) struct Pace {
    /// How many solutions of a task are kept.
    pub frontier: usize,
    /// How many rounds training takes unless told.
    pub rounds: usize,
    /// Whether its search leaves many tasks unsolved, so that any time given to training is worth spending.
    pub wants_time: bool,
}

/// A library as a distribution over the programs of its vocabulary.
pub(crate) trait Grammar: Send + Sync {
    fn pace(&self) -> Pace;

    fn library(&self) -> &Library;

    /// The program that a term stands for.
    fn program(&self, term: &Term) -> Result<Program>;

    /// The program with `new` in place of the entry `old`, if this grammar has such a program.
    fn rewritten(&self, program: &Program, old: &Term, new: &Term) -> Option<Program> {
        self.program(&replace(&program.term(), old, new)?).ok()
    }

    /// Parses what [`Self::write`] writes.
    fn read(&self, text: &str) -> Result<Program>;

    /// A program as people read it.
    fn write(&self, program: &Program) -> String;

    /// Parses `name... = body`, which may call the library's entries.
    fn read_entry(&self, text: &str) -> Result<Entry>;

    /// What [`Self::read_entry`] parses, for the entry at this position.
    fn write_entry(&self, position: usize) -> String;

    /// What the entry at this position means.
    fn english(&self, position: usize) -> String;

    /// The primitives, attributes and values that can be removed.
    fn words(&self) -> Vec<String>;

    /// Whether a program uses one of [`Self::words`], even through an entry.
    fn uses(&self, program: &Program, word: &str) -> bool;

    /// The same for the entry at this position.
    fn entry_uses(&self, position: usize, word: &str) -> bool;

    /// The log weight in force for each choice.
    fn weights(&self) -> Vec<Weighted>;

    /// Minus a program's log prior, in nats.
    fn cost(&self, program: &Program) -> f32;

    /// What it takes to state the entry at this position, in nats.
    fn entry_cost(&self, position: usize) -> f32;

    /// The weights under which these weighted programs are most probable, drawn towards the defaults.
    fn refit(&self, programs: &[(&Program, f32)]) -> Weights;

    /// The most promising new entries, given each solution's posterior probability.
    fn propose(&self, frontiers: &[Frontier], posteriors: &[Vec<f64>]) -> Vec<Proposal>;

    /// Entries that take what the one at this position takes and hold less often.
    fn narrowings(&self, _position: usize) -> Vec<Term> {
        Vec::new()
    }

    /// Entries that no solution has yet and that are worth a round's trial, each with the words for its name.
    fn conjectures(&self) -> Vec<(Term, Vec<String>)> {
        Vec::new()
    }

    /// The words that describe an entry, for its name.
    fn describe(&self, entry: &Term) -> Vec<String>;

    fn layout(&self) -> Layout;

    fn choices(&self, program: &Program) -> Vec<Choice>;

    /// Programs from the prior: so many draws, less those that grew too large.
    fn sample(&self, rng: &mut Pcg64, draws: usize) -> Vec<Program>;

    /// Each program's answers; `None` for one that fails on any scene.
    fn run(&self, programs: &[&Program], scenes: &[Scene]) -> Vec<Option<Vec<bool>>>;

    fn search(&self, request: &Request<'_>, limits: &Limits) -> Found;
}
