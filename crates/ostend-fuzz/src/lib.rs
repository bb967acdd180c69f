//! A fuzz target for each parser that Ostend has of its own.
//!
//! `scripts/fuzz` runs them under libFuzzer. `inputs/TARGET` holds a target's seeds, named `seed-*`, and each input
//! that once broke it; the tests run them all. Internal to Ostend; this crate may use any other.

#![allow(clippy::unwrap_used, reason = "a panic is how a target reports a fault")]

mod alien;
mod folder;
#[path = "../../ostend-studio/src/notes.rs"]
mod notes;
#[path = "../../ostend-lang/tests/lang/random.rs"]
mod random;
mod rules;
mod scenes;
mod stored;
mod trained;

/// Gives an input to a parser and uses what it accepts. `None` if the input was refused; a panic is a fault.
pub type Target = fn(&[u8]) -> Option<()>;

/// Every target, by the name of its folder of inputs.
pub const TARGETS: &[(&str, Target)] = &[
    ("alien-data", alien::experiment),
    ("alien-model", alien::model),
    ("alien-primitives", alien::primitives),
    ("alien-program", alien::program),
    ("alien-token", alien::token),
    ("cache-entry", stored::cache_entry),
    ("clevr", |data| scenes::file(data, &["scenes.json"])),
    ("coco", |data| scenes::file(data, &["instances.json"])),
    ("coco-results", |data| scenes::file(data, &["results.json", "instances.json"])),
    ("create-ml", |data| scenes::file(data, &["annotations.json"])),
    ("curi-concept", rules::curi_concept),
    ("cvat", |data| scenes::file(data, &["annotations.xml"])),
    ("extractor", trained::extractor),
    ("hugging-face", |data| scenes::folder(data, &["metadata.jsonl"])),
    ("kitti", |data| scenes::folder(data, &["label_2/a.txt", "label_2/b.txt"])),
    ("label-csv", scenes::label_csv),
    ("label-studio", |data| scenes::file(data, &["export"])),
    ("labelme", |data| scenes::folder(data, &["a.json", "b.json"])),
    ("model", trained::model),
    ("object-csv", |data| scenes::file(data, &["objects.csv", "classes.csv"])),
    ("pix2code", rules::pix2code),
    ("rule", rules::relational),
    ("rule-file", stored::rule),
    ("rule-term", rules::relational),
    ("scene-file", |data| scenes::file(data, &["scenes.jsonl"])),
    ("schema", scenes::schema),
    ("studio-notes", stored::studio_notes),
    ("tag-csv", scenes::tag_csv),
    ("task", |data| scenes::file(data, &["task.json", "schema.json"])),
    ("via", |data| scenes::file(data, &["export"])),
    ("voc", |data| scenes::folder(data, &["a.xml", "b.xml"])),
    ("yolo", |data| scenes::folder(data, &["labels/a.txt", "data.yaml", "classes.txt"])),
];

/// What a parser accepted. An error is printed, since that is code too; the script discards the output.
fn accepted<T>(result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.map_err(|error| println!("{error}")).ok()
}
