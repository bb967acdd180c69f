//! From images to scenes: the [`Extractor`] trait, its implementations and the extraction cache.
//!
//! Internal to Ostend: use the `ostend` crate. This crate uses `ostend-scene` and `ostend-neural`.

mod annotated;
mod batch;
mod cache;
mod clevr;
mod coco;
pub mod demo;
mod digest;
pub mod drawing;
mod error;
pub mod evaluation;
mod extractor;
mod network;
mod onnx;
mod open;
mod picture;
mod shapes;
mod thumbnail;
mod trained;
pub mod training;

pub use annotated::AnnotatedImages;
pub use batch::{Batch, Extraction, Progress, extract_image};
pub use cache::{CACHE_VARIABLE, Cache, CacheUsage};
pub use error::{Error, Result};
pub use extractor::{Extractor, Identity};
pub use image::{RgbImage, RgbaImage};
pub use open::{CHOICES, Reopened, open, open_default, reopen};
pub use picture::{MAX_PIXELS, decode_image, flatten, load_image};
pub use shapes::{Shapes, is_flat_drawing};
pub use thumbnail::{Thumbnail, thumbnail};
