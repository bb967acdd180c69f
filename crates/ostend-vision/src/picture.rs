//! Image files, decoded to what a viewer shows.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage};

use crate::error::reading;
use crate::{Error, Result, odd_tiff};

/// The most pixels that an image may have: above a 200-megapixel camera.
pub const MAX_PIXELS: u64 = 250_000_000;

/// Reads an image file; see [`decode_image`].
pub fn load_image(path: &Path) -> Result<RgbImage> {
    decode_image(&fs::read(path).map_err(reading(path))?, path)
}

/// Decodes an image by its content, turns it upright and fills its transparent parts. `path` names it in errors.
pub fn decode_image(bytes: &[u8], path: &Path) -> Result<RgbImage> {
    let fault = |what: &str| Error::input(format!("{} {what}", path.display()));
    let damaged = |cause: &str| fault(&format!("is cut off or damaged ({cause}); copy it again or remove it"));
    let undecodable =
        |cause: &dyn std::fmt::Display| fault(&format!("cannot be decoded ({cause}); save it as PNG or JPEG"));
    let check_size = |width: u64, height: u64| match width.saturating_mul(height) {
        0 => Err(damaged("it has no pixels")),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(fault(&format!(
            "is {width} x {height}, past the limit of {} million pixels; scale it down",
            MAX_PIXELS / 1_000_000
        ))),
    };
    if is_heic(bytes) {
        let size = heic_decoder::probe(bytes).map_err(|error| undecodable(&error))?;
        check_size(size.coded_width as u64, size.coded_height as u64)?;
        let image = heic_decoder::decode(bytes).and_then(|it| it.to_rgba8()).map_err(|error| undecodable(&error))?;
        return RgbaImage::from_raw(image.width as u32, image.height as u32, image.data)
            .map(flatten)
            .ok_or_else(|| damaged("pixels are missing"));
    }
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format
        .ok_or_else(|| fault("is not a PNG, JPEG, HEIC, WebP, BMP, GIF or TIFF image; convert it or remove it"))?;
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(_) | ImageError::Limits(_) => undecodable(&error),
        _ => damaged(error.to_string().trim()),
    };

    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = match reader.into_decoder() {
        Err(error) if format == ImageFormat::Tiff => {
            return odd_tiff::decode(bytes).map(DynamicImage::into_rgb8).ok_or_else(|| failed(error));
        }
        decoder => decoder.map_err(failed)?,
    };
    check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(damaged("the JPEG data stops before its end marker"));
    }
    // Viewers show a picture whose metadata is unreadable as it is stored.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    image.apply_orientation(orientation);
    Ok(if image.color().has_alpha() { flatten(image.into_rgba8()) } else { image.into_rgb8() })
}

/// Whether a file's first box names a brand of HEIF whose pictures are in HEVC.
fn is_heic(bytes: &[u8]) -> bool {
    let Some(([.., length], [b'f', b't', b'y', b'p', brands @ ..])) = bytes.split_first_chunk::<4>() else {
        return false;
    };
    brands
        .chunks_exact(4)
        .take(usize::from(*length / 4).saturating_sub(2))
        .any(|it| it.starts_with(b"hei") || it.starts_with(b"hev"))
}

/// Whether the markers lead to an end of image. The decoder fills a cut-off JPEG with gray and reports nothing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    while let Some(start) = rest.iter().position(|&byte| byte == 0xFF) {
        let skip = match rest[start + 1..] {
            [0xD9, ..] => return true,
            // Stuffing, restarts, the start of image and padding have no length.
            [0x00 | 0x01 | 0xD0..=0xD8 | 0xFF, ..] => 1,
            // A segment is skipped whole, as it may hold a thumbnail with an end marker of its own.
            [_, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return false,
        };
        rest = rest.get(start + skip..).unwrap_or_default();
    }
    false
}

/// Lays the image on white, or on another colour if white would hide part of it.
pub fn flatten(image: RgbaImage) -> RgbImage {
    let opaque = image.as_chunks::<4>().0.iter().fold(u8::MAX, |alpha, pixel| alpha & pixel[3]) == u8::MAX;
    let mut flat = RgbImage::new(image.width(), image.height());
    let pairs = flat.as_chunks_mut::<3>().0.iter_mut().zip(image.as_chunks::<4>().0);
    if opaque {
        pairs.for_each(|(out, &[r, g, b, _])| *out = [r, g, b]);
    } else {
        let matte = matte(&image);
        for (out, pixel) in pairs {
            let alpha = u32::from(pixel[3]);
            let blend = |c: usize| (u32::from(pixel[c]) * alpha + u32::from(matte[c]) * (255 - alpha) + 127) / 255;
            *out = std::array::from_fn(|c| blend(c) as u8);
        }
    }
    flat
}

/// The first of a few quiet colours that the fewest solid pixels resemble.
fn matte(image: &RgbaImage) -> [u8; 3] {
    const MATTES: [[u8; 3]; 4] = [[255; 3], [176; 3], [0; 3], [60, 90, 100]];
    let mut hidden = [0_usize; MATTES.len()];
    for pixel in image.pixels().filter(|pixel| pixel[3] >= 128) {
        for (count, matte) in hidden.iter_mut().zip(&MATTES) {
            *count += usize::from((0..3).all(|c| pixel[c].abs_diff(matte[c]) < 40));
        }
    }
    MATTES.into_iter().zip(hidden).min_by_key(|&(_, count)| count).map_or(MATTES[0], |(matte, _)| matte)
}
