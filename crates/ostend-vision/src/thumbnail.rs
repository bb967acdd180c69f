//! Small JPEG copies of images, for reports and the studio.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, imageops};

use crate::error::reading;
use crate::{Image, Result, load_image};

const QUALITY: u8 = 80;

/// An upright JPEG copy of an image file, whose longer side is at most `side` pixels.
pub fn thumbnail(path: &Path, side: u32) -> Result<Vec<u8>> {
    reduced(Cow::Owned(load_image(path)?), side, path)
}

impl Image {
    /// A JPEG copy whose longer side is at most `side` pixels.
    pub fn thumbnail(&self, side: u32) -> Result<Vec<u8>> {
        reduced(self.rgb()?, side, Path::new(self.id()))
    }
}

fn reduced(mut image: Cow<'_, RgbImage>, side: u32, path: &Path) -> Result<Vec<u8>> {
    let scale = side as f32 / image.width().max(image.height()) as f32;
    if scale < 1.0 {
        let scaled = |length: u32| ((length as f32 * scale).round() as u32).max(1);
        image = Cow::Owned(imageops::thumbnail(&*image, scaled(image.width()), scaled(image.height())));
    }
    let mut jpeg = Vec::new();
    let encoded = JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&*image);
    encoded.map_err(io::Error::other).map_err(reading(path))?;
    Ok(jpeg)
}
