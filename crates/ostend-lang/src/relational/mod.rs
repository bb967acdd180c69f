//! The `relational` vocabulary: first-order formulas over the objects of a scene.
//!
//! ```
//! use ostend_lang::relational::{English, Environment};
//!
//! let text = "every x: class(x) = person -> some y: class(y) = helmet and overlaps(x, y)";
//! let rule = Environment::default().parse(text)?;
//! assert_eq!(rule.to_string(), text);
//! assert_eq!(English::default().rule(&rule), "Every person overlaps a helmet.");
//! assert_eq!(Environment::default().parse(&rule.to_term().to_string())?, rule);
//! # Ok::<(), ostend_lang::ParseError>(())
//! ```

mod binders;
mod decode;
mod definition;
mod encode;
pub(crate) mod english;
mod environment;
mod evidence;
mod feature;
mod formula;
mod interpreter;
mod layout;
mod limits;
mod matching;
mod parser;
mod percept;
mod prepared;
mod print;
mod quantity;
mod variables;
mod walk;
mod words;

pub use definition::{Argument, Call, Definition, Parameter, Predicate};
pub use encode::vocabulary;
pub use english::English;
pub use environment::Environment;
pub use evidence::{Evidence, NearMiss, Reason, Vacancy, evidence};
pub use feature::{Family, Feature, GRID, Row, Swapped, Values};
pub use formula::{Comparison, Cue, Formula, Quantifier, Range};
pub use interpreter::{constant, holds, holds_of, is_number};
pub use layout::{Fit, Layout, Places, Point, Pose};
pub use limits::{MAX_DEPTH, MAX_PAIRS, MAX_PLACES, MAX_POINTS, MAX_SIZE, MAX_STEPS, TooMuchWork};
pub use matching::matching;
pub use parser::{Candidate, Completions, Role};
pub use percept::Percept;
pub use prepared::Prepared;
pub use quantity::{Operator, Quantity, Statistic};
pub use variables::{MAX_LEVELS, Variable, Variables};
pub use walk::Names;
pub use words::{is_reserved, variable_name};

pub use crate::Name;
