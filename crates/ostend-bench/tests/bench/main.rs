//! The generators and the tables.
#![allow(clippy::unwrap_used)]

mod curi;
mod relkp;
mod suites;
