use std::fs;
use std::path::Path;

use std::sync::atomic::Ordering::Relaxed;

use ostend_base::{Control, Event, Result};
use ostend_scene::{Attribute, Object, Scene, SceneSet, Schema, Value, write_scene_file};
use ostend_vision::drawing::{draw, save_png};
use ostend_vision::evaluation::evaluate;
use ostend_vision::training::{Earlier, Settings, Summary, train};
use ostend_vision::{AnnotatedImages, Batch, Extractor};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{BLUE, RED, assert_fails, disc, golden};

/// Images of two discs, red or blue, in a folder of their own.
fn discs(folder: &Path, count: usize, seed: u64) -> AnnotatedImages {
    let mut random = Pcg64::seed_from_u64(seed);
    let scene = |number| {
        let (path, colors) = (folder.join(format!("{seed}-{number}.png")), [(); 2].map(|()| random.random_range(0..2)));
        let shapes = [0, 1].map(|side| {
            let centre = (random.random_range(12.0..20.0) + 32.0 * side as f32, random.random_range(12.0..36.0));
            disc(centre, random.random_range(7.0..11.0), [RED, BLUE][colors[side]])
        });
        save_png(&draw(64, 48, [220; 3], &shapes), &path).unwrap();
        let objects = [0, 1].map(|side| Object::new(shapes[side].bounds(), [Value::named(colors[side])])).to_vec();
        (path, Scene::new(format!("{seed}-{number}.png"), 64.0, 48.0, objects))
    };
    let schema = Schema::new(vec![Attribute::categorical("color", ["red", "blue", "green"])]);
    AnnotatedImages { schema, images: (0..count).map(scene).collect() }
}

fn settings(epochs: u32, earlier: Earlier) -> Settings {
    let mut settings = Settings::default();
    (settings.epochs, settings.earlier) = (epochs, earlier);
    settings
}

fn run(images: &AnnotatedImages, settings: &Settings, folder: &Path) -> Result<Summary> {
    train(images, settings, folder, &Control::new())
}

#[test]
fn a_trained_extractor_reads_new_images() {
    let folder = tempfile::tempdir().unwrap();
    let (out, (control, warnings)) = (folder.path().join("out"), crate::listening());
    let summary = train(&discs(folder.path(), 64, 0), &settings(12, Earlier::Refuse), &out, &control);
    assert!(warnings.lock().unwrap().contains("no boxes, so left out: green"));
    assert!(fs::read_to_string(summary.unwrap().plot).unwrap().contains("<polyline"));
    let extractor = Extractor::open(out.to_str().unwrap()).unwrap();
    let scores = evaluate(&extractor, &discs(folder.path(), 20, 1), &Batch::default()).unwrap();
    assert!(scores.ap50 > Some(90.0) && scores.all_right > Some(90.0), "{scores:?}");

    fs::copy(golden("extractor-v1.json"), out.join("extractor.json")).unwrap();
    assert!(crate::reopen(extractor.identity()).is_ok());
    let manifest = fs::read_to_string(golden("extractor-v1.json")).unwrap();
    for (from, to, message) in [
        ("\"size\": 64", "\"size\": 96", "has changed"),
        ("\"version\": 1", "\"version\": 2", "version 2"),
        ("\"red\", ", "", "do not suit"),
        ("\"red\"", "\"blue\"", "extractor.json: the schema lists `blue` twice"),
        ("0.4", "1e39", "`threshold` must be"),
    ] {
        fs::write(out.join("extractor.json"), manifest.replace(from, to)).unwrap();
        assert_fails(crate::reopen(extractor.identity()), &[message]);
    }
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let images = discs(folder.path(), 16, 0);
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path().join(name));
    run(&images, &settings(3, Earlier::Refuse), &whole).unwrap();
    let control = Control::new();
    let cancel = control.flag().clone();
    let control = control.on_event(move |event| _ = cancel.fetch_or(matches!(event, Event::Note(_)), Relaxed));
    assert_fails(train(&images, &settings(3, Earlier::Refuse), &broken, &control), &["interrupted"]);
    assert!(Extractor::open(broken.to_str().unwrap()).is_ok());

    assert_fails(run(&images, &settings(3, Earlier::Refuse), &broken), &["--resume", "--overwrite"]);
    let mut resume = settings(3, Earlier::Resume);
    assert_fails(run(&discs(folder.path(), 16, 1), &resume, &broken), &["other annotations"]);
    run(&images, &resume, &broken).unwrap();
    let weights = |folder: &Path| fs::read(folder.join("weights.safetensors")).unwrap();
    assert!(weights(&whole) == weights(&broken));
    resume.seed = 1;
    assert_fails(run(&images, &resume, &broken), &["--seed 0"]);
}

#[test]
fn held_out_images_choose_the_threshold_and_teach_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, held, list] = ["plain", "held", "list.txt"].map(|name| folder.path().join(name));
    let (mut images, mut settings) = (discs(folder.path(), 32, 0), settings(12, Earlier::Refuse));
    let usual = run(&images, &settings, &plain).unwrap();
    // Their discs are too faint to score as the others do.
    for (path, scene) in discs(folder.path(), 8, 1).images {
        let mut faint = ostend_vision::load_image(&path).unwrap();
        faint.iter_mut().for_each(|level| *level = 147 + *level / 3);
        save_png(&faint, &path).unwrap();
        images.images.push((path, scene));
    }
    settings.hold_out = Some(list.clone());
    fs::write(&list, "9-9").unwrap();
    assert_fails(run(&images, &settings, &held), &["list.txt", "names no image"]);
    fs::write(&list, (0..8).map(|number| format!("1-{number}\n")).collect::<String>()).unwrap();
    let summary = run(&images, &settings, &held).unwrap();
    assert_eq!((summary.images, &summary.losses), (32, &usual.losses));
    assert!(summary.threshold < usual.threshold, "{summary:?} {usual:?}");
}

#[test]
fn bad_data_is_reported_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let (out, mut plain) = (folder.path().join("out"), Settings::default());
    assert_fails(run(&discs(folder.path(), 3, 0), &plain, &out), &["too few images"]);
    let images = discs(folder.path(), 10, 0);
    fs::write(&images.images[7].0, "").unwrap();
    assert_fails(run(&images, &plain, &out), &["0-7.png"]);
    plain.attributes = vec!["colour".into()];
    assert_fails(run(&images, &plain, &out), &["no attribute `colour`", "color"]);
    assert!(!out.exists());
}

#[test]
fn several_inputs_merge_by_name_and_a_list_picks_images() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [["red", "blue"], ["pink", "red"]].map(|colors| {
        let scenes = discs(folder.path(), 6, colors[0].len() as u64).images.into_iter().map(|(_, scene)| scene);
        let schema = Schema::new(vec![Attribute::categorical("color", colors)]);
        let path = folder.path().join(colors[0]).with_extension("jsonl");
        write_scene_file(&path, &SceneSet { schema, scenes: scenes.collect(), labels: vec![None; 6] }).unwrap();
        path
    });
    let all = AnnotatedImages::read(&inputs, None, None, &Control::new()).unwrap();
    let mut colors = all.schema.attributes[0].values.clone();
    colors.sort();
    assert_eq!((all.images.len(), colors.join(" ")), (12, "blue pink red".into()));
    let list = folder.path().join("list.txt");
    fs::write(&list, "3-1\r\nphotos\\4-2.PNG\r\n\r\n").unwrap();
    let some = AnnotatedImages::read(&inputs, None, Some(&list), &Control::new()).unwrap();
    assert_eq!(some.images.iter().map(|(_, scene)| &scene.id).collect::<Vec<_>>(), ["3-1.png", "4-2.png"]);
}
