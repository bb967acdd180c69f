//! From files to scenes.

mod batches;
mod dataset;
mod extractor;
mod image;
mod loader;
mod memory;

pub use batches::Batches;
pub use dataset::Dataset;
pub(crate) use dataset::{believed, check_object, check_schema};
pub use extractor::Extractor;
pub use image::Image;
pub use loader::{LoadOptions, Loader};
