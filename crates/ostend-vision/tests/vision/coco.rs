use ostend_neural::Detr;
use ostend_neural::hub::Hub;
use ostend_vision::drawing::draw;
use ostend_vision::open;

use crate::{disc, names};

#[test]
#[ignore = "downloads a model"]
fn coco_finds_an_orange_by_name_or_from_a_folder() {
    // The drawing in which PyTorch sees an orange, in the golden file of `ostend-neural`.
    let orange = [disc((110.0, 115.0), 70.0, [250, 140, 20]), disc((112.0, 60.0), 5.0, [70, 90, 20])];
    let image = draw(224, 224, [240, 240, 235], &orange);
    let folder = Hub::from_env().model(Detr::MODEL, &mut |_| {}).unwrap();
    let [by_name, from_folder] = ["coco", folder.to_str().unwrap()].map(|name| open(name).unwrap());
    assert_eq!(by_name.schema().attributes[0].values.len(), 80);
    assert_eq!(by_name.schema(), from_folder.schema());
    let objects = by_name.extract(&image).unwrap();
    assert_eq!(objects, from_folder.extract(&image).unwrap());
    let surest = objects.iter().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
    assert_eq!(names(&*by_name, surest), ["orange"]);
    assert!(surest.bounds.iou(&orange[0].bounds()) > 0.9, "{objects:?}");
}
