//! Learns a short readable rule from a few labelled images.

mod cache;
mod control;
mod error;

pub use cache::{Cache, CacheUsage};
pub use control::{Control, Event, Progress};
pub use error::{Error, ErrorKind, Result};
