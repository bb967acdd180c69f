use image::{Rgb, RgbImage};
use ostend_neural::Detr;
use ostend_neural::hub::Hub;
use ostend_scene::BoundingBox;
use ostend_vision::Extractor;

use crate::names;

#[test]
#[ignore = "downloads a model"]
fn coco_enlarges_a_small_image_and_agrees_with_pytorch_by_name_or_from_a_folder() {
    // PyTorch sees a frisbee in these very pixels at 640 a side, and an orange if they are not enlarged.
    let image = RgbImage::from_fn(224, 224, |x, y| {
        let within =
            |across: u32, down: u32, radius: u32| x.abs_diff(across).pow(2) + y.abs_diff(down).pow(2) <= radius.pow(2);
        Rgb(match (within(112, 60, 5), within(110, 115, 70)) {
            (true, _) => [70, 90, 20],
            (_, true) => [250, 140, 20],
            _ => [240, 240, 235],
        })
    });
    let folder = Hub::from_env().model(Detr::MODEL, &mut |_| Ok(())).unwrap();
    let [by_name, from_folder] = ["coco", folder.to_str().unwrap()].map(|name| Extractor::open(name).unwrap());
    assert_eq!(by_name.schema().attributes[0].values.len(), 80);
    assert_eq!(by_name.schema(), from_folder.schema());
    let objects = crate::objects(&by_name, &image).unwrap();
    assert_eq!(objects, crate::objects(&from_folder, &image).unwrap());
    let surest = objects.iter().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
    assert_eq!(names(by_name.schema(), surest), ["frisbee"]);
    assert!(surest.bounds.iou(&BoundingBox::new(40.3, 44.76, 181.22, 186.36)) > 0.99, "{objects:?}");
}
