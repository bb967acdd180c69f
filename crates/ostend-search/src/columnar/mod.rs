//! The columnar engine: bit-parallel search over the `relational` vocabulary.

mod prior;
mod symbol;

pub use prior::{Costs, Entry, Prior};
pub use symbol::{Symbol, symbols};
