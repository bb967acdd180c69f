//! The one entry point: says what a path is, and gives its scenes or the images to find them in.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use crate::annotations::format::Format;
use crate::annotations::read::Annotations;
use crate::annotations::{recognise, yolo};
use crate::files::has_extension;
use crate::folder::{Listing, are_truths, subfolder_names};
use crate::image_file::{check_no_image_in_two_classes, is_image};
use crate::label_csv::{Listed, Wanted};
use crate::task::parse_task;
use crate::text::{open_text, read_rest};
use crate::{
    Archives, Conformer, Error, ImageFile, Loss, Result, SceneReader, SceneSet, SceneValues, Schema, SchemaFile,
    TaskNames, Warnings, label_csv, labels,
};

/// How much of a file decides whether it is a scene file, which is never held whole.
const HEAD_BYTES: u64 = 1 << 16;

const LABEL_CSV: &str = "label CSV";

/// What the user said about an input, besides its path.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// A schema file: it names a task file's integers, and other scenes are restated in it.
    pub schema: Option<PathBuf>,
    /// An annotation file or folder that gives the objects of images.
    pub annotations: Option<PathBuf>,
    /// The further columns of a label CSV that are values of its scenes.
    pub columns: Vec<String>,
    /// The schema of the rule or model in use.
    pub known: Option<SchemaFile>,
}

/// What a path held.
#[derive(Clone, Debug)]
pub struct Input {
    /// What it turned out to be.
    pub format: &'static str,
    /// At least one scene or image.
    pub content: Content,
    /// The values that the scenes of images are to get, once their objects are found.
    pub values: Box<SceneValues>,
    /// What was skipped or mended.
    pub warnings: Warnings,
}

/// Scenes, or the images to extract them from.
#[derive(Clone, Debug)]
pub enum Content {
    /// The objects are known.
    Scenes {
        /// The scenes and their labels.
        set: SceneSet,
        /// For each scene, its image if that is on disk.
        images: Vec<Option<PathBuf>>,
    },
    /// An extractor must find the objects.
    Images(Vec<ImageFile>),
}

/// An input that was opened for one pass.
pub enum Opened {
    /// A scene file, with values at the positions of the known schema.
    Stream(Box<SceneReader>),
    /// Anything else.
    Whole(Input),
}

/// Reads inputs of every format. It reads its schema and annotations once, however many inputs follow.
#[derive(Debug, Default)]
pub struct Reader {
    schema: Option<(PathBuf, SchemaFile)>,
    annotations: Option<Annotations>,
    known: Option<SchemaFile>,
    prefers_images: bool,
    wanted: Wanted,
    archives: Archives,
    warnings: Warnings,
}

impl Reader {
    /// Reads the schema and annotations that `options` names.
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let schema = options.schema.as_ref().map(|path| Ok((path.clone(), SchemaFile::read(path)?))).transpose()?;
        let archives = Archives::default();
        let read = |path: &Path| Annotations::read(archives.unpack(path)?.as_deref().unwrap_or(path));
        let annotations = options.annotations.as_deref().map(read).transpose()?;
        let warnings = annotations.as_ref().map(|annotations| annotations.warnings.clone()).unwrap_or_default();
        let known = options.known.iter().flat_map(|it| &it.schema.scene.attributes).map(|it| it.name.clone()).collect();
        let wanted = Wanted { asked: options.columns.clone(), known };
        Ok(Self {
            schema,
            prefers_images: annotations.is_some(),
            annotations,
            known: options.known.clone(),
            wanted,
            archives,
            warnings,
        })
    }

    /// Reads a folder that holds both images and annotations as images: for when an extractor is named.
    #[must_use]
    pub fn prefer_images(mut self, prefer: bool) -> Self {
        self.prefers_images |= prefer;
        self
    }

    /// A reader with no options that prefers images, and unpacks archives for as long as this one does.
    pub fn for_images(&self) -> Self {
        Self { archives: self.archives.clone(), prefers_images: true, ..Self::default() }
    }

    /// The schema that the options named.
    pub fn schema(&self) -> Option<&SchemaFile> {
        self.schema.as_ref().map(|(_, file)| file)
    }

    /// The schema of the annotations that the options named.
    pub fn annotation_schema(&self) -> Option<&Schema> {
        self.annotations.as_ref().map(|annotations| &annotations.schema)
    }

    /// The path of the annotations that the options named, and up to `most` of their scenes.
    pub fn annotated(&self, most: usize) -> Option<(&Path, SceneSet)> {
        let annotations = self.annotations.as_ref()?;
        let set = annotations.sample(most);
        let restated = self.schema().map(|file| Schema { scene: set.schema.scene.clone(), ..file.schema.clone() });
        Some((&annotations.path, if let Some(schema) = restated { set.conform(&schema) } else { set }))
    }

    /// What keeps the images of any archive that it has read on disk.
    pub fn archives(&self) -> &Archives {
        &self.archives
    }

    /// The warnings about the annotations that the options named.
    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// Reads scenes or images, with labels if they have any.
    pub fn read(&self, path: &Path) -> Result<Input> {
        self.read_whole(path, false)
    }

    /// Reads examples to learn from: each is labelled, no class is empty, and no image is in two classes.
    pub fn read_examples(&self, path: &Path) -> Result<Input> {
        let input = self.read_whole(path, true)?;
        if !self.wanted.asked.is_empty() && input.format != LABEL_CSV {
            return Err(
                Error::new(path, "--columns takes columns of a label CSV, and this is none").cure("leave it out")
            );
        }
        match &input.content {
            Content::Scenes { set, .. } => {
                let ids = set.scenes.iter().map(|scene| scene.id.as_str());
                labels::check_examples(path, ids.zip(set.labels.iter().map(Option::as_ref)))?;
            }
            Content::Images(images) => {
                labels::check_examples(path, images.iter().map(|image| (image.id.as_str(), image.label.as_ref())))?;
                check_no_image_in_two_classes(images)?;
            }
        }
        Ok(input)
    }

    /// Like [`Self::read`], but a scene file is left to be read a line at a time.
    pub fn stream(&self, path: &Path) -> Result<Opened> {
        let schema = self.known.as_ref().or(self.schema()).map(|file| file.schema.clone()).unwrap_or_default();
        self.open(path, false, &schema)
    }

    fn read_whole(&self, path: &Path, examples: bool) -> Result<Input> {
        let schema = self.schema().map(|file| file.schema.clone()).unwrap_or_default();
        let (set, warnings) = match self.open(path, examples, &schema)? {
            Opened::Whole(input) => return Ok(input),
            Opened::Stream(scenes) => scenes.read_all()?,
        };
        // `extract` writes each image's path as given, so it may be relative to here or to the file.
        let folder = path.parent().unwrap_or(Path::new(""));
        let on_disk = |id: &Path| [folder.join(id), id.to_owned()].into_iter().find(|image| image.is_file());
        let ids = || set.scenes.iter().map(|scene| Path::new(&scene.id));
        let has_images = ids().take(16).any(|id| is_image(id) && on_disk(id).is_some());
        let images = ids().map(|id| if has_images && is_image(id) { on_disk(id) } else { None }).collect();
        self.scenes(path, Format::SCENE_FILE.name, (set, images), warnings)
    }

    fn open(&self, path: &Path, examples: bool, schema: &Schema) -> Result<Opened> {
        if path.is_dir() {
            return self.folder(path, examples).map(Opened::Whole);
        } else if let Some(folder) = self.archives.unpack(path)? {
            let mut input = self.folder(&folder, examples)?;
            let rename = |id: &mut String| *id = id.replacen(&*folder.to_string_lossy(), &path.to_string_lossy(), 1);
            match &mut input.content {
                Content::Scenes { set, .. } => set.scenes.iter_mut().for_each(|scene| rename(&mut scene.id)),
                Content::Images(images) => images.iter_mut().for_each(|image| rename(&mut image.id)),
            }
            return Ok(Opened::Whole(input));
        }
        let image =
            || self.images(path, "image", vec![ImageFile::found(path.into(), None)], examples, Warnings::default());
        if is_image(path) && (self.annotations.is_some() || path.is_file()) {
            return image().map(Opened::Whole);
        }
        let mut source = open_text(path)?;
        let mut head = Vec::new();
        (&mut source).take(HEAD_BYTES).read_to_end(&mut head).map_err(|error| Error::reading(path, &error))?;
        if head.contains(&0) && imagesize::blob_size(&head).is_ok() {
            return image().map(Opened::Whole);
        }
        let format = recognise(&String::from_utf8_lossy(&head));
        let is_scene_file = format == Some(&Format::SCENE_FILE)
            || (format.is_none() && !head.is_empty() && has_extension(path, &["jsonl", "ndjson"]));
        let source = Cursor::new(head).chain(source);
        if is_scene_file {
            return Ok(Opened::Stream(Box::new(SceneReader::new(path, source, schema))));
        }
        let text = read_rest(path, source)?;
        if format == Some(&Format::SCENE_LIST) {
            return Ok(Opened::Stream(Box::new(SceneReader::of_list(path, &text, schema)?)));
        }
        self.text(path, text, examples).map(Opened::Whole)
    }

    fn text(&self, path: &Path, text: String, examples: bool) -> Result<Input> {
        let start = text.trim_start();
        let format = recognise(start);
        let is_list = start.starts_with('[') && !has_extension(path, &["csv", "tsv"]);
        if format == Some(&Format::TASK) || (format.is_none() && is_list) {
            let set = parse_task(path, &text, TaskNames { given: self.schema(), fallback: self.known.as_ref() })?;
            let content = Content::Scenes { images: vec![None; set.scenes.len()], set };
            return Ok(Input {
                format: Format::TASK.name,
                content,
                values: Box::default(),
                warnings: Warnings::default(),
            });
        }
        let is_structured = is_list || start.starts_with(['{', '<']) || has_extension(path, &["json"]);
        if format.is_none() && !is_structured && !yolo::is_description(path) {
            let on_disk = self.annotations.is_none();
            if let Some(Listed { images, values, warnings }) = label_csv::parse(path, &text, on_disk, &self.wanted)? {
                let mut input = self.images(path, LABEL_CSV, images, examples, warnings)?;
                match &mut input.content {
                    Content::Scenes { set, .. } => values.add_to(set),
                    Content::Images(_) => *input.values = values,
                }
                return Ok(input);
            }
        }
        let names = self.annotations.as_ref().map(|annotations| annotations.path.as_path());
        let annotations = Annotations::parse(path, &text, names)?;
        drop(text);
        self.whole(annotations, &[], examples)
    }

    fn folder(&self, path: &Path, examples: bool) -> Result<Input> {
        let folders = subfolder_names(path)?;
        let named = |name: &str| folders.iter().find(|folder| folder.eq_ignore_ascii_case(name));
        if examples && let Some(support) = named("support").filter(|_| folders.len() == 1 || named("query").is_some()) {
            return Err(Error::new(path, "this is a suite, not one task's examples")
                .cure(format_args!("give {} or a task in it, or use `evaluate`", path.join(support).display())));
        }
        let listing = Listing::of(path)?;
        let images: Vec<_> = listing.files.iter().filter(|file| is_image(file)).cloned().collect();
        let are_images = are_truths(&folders) || ((examples || self.prefers_images) && !images.is_empty());
        if !are_images && let Some(annotations) = Annotations::in_listing(&listing)? {
            return self.whole(annotations, &images, examples);
        }
        // An image folder of Hugging Face's has its labels beside the images.
        let metadata = ["jsonl", "csv"]
            .map(|ending| path.join("metadata").with_extension(ending))
            .into_iter()
            .find(|it| it.is_file());
        if let Some(metadata) = metadata
            .filter(|_| examples && folders.iter().all(|name| !images.iter().any(|it| it.starts_with(path.join(name)))))
        {
            return self.text(&metadata, crate::read_text(&metadata)?, examples);
        }
        let (images, warnings) = listing.into_images(examples)?;
        let is_labelled = images.iter().any(|image| image.label.is_some());
        self.images(path, if is_labelled { "class folders" } else { "folder of images" }, images, examples, warnings)
    }

    fn whole(&self, annotations: Annotations, images: &[PathBuf], examples: bool) -> Result<Input> {
        let (path, format) = (annotations.path.clone(), annotations.format.name);
        let mut warnings = annotations.warnings.clone();
        if annotations.lists_images() {
            let images = annotations.into_images(images, self.annotations.is_none(), &mut warnings)?;
            return self.images(&path, format, images, examples, warnings);
        }
        let scenes = annotations.into_scenes(images, &mut warnings);
        self.scenes(&path, format, scenes, warnings)
    }

    fn images(
        &self,
        path: &Path,
        format: &'static str,
        images: Vec<ImageFile>,
        examples: bool,
        mut warnings: Warnings,
    ) -> Result<Input> {
        let Some(annotations) = &self.annotations else {
            return Ok(Input { format, content: Content::Images(images), values: Box::default(), warnings });
        };
        let scenes = annotations.scenes_of(&images, examples, &mut warnings)?;
        self.scenes(path, format, scenes, warnings)
    }

    fn scenes(
        &self,
        path: &Path,
        format: &'static str,
        (mut set, images): (SceneSet, Vec<Option<PathBuf>>),
        mut warnings: Warnings,
    ) -> Result<Input> {
        if let Some((schema_path, SchemaFile { schema, .. })) = &self.schema {
            let has_values = |at: usize| {
                set.scenes.iter().flat_map(|scene| &scene.objects).any(|object| !object.value(at).is_missing())
            };
            let (kept, dropped): (Vec<_>, Vec<_>) = (set.schema.attributes.iter().enumerate())
                .filter(|&(at, _)| has_values(at))
                .map(|(_, attribute)| attribute.name.as_str())
                .partition(|name| schema.position(name).is_some());
            if kept.is_empty() && !dropped.is_empty() {
                let cause = format!("names none of the attributes of {}, which are {dropped:?}", path.display());
                return Err(Error::new(schema_path, cause).cure("give this input's schema, or none"));
            }
            dropped.iter().for_each(|name| warnings.note("attributes that the schema lacks, left out", name));
            for name in Conformer::new(&set.schema, schema).missing_attributes() {
                warnings.note("attributes of the schema that the input lacks", name);
            }
            // A schema file speaks only of objects.
            let schema = Schema { scene: set.schema.scene.clone(), ..schema.clone() };
            for Loss { attribute, values } in Conformer::losses(&set.schema, &schema) {
                let place = format_args!("{values} of `{attribute}`");
                warnings.note("attributes with values that the schema has no place for, read as missing", place);
            }
            set = set.conform(&schema);
        }
        Ok(Input { format, content: Content::Scenes { set, images }, values: Box::default(), warnings })
    }
}
