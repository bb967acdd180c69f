//! The generators and the tables.
#![allow(clippy::unwrap_used)]

mod baseline;
mod curi;
mod relkp;
mod suites;
mod tables;
