//! What wake-sleep needs of a vocabulary.

use ostend_lang::Term;
use ostend_neural::recognition::Choice;
use ostend_scene::Scene;
use ostend_search::{Examples, Limits};
use rand_pcg::Pcg64;

use crate::Result;
use crate::frontier::{Frontier, Solution};
use crate::library::{Entry, Library, Weights};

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
    /// How many random negatives the task's own count as.
    pub k: f32,
    /// The share of wrong labels, if it is known.
    pub noise: Option<f64>,
    pub seed: u64,
}

/// What a search found.
pub(crate) struct Found<P> {
    pub solutions: Vec<Solution<P>>,
    pub work: u64,
}

/// A library with one more entry, and the solutions rewritten to call it.
pub(crate) struct Proposal<P> {
    pub library: Library,
    pub frontiers: Vec<Frontier<P>>,
}

/// A choice that has a weight.
pub(crate) struct Weighted {
    pub name: String,
    /// The word that brings it in, and by which it can be removed.
    pub word: Option<String>,
    pub weight: f32,
}

/// A library as a distribution over the programs of its vocabulary.
pub(crate) trait Grammar: Sized + Send + Sync {
    type Program: Clone + PartialEq + Send + Sync;

    /// How many solutions of a task are kept.
    const FRONTIER: usize;
    /// How many rounds training takes unless told.
    const ROUNDS: usize;
    /// Whether its search leaves many tasks unsolved, so that any time given to training is worth spending.
    const WANTS_TIME: bool;

    /// Checks the library's entries.
    fn new(library: Library) -> Result<Self>;

    fn library(&self) -> &Library;

    /// The program that a term stands for.
    fn program(&self, term: &Term) -> Result<Self::Program>;

    fn term(&self, program: &Self::Program) -> Term;

    /// Parses what [`Self::write`] writes.
    fn read(&self, text: &str) -> Result<Self::Program>;

    /// A program as people read it.
    fn write(&self, program: &Self::Program) -> String;

    /// Parses `name... = body`, which may call the library's entries.
    fn read_entry(&self, text: &str) -> Result<Entry>;

    /// What [`Self::read_entry`] parses, for the entry at this position.
    fn write_entry(&self, position: usize) -> String;

    /// What the entry at this position means.
    fn english(&self, position: usize) -> String;

    /// The primitives, attributes and values that can be removed.
    fn words(&self) -> Vec<String>;

    /// Whether a program uses one of [`Self::words`], even through an entry.
    fn uses(&self, program: &Self::Program, word: &str) -> bool;

    /// The same for the entry at this position.
    fn entry_uses(&self, position: usize, word: &str) -> bool;

    /// The log weight in force for each choice.
    fn weights(&self) -> Vec<Weighted>;

    /// Minus a program's log prior, in nats.
    fn cost(&self, program: &Self::Program) -> f32;

    /// What it takes to state the entry at this position, in nats.
    fn entry_cost(&self, position: usize) -> f32;

    /// The weights under which these weighted programs are most probable, drawn towards the defaults.
    fn refit(&self, programs: &[(&Self::Program, f32)]) -> Weights;

    /// The most promising new entries, given each solution's posterior probability.
    fn propose(&self, frontiers: &[Frontier<Self::Program>], posteriors: &[Vec<f64>]) -> Vec<Proposal<Self::Program>>;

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

    fn choices(&self, program: &Self::Program) -> Vec<Choice>;

    /// Programs from the prior: so many draws, less those that grew too large.
    fn sample(&self, rng: &mut Pcg64, draws: usize) -> Vec<Self::Program>;

    /// Each program's answers; `None` for one that fails on any scene.
    fn run(&self, programs: &[&Self::Program], scenes: &[Scene]) -> Vec<Option<Vec<bool>>>;

    fn search(&self, request: &Request<'_>, limits: &Limits) -> Found<Self::Program>;
}

/// Evaluates an expression with the grammar of a library, whichever its vocabulary.
macro_rules! with_grammar {
    ($library:expr, $grammar:ident => $body:expr) => {{
        let library: $crate::library::Library = $library;
        match library.vocabulary {
            ostend_lang::VocabularyName::Relational => {
                let $grammar = <$crate::relational::Relational as $crate::grammar::Grammar>::new(library)?;
                $body
            }
            ostend_lang::VocabularyName::Pix2Code => {
                let $grammar = <$crate::typed::Typed as $crate::grammar::Grammar>::new(library)?;
                $body
            }
        }
    }};
}
pub(crate) use with_grammar;
