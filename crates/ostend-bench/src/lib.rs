//! The papers' data sets, their neural baseline and their tables, built on the public API.
//!
//! Internal to Ostend: use the `ostend` crate.

pub mod baseline;
pub mod generate;
pub mod reproduce;

use ostend_core::{Control, Error, ErrorKind, Result};
