//! From files to scenes.

mod batches;
mod dataset;
mod lesson;
mod loader;
mod memory;
mod named;
mod options;
mod pictures;

pub use batches::Batches;
pub use dataset::Dataset;
pub(crate) use lesson::Lesson;
pub use loader::Loader;
pub use named::{NamedObject, NamedValue};
pub use options::LoadOptions;
pub(crate) use pictures::{Kept, Picture};
