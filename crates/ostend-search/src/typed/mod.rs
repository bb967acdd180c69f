//! The typed engine: top-down, type-directed enumeration of λ-terms in order of probability.
//!
//! Each polymorphic production is instantiated at a few ground types before the search, so the inner loop neither
//! unifies nor allocates. Programs come in bands of rising cost. Small sub-programs are run on the task's own scenes,
//! and of those that agree only the cheapest is used. Two programs that each get one label right are tried joined.
//! Grammar and enumeration go by types alone; what is particular to `pix2code` is in `dialect`, `code`, `scenes`,
//! `joins` and `machine`.
//!
//! ```
//! use ostend_lang::pix2code;
//! use ostend_scene::{BoundingBox, Object, Scene, Schema};
//! use ostend_search::typed::{Grammar, Typed};
//! use ostend_search::{Examples, Limits};
//!
//! let object = Object::new(BoundingBox::new(0.0, 0.0, 9.0, 9.0), []);
//! let scenes = [0, 1, 2].map(|n| Scene::new("", 9.0, 9.0, vec![object.clone(); n]));
//! let examples = Examples { schema: &Schema::default(), scenes: &scenes, labels: &[true, false, false] };
//! let grammar = Grammar::new(pix2code::productions())?;
//! let outcome = Typed::new(&grammar, &grammar.uniform()).search(&examples, &Limits::default());
//! assert_eq!(outcome.candidates[0].program.to_string(), "(lambda (empty? $0))");
//! # Ok::<(), ostend_lang::TermError>(())
//! ```

mod bank;
mod code;
mod dialect;
mod enumerate;
mod grammar;
mod holes;
mod joins;
mod judge;
mod machine;
mod scenes;
mod search;
mod table;

pub use grammar::{Choice, Grammar};
pub use scenes::Scenes;
pub use search::{DEFAULT_BUDGET, Typed};
