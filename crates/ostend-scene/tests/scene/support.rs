//! A scratch folder, and short ways to say what was read from it.
#![expect(clippy::unwrap_used, reason = "test support")]

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ostend_scene::{BoundingBox, Content, Input, Kind, ReadOptions, Reader, Result, SceneSet};

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

pub fn text(name: &str) -> String {
    fs::read_to_string(data(name)).unwrap()
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("scene").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes the headers of 200 x 100 PNGs, each with bytes of its own: nothing here decodes an image.
    pub fn images(&self, names: &[&str]) {
        for name in names {
            let mut hasher = DefaultHasher::new();
            name.hash(&mut hasher);
            let header = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\xc8\0\0\0\x64";
            self.write(name, [&header[..], &hasher.finish().to_le_bytes()].concat());
        }
    }
}

pub fn read(path: &Path) -> Result<Input> {
    Reader::default().read(path)
}

pub fn annotated_by(annotations: &Path) -> Reader {
    Reader::new(&ReadOptions { annotations: Some(annotations.to_owned()), ..ReadOptions::default() }).unwrap()
}

/// Reads `contents` as a file of this name.
pub fn read_file(name: &str, contents: impl AsRef<[u8]>) -> Result<Input> {
    read(&Scratch::new().write(name, contents))
}

pub fn set(input: &Input) -> &SceneSet {
    match &input.content {
        Content::Scenes { set, .. } => set,
        Content::Images(_) => panic!("read as images"),
    }
}

/// Each scene's objects, as `dog 10 20 50 60; ...`.
pub fn boxes(input: &Input) -> Vec<String> {
    let mut classes = values(input, "class").into_iter();
    let mut describe =
        |BoundingBox { x0, y0, x1, y1 }| format!("{} {x0} {y0} {x1} {y1}", classes.next().unwrap_or_default());
    let scenes = set(input).scenes.iter();
    scenes
        .map(|scene| scene.objects.iter().map(|object| describe(object.bounds)).collect::<Vec<_>>().join("; "))
        .collect()
}

/// Every object's value of one attribute; `-` where it is missing.
pub fn values(input: &Input, name: &str) -> Vec<String> {
    let SceneSet { schema, scenes, .. } = set(input);
    let at = schema.position(name).unwrap();
    let values = scenes.iter().flat_map(|scene| &scene.objects).map(|object| object.value(at));
    let spell = |value: ostend_scene::Value| match (value.position(), &schema.attributes[at]) {
        (None, _) => "-".to_owned(),
        (_, attribute) if attribute.kind == Kind::Numeric => value.as_f32().to_string(),
        (Some(position), attribute) => attribute.values[position].clone(),
    };
    values.map(spell).collect()
}

pub fn labels(input: &Input) -> Vec<String> {
    let labels: Vec<_> = match &input.content {
        Content::Scenes { set, .. } => set.labels.iter().collect(),
        Content::Images(images) => images.iter().map(|image| &image.label).collect(),
    };
    labels.into_iter().map(|label| label.as_ref().map_or("-".to_owned(), ToString::to_string)).collect()
}

/// How many faults were counted under the warnings that mention `words`.
pub fn warned(input: &Input, words: &str) -> usize {
    input.warnings.iter().filter(|warning| warning.what.contains(words)).map(|warning| warning.count).sum()
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
