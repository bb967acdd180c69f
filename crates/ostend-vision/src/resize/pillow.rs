//! Pillow's anti-aliased filters.

use image::RgbImage;

/// The fractional bits of a weight.
const PRECISION: u32 = 22;
const HALF: i32 = 1 << (PRECISION - 1);

/// How far a filter reaches, and its weight at a distance.
type Filter = (f64, fn(f64) -> f64);

pub(crate) fn bicubic(image: &RgbImage, width: u32, height: u32) -> RgbImage {
    let catmull_rom = |distance: f64| match distance.abs() {
        near @ ..1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far @ ..2.0 => -0.5 * (((far - 5.0) * far + 8.0) * far - 4.0),
        _ => 0.0,
    };
    resized(image, width, height, (2.0, catmull_rom))
}

pub(crate) fn bilinear(image: &RgbImage, width: u32, height: u32) -> RgbImage {
    resized(image, width, height, (1.0, |distance| (1.0 - distance.abs()).max(0.0)))
}

/// First across, then down.
fn resized(image: &RgbImage, width: u32, height: u32, filter: Filter) -> RgbImage {
    let (across, mut narrow) = (taps(image.width(), width, filter), Vec::new());
    for row in image.as_raw().chunks(3 * image.width() as usize) {
        for (first, weights) in &across {
            let mut sums = [HALF; 3];
            for (pixel, weight) in row.as_chunks::<3>().0[*first..].iter().zip(weights) {
                (0..3).for_each(|channel| sums[channel] += i32::from(pixel[channel]) * weight);
            }
            narrow.extend(sums.map(level));
        }
    }
    let (mut resized, length) = (RgbImage::new(width, height), 3 * width as usize);
    for (row, (first, weights)) in resized.chunks_mut(length).zip(taps(image.height(), height, filter)) {
        let mut sums = vec![HALF; length];
        for (source, weight) in narrow[first * length..].chunks(length).zip(weights) {
            sums.iter_mut().zip(source).for_each(|(sum, &it)| *sum += i32::from(it) * weight);
        }
        row.iter_mut().zip(sums).for_each(|(it, sum)| *it = level(sum));
    }
    resized
}

fn level(sum: i32) -> u8 {
    (sum >> PRECISION).clamp(0, 255) as u8
}

/// For each new pixel of a line, the first old one that it draws on, and their weights.
fn taps(from: u32, to: u32, (support, weight): Filter) -> Vec<(usize, Vec<i32>)> {
    let step = f64::from(from) / f64::from(to);
    let reach = step.max(1.0);
    let each = |at: u32| {
        let centre = (f64::from(at) + 0.5) * step;
        let [first, end] = [-support, support].map(|side| ((centre + side * reach + 0.5) as u32).min(from));
        let weights = Vec::from_iter((first..end).map(|old| weight((f64::from(old) + 0.5 - centre) / reach)));
        let scale = f64::from(1 << PRECISION) / weights.iter().sum::<f64>();
        (first as usize, weights.iter().map(|it| (it * scale).round() as i32).collect())
    };
    (0..to).map(each).collect()
}
