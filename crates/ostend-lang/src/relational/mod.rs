//! The `relational` vocabulary: first-order formulas over the objects of a scene.

mod definition;
mod formula;
mod geometry;
mod variables;

pub use definition::{Argument, Call, Definition, Meaning, Predicate};
pub use formula::{Comparison, Formula, Name, Quantifier, Quantity, Range, Variable};
pub use geometry::{GRID, LINE_TOLERANCE, Measure, NEAR, Relation, distance, most_on_a_line};
