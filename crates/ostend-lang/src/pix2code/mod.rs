//! The `pix2code` vocabulary: the paper's language over lists of integers.
//!
//! A program means its β-normal form with every entry expanded, so rewriting with a library never changes an answer,
//! nor whether there is one.
//!
//! ```
//! use ostend_lang::pix2code::{self, Program};
//! use ostend_scene::{Attribute, Schema};
//!
//! let schema = Schema::new(vec![Attribute::categorical("color", ["blue", "red"])]);
//! let program = Program::parse("(λ (s) (exists (λ (o) (eq? (index color o) red)) s))", &schema)?;
//! assert_eq!(program.term().to_string(), "(lambda (exists (lambda (eq? (index 4 $0) 1)) $0))");
//! assert!(pix2code::holds(program.term(), &[vec![0, 0, 9, 9, 1]])?);
//! assert_eq!(pix2code::english(program.term(), &schema, &[]), "There is a red object.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod english;
mod interpreter;
mod names;
mod primitive;
mod print;
mod program;
mod sort;
mod translate;

pub use english::english;
pub use interpreter::{MAX_LIST, MAX_SIZE, MAX_STEPS, holds};
pub use names::{named_by, parse_entry};
pub use primitive::{MAX_INTEGER, Primitive, productions, vocabulary};
pub use print::named;
pub(crate) use program::Prepared;
pub use program::{Program, rows};
pub use translate::formula;
