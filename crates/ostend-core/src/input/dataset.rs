//! Scenes with their schema, labels and images.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ostend_scene::{Conformer, Label, Object, Scene, SceneSet, SceneWriter, Schema};

use ostend_vision::sight::Sight;

use super::pictures::Picture;
use crate::{Control, Error, Extractor, Result, scene};

/// The score from which to believe a box, where neither an extractor nor examples say better.
const USUAL_THRESHOLD: f32 = 0.5;

/// Scenes that share a schema, each perhaps with a label and an image.
///
/// [`Loader`](crate::Loader) reads one from files; [`Dataset::new`] makes one in memory. Either way every box, score and
/// value has been checked against the schema, and there is one label or `None` for each scene.
///
/// ```
/// use ostend::scene::{Scene, Schema};
/// use ostend::{Dataset, Label};
///
/// let scene = Scene { id: "empty".into(), width: 64.0, height: 64.0, objects: Vec::new() };
/// let dataset = Dataset::new(Schema::default(), vec![scene])?;
/// assert_eq!(dataset.labels(), [None]);
/// assert!(dataset.with_labels([Label::Truth(true), Label::Truth(false)]).is_err());
/// # Ok::<(), ostend::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    set: SceneSet,
    /// The scenes in the form that [`Self::scenes`] gives, made when first asked for.
    plain: OnceLock<Vec<scene::Scene>>,
    pub(crate) images: Images,
    /// None, or one for each scene.
    pub(crate) pictures: Vec<Picture>,
    pub(crate) sight: Option<Sight>,
    pub(crate) extractor: Option<Extractor>,
    /// The file or folder that it was read from.
    pub(crate) origin: Option<PathBuf>,
    /// Scenes of the annotations that these were looked up in.
    pub(crate) source: Option<Arc<Dataset>>,
    /// How the studio learnt from these, if it wrote them.
    pub(crate) lesson: Option<Arc<super::Lesson>>,
    /// What keeps the images that came from archives on disk.
    pub(crate) archives: Vec<ostend_scene::Archives>,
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
    pub fn new(schema: scene::Schema, scenes: Vec<scene::Scene>) -> Result<Self> {
        Self::detailed(schema.into(), scenes.into_iter().map(Scene::from).collect())
    }

    /// Like [`Self::new`], for scenes with values of their own or objects with outlines.
    pub fn detailed(schema: Schema, scenes: Vec<Scene>) -> Result<Self> {
        schema.check().map_err(Error::input)?;
        for (index, scene) in scenes.iter().enumerate() {
            scene.check(&schema).map_err(|cause| Error::input(format!("scene {index}: {cause}")))?;
        }
        Ok(Self::of(SceneSet { labels: vec![None; scenes.len()], schema, scenes }, Images::None, None, None))
    }

    pub(crate) fn of(set: SceneSet, images: Images, extractor: Option<&Extractor>, origin: Option<&Path>) -> Self {
        let extractor = extractor.filter(|it| it.identity().is_some()).cloned();
        Self { set, images, extractor, origin: origin.map(Path::to_owned), ..Self::default() }
    }

    /// The only way to change the scenes, so that [`Self::scenes`] never gives old ones.
    pub(crate) fn set_mut(&mut self) -> &mut SceneSet {
        self.plain.take();
        &mut self.set
    }

    /// Warns of the values that would go missing in `schema`. `whose` is its owner, as in "the model's".
    pub(crate) fn warn_of_losses(&self, schema: &Schema, whose: &str, control: &Control) {
        Conformer::losses(&self.set.schema, schema).iter().for_each(|loss| control.warn(loss.warning(whose)));
    }

    pub(crate) fn conform(&mut self, schema: &Schema) {
        *self.set_mut() = std::mem::take(&mut self.set).conform(schema);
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
        Self { extractor: Some(extractor).filter(|it| it.identity().is_some()), ..self }
    }

    pub(super) fn one_for_each<T>(&self, what: &str, items: Vec<T>) -> Result<Vec<T>> {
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
        let (scenes, labels) = (pick(self.detailed_scenes(), positions), pick(self.labels(), positions));
        let images = match &self.images {
            Images::Listed(images) => Images::Listed(pick(images, positions)),
            other => other.clone(),
        };
        let set = SceneSet { schema: self.set.schema.clone(), scenes, labels };
        let pictures = if self.pictures.is_empty() { Vec::new() } else { pick(&self.pictures, positions) };
        Self {
            pictures,
            sight: self.sight.clone(),
            archives: self.archives.clone(),
            ..Self::of(set, images, self.extractor(), self.origin.as_deref())
        }
    }

    /// These scenes, but for any that has the name of an image of `others`, or the same boxes.
    pub(crate) fn without(&self, others: &Self) -> Self {
        let name = |scene: &Scene| Path::new(&scene.id).file_stem().map(ToOwned::to_owned);
        let boxes = |scene: &Scene| {
            Vec::from_iter(
                scene.objects.iter().map(|it| (it.bounds.edges().map(f32::to_bits), it.value(0).as_f32().to_bits())),
            )
        };
        let (names, contents): (HashSet<_>, HashSet<_>) =
            others.detailed_scenes().iter().map(|it| (name(it), boxes(it))).unzip();
        let is_new = |scene: &Scene| {
            !names.contains(&name(scene)) && (scene.objects.is_empty() || !contents.contains(&boxes(scene)))
        };
        self.select(&Vec::from_iter((0..self.len()).filter(|&at| is_new(&self.set.scenes[at]))))
    }

    /// Adds another's scenes after these, matching attributes and values by name. This schema gains any new values.
    pub fn append(&mut self, mut other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        if !(self.pictures.is_empty() && other.pictures.is_empty()) {
            self.pictures.resize(self.len(), Picture::default());
            other.pictures.resize(other.len(), Picture::default());
            self.pictures.append(&mut other.pictures);
        }
        self.archives.append(&mut other.archives);
        let mut images = self.take_images();
        images.extend(other.take_images());
        let SceneSet { schema, scenes, labels } = other.set.conform(&self.set.schema);
        self.set_mut().schema = schema;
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
    pub fn schema(&self) -> &scene::Schema {
        &self.set.schema
    }

    /// Those, and the scenes' own attributes.
    pub fn detailed_schema(&self) -> &Schema {
        &self.set.schema
    }

    /// The scenes, in input order. The first call copies them from [`Self::detailed_scenes`].
    pub fn scenes(&self) -> &[scene::Scene] {
        self.plain.get_or_init(|| self.set.scenes.iter().map(Into::into).collect())
    }

    /// The scenes with all that they hold.
    pub fn detailed_scenes(&self) -> &[Scene] {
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
                let id = Path::new(&self.detailed_scenes().get(position)?.id);
                [folder.join(id), id.to_owned()].into_iter().find(|path| ostend_scene::is_image(path) && path.is_file())
            }
        }
    }

    /// Removes the objects that score less than `threshold`.
    pub fn drop_weak_objects(&mut self, threshold: f32) {
        self.set_mut().scenes.iter_mut().for_each(|scene| scene.objects.retain(|object| object.score >= threshold));
    }

    /// Writes Ostend's scene file: one line of JSON for each scene.
    pub fn write_scenes(&self, out: impl Write) -> io::Result<()> {
        let mut writer = SceneWriter::new(out, &self.set.schema);
        let mut labelled = self.detailed_scenes().iter().zip(self.labels());
        labelled.try_for_each(|(scene, label)| writer.write(scene, label.as_ref()))
    }

    /// Writes Ostend's scene file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(ostend_scene::write_scene_file(path.as_ref(), &self.set)?)
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.detailed_scenes().iter().flat_map(|scene| &scene.objects)
    }

    /// Whether some object has a value for the attribute of this name.
    pub(crate) fn has_values_of(&self, attribute: &str) -> bool {
        self.schema().position(attribute).is_some_and(|at| self.objects().any(|object| !object.value(at).is_missing()))
    }

    /// Whether some scene has a value of its own for the attribute of this name.
    pub(crate) fn has_own_values_of(&self, attribute: &str) -> bool {
        let position = self.set.schema.scene.position(attribute);
        position.is_some_and(|at| self.set.scenes.iter().any(|scene| !scene.value(at).is_missing()))
    }

    /// The score from which to believe a box when no examples say better.
    pub(crate) fn usual_threshold(&self) -> f32 {
        self.extractor.as_ref().map_or(USUAL_THRESHOLD, |extractor| extractor.decoder().threshold())
    }

    /// What messages call it.
    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.origin.as_deref().map_or("the data".into(), Path::to_string_lossy)
    }
}
