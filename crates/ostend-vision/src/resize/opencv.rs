//! OpenCV's `INTER_LINEAR`: between the four nearest pixels, with no smoothing.

use image::{Rgb, RgbImage};

/// The weight of a whole pixel.
const ONE: f32 = 2048.0;

pub(crate) fn bilinear(image: &RgbImage, width: u32, height: u32) -> RgbImage {
    let (across, down) = (taps(image.width(), width), taps(image.height(), height));
    RgbImage::from_fn(width, height, |x, y| {
        let level = |channel: usize| {
            let of_row =
                |row: u32| across[x as usize].map(|(column, weight)| i32::from(image[(column, row)][channel]) * weight);
            let parts = down[y as usize].map(|(row, weight)| (weight * (of_row(row).iter().sum::<i32>() >> 4)) >> 16);
            ((parts[0] + parts[1] + 2) >> 2) as u8
        };
        Rgb([0, 1, 2].map(level))
    })
}

/// For each new pixel of a line, two old ones and their weights.
fn taps(from: u32, to: u32) -> Vec<[(u32, i32); 2]> {
    let each = |at: u32| {
        let place = ((f64::from(at) + 0.5) * f64::from(from) / f64::from(to) - 0.5) as f32;
        let (first, share) = (place.floor(), place - place.floor());
        [(first, 1.0 - share), (first + 1.0, share)]
            .map(|(old, it)| ((old as u32).min(from - 1), (it * ONE).round_ties_even() as i32))
    };
    (0..to).map(each).collect()
}
