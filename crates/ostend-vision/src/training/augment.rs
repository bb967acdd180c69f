//! Random changes to a training image that keep what its objects are. Hue stays, since colour may be an attribute.

use image::RgbImage;
use ostend_neural::detector::{Example, Target};
use ostend_scene::{BoundingBox, Object};
use rand::Rng;
use rand_pcg::Pcg64;

use super::{Flip, Settings};
use crate::Result;
use crate::extractors::network::network_image;

/// The farthest that an image moves, as a share of the canvas.
const SHIFT: f32 = 0.08;

/// An object with less of its box on the canvas is no longer a target.
const VISIBLE: f32 = 0.3;

/// Where one axis of the image lands on the canvas: at `scale * x + offset`. A negative scale mirrors.
#[derive(Clone, Copy)]
struct Placement {
    scale: f32,
    offset: f32,
}

impl Placement {
    fn random(length: u32, canvas: u32, scale: f32, mirror: bool, random: &mut Pcg64) -> Self {
        let (length, canvas) = (length as f32 * scale, canvas as f32);
        let play = ((canvas - length).abs() / 2.0).max(SHIFT * canvas);
        let start = ((canvas - length) / 2.0 + random.random_range(-play..=play)).round();
        if mirror && random.random() {
            Self { scale: -scale, offset: start + length }
        } else {
            Self { scale, offset: start }
        }
    }

    fn span(self, from: f32, to: f32) -> (f32, f32) {
        let (from, to) = (self.scale * from + self.offset, self.scale * to + self.offset);
        (from.min(to), from.max(to))
    }

    /// For each canvas pixel on the image, the two pixels that it lies between and its share of the second.
    fn taps(self, length: u32, canvas: u32) -> Vec<Option<(usize, usize, f32)>> {
        let tap = |pixel: u32| {
            let source = (pixel as f32 + 0.5 - self.offset) / self.scale;
            let between = (source - 0.5).max(0.0);
            let first = between as usize;
            (0.0..length as f32)
                .contains(&source)
                .then(|| (first, (first + 1).min(length as usize - 1), between.fract()))
        };
        (0..canvas).map(tap).collect()
    }
}

/// The image mirrored, scaled and shifted on a canvas, in other light and with some noise.
pub fn augment(
    image: &RgbImage,
    objects: &[Object],
    (width, height): (u32, u32),
    settings: &Settings,
    random: &mut Pcg64,
) -> Result<Example> {
    // Scaling blurs, and the images to come will be sharp.
    let scale = if random.random_bool(0.25) { 1.0 } else { 1.0 + random.random_range(-settings.zoom..=settings.zoom) };
    let across = Placement::random(image.width(), width, scale, settings.flip != Flip::None, random);
    let down = Placement::random(image.height(), height, scale, settings.flip == Flip::Both, random);
    let mut canvas = place(image, (across, down), (width, height));
    relight(&mut canvas, random);

    let frame = BoundingBox::new(0.0, 0.0, width as f32, height as f32);
    let targets = objects.iter().filter_map(|Object { bounds, values, .. }| {
        let ((x0, x1), (y0, y1)) = (across.span(bounds.x0, bounds.x1), down.span(bounds.y0, bounds.y1));
        let moved = BoundingBox::new(x0, y0, x1, y1);
        let values = values.iter().map(|value| value.position()).collect();
        (moved.intersection(&frame) > VISIBLE * moved.area()).then_some(Target { bounds: [x0, y0, x1, y1], values })
    });
    Ok(Example { objects: targets.collect(), image: network_image(canvas)? })
}

fn place(image: &RgbImage, (across, down): (Placement, Placement), (width, height): (u32, u32)) -> RgbImage {
    let pixels = image.as_chunks::<3>().0;
    let row = |y: usize| &pixels[y * image.width() as usize..][..image.width() as usize];
    let border = [row(0), row(image.height() as usize - 1)].concat();
    let padding =
        std::array::from_fn(|c| (border.iter().map(|pixel| usize::from(pixel[c])).sum::<usize>() / border.len()) as u8);
    let mut canvas = RgbImage::from_pixel(width, height, image::Rgb(padding));
    let columns = across.taps(image.width(), width);
    for (line, tap) in canvas.as_chunks_mut::<3>().0.chunks_mut(width as usize).zip(down.taps(image.height(), height)) {
        let Some((above, below, lower)) = tap else { continue };
        let (above, below) = (row(above), row(below));
        for (pixel, &tap) in line.iter_mut().zip(&columns) {
            let Some((left, right, share)) = tap else { continue };
            let mix =
                |row: &[[u8; 3]], c: usize| f32::from(row[left][c]) * (1.0 - share) + f32::from(row[right][c]) * share;
            *pixel = std::array::from_fn(|c| (mix(above, c) * (1.0 - lower) + mix(below, c) * lower + 0.5) as u8);
        }
    }
    canvas
}

fn relight(image: &mut RgbImage, random: &mut Pcg64) {
    let (brightness, contrast): (f32, f32) = (random.random_range(0.85..1.15), random.random_range(0.85..1.15));
    let noise: f32 = random.random_range(-6.0_f32..8.0).max(0.0);
    let mut grain = vec![0_u8; image.len()];
    random.fill(grain.as_mut_slice());
    for (level, grain) in image.iter_mut().zip(grain) {
        let lit = ((f32::from(*level) - 128.0) * contrast + 128.0) * brightness;
        *level = (lit + noise * (f32::from(grain) / 127.5 - 1.0) + 0.5) as u8;
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_box_moves_with_its_pixels() {
        let image = RgbImage::from_fn(60, 40, |x, y| {
            image::Rgb([255 * u8::from((15..25).contains(&x) && (12..20).contains(&y)); 3])
        });
        for seed in 0..50 {
            let random = &mut Pcg64::seed_from_u64(seed);
            let scale = random.random_range(0.7..1.3);
            let (across, down) =
                (Placement::random(60, 64, scale, true, random), Placement::random(40, 48, scale, true, random));
            let canvas = place(&image, (across, down), (64, 48));
            let ((x0, x1), (y0, y1)) = (across.span(15.0, 25.0), down.span(12.0, 20.0));
            for (x, y, pixel) in canvas.enumerate_pixels() {
                let (x, y) = (x as f32 + 0.5, y as f32 + 0.5);
                let depth = (x - x0).min(x1 - x).min(y - y0).min(y1 - y);
                assert!(depth.abs() < 0.7 || pixel[0] == 255 * u8::from(depth > 0.0), "seed {seed} at {x}, {y}");
            }
        }
    }
}
