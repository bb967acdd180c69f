//! Finds the abstractions that most shorten a set of typed programs, on the idea of Stitch (Bowers et al., 2023).
//!
//! ```
//! use ostend_lang::{Type, Vocabulary};
//! use ostend_library::compression::{Program, Settings, compress};
//!
//! let int = Type::base("int");
//! let operator = Type::function(&[&int, &int], &int);
//! let sums = Vocabulary::new("sums", int.clone()).with_numbers(int).with("+", operator.clone()).with("*", operator);
//! let mut programs = Vec::new();
//! for (task, text) in ["(+ 1 (* 2 2))", "(+ 1 (* 3 3))", "(+ 1 (* 4 4))"].into_iter().enumerate() {
//!     programs.push(Program { term: sums.parse(text)?, task, weight: 1.0 });
//! }
//! compress(&sums, &mut programs, &Settings::default(), 1);
//! assert_eq!(programs[1].term.to_string(), "(#(lambda (+ 1 (* $0 $0))) 3)");
//! # Ok::<(), ostend_lang::ParseError>(())
//! ```

mod corpus;
mod rewrite;
mod search;

use ostend_lang::{Term, Vocabulary};

/// A solution to compress.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// A β-normal term.
    pub term: Term,
    /// The task that it solves. An abstraction must serve two.
    pub task: usize,
    /// How much its size counts.
    pub weight: f32,
}

/// What to look for.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The most arguments of an abstraction.
    pub arity: usize,
    /// How much more a symbol of the library counts than one of a program.
    pub penalty: f32,
    /// How many abstractions [`propose`] returns.
    pub candidates: usize,
    /// Whether to skip patterns that cannot be the best. Only tests turn it off.
    pub prune: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { arity: 3, penalty: 1.5, candidates: 1, prune: true }
    }
}

/// A part that programs share.
#[derive(Clone, Debug, PartialEq)]
pub struct Abstraction {
    /// How many arguments it takes.
    pub arity: usize,
    /// The shared part, whose free variables are the arguments.
    pub body: Term,
    /// The weighted symbols that it saves, less the penalty for its own.
    pub utility: f32,
}

/// The well-typed abstractions that save most, best first.
pub fn propose(vocabulary: &Vocabulary, programs: &[Program], settings: &Settings) -> Vec<Abstraction> {
    search::Search::run(corpus::Corpus::new(programs), settings, &|entry| vocabulary.infer(entry).is_ok())
}

/// Finds up to `entries` abstractions, each the best after those before it, and rewrites the programs with them.
pub fn compress(
    vocabulary: &Vocabulary,
    programs: &mut [Program],
    settings: &Settings,
    entries: usize,
) -> Vec<Abstraction> {
    let step = || {
        let best = propose(vocabulary, programs, settings).into_iter().next()?;
        for program in programs.iter_mut() {
            if let Some(term) = best.rewrite(&program.term).filter(|term| vocabulary.check(term).is_ok()) {
                program.term = term;
            }
        }
        Some(best)
    };
    std::iter::from_fn(step).take(entries).collect()
}
