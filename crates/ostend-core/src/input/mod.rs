//! From files to scenes.

mod batches;
mod dataset;
mod loader;
mod memory;
mod named;
mod pictures;

pub use batches::Batches;
pub use dataset::Dataset;
pub use loader::{LoadOptions, Loader};
pub use named::{NamedObject, NamedValue};
