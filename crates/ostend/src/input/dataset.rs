//! Scenes with their schema, labels and images.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ostend_scene::{Kind, Label, MAX_ATTRIBUTES, Object, Scene, SceneSet, SceneWriter, Schema};

use crate::{Error, Extractor, Result};

/// The score from which to believe a box, where neither an extractor nor examples say better.
const USUAL_THRESHOLD: f32 = 0.5;

/// Scenes that share a schema, each perhaps with a label and an image.
///
/// [`Loader`](crate::Loader) reads one from files; [`Dataset::new`] makes one in memory.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    pub(crate) set: SceneSet,
    pub(crate) images: Images,
    pub(crate) extractor: Option<Extractor>,
    /// The file or folder that it was read from.
    pub(crate) origin: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Images {
    #[default]
    None,
    Listed(Vec<Option<PathBuf>>),
    /// Ids may be paths, from this folder or the current one. They are tried only when asked for, as few ever are.
    ById(PathBuf),
}

impl Dataset {
    /// Unlabelled scenes whose values refer to `schema`. Fails if a box, a score or a value makes no sense.
    pub fn new(schema: Schema, scenes: Vec<Scene>) -> Result<Self> {
        check_schema(&schema).map_err(Error::input)?;
        for (index, scene) in scenes.iter().enumerate() {
            check_scene(&schema, scene).map_err(|cause| Error::input(format!("scene {index}: {cause}")))?;
        }
        Ok(Self { set: SceneSet { labels: vec![None; scenes.len()], schema, scenes }, ..Self::default() })
    }

    /// These scenes with one label, or `None`, for each.
    pub fn with_labels(mut self, labels: impl IntoIterator<Item = impl Into<Option<Label>>>) -> Result<Self> {
        self.set.labels = self.one_for_each("labels", labels.into_iter().map(Into::into).collect())?;
        Ok(self)
    }

    /// These scenes with one image file, or `None`, for each; reports show them.
    pub fn with_images(mut self, images: Vec<Option<PathBuf>>) -> Result<Self> {
        self.images = Images::Listed(self.one_for_each("images", images)?);
        Ok(self)
    }

    /// Records the extractor that found these scenes, so that a rule learnt from them can run on images.
    #[must_use]
    pub fn with_extractor(self, extractor: Extractor) -> Self {
        Self { extractor: Some(extractor), ..self }
    }

    fn one_for_each<T>(&self, what: &str, items: Vec<T>) -> Result<Vec<T>> {
        if items.len() == self.len() {
            return Ok(items);
        }
        Err(Error::input(format!("there are {} {what} for {} scenes; give one for each", items.len(), self.len())))
    }

    /// The scenes at these positions, in that order.
    ///
    /// # Panics
    /// If a position is past the end.
    #[must_use]
    pub fn select(&self, positions: &[usize]) -> Self {
        fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
            positions.iter().map(|&position| items[position].clone()).collect()
        }
        let (scenes, labels) = (pick(self.scenes(), positions), pick(self.labels(), positions));
        let images = match &self.images {
            Images::Listed(images) => Images::Listed(pick(images, positions)),
            other => other.clone(),
        };
        let set = SceneSet { schema: self.schema().clone(), scenes, labels };
        Self { set, images, extractor: self.extractor.clone(), origin: self.origin.clone() }
    }

    /// Adds another's scenes after these, matching attributes and values by name. This schema gains any new values.
    pub fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        let mut images = self.take_images();
        let mut other = other;
        images.extend(other.take_images());
        let SceneSet { schema, scenes, labels } = other.set.conform(self.schema());
        self.set.schema = schema;
        self.set.scenes.extend(scenes);
        self.set.labels.extend(labels);
        self.images = Images::Listed(images);
    }

    fn take_images(&mut self) -> Vec<Option<PathBuf>> {
        match &mut self.images {
            Images::Listed(images) => std::mem::take(images),
            _ => (0..self.len()).map(|position| self.image(position)).collect(),
        }
    }

    /// How many scenes there are.
    pub fn len(&self) -> usize {
        self.set.scenes.len()
    }

    /// Whether there is no scene.
    pub fn is_empty(&self) -> bool {
        self.set.scenes.is_empty()
    }

    /// The attributes that the objects' values refer to.
    pub fn schema(&self) -> &Schema {
        &self.set.schema
    }

    /// The scenes, in input order.
    pub fn scenes(&self) -> &[Scene] {
        &self.set.scenes
    }

    /// One entry for each scene.
    pub fn labels(&self) -> &[Option<Label>] {
        &self.set.labels
    }

    /// The extractor that found the objects, if one did.
    pub fn extractor(&self) -> Option<&Extractor> {
        self.extractor.as_ref()
    }

    /// The image file of the scene at this position, if it is on disk.
    pub fn image(&self, position: usize) -> Option<PathBuf> {
        match &self.images {
            Images::None => None,
            Images::Listed(images) => images.get(position)?.clone(),
            Images::ById(folder) => {
                let id = Path::new(&self.scenes().get(position)?.id);
                [folder.join(id), id.to_owned()].into_iter().find(|path| ostend_scene::is_image(path) && path.is_file())
            }
        }
    }

    /// Removes the objects that score less than `threshold`.
    pub fn drop_weak_objects(&mut self, threshold: f32) {
        self.set.scenes.iter_mut().for_each(|scene| scene.objects.retain(|object| object.score >= threshold));
    }

    /// Writes Ostend's scene file: one line of JSON for each scene.
    pub fn write_scenes(&self, out: impl Write) -> io::Result<()> {
        let mut writer = SceneWriter::new(out, self.schema());
        self.scenes().iter().zip(self.labels()).try_for_each(|(scene, label)| writer.write(scene, label.as_ref()))
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.scenes().iter().flat_map(|scene| &scene.objects)
    }

    /// Whether some object has a value for the attribute of this name.
    pub(crate) fn has_values_of(&self, attribute: &str) -> bool {
        self.schema().position(attribute).is_some_and(|at| self.objects().any(|object| !object.value(at).is_missing()))
    }

    /// The score from which to believe a box when no examples say better.
    pub(crate) fn usual_threshold(&self) -> f32 {
        self.extractor.as_ref().map_or(USUAL_THRESHOLD, |extractor| extractor.0.threshold())
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.origin.as_deref().map_or("the data".into(), Path::to_string_lossy)
    }
}

/// The scenes without the objects that score less than `threshold`.
pub(crate) fn believed(mut scenes: Cow<'_, [Scene]>, threshold: f32) -> Cow<'_, [Scene]> {
    if scenes.iter().flat_map(|scene| &scene.objects).any(|object| object.score < threshold) {
        scenes.to_mut().iter_mut().for_each(|scene| scene.objects.retain(|object| object.score >= threshold));
    }
    scenes
}

/// Says what is wrong with a schema that did not come from a reader.
pub(crate) fn check_schema(schema: &Schema) -> Result<(), String> {
    fn repeated<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
        let mut seen = HashSet::new();
        names.find(|name| !seen.insert(*name))
    }
    if schema.attributes.len() > MAX_ATTRIBUTES {
        return Err(format!("the schema has more than the limit of {MAX_ATTRIBUTES} attributes"));
    }
    if let Some(name) = repeated(schema.attributes.iter().map(|attribute| &attribute.name)) {
        return Err(format!("the schema has two attributes named `{name}`"));
    }
    for attribute in &schema.attributes {
        if let Some(value) = repeated(attribute.values.iter()) {
            return Err(format!("the schema lists `{value}` twice for `{}`", attribute.name));
        }
        if attribute.kind == Kind::Flag && attribute.values != ["false", "true"] {
            return Err(format!("the flag `{}` must have the values `false` and `true`", attribute.name));
        }
    }
    Ok(())
}

fn check_scene(schema: &Schema, scene: &Scene) -> Result<(), String> {
    if !(scene.width > 0.0 && scene.height > 0.0 && (scene.width * scene.height).is_finite()) {
        return Err(format!("the image is {} by {}; give its size in pixels", scene.width, scene.height));
    }
    let check = |(index, object)| check_object(schema, object).map_err(|cause| format!("object {index}: {cause}"));
    scene.objects.iter().enumerate().try_for_each(check)
}

pub(crate) fn check_object(schema: &Schema, object: &Object) -> Result<(), String> {
    let bounds = object.bounds;
    if !(bounds.width() >= 0.0 && bounds.height() >= 0.0 && bounds.area().is_finite()) {
        let edges = [bounds.x0, bounds.y0, bounds.x1, bounds.y1];
        return Err(format!("the box {edges:?} is inverted or not finite; give left, top, right, bottom"));
    }
    if !(0.0..=1.0).contains(&object.score) {
        return Err(format!("the score is {}; give one from 0 to 1", object.score));
    }
    if object.values.len() > schema.attributes.len() {
        return Err(format!("has {} values for {} attributes", object.values.len(), schema.attributes.len()));
    }
    for (attribute, value) in schema.attributes.iter().zip(&object.values).filter(|(_, value)| !value.is_missing()) {
        let number = value.as_f32();
        let is_position = number.fract() == 0.0 && (0.0..attribute.values.len() as f32).contains(&number);
        if !(is_position || (attribute.kind == Kind::Numeric && number.is_finite())) {
            return Err(format!("{number} is no value of `{}`", attribute.name));
        }
    }
    Ok(())
}
