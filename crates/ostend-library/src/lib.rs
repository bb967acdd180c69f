//! Wake-sleep: learns a library, weights and a recognition network from solved tasks, and lets a person revise them.
//!
//! Internal to Ostend: use the `ostend` crate. A [`Model`] is trained on an [`Experience`], changed by a [`Revision`],
//! and kept in a folder. All of that is written once, against a grammar that each vocabulary implements.

mod abstraction;
pub mod compression;
mod dream;
mod experience;
mod frontier;
mod grammar;
mod knowledge;
mod library;
mod model;
mod negatives;
mod plot;
mod relational;
mod remote;
mod revision;
mod state;
mod store;
mod summary;
mod train;
mod turn;
mod typed;

pub use experience::{Experience, Task};
pub use model::{Advice, Model};
pub use negatives::{DEFAULT_K, RANDOM_K};
pub use remote::{Order, WorkerError, Workers};
pub use revision::{MAX_UNDO, Revised, Revision};
pub use state::Round;
pub use summary::{EntrySummary, Summary, WeightSummary};
pub use train::{Observer, Training};
pub use turn::Turn;
