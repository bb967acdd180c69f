//! Resizing as each model's own library does it, rounding included. The models were trained on that, and one level's difference
//! in some pixels moves OWL-ViT's scores by a tenth.

pub(crate) mod opencv;
pub(crate) mod pillow;

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    #[test]
    fn levels_are_the_libraries() {
        let image = RgbImage::from_fn(7, 2, |x, y| Rgb([((x * x * 37 + y * 101) % 256) as u8, 0, 255]));
        let reds = |resized: RgbImage| Vec::from_iter(resized.pixels().map(|it| it[0]));
        assert_eq!(reds(pillow::bicubic(&image, 3, 4)), [36, 94, 102, 66, 121, 99, 126, 173, 92, 156, 200, 89]);
        assert_eq!(reds(pillow::bilinear(&image, 3, 4)), [48, 97, 103, 73, 119, 101, 124, 162, 96, 149, 183, 94]);
        assert_eq!(reds(opencv::bilinear(&image, 3, 4)), [24, 77, 122, 50, 102, 104, 100, 153, 70, 125, 178, 52]);
        assert_eq!(pillow::bicubic(&image, 1, 1)[(0, 0)].0[1..], [0, 255]);
    }
}
