//! Judgements on a whole image: its background, its grain, and whether it is a drawing at all.

use std::borrow::Cow;

use image::{RgbImage, imageops};

use super::color::{self, Color, Mean};

/// How far a pixel may be from a flat colour and still be it.
pub const FLAT: u32 = 20;
/// Larger images are scaled down to this side.
const WORKING_SIDE: u32 = 2048;

/// Pixel positions on a grid of at most 96 x 96.
fn grid(image: &RgbImage) -> impl Iterator<Item = (u32, u32)> {
    let line = |length: u32| (0..length).step_by(length.div_ceil(96).max(1) as usize);
    let (width, height) = image.dimensions();
    line(height).flat_map(move |y| line(width).map(move |x| (x, y)))
}

fn sample(image: &RgbImage) -> Vec<Color> {
    grid(image).map(|(x, y)| image[(x, y)].0).collect()
}

/// The most common colour.
fn dominant(colors: &[Color]) -> Color {
    let mut bins = vec![Mean::default(); 1 << 12];
    for &color in colors {
        bins[color.iter().fold(0, |bin, &channel| bin << 4 | usize::from(channel >> 4))].add(color);
    }
    let peak = bins.iter().max_by_key(|bin| bin.count).map(Mean::color).unwrap_or_default();
    // Noise spreads a colour over neighbouring bins.
    let mut mean = Mean::default();
    colors.iter().filter(|&&color| color::within(color, peak, FLAT)).for_each(|&color| mean.add(color));
    mean.color()
}

fn share(colors: &[Color], of: Color, distance: u32) -> f32 {
    colors.iter().filter(|&&color| color::within(color, of, distance)).count() as f32 / colors.len().max(1) as f32
}

/// The colour along the border, unless that is only a frame; else the most common one.
pub fn background(image: &RgbImage) -> Color {
    let (width, height) = image.dimensions();
    let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let columns = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
    let border: Vec<Color> = rows.chain(columns).map(|at| image[at].0).collect();
    let (outer, all) = (dominant(&border), sample(image));
    if share(&all, outer, FLAT) >= 0.12 { outer } else { dominant(&all) }
}

/// The image at a size to work on. Sensor noise or dithering is blurred away, if the typical pixel differs from its
/// neighbour.
pub fn working_copy(image: &RgbImage) -> Cow<'_, RgbImage> {
    let image = match image.width().max(image.height()).div_ceil(WORKING_SIDE) {
        1 => Cow::Borrowed(image),
        by => Cow::Owned(imageops::thumbnail(image, image.width().div_ceil(by), image.height().div_ceil(by))),
    };
    let step = |(x, y): (u32, u32)| color::distance(image[(x, y)].0, image[(x.saturating_sub(1), y)].0);
    let mut steps: Vec<f32> = grid(&image).map(step).collect();
    let middle = steps.len() / 2;
    let (_, &mut grain, _) = steps.select_nth_unstable_by(middle, f32::total_cmp);
    if grain < 9.0 { image } else { Cow::Owned(imageops::blur(image.as_ref(), (grain / 25.0).clamp(0.7, 2.0))) }
}

/// Whether an image is a few flat colours, rather than a photo or a shaded render.
pub fn is_flat_drawing(image: &RgbImage) -> bool {
    const MAX_COLORS: usize = 24;
    if image.is_empty() {
        return false;
    }
    let image = working_copy(image);
    let (width, height) = image.dimensions();
    // Edges blend colours in any drawing, so only pixels away from them count.
    let away_from_edges = |&(x, y): &(u32, u32)| {
        let (left, right) = (x.saturating_sub(2), (x + 2).min(width - 1));
        let (up, down) = (y.saturating_sub(2), (y + 2).min(height - 1));
        [(left, y), (right, y), (x, up), (x, down)].iter().all(|&at| color::within(image[at].0, image[(x, y)].0, FLAT))
    };
    let mut rest: Vec<Color> = grid(&image).filter(away_from_edges).map(|at| image[at].0).collect();
    let smooth = rest.len();
    if 5 * smooth < 2 * grid(&image).count() || share(&rest, background(&image), FLAT) < 0.15 {
        return false;
    }
    // A flat colour has its pixels at its centre; shading spreads them through its surroundings.
    let (mut central, mut foreground, mut central_foreground) = (0.0, 0.0, 0.0);
    for rank in 0..MAX_COLORS {
        let color = dominant(&rest);
        let count = share(&rest, color, FLAT / 2) * rest.len() as f32;
        central += count;
        rest.retain(|&other| !color::within(other, color, 2 * FLAT));
        match rank {
            0 => foreground = rest.len() as f32,
            _ => central_foreground += count,
        }
    }
    central >= 0.88 * smooth as f32 && central_foreground + 10.0 >= 0.65 * foreground && is_evenly_lit(&image)
}

/// Averaged over blocks, a drawing's background is one colour whatever its grain. A photo of a plain surface is not.
fn is_evenly_lit(image: &RgbImage) -> bool {
    let block = (image.width().min(image.height()) / 24).max(6);
    let blocks = sample(&imageops::thumbnail(image, image.width().div_ceil(block), image.height().div_ceil(block)));
    let ground = background(image);
    let near: Vec<Color> = blocks.into_iter().filter(|&it| color::within(it, ground, FLAT)).collect();
    let median: Color = std::array::from_fn(|channel| {
        let mut levels: Vec<u8> = near.iter().map(|it| it[channel]).collect();
        levels.sort_unstable();
        levels.get(levels.len() / 2).copied().unwrap_or_default()
    });
    share(&near, median, FLAT / 5) >= 0.7
}
