//! RelKP: Kandinsky figures, and relational concepts about them.

mod figure;

pub use figure::{Figure, Look, schema};
