use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat};
use ostend_base::Result;
use ostend_vision::drawing::draw;
use ostend_vision::{Finder, RgbImage, Shapes, decode_image};

use crate::{RED, assert_fails, disc, names};

fn drawing() -> RgbImage {
    draw(120, 80, [230; 3], &[disc((30.0, 40.0), 20.0, RED)])
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(bytes: &[u8]) -> Result<RgbImage> {
    decode_image(bytes, Path::new("a.png"))
}

fn described(bytes: &[u8]) -> Vec<String> {
    let (shapes, schema) = (Shapes::LATEST, Shapes::schema());
    shapes.extract(&decoded(bytes).unwrap()).unwrap().iter().map(|object| names(&schema, object).join(" ")).collect()
}

#[test]
fn every_format_reads_by_content_and_fails_when_cut_off() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    for format in [Png, Jpeg, WebP, Bmp, Gif, Tiff] {
        let bytes = encoded(drawing(), format);
        assert_eq!(described(&bytes), ["circle red large"], "{format:?}");
        assert_fails(decoded(&bytes[..bytes.len() * 2 / 3]), &["a.png", "cut off"]);
    }
    assert_fails(decoded(b"<html>"), &["a.png", "is not a PNG"]);
}

#[test]
fn a_white_shape_on_nothing_stays_visible() {
    let coverage = draw(80, 80, [0; 3], &[disc((40.0, 40.0), 20.0, [255; 3])]);
    let image = image::RgbaImage::from_fn(80, 80, |x, y| [255, 255, 255, coverage.get_pixel(x, y)[0]].into());
    assert_eq!(described(&encoded(image, ImageFormat::Png)), ["circle white large"]);
}

#[test]
fn exif_orientation_turns_the_image() {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    // One entry: orientation 6, a quarter turn clockwise.
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.encode_image(&drawing()).unwrap();
    let image = decoded(&bytes).unwrap();
    assert_eq!(image.dimensions(), (80, 120));
    assert!(image[(40, 30)][1] < 60 && image[(40, 90)][1] > 200);
}

#[test]
fn an_image_past_the_pixel_limit_is_refused_from_its_header() {
    let mut bytes = encoded(drawing(), ImageFormat::Bmp);
    bytes[18..26].copy_from_slice(&[30_000_u32.to_le_bytes(); 2].concat());
    assert_fails(decoded(&bytes), &["a.png", "30000 x 30000", "scale it down"]);
}

#[test]
fn a_phones_photo_and_a_tiff_of_a_palette_or_of_floats_are_shown_upright() {
    for (name, corner) in
        [("turned.heic", [255, 0, 0]), ("palette.tif", [255, 0, 0]), ("float.tif", [0; 3]), ("measured.tif", [0; 3])]
    {
        let bytes = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures").join(name)).unwrap();
        let image = decoded(&bytes).unwrap();
        // libheif shows that file a quarter turn to the left of the others.
        let image = if name == "turned.heic" { image::imageops::rotate90(&image) } else { image };
        let is_near = |place, colour: [u8; 3]| (0..3).all(|at| image[place][at].abs_diff(colour[at]) < 8);
        assert!(image.dimensions() == (64, 32) && is_near((5, 5), corner) && is_near((40, 25), [255; 3]), "{name}");
        (0..bytes.len()).for_each(|end| drop(decoded(&bytes[..end])));
    }
}
