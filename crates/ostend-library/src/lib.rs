//! Wake-sleep: learns a library, weights and a recognition network from solved tasks, and lets a person revise them.
//!
//! Internal to Ostend: use the `ostend` crate.

pub mod compression;
