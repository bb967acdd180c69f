//! The `relational` vocabulary: first-order formulas over the objects of a scene.

mod definition;
mod formula;
mod geometry;
mod interpreter;
mod print;
mod variables;
mod walk;
mod words;

pub use definition::{Argument, Call, Definition, Meaning, Parameter, Predicate};
pub use formula::{Comparison, Formula, Quantifier, Quantity, Range, Variable};
pub use geometry::{GRID, LINE_TOLERANCE, Measure, NEAR, Relation, distance, most_on_a_line};
pub use interpreter::{holds, holds_of};
pub use walk::Names;
pub use words::{is_reserved, variable_name};

pub use crate::Name;
