//! The papers' data sets and experiments.
//!
//! Internal to Ostend: use the `ostend` crate.

pub mod generate;
