use std::fs;
use std::path::{Path, PathBuf};

use ostend_base::Result;
use ostend_scene::{Attribute, BoundingBox, Object, Schema, Value};
use ostend_vision::drawing::{draw, save_png};
use ostend_vision::{Batch, Cache, Extraction, Extractor, Finder, Identity, Input, RgbImage};

use crate::{RED, assert_fails, golden};

/// Finds one object as large as the image.
struct Whole;

impl Finder for Whole {
    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        let bounds = BoundingBox::new(0.0, 0.0, image.width() as f32, image.height() as f32);
        Ok(vec![Object::new(bounds, [Value::named(1), Value::MISSING]).with_score(0.5)])
    }
}

fn whole(fingerprint: &str) -> Extractor {
    let attributes = ["front", "back"].map(|name| Attribute::categorical(name, ["red", "blue"]));
    Extractor::of(Identity::new("whole", fingerprint.into()), Schema::new(attributes.into()), 0.0, Box::new(Whole))
}

fn images(folder: &Path, count: u32) -> Vec<PathBuf> {
    let save = |number| {
        let path = folder.join(format!("{number}.png"));
        save_png(&draw(8 + number, 6, RED, &[]), &path).unwrap();
        path
    };
    (0..count).map(save).collect()
}

fn files(paths: &[PathBuf]) -> Vec<Input<'_>> {
    paths.iter().map(|path| Input::File(path)).collect()
}

fn extract(cache: &Cache, fingerprint: &str, paths: &[PathBuf]) -> Extraction {
    Batch { cache: Some(cache), ..Batch::default() }.extract(&whole(fingerprint), &files(paths)).unwrap()
}

fn only_file(path: &Path) -> PathBuf {
    fs::read_dir(path).map_or(path.to_owned(), |mut entries| only_file(&entries.next().unwrap().unwrap().path()))
}

#[test]
fn entries_follow_content_and_extractor_but_not_names() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, paths) = (Cache::at(folder.path()), images(folder.path(), 3));
    let first = extract(&cache, "a", &paths);
    assert_eq!(extract(&cache, "a", &paths), Extraction { cached: 3, ..first.clone() });
    assert_eq!((first.cached, extract(&cache, "b", &paths).cached), (0, 0));

    fs::copy(&paths[2], &paths[0]).unwrap();
    save_png(&draw(40, 6, RED, &[]), &paths[1]).unwrap();
    let changed = extract(&cache, "a", &paths);
    assert_eq!((changed.cached, changed.set.scenes[0].width, changed.set.scenes[1].width), (2, 10.0, 40.0));
    assert_eq!(changed.set.scenes[0].id, first.set.scenes[0].id);

    assert_eq!((cache.clear().unwrap().entries, cache.usage().unwrap().entries), (7, 0));
    assert!(paths[0].exists());
}

#[test]
fn an_entry_matches_the_golden_file_and_a_damaged_one_is_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, paths) = (Cache::at(folder.path()), images(folder.path(), 1));
    let first = extract(&cache, "a", &paths);
    let entry = only_file(cache.folder());
    let text = fs::read_to_string(&entry).unwrap();
    assert_eq!(text, fs::read_to_string(golden("cache-entry-v1.json")).unwrap().trim_end());
    for damaged in [&text[..20], "", &text.replace("\"version\":1", "\"version\":2")] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(extract(&cache, "a", &paths), first);
    }
}

#[test]
fn writers_and_a_clearer_can_share_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, paths) = (Cache::at(folder.path()), images(folder.path(), 20));
    let expected = Batch::default().extract(&whole("a"), &files(&paths)).unwrap().set.scenes;
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| assert_eq!(extract(&cache, "a", &paths).set.scenes, expected)));
        }
        (0..5).for_each(|_| drop(cache.clear()));
    });
}

#[test]
fn an_unwritable_cache_is_reported_and_the_first_bad_image_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let paths = images(folder.path(), 6);
    let ((control, warnings), cache) = (crate::listening(), Cache::at(&paths[0]));
    let batch = Batch { cache: Some(&cache), control, ..Batch::default() };
    assert_eq!(batch.extract(&whole("a"), &files(&paths)).unwrap().set.scenes.len(), 6);
    assert!(warnings.lock().unwrap().contains("cannot write to the cache"));
    let cancelled = Batch::default();
    cancelled.control.cancel();
    assert_fails(cancelled.extract(&whole("a"), &files(&paths)), &["interrupted"]);
    paths[3..].iter().for_each(|path| fs::write(path, "text").unwrap());
    assert_fails(Batch::default().extract(&whole("a"), &files(&paths)), &["3.png"]);
}
