//! Suites as the network sees them.

use std::path::Path;

use image::imageops::thumbnail;
use ostend_neural::Image;
use ostend_neural::prototypical::{Modality, Stimulus};
use ostend_scene::{Content, ImageFile, Kind, Label, Object, ReadOptions, Reader, Scene, Schema, Suite, SuiteTask};
use rayon::prelude::*;

use crate::Result;

/// The side of the grid on which CURI's concepts place an object.
const GRID: usize = 8;
/// The height at which images are read.
const IMAGE_HEIGHT: u32 = 64;

pub(super) type Example = (Stimulus, bool);

/// Both of its sets have both labels.
pub(super) struct Task {
    pub name: String,
    pub support: Vec<Example>,
    pub query: Vec<Example>,
}

/// A training and a test suite, both of annotations or both of images.
pub struct Suites {
    pub(super) modality: Modality,
    pub(super) train: Vec<Task>,
    pub(super) test: Vec<Task>,
}

impl Suites {
    /// Reads two suites. Objects lose the attribute named `hidden`.
    pub fn read(train: &Path, test: &Path, hidden: Option<&str>) -> Result<Self> {
        let suites = [Suite::open(train)?, Suite::open(test)?];
        let reader = Reader::new(&ReadOptions::default())?;
        let mut schema = match reader.read(&suites[0].tasks[0].support)?.content {
            Content::Scenes { set, .. } => set.schema,
            Content::Images(_) => Schema::default(),
        };
        schema.attributes.retain(|attribute| Some(attribute.name.as_str()) != hidden);
        let task = |task: &SuiteTask| {
            let (support, query) = (read(&reader, &task.support, &schema)?, read(&reader, task.query()?, &schema)?);
            Ok(Task { name: task.name.clone(), support, query })
        };
        let [train, test] = suites.map(|suite| suite.tasks.par_iter().map(task).collect::<Result<Vec<_>>>());
        let (train, test) = (train?, test?);

        let examples = train.iter().chain(&test).flat_map(|task| task.support.iter().chain(&task.query));
        let scenes = examples.filter_map(|(stimulus, _)| match stimulus {
            Stimulus::Objects(objects) => Some(objects.len()),
            Stimulus::Image(_) => None,
        });
        let modality = match &train[0].support[0].0 {
            Stimulus::Image(image) => Modality::Images { width: image.width(), height: image.height() },
            Stimulus::Objects(_) => Modality::Objects { features: width(&schema), slots: scenes.max().unwrap_or(1) },
        };
        Ok(Self { modality, train, test })
    }
}

fn read(reader: &Reader, path: &Path, schema: &Schema) -> Result<Vec<Example>> {
    let (stimuli, labels): (Vec<_>, Vec<_>) = match reader.read_examples(path)?.content {
        Content::Scenes { set, .. } => {
            let set = set.conform(schema);
            let objects = |scene: &Scene| scene.objects.iter().map(|object| features(object, scene, schema)).collect();
            (set.scenes.iter().map(objects).map(Stimulus::Objects).collect(), set.labels)
        }
        Content::Images(files) => {
            (files.iter().map(pixels).collect::<Result<_>>()?, files.into_iter().map(|file| file.label).collect())
        }
    };
    if ![true, false].iter().all(|&truth| labels.contains(&Some(Label::Truth(truth)))) {
        return Err(ostend_scene::Error::new(path, "CURI-B needs positive and negative examples").into());
    }
    Ok(stimuli.into_iter().zip(labels.into_iter().map(|label| label == Some(Label::Truth(true)))).collect())
}

fn pixels(file: &ImageFile) -> Result<Stimulus> {
    let image = image::open(&file.path).map_err(|error| ostend_scene::Error::new(&file.path, error))?.into_rgb8();
    let width = (image.width() * IMAGE_HEIGHT).div_ceil(image.height());
    Ok(Stimulus::Image(Image::new(width, IMAGE_HEIGHT, thumbnail(&image, width, IMAGE_HEIGHT).into_raw())?))
}

fn width(schema: &Schema) -> usize {
    let blank = Object::new(Default::default(), []);
    features(&blank, &Scene::default(), schema).len()
}

/// The box, the grid cell of its centre, and each attribute: all that a rule could read.
fn features(object: &Object, scene: &Scene, schema: &Schema) -> Vec<f32> {
    let one_hot = |position: Option<usize>, length| (0..length).map(move |at| f32::from(position == Some(at)));
    let (bounds, (x, y)) = (object.bounds, object.bounds.centre());
    let (x, y) = (x / scene.width, y / scene.height);
    let mut features = vec![x, y, bounds.width() / scene.width, bounds.height() / scene.height];
    for share in [x, y] {
        features.extend(one_hot(Some(((share * GRID as f32) as usize).min(GRID - 1)), GRID));
    }
    for (at, attribute) in schema.attributes.iter().enumerate() {
        let value = object.value(at);
        match attribute.kind {
            Kind::Numeric => features.push(if value.is_missing() { 0.0 } else { value.as_f32().asinh() }),
            _ => features.extend(one_hot(value.position(), attribute.values.len())),
        }
    }
    features
}
