//! The readers of annotations, examples and schemas.

use std::io::Cursor;
use std::path::Path;

use ostend_scene::{Content, Kind, ReadOptions, Reader, SceneReader, SceneSet, SceneWriter, Schema, SchemaFile};

use crate::accepted;
use crate::folder::Folder;

/// Reads the first of these files.
pub(crate) fn file(data: &[u8], names: &[&str]) -> Option<()> {
    read(&Reader::default(), &Folder::new(data, names)?.path().join(names[0]))
}

/// Reads the folder of these files.
pub(crate) fn folder(data: &[u8], names: &[&str]) -> Option<()> {
    read(&Reader::default(), Folder::new(data, names)?.path())
}

/// Reads a CSV of labels, whose images are matched to those of some annotations.
pub(crate) fn label_csv(data: &[u8]) -> Option<()> {
    let folder = Folder::new(data, &["labels.csv"])?;
    let annotations = Some(folder.write("instances.json", include_bytes!("../inputs/coco/seed-boxes")));
    let reader = Reader::new(&ReadOptions { annotations, ..ReadOptions::default() }).unwrap();
    let path = folder.path().join("labels.csv");
    accepted(reader.read_examples(&path));
    read(&reader, &path)
}

/// Reads a CSV of tags as the annotations of two images.
pub(crate) fn tag_csv(data: &[u8]) -> Option<()> {
    let folder = Folder::new(data, &["tags.csv"])?;
    let reader = accepted(Reader::new(&ReadOptions {
        annotations: Some(folder.path().join("tags.csv")),
        ..ReadOptions::default()
    }))?;
    read(&reader, &folder.write("labels.csv", b"image,label\na.jpg,1\nb.jpg,0"))
}

/// A schema must be written as it was read, and scenes restated in it.
pub(crate) fn schema(data: &[u8]) -> Option<()> {
    let folder = Folder::new(data, &["schema.json"])?;
    let path = folder.path().join("schema.json");
    let file = accepted(SchemaFile::read(&path))?;
    file.write(&path).unwrap();
    assert_eq!(SchemaFile::read(&path).unwrap(), file);
    let reader = Reader::new(&ReadOptions { schema: Some(path), ..ReadOptions::default() }).unwrap();
    read(&reader, &folder.write("scenes.jsonl", include_bytes!("../inputs/scene-file/seed-kinds")))
}

fn read(reader: &Reader, path: &Path) -> Option<()> {
    let input = accepted(reader.read(path))?;
    input.warnings.iter().for_each(|warning| println!("{warning}"));
    if let Content::Scenes { set, images } = input.content {
        assert_eq!((set.labels.len(), images.len()), (set.scenes.len(), set.scenes.len()));
        check_sound(&set);
        check_written(&set);
    }
    Some(())
}

/// What the rest of Ostend takes for granted.
pub(crate) fn check_sound(set: &SceneSet) {
    for scene in &set.scenes {
        assert!([scene.width, scene.height].iter().all(|side| side.is_finite() && *side > 0.0), "{scene:?}");
        for object in &scene.objects {
            let bounds = object.bounds;
            let is_box =
                bounds.edges().iter().all(|edge| edge.is_finite()) && bounds.x0 <= bounds.x1 && bounds.y0 <= bounds.y1;
            assert!(is_box || bounds.edges().iter().all(|edge| edge.is_nan()), "{object:?}");
            assert!(object.outline.iter().flat_map(|it| it.places()).all(|(x, y)| (x + y).is_finite()), "{object:?}");
            assert!((0.0..=1.0).contains(&object.score), "{object:?}");
            for (value, attribute) in object.values.iter().zip(&set.schema.attributes) {
                let is_listed = || value.position().is_some_and(|position| position < attribute.values.len());
                let is_sound = if attribute.kind == Kind::Numeric { value.as_f32().is_finite() } else { is_listed() };
                assert!(value.is_missing() || is_sound, "{value:?} of {attribute:?}");
            }
        }
    }
}

/// What `extract --json` writes of any input, the reader of scene files must take.
fn check_written(set: &SceneSet) {
    let mut writer = SceneWriter::new(Vec::new(), &set.schema);
    set.scenes.iter().zip(&set.labels).for_each(|(scene, label)| writer.write(scene, label.as_ref()).unwrap());
    let written = Cursor::new(writer.into_inner());
    let (again, _) = SceneReader::new(Path::new("written"), written, &Schema::default()).read_all().unwrap();
    let counts = |set: &SceneSet| set.scenes.iter().map(|scene| scene.objects.len()).collect::<Vec<_>>();
    assert_eq!(counts(&again), counts(set));
}
