//! Images as networks take them, and the objects in them.

use ostend_base::sort_by;

use crate::backend::{Compute, Tensor4, tensor};
use crate::error::{Result, require};

/// An 8-bit RGB image, already at the size that the network should see.
///
/// It has 1 to [`Self::MAX_PIXELS`] pixels, and three bytes for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    rgb: Vec<u8>,
}

impl Image {
    /// The most pixels that a network takes at once.
    pub const MAX_PIXELS: u64 = 2048 * 2048;
    /// The mean of each channel in ImageNet, which pretrained backbones expect to be taken away.
    pub const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
    /// The standard deviation of each channel in ImageNet.
    pub const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];

    /// Wraps rows of red, green and blue bytes, top row first.
    pub fn new(width: u32, height: u32, rgb: Vec<u8>) -> Result<Self> {
        let pixels = u64::from(width) * u64::from(height);
        require((1..=Self::MAX_PIXELS).contains(&pixels), || {
            format!("a network takes 1 to {} pixels, not {width} x {height}; choose another size", Self::MAX_PIXELS)
        })?;
        require(rgb.len() as u64 == 3 * pixels, || {
            format!("a {width} x {height} RGB image has {} bytes, not {}", 3 * pixels, rgb.len())
        })?;
        Ok(Self { width, height, rgb })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    pub(crate) fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// Width and height.
    pub(crate) fn extent(&self) -> [f32; 2] {
        [self.width as f32, self.height as f32]
    }

    /// The part of a box that lies on the image.
    pub(crate) fn clip(&self, bounds: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|side| bounds[side].clamp(0.0, self.extent()[side % 2]))
    }
}

/// Stacks one or more images of one size, normalised, as `[image, row, column, channel]`.
pub(crate) fn stack<B: Compute>(images: &[&Image]) -> Tensor4<B> {
    let (mean, deviation) = (Image::MEAN, Image::DEVIATION);
    let mut values = Vec::with_capacity(images.len() * images[0].rgb.len());
    for image in images {
        let normalise = |pixel: &[u8; 3]| -> [f32; 3] {
            std::array::from_fn(|c| f32::from(pixel[c]) * (1.0 / (255.0 * deviation[c])) - mean[c] / deviation[c])
        };
        values.extend(image.rgb.as_chunks().0.iter().flat_map(normalise));
    }
    tensor(values, [images.len(), images[0].height as usize, images[0].width as usize, 3])
}

/// An object that a network found.
#[derive(Debug, Clone, PartialEq)]
pub struct Detection {
    /// Left, top, right and bottom, in pixels of the image given.
    pub bounds: [f32; 4],
    /// Confidence that the object is there, from 0 to 1.
    pub score: f32,
    /// The most probable value of each attribute.
    pub values: Vec<usize>,
    /// The probability of each of those values.
    pub probabilities: Vec<f32>,
}

/// The detections that score at least `min_score`, best first.
pub(crate) fn best_first(mut found: Vec<Detection>, min_score: f32) -> Vec<Detection> {
    found.retain(|object| object.score >= min_score);
    sort_by(&mut found, |a, b| b.score.total_cmp(&a.score));
    found
}

/// An annotated object.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    /// Left, top, right and bottom, in pixels.
    pub bounds: [f32; 4],
    /// The value of each attribute, where it is known.
    pub values: Vec<Option<usize>>,
}

pub(crate) fn area([left, top, right, bottom]: [f32; 4]) -> f32 {
    (right - left).max(0.0) * (bottom - top).max(0.0)
}
