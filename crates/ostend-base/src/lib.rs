//! What every part of Ostend shares: the one [`Error`], the [`Control`] of long work, and tables of [`options`].
//!
//! Internal to Ostend: use the `ostend` crate.

mod control;
mod error;
pub mod options;
mod sort;
pub mod words;

pub use control::{Control, Event, Progress};
pub use error::{Error, ErrorKind, Result};
pub use sort::{sort_by, sort_by_key};

/// Up to `count` items, evenly spaced.
pub fn evenly<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |step| &items[step * items.len() / count])
}
