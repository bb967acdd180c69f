//! The `ostend` command, run as a user runs it.

#![allow(clippy::unwrap_used)]

mod alien;
mod audit;
mod bad_input;
mod classify;
mod everyday;
mod extractor;
mod images;
mod inspection;
mod jobs;
mod learn;
mod lost_work;
#[cfg(unix)]
mod manual;
mod model;
mod operating_point;
mod orders;
mod papers;
mod paraphrase;
#[cfg(unix)]
mod photos;
mod pix2code;
mod process;
mod released;
mod report;
mod support;
