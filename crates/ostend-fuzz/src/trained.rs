//! The folders of trained models and extractors. Their large files carry checksums, so those of release 1 stand in.

use std::fs;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use ostend::{Control, Dataset, Label, LearnOptions, Model, learn};
use ostend_scene::Schema;
use ostend_vision::{Batch, Extractor, Input, RgbImage};
use tempfile::TempDir;

use crate::accepted;
use crate::random::Generator;
use crate::scenes::check_sound;

const RELEASED: [&str; 4] = ["extractor", "models/pix2code", "models/pix2code-revised", "models/revised"];

/// The files of all those folders together, and an image.
static FOLDER: LazyLock<Mutex<TempDir>> = LazyLock::new(|| {
    let scratch = tempfile::tempdir().unwrap();
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ostend-cli/tests/released");
    for file in RELEASED.iter().flat_map(|name| released.join(name).read_dir().unwrap()).map(Result::unwrap) {
        fs::copy(file.path(), scratch.path().join(file.file_name())).unwrap();
    }
    RgbImage::new(64, 1).save(scratch.path().join("a.bmp")).unwrap();
    Mutex::new(scratch)
});

/// Calls `read` on the folder, with `data` as the file of this name.
fn with_file<T>(name: &str, data: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = FOLDER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    fs::write(folder.path().join(name), data).unwrap();
    read(folder.path())
}

/// A model that loads must be shown, learnt with and taken back a step.
pub(crate) fn model(data: &[u8]) -> Option<()> {
    let mut model = with_file("model.json", data, |folder| accepted(Model::load(folder)))?;
    accepted(model.summary()).inspect(|summary| println!("{summary:?}"));
    accepted(model.plot());
    let schema = Schema::from(model.schema().clone());
    let scenes = (0..4).map(|seed| Generator::new(&schema, seed).scene(2)).collect();
    let labels = [true, true, false, false].map(Label::Truth);
    let examples = accepted(Dataset::detailed(schema, scenes))?.with_labels(labels).unwrap();
    let mut options = LearnOptions::default();
    (options.vocabulary, options.model, options.budget) = (model.vocabulary(), Some(model.clone()), Some(2000));
    accepted(learn(&examples, &options, &Control::new()));
    accepted(model.undo());
    Some(())
}

/// An extractor that opens must find sound objects.
pub(crate) fn extractor(data: &[u8]) -> Option<()> {
    with_file("extractor.json", data, |folder| {
        let extractor = accepted(Extractor::open(folder.to_str().unwrap()))?;
        check_sound(&Batch::default().extract(&extractor, &[Input::File(&folder.join("a.bmp"))]).unwrap().set);
        Some(())
    })
}
