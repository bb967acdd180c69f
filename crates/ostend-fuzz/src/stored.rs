//! The files that Ostend writes for itself, which people edit and disks damage.

use std::sync::LazyLock;

use ostend::{Control, Dataset, Definitions, Report, Rule};
use ostend_scene::{Attribute, Schema};
use ostend_vision::{Batch, Cache, Extractor, Input, RgbImage};

use crate::accepted;
use crate::notes::Notes;
use crate::random::Generator;
use crate::scenes::check_sound;

static SCENES: LazyLock<Dataset> = LazyLock::new(|| {
    let attributes = [("shape", ["circle", "square"]), ("color", ["red", "blue"])];
    let schema = Schema::new(attributes.map(|(name, values)| Attribute::categorical(name, values)).into());
    let scenes = (0..4).map(|seed| Generator::new(&schema, seed).scene(2)).collect();
    Dataset::detailed(schema, scenes).unwrap()
});

/// A rule that loads must be shown, run and written again.
pub(crate) fn rule(data: &[u8]) -> Option<()> {
    let (definitions, control) = (Definitions::default(), Control::new());
    let rule = accepted(Rule::from_json(str::from_utf8(data).ok()?, &definitions))?;
    println!("{}", rule.summary());
    assert_eq!(Rule::from_json(&rule.to_json().unwrap(), &definitions).unwrap().to_string(), rule.to_string());
    let predictions = accepted(rule.classify(&SCENES, &control))?;
    for (position, prediction) in predictions.iter().enumerate() {
        assert!((0.0..=1.0).contains(&prediction.probability), "{prediction:?}");
        prediction.label.iter().for_each(|label| _ = accepted(rule.why(&SCENES, position, label)));
    }
    accepted(rule.suggest(&SCENES, 2, &control));
    accepted(Report::new(&rule).to_html()).map(drop)
}

/// Notes that are read must be the same once they have been written and read again.
pub(crate) fn studio_notes(data: &[u8]) -> Option<()> {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, data).unwrap();
    let notes = accepted(Notes::read(&path))??;
    notes.write(&path).unwrap();
    let mut again = Notes::read(&path).unwrap().unwrap();
    // `serde_json` may read the last bits of an `f64` wrong.
    let close =
        |a: Option<f64>, b: Option<f64>| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-12 * a.abs().max(1.0));
    for (read, written) in [(again.point, notes.point), (again.point(), notes.point())] {
        assert!(close(read.threshold, written.threshold) && close(read.unsure, written.unsure));
    }
    again.point = notes.point;
    assert_eq!(format!("{again:?}"), format!("{notes:?}"));
    Some(())
}

/// An entry is used if it is sound, and else extracted again.
pub(crate) fn cache_entry(data: &[u8]) -> Option<()> {
    let (scratch, shapes) = (tempfile::tempdir().unwrap(), Extractor::open("shapes").unwrap());
    let (image, cache) = (scratch.path().join("a.bmp"), Cache::at(scratch.path()));
    RgbImage::new(2, 2).save(&image).unwrap();
    let extract =
        || Batch { cache: Some(&cache), ..Batch::default() }.extract(&shapes, &[Input::File(&image)]).unwrap();
    extract();
    let mut entry = cache.folder().to_owned();
    while entry.is_dir() {
        entry = entry.read_dir().unwrap().next().unwrap().unwrap().path();
    }
    std::fs::write(entry, data).unwrap();
    let found = extract();
    check_sound(&found.set);
    (found.cached == 1).then_some(())
}
