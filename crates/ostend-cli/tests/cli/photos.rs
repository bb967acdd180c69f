//! Real photos, with the real models.

use image::{Rgb, RgbImage, imageops};

use crate::manual::follow;
use crate::support::{Sandbox, column};

fn photo(name: &str) -> RgbImage {
    image::open(format!("{}/../ostend-vision/tests/photos/{name}.jpg", env!("CARGO_MANIFEST_DIR"))).unwrap().into_rgb8()
}

/// The `at`th of many square parts of a photo.
fn part(name: &str, at: u32) -> RgbImage {
    let (whole, side) = (photo(name), 224);
    let (x, y) = (at * 61 % (whole.width() - side), at * 37 % (whole.height() - side));
    imageops::crop_imm(&whole, x, y, side, side).to_image()
}

/// A part of a wall with a jagged dark line at this place, 40 pixels long.
fn cracked(at: u32, (x, y): (u32, u32)) -> RgbImage {
    let mut wall = part("bricks", at);
    for (along, across) in (0..40).flat_map(|along| (0..4).map(move |across| (along, across))) {
        wall.put_pixel(x + along, y + (along % 14).abs_diff(7) + along / 2 + across, Rgb([10; 3]));
    }
    wall
}

fn save(sandbox: &Sandbox, folder: &str, images: impl IntoIterator<Item = RgbImage>) {
    std::fs::create_dir_all(sandbox.path(folder)).unwrap();
    images.into_iter().enumerate().for_each(|(at, it)| it.save(sandbox.path(&format!("{folder}/{at}.png"))).unwrap());
}

fn labels(sandbox: &Sandbox, input: &str) -> Vec<serde_json::Value> {
    column(&sandbox.succeeds(&format!("classify rule.json {input} --json")).lines(), "label")
}

#[test]
#[ignore = "downloads models"]
fn a_subject_with_a_name_gets_a_rule_in_words_that_can_be_corrected() {
    let sandbox = Sandbox::new();
    save(&sandbox, "pets/true", (0..6).map(|at| part("cat", at)));
    save(&sandbox, "pets/false", (0..6).map(|at| part("coffee", at)));
    save(&sandbox, "new", [part("cat", 9), part("coffee", 9)]);
    sandbox.write("pets/true/broken.jpg", "not a photo");
    let learnt = sandbox.succeeds("learn pets --out rule.json --json");
    let rule = learnt.json()["rule"].as_str().unwrap().to_owned();
    assert!(rule.starts_with("shows(") && rule.contains("cat"), "{rule}");
    assert!(learnt.err.contains("skipped: pets/true/broken.jpg"), "{}", learnt.err);
    assert_eq!(labels(&sandbox, "new"), [true, false]);
    sandbox.fails("classify rule.json pets/true --fail-on false", &["no answer"]);

    // Every photo is in the cache now, so other labels and everyday words need no model.
    let mut offline = sandbox.command("learn pets --out rule.json --forbid shows --forbid odd");
    let offline = offline.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", "none").output().unwrap();
    assert!(String::from_utf8(offline.stdout).unwrap().contains(r#"likeness("true")"#));
    let phrase = rule.split('"').nth(1).unwrap();
    let other = sandbox.succeeds(&format!("learn pets --out rule.json --forbid '{}' --json", phrase.to_uppercase()));
    assert!(!other.json()["rule"].as_str().unwrap().contains(&format!("\"{phrase}\"")));
    sandbox.succeeds(r#"rule 'shows("something hot to drink" over "a furry animal")' --out rule.json"#);
    assert_eq!(labels(&sandbox, "new"), [false, true]);
}

#[test]
#[ignore = "downloads models"]
fn the_guide_runs_and_odd_spots_are_boxed() {
    let sandbox = Sandbox::new();
    save(&sandbox, "tiles/true", (0..8).map(|at| cracked(at, (20 + 18 * at, 150 - 15 * at))));
    save(&sandbox, "tiles/false", (8..16).map(|at| part("bricks", at)));
    save(&sandbox, "unsorted", [cracked(20, (140, 30)), part("bricks", 21)]);
    save(&sandbox, "checked/true", [cracked(20, (140, 30))]);
    let ran = follow(&sandbox, include_str!("../../../../docs/how-to/photos.md"), &["--objects"]);
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    assert!(sandbox.path("sorted/true/0.png").exists() && sandbox.path("sorted/false/1.png").exists(), "{}", ran.out);

    let learnt = sandbox.succeeds("learn tiles --out rule.json --forbid shows --forbid likeness --json").json();
    assert!(learnt["rule"].as_str().unwrap().starts_with(r#"some x: odd(x, "false") > "#), "{learnt}");
    let why = sandbox.succeeds("classify rule.json unsorted/0.png --why").out;
    let (x, y) = why.split_once("odd spot at (").and_then(|it| it.1.split_once(')')?.0.split_once(", ")).unwrap();
    assert!((140..180).contains(&x.parse::<u32>().unwrap()) && (30..62).contains(&y.parse::<u32>().unwrap()), "{why}");
}

#[test]
#[ignore = "downloads models"]
fn labels_that_follow_brightness_get_a_warning() {
    let sandbox = Sandbox::new();
    save(&sandbox, "walls/true", (0..7).map(|at| imageops::brighten(&part("bricks", at), 50)));
    save(&sandbox, "walls/false", (7..14).map(|at| part("bricks", at)));
    let said = sandbox.succeeds("learn walls --out rule.json --forbid objects").out;
    assert!(said.contains("the photos' brightness alone") && !said.contains("size or shape"), "{said}");
}

#[test]
#[ignore = "downloads models"]
fn objects_by_name_can_be_counted() {
    let sandbox = Sandbox::new();
    let beside = |left: &str, right: &str| {
        let mut both = RgbImage::new(820, 260);
        [(left, 0), (right, 410)].into_iter().for_each(|(name, x)| imageops::replace(&mut both, &photo(name), x, 0));
        both
    };
    save(&sandbox, "new", [beside("cat", "cat"), beside("cat", "coffee")]);
    sandbox.succeeds("rule 'count(x: class(x) = cat) = 2' --objects 'cat, cup' --out rule.json");
    sandbox.write("first.json", sandbox.read("rule.json"));
    assert_eq!(labels(&sandbox, "new"), [true, false]);
    sandbox.succeeds(
        r#"rule 'some x: class(x) = cup and shows(x, "coffee" over "cat")' --from first.json --score-threshold 0.04 --out rule.json"#,
    );
    assert_eq!(labels(&sandbox, "new"), [false, true]);
}

#[test]
fn mistakes_are_named_before_any_model_is_needed() {
    let sandbox = Sandbox::new();
    save(&sandbox, "pets/true", [part("cat", 0)]);
    save(&sandbox, "pets/false", [part("coffee", 0)]);
    sandbox.write("bert/config.json", r#"{"model_type": "bert"}"#);
    sandbox.fails("learn pets --out rule.json --forbid likenes", &["did you mean `likeness`"]);
    sandbox.fails("learn pets --out rule.json --objects cat --extractor shapes", &["--objects", "leave out"]);
    sandbox.fails("learn pets --out rule.json --checkpoint bert", &["`bert` model", "SigLIP"]);
    sandbox.fails(r#"rule 'likeness("true")' --out rule.json"#, &["defined by examples", "--from"]);
    sandbox.succeeds("rule 'some x: class(x) = cat' --out rule.json");
    sandbox.fails("rule true --from rule.json --out rule.json", &["rule.json"]);
    sandbox.fails("classify rule.json pets", &["about objects", "--objects"]);

    let mut offline = sandbox.command("learn pets --out rule.json");
    offline.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", "none").env("OSTEND_MODELS_DIR", "models");
    let said = String::from_utf8(offline.output().unwrap().stderr).unwrap();
    assert!(said.contains("model.safetensors, tokenizer.json") && said.contains("models/google/siglip-base"), "{said}");
}

#[test]
#[ignore = "downloads models"]
fn good_photos_alone_find_a_crack_and_box_it() {
    let sandbox = Sandbox::new();
    save(&sandbox, "good", (0..10).map(|at| part("bricks", at)));
    save(&sandbox, "new", [cracked(20, (140, 30)), part("bricks", 21)]);
    sandbox.succeeds("learn good --inspect --out rule.json");
    let answers = sandbox.succeeds("classify rule.json new --why --json").lines();
    assert_eq!(column(&answers, "label"), [false, true]);
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|at| answers[0]["places"][0][at].as_i64().unwrap());
    assert!(left < 180 && right > 140 && top < 60 && bottom > 30, "{}", answers[0]);
}
