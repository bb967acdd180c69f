//! RelKP: Kandinsky figures, and relational concepts about them.

mod concept;
mod figure;
mod tasks;

pub use figure::{Figure, Look, schema};
pub use tasks::tasks;
