//! The rule language: typed λ-terms, their vocabularies, their meaning, and their three faces.
//!
//! Internal to Ostend: use the `ostend` crate. This crate may use `ostend-scene`.

pub mod relational;
