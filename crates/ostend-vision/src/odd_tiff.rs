//! The TIFFs that the `image` crate refuses: those with a palette, and gray ones of floats or of wide or signed integers.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, RgbImage};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use crate::MAX_PIXELS;

const PALETTE: u16 = 3;
const BLACK_IS_ZERO: u16 = 1;

/// `None` if it is of neither kind, or is damaged.
pub(crate) fn decode(bytes: &[u8]) -> Option<DynamicImage> {
    let mut decoder = open(bytes)?;
    let (width, height) =
        decoder.dimensions().ok().filter(|&(a, b)| (1..=MAX_PIXELS).contains(&(u64::from(a) * u64::from(b))))?;
    if decoder.get_tag_unsigned(Tag::PhotometricInterpretation).ok() == Some(PALETTE) {
        return paletted(bytes, &decoder.get_tag_u16_vec(Tag::ColorMap).ok()?, (width, height)).map(Into::into);
    }
    let levels = match decoder
        .colortype()
        .ok()
        .filter(|it| matches!(it, tiff::ColorType::Gray(_)))
        .and(decoder.read_image().ok())?
    {
        DecodingResult::F32(values) => values,
        DecodingResult::F64(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::U32(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I32(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I16(values) => values.into_iter().map(f32::from).collect(),
        _ => return None,
    };
    // Levels from 0 to 1, or to 255, are taken as they are. Others are measurements, and their range is all that there is.
    let finite = levels.iter().filter(|it| it.is_finite());
    let (least, most) = finite.fold((f32::MAX, f32::MIN), |(least, most), &it| (least.min(it), most.max(it)));
    let usual = [1.0, 255.0].into_iter().find(|&white| least >= 0.0 && most <= white);
    let (black, white) = usual.map_or((least, most), |white| (0.0, white));
    let pixels = levels.into_iter().map(|it| (255.0 * (it - black) / (white - black)).round() as u8);
    GrayImage::from_raw(width, height, pixels.collect()).map(Into::into)
}

fn open(bytes: &[u8]) -> Option<Decoder<Cursor<&[u8]>>> {
    let mut limits = tiff::decoder::Limits::default();
    limits.decoding_buffer_size = 8 * MAX_PIXELS as usize;
    Some(Decoder::new(Cursor::new(bytes)).ok()?.with_limits(limits))
}

/// The decoder gives a palette's indices only if it is told that they are levels of gray.
fn paletted(bytes: &[u8], map: &[u16], (width, height): (u32, u32)) -> Option<RgbImage> {
    let is_little = bytes.starts_with(b"II");
    let short = |number: u16| if is_little { number.to_le_bytes() } else { number.to_be_bytes() };
    let one = if is_little { 1_u32.to_le_bytes() } else { 1_u32.to_be_bytes() };
    // A directory's entry is a tag, a type, a count and a value.
    let entry = [&short(Tag::PhotometricInterpretation.to_u16())[..], &short(3), &one, &short(PALETTE)].concat();
    let directory =
        bytes.get(4..8)?.try_into().ok().map(if is_little { u32::from_le_bytes } else { u32::from_be_bytes })? as usize;
    let end = directory + bytes.get(directory..)?.windows(entry.len()).position(|it| it == entry)? + entry.len();
    let gray = [&bytes[..end - 2], &short(BLACK_IS_ZERO), &bytes[end..]].concat();
    let mut decoder = open(&gray)?;
    let (tiff::ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(rows)) =
        (decoder.colortype().ok()?, decoder.read_image().ok()?)
    else {
        return None;
    };
    let (bits, colours) = (usize::from(bits), 1 << bits);
    let index = |row: &[u8], x: usize| usize::from(row[x * bits / 8]) >> (8 - bits - x * bits % 8) & (colours - 1);
    let indices = rows
        .chunks_exact((width as usize * bits).div_ceil(8))
        .flat_map(|row| (0..width as usize).map(move |x| index(row, x)));
    let map = map.get(..3 * colours)?;
    RgbImage::from_raw(
        width,
        height,
        indices.flat_map(|at| [0, 1, 2].map(|channel| (map[channel * colours + at] >> 8) as u8)).collect(),
    )
}
