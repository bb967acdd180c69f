//! Learns a short readable rule from a few labelled images.

mod cache;
mod control;
mod error;
mod generate;

pub use cache::{Cache, CacheUsage};
pub use control::{Control, Event, Progress};
pub use error::{Error, ErrorKind, Result};
pub use generate::{Benchmark, GenerateOptions, Generated, generate};
