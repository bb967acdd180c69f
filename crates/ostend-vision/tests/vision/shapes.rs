use image::{Rgb, RgbImage};
use ostend_vision::drawing::{draw, save_png};
use ostend_vision::{Extractor, Finder, Input, Shapes, default_for};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::drawings::CONDITIONS;
use crate::{RED, assert_fails, disc, names};

fn noise(width: u32, height: u32) -> RgbImage {
    let mut random = Pcg64::seed_from_u64(0);
    RgbImage::from_fn(width, height, |_, _| Rgb(random.random()))
}

#[test]
fn shapes_are_read_under_every_condition() {
    for condition in &CONDITIONS {
        let tally = condition.tally(0..12).unwrap();
        let least = if condition.name.contains("overlapping") { 0.75 } else { 0.9 };
        assert!(tally.right as f64 >= least * tally.drawn.max(tally.found) as f64, "{}: {tally:?}", condition.name);
        assert!(tally.flat + 1 >= tally.images, "{}: {tally:?}", condition.name);
    }
}

#[test]
fn size_is_a_share_of_the_image_at_any_resolution() {
    let (shapes, schema) = (Shapes::LATEST, Shapes::schema());
    for side in [100, 640, 2500] {
        let unit = side as f32;
        let discs = [disc((0.3 * unit, 0.3 * unit), 0.2 * unit, RED), disc((0.8 * unit, 0.8 * unit), 0.07 * unit, RED)];
        let objects = shapes.extract(&draw(side, side, [255; 3], &discs)).unwrap();
        let read: Vec<_> = objects.iter().map(|object| names(&schema, object)).collect();
        assert_eq!(read, [["circle", "red", "large"], ["circle", "red", "small"]]);
        assert!(objects[0].bounds.iou(&discs[0].bounds()) > 0.95);
    }
}

#[test]
fn blank_and_degenerate_images_have_no_stray_boxes() {
    assert_eq!(Shapes::LATEST.extract(&draw(50, 50, RED, &[])).unwrap(), []);
    for (width, height) in [(1, 1), (1, 90), (90, 2), (64, 64)] {
        for object in Shapes::LATEST.extract(&noise(width, height)).unwrap() {
            assert_eq!(object.bounds, object.bounds.clipped(width as f32, height as f32));
        }
    }
}

#[test]
fn the_default_is_shapes_for_flat_drawings_and_else_photos() {
    let folder = tempfile::tempdir().unwrap();
    let [drawing, photo] = ["drawing.png", "photo.png"].map(|name| folder.path().join(name));
    save_png(&draw(90, 90, [255; 3], &[disc((40.0, 40.0), 20.0, RED)]), &drawing).unwrap();
    save_png(&noise(90, 90), &photo).unwrap();
    assert_eq!(default_for(&[Input::File(&drawing)]).unwrap().name(), "shapes");
    assert_eq!(default_for(&[Input::File(&photo)]).unwrap().name(), "photos");
    let wall = ostend_vision::load_image(&crate::golden("../photos/bricks.jpg")).unwrap();
    for at in 0..4 {
        assert!(!ostend_vision::is_flat_drawing(
            &image::imageops::crop_imm(&wall, 61 * at, 37 * at, 224, 224).to_image()
        ));
    }
    assert_fails(Extractor::open("Shape"), &["did you mean `shapes`"]);
    assert_fails(Extractor::open(photo.to_str().unwrap()), &["photo.png", "not an extractor"]);
    assert_fails(Extractor::open(folder.path().to_str().unwrap()), &["extractor.json"]);
}
