//! Scenes and images that never touch the disk.

use ostend::scene::{Attribute, BoundingBox, Object};
use ostend::{Control, ErrorKind, Image, Label, LearnOptions, LoadOptions, Loader, Rule, RuleOptions, learn};

use crate::{dataset, object, truths};

fn colors() -> Vec<Attribute> {
    vec![Attribute::categorical("color", ["red", "green", "blue"])]
}

#[test]
fn a_rule_is_learnt_from_scenes() {
    let pairs = (0..27).map(|index| [index % 3, index / 3 % 3]);
    let labels: Vec<bool> = pairs.clone().map(|[a, b]| a == b).collect();
    let scenes = dataset(colors(), pairs.map(|[a, b]| vec![object(&[a]), object(&[b])]).collect()).unwrap();
    let examples = scenes.with_labels(labels.iter().map(|&label| Label::Truth(label))).unwrap();
    let rule = learn(&examples, &LearnOptions::default(), &Control::new()).unwrap();
    assert_eq!(truths(&rule, &examples), labels);
}

#[test]
fn senseless_scenes_are_refused() {
    let with_box = |x1| Object { bounds: BoundingBox::new(5.0, 5.0, x1, 9.0), ..object(&[0]) };
    for (bad, cause) in [
        (with_box(f32::NAN), "not finite"),
        (with_box(1.0), "inverted"),
        (Object { score: 7.0, ..object(&[0]) }, "score"),
        (object(&[3]), "no value of `color`"),
        (object(&[0, 0]), "2 values"),
    ] {
        let error = dataset(colors(), vec![vec![], vec![bad]]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().starts_with("scene 1: object 0: ") && error.to_string().contains(cause), "{error}");
    }
    let error = dataset(colors(), vec![vec![]; 2]).unwrap().with_labels([Label::Truth(true)]).unwrap_err();
    assert!(error.to_string().contains("for 2 scenes"), "{error}");
}

/// A square of this colour on white.
fn square(id: &str, color: [u8; 3]) -> Image {
    let is_inside = |at: u32| (30..70).contains(&(at % 100)) && (30..70).contains(&(at / 100));
    Image::from_rgb(id, 100, 100, (0..10_000).flat_map(|at| if is_inside(at) { color } else { [255; 3] }).collect())
        .unwrap()
}

#[test]
fn images_are_classified_from_their_pixels() {
    let loader = Loader::new(&LoadOptions::default(), &Control::new()).unwrap();
    let scenes = loader.read_images(&[square("a", [220, 20, 20]), square("b", [20, 20, 220])]).unwrap();
    assert_eq!(scenes.scenes()[1].id, "b");
    let rule = Rule::parse("some x: red(x) and square(x)", &RuleOptions::for_dataset(&scenes)).unwrap();
    assert_eq!((truths(&rule, &scenes), rule.extractor()), (vec![true, false], Some("shapes")));

    assert!(Image::from_rgb("rgba", 2, 2, vec![0; 16]).unwrap_err().to_string().contains("three for each"));
    assert!(Image::decode("words", b"words").unwrap_err().to_string().contains("not a PNG"));
}
