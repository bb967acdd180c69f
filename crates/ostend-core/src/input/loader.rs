//! Reading a path of any kind into a [`Dataset`].

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use ostend_scene::{
    Attributes, Conformer, Content, ImageFile, Input, ReadOptions, Reader, SceneSet, SchemaFile, Suite, Warnings,
};
use ostend_vision::sight::Sight;
use ostend_vision::{Batch, Extraction, Identity, Input as Picture};

use super::dataset::Images;
use crate::{Control, Dataset, Error, Extractor, Image, LoadOptions, Result};

/// How many scenes of an annotation file serve as a pool. More hardly change a rule's size.
const POOLED: usize = 4096;

/// Reads images, class folders, label CSVs, task files, scene files and annotations.
///
/// It reads its schema and annotations once, however many inputs follow.
#[derive(Debug)]
pub struct Loader {
    pub(crate) reader: Reader,
    /// Set at the first images, if the options named none.
    extractor: OnceLock<Extractor>,
    remembered: Option<Identity>,
    /// One that is open already, with its weights loaded.
    spare: Option<Extractor>,
    /// Scenes from all over the options' annotations, read when examples first are.
    annotated: OnceLock<Option<Arc<Dataset>>>,
    /// How many images the annotations have not mentioned.
    left_out: AtomicU64,
    /// Whether an image that cannot be read always gets a scene with its fault.
    goes_on: bool,
    pub(crate) sight: Sight,
    pub(crate) control: Control,
}

impl Loader {
    /// A loader that tells `control` of its progress and warnings.
    pub fn new(options: &LoadOptions, control: &Control) -> Result<Self> {
        Self::knowing(options, None, None, &Sight::default(), control)
    }

    /// A loader that falls back on the schema, extractor and checkpoints of a rule or model.
    pub(crate) fn knowing(
        options: &LoadOptions,
        known: Option<SchemaFile>,
        remembered: Option<Identity>,
        usual: &Sight,
        control: &Control,
    ) -> Result<Self> {
        let sight = options.sight(usual, control)?;
        let extractor = options.chosen_extractor(remembered.as_ref(), &sight)?;
        let (schema, annotations) = (options.schema.clone(), options.annotations.clone());
        let columns = ostend_vision::listed(&options.columns);
        let reader =
            Reader::new(&ReadOptions { schema, annotations, columns, known })?.prefer_images(extractor.is_some());
        let extractor = extractor.map_or_else(OnceLock::new, OnceLock::from);
        let loader = Self {
            reader,
            extractor,
            remembered,
            spare: None,
            annotated: OnceLock::new(),
            left_out: 0.into(),
            goes_on: false,
            sight,
            control: control.clone(),
        };
        loader.warn(loader.reader.warnings());
        Ok(loader)
    }

    /// This loader, using an extractor that is open already if it is the rule's, so that its weights load once.
    #[must_use]
    pub fn reusing(self, extractor: Option<Extractor>) -> Self {
        let spare = extractor.filter(|it| self.remembered.is_some() && it.identity() == self.remembered.as_ref());
        Self { spare, ..self }
    }

    /// This loader, going on past any image that cannot be read: see [`Dataset::readable`]. A rule's loader does already.
    #[must_use]
    pub fn going_on(self) -> Self {
        Self { goes_on: true, ..self }
    }

    /// This loader, finding these objects in photos by name, or none. It replaces any extractor.
    #[must_use]
    pub fn finding(self, objects: &[String]) -> Self {
        Self { extractor: Extractor::photos(&ostend_vision::listed(objects), &self.sight).into(), ..self }
    }

    /// Reads scenes, with labels if they have any.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        self.dataset(path.as_ref(), self.reader.read(path.as_ref())?)
    }

    /// Reads examples to learn from: each is labelled, no class is empty, and no image is in two classes.
    ///
    /// If the options' annotations describe further images, [`learn`](crate::learn) takes those as its pool.
    pub fn read_examples(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        let mut examples = self.dataset(path.as_ref(), self.reader.read_examples(path.as_ref())?)?;
        let read = || {
            self.reader.annotated(POOLED).map(|(path, set)| Arc::new(Dataset::of(set, Images::None, None, Some(path))))
        };
        examples.source = self.annotated.get_or_init(read).clone().filter(|all| all.schema() == examples.schema());
        self.take_lesson(path.as_ref(), &mut examples)?;
        Ok(examples)
    }

    /// Like [`Self::read`], but a suite, or its `support/` folder, gives the support scenes of all its tasks.
    pub fn read_pool(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        let path = path.as_ref();
        let root = path.parent().filter(|_| path.ends_with("support")).unwrap_or(path);
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        if !root.join("support").is_dir() {
            return self.read(path);
        }
        let mut pool = Dataset::default();
        for task in Suite::open(root)?.tasks {
            self.control.check()?;
            let mut scenes = self.read(&task.support)?;
            if scenes.image(0).is_none() {
                scenes.set_mut().scenes.iter_mut().for_each(|scene| scene.id = format!("{}/{}", task.name, scene.id));
            }
            pool.append(scenes);
        }
        pool.origin = Some(path.to_owned());
        Ok(pool)
    }

    /// The image files of an input with their labels, unopened; `None` if the input gives its objects itself.
    pub fn list_images(&self, path: impl AsRef<Path>) -> Result<Option<Vec<ImageFile>>> {
        let input = self.reader.for_images().read(path.as_ref())?;
        let Content::Images(images) = input.content else { return Ok(None) };
        self.warn(&input.warnings);
        Ok(Some(images))
    }

    /// Finds the objects of image files, each given with the id of its scene. The scenes have no labels.
    pub fn read_files(&self, files: impl IntoIterator<Item = (String, PathBuf)>) -> Result<Dataset> {
        let images: Vec<_> = files.into_iter().map(|(id, path)| ImageFile { id, path, label: None }).collect();
        self.extract(None, &images, 0..images.len())
    }

    /// Finds the objects of images that are in memory. The scenes have no labels. Unless they are flat drawings, they keep
    /// a copy of the images, for rules that look at them.
    pub fn read_images(&self, images: &[Image]) -> Result<Dataset> {
        if images.is_empty() {
            return Ok(Dataset::default());
        }
        let pictures: Vec<_> = images.iter().map(Picture::Memory).collect();
        let extractor = self.choose_extractor(|| ostend_vision::default_for(&pictures))?;
        let found = self.found(extractor, &pictures, (0, 0))?;
        if extractor.name() == "shapes" { Ok(found) } else { found.with_pixels(images.to_vec()) }
    }

    /// The schema of the scenes that the options will give, if they settle it.
    pub(crate) fn schema(&self) -> Option<SchemaFile> {
        let found = || self.reader.annotation_schema().cloned().or_else(|| Some(self.extractor()?.decoder().schema()));
        self.reader.schema().cloned().or_else(|| Some(SchemaFile { schema: found()?, size: None }))
    }

    pub(crate) fn extractor(&self) -> Option<&Extractor> {
        self.extractor.get()
    }

    pub(crate) fn left_out(&self) -> u64 {
        self.left_out.load(Relaxed)
    }

    pub(crate) fn warn(&self, warnings: &Warnings) {
        self.left_out.fetch_add(warnings.unmentioned() as u64, Relaxed);
        warnings.iter().for_each(|warning| self.control.warn(warning));
    }

    pub(crate) fn dataset(&self, path: &Path, input: Input) -> Result<Dataset> {
        self.warn(&input.warnings);
        match input.content {
            Content::Images(images) => {
                let mut found = self.extract(Some(path), &images, 0..images.len())?;
                input.values.add_to(found.set_mut());
                Ok(found)
            }
            Content::Scenes { set, images } => {
                // Scenes that `extract` wrote, given with their extractor, make a rule that runs on images.
                let is_source = |extractor: &&Extractor| shares_an_attribute(extractor.schema(), &set.schema);
                let extractor = self.extractor().filter(is_source);
                Ok(self.made(set, Images::Listed(images), extractor, Some(path)))
            }
        }
    }

    pub(super) fn made(
        &self,
        set: SceneSet,
        images: Images,
        extractor: Option<&Extractor>,
        origin: Option<&Path>,
    ) -> Dataset {
        let mut dataset = Dataset::of(set, images, extractor, origin);
        dataset.sight = Some(self.sight.clone());
        dataset.archives = vec![self.reader.archives().clone()];
        dataset
    }

    /// The scenes of one part of `all`.
    pub(crate) fn extract(&self, origin: Option<&Path>, all: &[ImageFile], part: Range<usize>) -> Result<Dataset> {
        fn pictures(images: &[ImageFile]) -> Vec<Picture<'_>> {
            images.iter().map(|image| Picture::File(&image.path)).collect()
        }
        let extractor = self.choose_extractor(|| ostend_vision::default_for(&pictures(all)))?;
        let images = &all[part.clone()];
        let mut found = self.found(extractor, &pictures(images), (part.start, all.len() - part.end))?;
        let set = found.set_mut();
        set.scenes.iter_mut().zip(images).for_each(|(scene, image)| scene.id.clone_from(&image.id));
        set.labels = images.iter().map(|image| image.label.clone()).collect();
        found.images = Images::Listed(images.iter().map(|image| Some(image.path.clone())).collect());
        found.origin = origin.map(Path::to_owned);
        Ok(found)
    }

    fn found(&self, extractor: &Extractor, images: &[Picture<'_>], around: (usize, usize)) -> Result<Dataset> {
        let batch = Batch { cache: self.sight.cache(), control: self.control.clone(), around, goes_on: self.goes_on };
        let Extraction { set, faults, .. } = batch.extract(extractor, images)?;
        let mut found = self.made(self.restated(set, extractor)?, Images::None, Some(extractor), None);
        for (at, fault) in faults {
            self.control.warn(format_args!("skipped: {fault}"));
            found.pictures.resize_with(images.len(), Default::default);
            found.pictures[at].fault = Some(fault.into());
        }
        Ok(found)
    }

    /// What an extractor found, in the options' schema if they have one.
    fn restated(&self, set: SceneSet, extractor: &Extractor) -> Result<SceneSet> {
        let Some(SchemaFile { schema, .. }) = self.reader.schema() else { return Ok(set) };
        let name = extractor.name();
        if !shares_an_attribute(&set.schema, schema) {
            let known: Vec<_> = set.schema.attributes.iter().map(|attribute| &attribute.name).collect();
            return Err(Error::input(format!(
                "the schema names none of the attributes that the `{name}` extractor finds, which are {known:?}; \
                 give a schema with those names, or none"
            )));
        }
        for attribute in Conformer::new(&set.schema, schema).missing_attributes() {
            self.control.warn(format_args!("the `{name}` extractor does not find the schema's `{attribute}`"));
        }
        let mut schema = schema.clone();
        schema.scene.clone_from(&set.schema.scene);
        for loss in Conformer::losses(&set.schema, &schema) {
            self.control.warn(loss.warning("the schema's"));
        }
        Ok(set.conform(&schema))
    }

    /// The one given, else the rule's, else the one that the images suggest.
    pub(crate) fn choose_extractor(&self, by_looking: impl FnOnce() -> Result<Extractor>) -> Result<&Extractor> {
        if let Some(extractor) = self.extractor() {
            return Ok(extractor);
        }
        let chosen = if let Some(spare) = &self.spare {
            spare.clone()
        } else if let Some(identity) = &self.remembered {
            ostend_vision::reopen(identity, &self.control)?
        } else {
            let extractor = by_looking()?;
            let kind = if extractor.named_objects().is_some() { "photos" } else { "flat drawings" };
            self.control.note(format_args!("these look like {kind}, so the `{}` extractor is used", extractor.name()));
            extractor
        };
        let chosen = chosen.named_objects().map_or(chosen, |names| Extractor::photos(&names, &self.sight));
        Ok(self.extractor.get_or_init(|| chosen))
    }
}

fn shares_an_attribute(a: &Attributes, b: &Attributes) -> bool {
    a.attributes.iter().any(|attribute| b.position(&attribute.name).is_some())
}
