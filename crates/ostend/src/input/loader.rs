//! Reading a path of any kind into a [`Dataset`].

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ostend_scene::{
    Conformer, Content, ImageFile, Input, Opened, ReadOptions, Reader, SceneSet, Schema, SchemaFile, Suite, Warnings,
};
use ostend_vision::{Cache, Identity};

use super::dataset::Images;
use crate::{Batches, Control, Dataset, Error, Extractor, Image, Result, Rule};

/// How many images in memory are looked at to choose an extractor.
const SAMPLE: usize = 5;

/// Where the objects of an input come from, besides the input itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// A schema file. It names a task file's integers; other scenes are restated in it, by name.
    pub schema: Option<PathBuf>,
    /// An annotation file or folder that gives the objects of images.
    pub annotations: Option<PathBuf>,
    /// What finds the objects of images. With none, the rule's is used; else `shapes`, for flat drawings only.
    pub extractor: Option<Extractor>,
    /// Neither read nor write the extraction cache.
    pub no_cache: bool,
}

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
    cache: Option<Cache>,
    pub(crate) control: Control,
}

impl Loader {
    /// A loader that tells `control` of its progress and warnings.
    pub fn new(options: &LoadOptions, control: &Control) -> Result<Self> {
        Self::knowing(options, None, None, control)
    }

    /// A loader of input for `rule`: the rule's schema and extractor serve where the options name none.
    pub fn for_rule(rule: &Rule, options: &LoadOptions, control: &Control) -> Result<Self> {
        let known = rule.schema.clone().map(|schema| SchemaFile { schema, size: rule.image_size });
        Self::knowing(options, known, rule.extractor.clone(), control)
    }

    /// A loader that falls back on the schema and extractor of a rule or model.
    pub(crate) fn knowing(
        options: &LoadOptions,
        known: Option<SchemaFile>,
        remembered: Option<Identity>,
        control: &Control,
    ) -> Result<Self> {
        let LoadOptions { schema, annotations, extractor, no_cache } = options.clone();
        let reader = Reader::new(&ReadOptions { schema, annotations, known })?.prefer_images(extractor.is_some());
        let extractor = extractor.map_or_else(OnceLock::new, OnceLock::from);
        let cache = if no_cache { None } else { Cache::from_environment() };
        let loader = Self { reader, extractor, remembered, spare: None, cache, control: control.clone() };
        loader.warn(loader.reader.warnings());
        Ok(loader)
    }

    /// This loader, using an extractor that is open already if it is the rule's, so that its weights load once.
    #[must_use]
    pub fn reusing(self, extractor: Option<Extractor>) -> Self {
        Self { spare: extractor.filter(|it| Some(it.identity()) == self.remembered.as_ref()), ..self }
    }

    /// Reads scenes, with labels if they have any.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        self.dataset(path.as_ref(), self.reader.read(path.as_ref())?)
    }

    /// Reads examples to learn from: each is labelled, no class is empty, and no image is in two classes.
    pub fn read_examples(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        self.dataset(path.as_ref(), self.reader.read_examples(path.as_ref())?)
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
                scenes.set.scenes.iter_mut().for_each(|scene| scene.id = format!("{}/{}", task.name, scene.id));
            }
            pool.append(scenes);
        }
        Ok(Dataset { origin: Some(path.to_owned()), ..pool })
    }

    /// The image files of an input with their labels, unopened; `None` if the input gives its objects itself.
    pub fn list_images(&self, path: impl AsRef<Path>) -> Result<Option<Vec<ImageFile>>> {
        let input = Reader::default().prefer_images(true).read(path.as_ref())?;
        let Content::Images(images) = input.content else { return Ok(None) };
        self.warn(&input.warnings);
        Ok(Some(images))
    }

    /// Finds the objects of image files, each given with the id of its scene. The scenes have no labels.
    pub fn read_files(&self, files: impl IntoIterator<Item = (String, PathBuf)>) -> Result<Dataset> {
        let images: Vec<_> = files.into_iter().map(|(id, path)| ImageFile { id, path, label: None }).collect();
        Ok(Dataset { origin: None, ..self.extract(Path::new(""), &images, 0..images.len())? })
    }

    /// Finds the objects of images that are in memory. The scenes have no labels, and are not cached.
    pub fn read_images(&self, images: &[Image]) -> Result<Dataset> {
        if images.is_empty() {
            return Ok(Dataset::default());
        }
        let extractor = self.choose_extractor(|| {
            let sample = images.iter().step_by(images.len().div_ceil(SAMPLE));
            let mut others = sample.clone().filter(|image| !ostend_vision::is_flat_drawing(&image.pixels));
            match others.next().filter(|_| 2 * (1 + others.count()) >= sample.len()) {
                Some(image) => Err(ostend_vision::Error::NoDefaultExtractor { path: (&image.id).into() }),
                None => Ok(Arc::new(ostend_vision::Shapes::new())),
            }
        })?;
        let scenes = extractor.extract_in_memory(images, &self.control)?;
        let set = SceneSet { schema: extractor.schema().clone(), labels: vec![None; scenes.len()], scenes };
        let set = set.conform(self.schema_for(extractor)?);
        Ok(Dataset { set, extractor: Some(extractor.clone()), ..Dataset::default() })
    }

    /// Reads scenes a batch at a time. A scene file or a folder of images may then be of any size.
    pub fn batches(&self, path: impl AsRef<Path>) -> Result<Batches<'_>> {
        let path = path.as_ref();
        Ok(match self.reader.stream(path)? {
            Opened::Stream(lines) => Batches::of_lines(self, path, lines),
            Opened::Whole(Input { content: Content::Images(images), warnings, .. }) => {
                self.warn(&warnings);
                Batches::of_images(self, path, images)
            }
            Opened::Whole(input) => Batches::of_one(self, path, self.dataset(path, input)?),
        })
    }

    /// The batches of several inputs, in order. Images that are named one by one are still extracted in parallel.
    pub fn batches_of<'a>(&'a self, paths: &'a [PathBuf]) -> impl Iterator<Item = Result<Dataset>> + 'a {
        let is_image = |path: &PathBuf| ostend_scene::is_image(path) && self.reader.annotation_schema().is_none();
        let open = |run: &'a [PathBuf]| {
            let [first, _, ..] = run else { return self.batches(&run[0]) };
            let mut all = Vec::new();
            for path in run {
                let input = self.reader.read(path)?;
                self.warn(&input.warnings);
                let Content::Images(images) = input.content else {
                    return Err(ostend_scene::Error::new(path, "this is not an image").cure("give it alone").into());
                };
                all.extend(images);
            }
            Ok(Batches::of_images(self, first, all))
        };
        paths.chunk_by(move |a, b| is_image(a) && is_image(b)).map(open).flat_map(|opened| {
            let (batches, error) =
                opened.map_or_else(|error| (None, Some(Err(error))), |batches| (Some(batches), None));
            batches.into_iter().flatten().chain(error)
        })
    }

    /// The schema of the scenes that the options will give, if they settle it.
    pub(crate) fn schema(&self) -> Option<SchemaFile> {
        let found = || self.reader.annotation_schema().or_else(|| self.extractor().map(Extractor::schema));
        self.reader.schema().cloned().or_else(|| Some(SchemaFile { schema: found()?.clone(), size: None }))
    }

    pub(crate) fn extractor(&self) -> Option<&Extractor> {
        self.extractor.get()
    }

    pub(crate) fn warn(&self, warnings: &Warnings) {
        warnings.iter().for_each(|warning| self.control.warn(warning));
    }

    pub(crate) fn dataset(&self, path: &Path, input: Input) -> Result<Dataset> {
        self.warn(&input.warnings);
        match input.content {
            Content::Images(images) => self.extract(path, &images, 0..images.len()),
            Content::Scenes { set, images } => {
                // Scenes that `extract` wrote, given with their extractor, make a rule that runs on images.
                let is_source = |extractor: &&Extractor| shares_an_attribute(extractor.schema(), &set.schema);
                let extractor = self.extractor().filter(is_source).cloned();
                Ok(Dataset { set, images: Images::Listed(images), extractor, origin: Some(path.to_owned()) })
            }
        }
    }

    /// The scenes of one part of `all`.
    pub(crate) fn extract(&self, origin: &Path, all: &[ImageFile], part: std::ops::Range<usize>) -> Result<Dataset> {
        let every_path = || all.iter().map(|image| &image.path).collect::<Vec<_>>();
        let extractor = self.choose_extractor(|| ostend_vision::open_default(&every_path()))?;
        let images = &all[part.clone()];
        let paths: Vec<&Path> = images.iter().map(|image| image.path.as_path()).collect();
        let mut scenes = extractor.extract(&paths, (part.start, all.len()), self.cache.as_ref(), &self.control)?;
        scenes.iter_mut().zip(images).for_each(|(scene, image)| scene.id.clone_from(&image.id));
        let labels = images.iter().map(|image| image.label.clone()).collect();
        let set = SceneSet { schema: extractor.schema().clone(), scenes, labels };
        let schema = self.schema_for(extractor)?;
        Ok(Dataset {
            set: set.conform(schema),
            images: Images::Listed(images.iter().map(|image| Some(image.path.clone())).collect()),
            extractor: Some(extractor.clone()),
            origin: Some(origin.to_owned()),
        })
    }

    fn schema_for<'a>(&'a self, extractor: &'a Extractor) -> Result<&'a Schema> {
        let Some(SchemaFile { schema, .. }) = self.reader.schema() else { return Ok(extractor.schema()) };
        let name = extractor.name();
        if !shares_an_attribute(extractor.schema(), schema) {
            let known: Vec<_> = extractor.schema().attributes.iter().map(|attribute| &attribute.name).collect();
            return Err(Error::input(format!(
                "the schema names none of the attributes that the `{name}` extractor finds, which are {known:?}; \
                 give a schema with those names, or none"
            )));
        }
        for attribute in Conformer::new(extractor.schema(), schema).missing_attributes() {
            self.control.warn(format_args!("the `{name}` extractor does not find the schema's `{attribute}`"));
        }
        Ok(schema)
    }

    /// The one given, else the rule's, else the one that the images suggest.
    pub(crate) fn choose_extractor(
        &self,
        by_looking: impl FnOnce() -> ostend_vision::Result<Arc<dyn ostend_vision::Extractor>>,
    ) -> Result<&Extractor> {
        if let Some(extractor) = self.extractor() {
            return Ok(extractor);
        }
        let chosen = if let Some(spare) = &self.spare {
            spare.clone()
        } else if let Some(identity) = &self.remembered {
            let reopened = ostend_vision::reopen(identity)?;
            reopened.warning.inspect(|warning| self.control.warn(warning));
            Extractor(reopened.extractor)
        } else {
            let extractor = Extractor(by_looking()?);
            let name = extractor.name();
            self.control.note(format_args!("these look like flat drawings, so the `{name}` extractor is used"));
            extractor
        };
        Ok(self.extractor.get_or_init(|| chosen))
    }
}

fn shares_an_attribute(a: &Schema, b: &Schema) -> bool {
    a.attributes.iter().any(|attribute| b.position(&attribute.name).is_some())
}
