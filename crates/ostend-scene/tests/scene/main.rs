//! Reads files as users bring them, through the crate's public API.

mod annotations;
mod bad_annotations;
mod examples;
mod matching;
mod outlines;
mod stored;
mod support;
mod tables;
mod tags;
mod tools;
mod turned;
mod yolo;
