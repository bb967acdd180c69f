use std::fs;
use std::path::{Path, PathBuf};

use ostend_library::{Model, Revision};

use crate::world::{RELATIONAL, TYPED, examples, task};

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn file(folder: &Path, start: &str) -> PathBuf {
    files(folder).into_iter().find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(start)).unwrap()
}

#[test]
fn a_saved_model_reads_back_with_its_revisions_and_leaves_no_old_files() {
    for (model, primitive) in [(&*RELATIONAL, "or"), (&*TYPED, "fold")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("network-notes.safetensors"), "the user's").unwrap();
        model.save(folder.path()).unwrap();
        let before = files(folder.path());
        let mut revised = Model::load(folder.path()).unwrap();
        assert_eq!(revised.summary().unwrap(), model.summary().unwrap());
        revised.revise(&Revision::Remove(primitive.into())).unwrap();
        revised.save(folder.path()).unwrap();
        let mut read = Model::load(folder.path()).unwrap();
        assert_eq!(read.summary().unwrap(), revised.summary().unwrap());
        read.undo().unwrap();
        read.save(folder.path()).unwrap();
        assert_eq!(files(folder.path()), before);
    }
}

#[test]
fn a_kill_before_the_manifest_is_replaced_leaves_the_old_model() {
    let [old, new] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    RELATIONAL.save(old.path()).unwrap();
    TYPED.save(new.path()).unwrap();
    for path in files(new.path()).iter().filter(|path| !path.ends_with("model.json")) {
        fs::copy(path, old.path().join(path.file_name().unwrap())).unwrap();
    }
    assert_eq!(Model::load(old.path()).unwrap().summary().unwrap(), RELATIONAL.summary().unwrap());
}

#[test]
fn damage_is_named() {
    type Damage = fn(Vec<u8>) -> Vec<u8>;
    let cases: [(&str, Damage, &str); 7] = [
        ("network-", |bytes| bytes[..bytes.len() / 2].to_vec(), "safetensors: damaged"),
        ("network-", |bytes| [&bytes[..bytes.len() - 1], &[!bytes[bytes.len() - 1]]].concat(), "safetensors: damaged"),
        ("scenes-", |_| Vec::new(), "jsonl: damaged"),
        ("model.json", |bytes| bytes[..200].to_vec(), "ends too early"),
        ("model.json", |bytes| replaced(bytes, "\"version\": 1", "\"version\": 2"), "install a newer Ostend"),
        ("model.json", |bytes| replaced(bytes, "\"scenes-", "\"../scenes-"), "not the name of one of a model's files"),
        ("model.json", |bytes| replaced(bytes, "= shiny", "= shny"), "entry 1"),
    ];
    for (start, damage, expected) in cases {
        let folder = tempfile::tempdir().unwrap();
        RELATIONAL.save(folder.path()).unwrap();
        let path = file(folder.path(), start);
        fs::write(&path, damage(fs::read(&path).unwrap())).unwrap();
        let error = Model::load(folder.path()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn replaced(bytes: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    String::from_utf8(bytes).unwrap().replace(old, new).into()
}

#[test]
fn another_program_s_model_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model.json"), r#"{"format": "layers-model"}"#).unwrap();
    assert!(RELATIONAL.save(folder.path()).unwrap_err().to_string().contains("not the file of an Ostend model"));
    assert_eq!(files(folder.path()).len(), 1);
}

#[test]
fn the_golden_folder_of_version_1_still_reads_and_is_written_the_same() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/model-v1");
    let (mut model, copy) = (Model::load(&golden).unwrap(), tempfile::tempdir().unwrap());
    model.save(copy.path()).unwrap();
    assert_eq!(
        fs::read_to_string(copy.path().join("model.json")).unwrap(),
        fs::read_to_string(golden.join("model.json")).unwrap()
    );
    let advice = model.advise(&examples(&task("every x: color(x) = red", 3, 0))).unwrap();
    assert!(advice.guide.is_some() && !model.background(model.schema(), &[]).is_empty());
    assert_eq!(advice.prior.entries.len(), 1);
    assert_eq!(model.undo().unwrap(), "add twins(x, y) = color(x) = color(y) and shape(x) = shape(y)");
}

#[test]
fn a_model_that_could_not_be_saved_whole_is_refused() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/model-v1");
    let (text, copy) = (fs::read_to_string(golden.join("model.json")).unwrap(), tempfile::tempdir().unwrap());
    Model::load(&golden).unwrap().save(copy.path()).unwrap();
    for (from, to, cause) in [
        ("\"false_positives\": 0", "\"false_positives\": 4294967295", "out of range"),
        ("5.557541", "1e39", "/rounds/0/description_length"),
        ("\"finish\"", "\"shape\"", "two attributes named"),
    ] {
        fs::write(copy.path().join("model.json"), text.replace(from, to)).unwrap();
        let error = Model::load(copy.path()).unwrap_err().to_string();
        assert!(error.contains("model.json") && error.contains(cause), "{error}");
    }
}
