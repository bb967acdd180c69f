//! Tests of compression, training, model folders and revision.

#![allow(clippy::unwrap_used)]

mod compression;
mod folder;
mod revision;
mod training;
mod world;
