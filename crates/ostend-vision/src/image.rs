//! Images that are in memory.

use std::borrow::Cow;
use std::path::Path;

use image::{RgbImage, RgbaImage};

use crate::{Error, MAX_PIXELS, Result, decode_image, flatten};

/// A picture in memory.
#[derive(Clone, Debug)]
pub struct Image {
    id: String,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Pixels(RgbImage),
    File(Vec<u8>),
}

impl Image {
    /// From rows of red, green and blue bytes, the top row first. `id` names it in results.
    pub fn from_rgb(id: impl Into<String>, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let (id, area, given) = (id.into(), u64::from(width) * u64::from(height), bytes.len() as u64);
        if !(1..=MAX_PIXELS).contains(&area) {
            return Err(Error::input(format!("image {id} is {width} by {height}; give 1 to {MAX_PIXELS} pixels")));
        }
        match RgbImage::from_raw(width, height, bytes).filter(|_| given == 3 * area) {
            Some(pixels) => Ok(Self { id, content: Content::Pixels(pixels) }),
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
        Ok(Self { content: Content::Pixels(decode_image(bytes, Path::new(&id))?), id })
    }

    /// From the bytes of a file, which are decoded only if a stage asks for the pixels.
    pub fn undecoded(id: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { id: id.into(), content: Content::File(bytes) }
    }

    /// What names it in results and errors.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The bytes of its file, unless it was made of pixels.
    pub fn file(&self) -> Option<&[u8]> {
        if let Content::File(bytes) = &self.content { Some(bytes) } else { None }
    }

    /// Its width, its height, and its rows of red, green and blue bytes, as a viewer shows it.
    pub fn pixels(&self) -> Result<(u32, u32, Vec<u8>)> {
        self.rgb().map(|image| (image.width(), image.height(), image.into_owned().into_raw()))
    }

    pub(crate) fn rgb(&self) -> Result<Cow<'_, RgbImage>> {
        match &self.content {
            Content::Pixels(pixels) => Ok(Cow::Borrowed(pixels)),
            Content::File(bytes) => decode_image(bytes, Path::new(&self.id)).map(Cow::Owned),
        }
    }
}
