//! Perception: an image becomes [`Features`], which are cached, and those become a scene.
//!
//! Internal to Ostend: use the `ostend` crate. It knows pixels and no labels.

mod annotated;
mod batch;
mod cache;
pub mod demo;
mod digest;
pub mod drawing;
mod error;
pub mod evaluation;
mod extractor;
mod extractors;
mod features;
mod image;
mod odd_tiff;
mod picture;
mod resize;
pub mod sight;
mod stage;
mod thumbnail;
pub mod training;

pub use ::image::{RgbImage, RgbaImage};
pub use annotated::AnnotatedImages;
pub use batch::{Batch, Extraction, Input};
pub use cache::{Cache, CacheUsage};
pub use extractor::{Extractor, Finder, Identity};
pub use extractors::photos::{listed, objects_named};
pub use extractors::shapes::{Shapes, is_flat_drawing};
pub use extractors::{default_for, reopen};
pub use features::Features;
use ostend_base::{Error, Result};
pub use picture::{MAX_PIXELS, decode_image, flatten, load_image};
pub use stage::{Decoder, Encoder, Stage};
pub use thumbnail::thumbnail;

pub use self::image::Image;
