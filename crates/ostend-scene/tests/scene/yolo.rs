//! YOLO as Ultralytics and Darknet write it.
#![expect(clippy::unwrap_used, reason = "test support")]

use ostend_scene::Input;

use crate::support::*;

/// Reads `input` among these files, where each that ends in `.png` is an image.
fn among(files: &[(&str, &str)], input: &str) -> Input {
    let scratch = Scratch::new();
    for (name, text) in files {
        if name.ends_with(".png") { scratch.images(&[name]) } else { drop(scratch.write(name, text)) }
    }
    read(&scratch.path(input)).unwrap()
}

fn lines(text: &str) -> Input {
    among(&[("classes.txt", "dog"), ("images/a.png", ""), ("labels/a.txt", text)], "")
}

const BOX: &str = "0 .5 .5 .4 .6";
const DOG: &str = "dog 60 20 140 80";

#[test]
fn a_score_a_track_id_and_key_points_leave_the_box_as_it_is() {
    let place = |at: u16| format!(" {} {}", 0.35 + f32::from(at * 7 % 10) * 0.03, 0.25 + f32::from(at) * 0.03);
    let [plain, marked, sure] = ["", " 2", " 0.9"].map(|mark| String::from_iter((0..17).map(|at| place(at) + mark)));
    for (points, count) in [("", 0), (&plain, 17), (&marked, 17), (&sure, 17), (" .4 .4 2 0 0 0", 1)] {
        for (end, score) in [("", 1.0), (" 0.8", 0.8), (" 7", 1.0), (" 0.8 1", 0.8), (" 0.8 12", 0.8)] {
            let input = lines(&format!("{BOX}{points}{end}"));
            let object = &set(&input).scenes[0].objects[0];
            assert_eq!((boxes(&input), object.score), (vec![DOG.to_owned()], score), "{points}{end}");
            assert_eq!(object.outline.as_ref().map_or(0, |it| it.points.len()), count, "{points}{end}");
        }
    }
}

#[test]
fn polygons_stay_polygons() {
    for corners in [3, 4, 5, 19, 20, 28] {
        let corner = |at: u16| (std::f32::consts::TAU * f32::from(at) / f32::from(corners)).sin_cos();
        let ring =
            String::from_iter((0..corners).map(corner).map(|(y, x)| format!(" {} {}", 0.4 + 0.1 * x, 0.4 + 0.1 * y)));
        for end in ["", " 0.8", " 0.8 3"] {
            let input = lines(&format!("0{ring}{end}"));
            assert_eq!(
                set(&input).scenes[0].objects[0].outline.as_ref().unwrap().polygon.len(),
                usize::from(corners),
                "{end}"
            );
        }
    }
    assert_eq!(boxes(&lines("0 .1 .1 .5 .1 .5 1\n0 .1 .1 .5 .1 .5 .5")), ["dog 20 10 100 100; dog 20 10 100 50"]);
}

#[test]
fn a_description_picks_its_own_splits_and_an_image_with_no_file_is_empty() {
    for splits in [
        "path: sets/pets\ntrain: images/train\nval: images/train",
        "path: sets/pets\ntrain: [../images/train]",
        "path: /elsewhere/pets\ntrain: sets/pets/images/train\nval: gone",
        "path: sets/pets\ntrain: list.txt",
    ] {
        let description = format!("{splits}\nnames: [dog]");
        let files = [
            ("pets.yaml", description.as_str()),
            ("sets/pets/list.txt", "./images/train/a.png\n./images/train/b.png"),
            ("sets/pets/images/train/a.png", ""),
            ("sets/pets/images/train/b.png", ""),
            ("sets/pets/labels/train/a.txt", BOX),
            ("sets/cars/labels/train/c.txt", BOX),
        ];
        assert_eq!(boxes(&among(&files, "pets.yaml")), [DOG, ""], "{splits}");
        assert_eq!(boxes(&among(&files, "sets/pets/labels/train"))[1], "", "{splits}");
    }
}

#[test]
fn names_come_from_the_nearest_file_that_is_about_the_labels() {
    let class = |files: &[(&str, &str)]| {
        values(
            &among(&[files, &[("set/labels/a.txt", "2 .5 .5 .4 .6"), ("other/labels/a.txt", "")]].concat(), "set"),
            "class",
        )
        .concat()
    };
    assert_eq!(class(&[("data.yaml", "names: [a, b, far]"), ("set/classes.txt", "a\nb\nnear")]), "near");
    assert_eq!(class(&[("set/classes.txt", "a\r\n\r\nthird\r\n\r\n")]), "third");
    assert_eq!(class(&[("set/Classes.TXT", "a\nb\nloud")]), "loud");
    assert_eq!(class(&[("set/data.yaml", "nc: 3")]), "2");
    let described = [
        ("a.yaml", "train: other/images\nnames: [a, b, wrong]"),
        ("b.yaml", "train: set/images\nnames: [a, b, right]"),
    ];
    assert_eq!(class(&described), "right");
}
