//! Images that are in memory.

use std::path::Path;

use ostend_vision::{MAX_PIXELS, RgbImage, RgbaImage, decode_image, flatten};

use crate::{Error, Result};

/// A picture in memory, for [`Loader::read_images`](crate::Loader::read_images).
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) id: String,
    pub(super) pixels: RgbImage,
}

impl Image {
    /// From rows of red, green and blue bytes, the top row first. `id` names it in results.
    pub fn from_rgb(id: impl Into<String>, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let (id, area, given) = (id.into(), u64::from(width) * u64::from(height), bytes.len() as u64);
        if !(1..=MAX_PIXELS).contains(&area) {
            return Err(Error::input(format!("image {id} is {width} by {height}; give 1 to {MAX_PIXELS} pixels")));
        }
        match RgbImage::from_raw(width, height, bytes).filter(|_| given == 3 * area) {
            Some(pixels) => Ok(Self { id, pixels }),
            None => Err(Error::input(format!("image {id} has {given} bytes for {area} pixels; give three for each"))),
        }
    }

    /// The same with a fourth byte of opacity. It is laid on a background as a file would be.
    pub fn from_rgba(id: impl Into<String>, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let (id, area, given) = (id.into(), u64::from(width) * u64::from(height), bytes.len() as u64);
        match RgbaImage::from_raw(width, height, bytes).filter(|_| given / 4 == area && given % 4 == 0) {
            Some(pixels) => Self::from_rgb(id, width, height, flatten(pixels).into_raw()),
            None => Err(Error::input(format!("image {id} has {given} bytes for {area} pixels; give four for each"))),
        }
    }

    /// From the bytes of a PNG, JPEG, WebP, BMP, GIF or TIFF file. `id` names it in results.
    pub fn decode(id: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        let id = id.into();
        Ok(Self { pixels: decode_image(bytes, Path::new(&id))?, id })
    }
}
