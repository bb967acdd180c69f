//! Finds the programs that fit labelled scenes: a columnar engine for `relational`, and a typed one for any vocabulary.
//!
//! Internal to Ostend: use the `ostend` crate. This crate may use `ostend-scene` and `ostend-lang`, and knows no
//! files, images or networks. Its threads are those of the caller's `rayon` pool.

pub mod columnar;
mod engine;
mod limits;
pub mod named;
pub mod typed;
mod world;

pub use engine::{Candidate, Confusion, Examples, Outcome};
pub use limits::{Limits, Meter, StopReason};
pub use world::World;
