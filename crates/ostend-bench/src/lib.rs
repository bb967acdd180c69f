//! The papers' data sets, their neural baseline and their tables.
//!
//! Internal to Ostend: use the `ostend` crate. This crate uses `ostend-scene` and `ostend-neural`.

pub mod baseline;
mod error;
pub mod generate;
pub mod reproduce;

pub use error::{Error, Result};
