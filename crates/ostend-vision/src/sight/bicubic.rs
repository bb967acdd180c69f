//! Resizing as Pillow does it, rounding included. The models were trained on that, and one level's difference in some
//! pixels moves OWL-ViT's scores by a tenth.

use image::RgbImage;

/// The fractional bits of a weight.
const PRECISION: u32 = 22;
const HALF: i32 = 1 << (PRECISION - 1);

/// An anti-aliased copy at another size: first across, then down.
pub(super) fn bicubic(image: &RgbImage, width: u32, height: u32) -> RgbImage {
    let (across, mut narrow) = (taps(image.width(), width), Vec::new());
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
    for (row, (first, weights)) in resized.chunks_mut(length).zip(taps(image.height(), height)) {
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
fn taps(from: u32, to: u32) -> Vec<(usize, Vec<i32>)> {
    let step = f64::from(from) / f64::from(to);
    let reach = step.max(1.0);
    let catmull_rom = |distance: f64| match distance.abs() {
        near @ ..1.0 => (1.5 * near - 2.5) * near * near + 1.0,
        far @ ..2.0 => -0.5 * (((far - 5.0) * far + 8.0) * far - 4.0),
        _ => 0.0,
    };
    let each = |at: u32| {
        let centre = (f64::from(at) + 0.5) * step;
        let [first, end] = [-2.0, 2.0].map(|side| ((centre + side * reach + 0.5) as u32).min(from));
        let weights = Vec::from_iter((first..end).map(|old| catmull_rom((f64::from(old) + 0.5 - centre) / reach)));
        let scale = f64::from(1 << PRECISION) / weights.iter().sum::<f64>();
        (first as usize, weights.iter().map(|it| (it * scale).round() as i32).collect())
    };
    (0..to).map(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_pillows() {
        let image = RgbImage::from_fn(7, 2, |x, y| image::Rgb([((x * x * 37 + y * 101) % 256) as u8, 0, 255]));
        let reds = Vec::from_iter(bicubic(&image, 3, 4).pixels().map(|it| it[0]));
        assert_eq!(reds, [36, 94, 102, 66, 121, 99, 126, 173, 92, 156, 200, 89]);
        assert_eq!(bicubic(&image, 1, 1)[(0, 0)].0[1..], [0, 255]);
    }
}
