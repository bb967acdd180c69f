//! The rule language: typed λ-terms, their vocabularies, their meaning, and their three faces.
//!
//! Internal to Ostend: use the `ostend` crate. This crate may use `ostend-scene`.

mod error;
pub mod pix2code;
mod program;
pub mod relational;
mod sexpr;
mod term;
mod text;
mod types;
mod vocabulary;

pub use error::{ParseError, RunError, TermError};
pub use program::{Program, Runner, VocabularyName};
pub use term::{Literal, Name, Node, Term};
pub use types::Type;
pub use vocabulary::Vocabulary;
