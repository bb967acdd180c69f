//! Every network of Ostend, with its training, its weight files and its downloads.
//!
//! Internal to Ostend. This is the only crate that names `burn`, and it uses only `ostend-base`. Its API is plain
//! data with no generics, so that an edit elsewhere never recompiles tensor code.
//!
//! - [`Detr`] and [`ImageEncoder`] run pretrained models that [`hub`] downloads.
//! - [`pretrained`] has SigLIP, DINOv2 and OWL-ViT, which see any photo.
//! - [`detector`] trains and runs object detectors with any number of attributes.
//! - [`recognition`] maps a task's examples to weights that guide the search.
//! - [`prototypical`] is the neural baseline that rules are compared with.
//!
//! Networks run on the CPU, or on an NVIDIA GPU if the `cuda` feature is on.

mod backend;
pub mod detector;
mod detr;
mod encoder;
mod error;
#[cfg(any(test, feature = "cuda"))]
mod gpu;
pub mod hub;
mod image;
mod import;
#[cfg(not(feature = "cuda"))]
mod kernel;
mod layers;
mod optimiser;
mod parameters;
pub mod pretrained;
pub mod prototypical;
pub mod recognition;
mod resnet;
mod transformer;
mod weights;

pub use backend::{best, require_device};
pub use detr::Detr;
pub use encoder::ImageEncoder;
pub use error::{Error, Result};
pub use image::{Detection, Image};
