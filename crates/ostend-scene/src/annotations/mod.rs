//! Files from labelling tools and detectors: one module for each format, and what they share.

mod clevr;
mod coco;
pub(crate) mod columns;
mod cvat;
mod draft;
mod labelme;
mod matching;
pub(crate) mod object_csv;
mod scenes;
mod voc;
pub(crate) mod xml;
pub(crate) mod yolo;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::IgnoredAny;

use crate::files::{folder_of, has_extension};
use crate::folder::Listing;
use crate::{Error, Format, Label, Result, Scene, SceneReader, Schema, Warnings, read_text};
use draft::Draft;
use matching::Index;

const FORMATS: &str = "Ostend reads images, CSV of `image,label`, task files, scene files, COCO, YOLO, Pascal VOC, \
                       LabelMe, CVAT XML, CLEVR scenes, and CSV of `image,xmin,ymin,xmax,ymax,class`";

/// The objects of some images, as annotated. Boxes are fitted to each image when its scene is asked for.
#[derive(Debug)]
pub(crate) struct Annotations {
    pub path: PathBuf,
    pub format: Format,
    pub schema: Schema,
    pub warnings: Warnings,
    entries: Vec<Entry>,
    index: OnceLock<Index>,
}

/// What the annotations say about one image.
#[derive(Clone, Debug)]
struct Entry {
    /// Its id is the image's name as the annotations give it.
    scene: Scene,
    size: Size,
    /// The path that images are matched against: that name under the file's folder, or the image's own annotation file.
    location: PathBuf,
    label: Option<Label>,
}

/// How far an entry's width and height can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Size {
    /// The file gives them, or the format fixes them.
    Given,
    /// Only the image can give them.
    Unknown,
    /// The boxes are fractions of them, and only the image can give them.
    Fractions,
}

impl Annotations {
    /// Reads an annotation file or folder.
    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() { Self::read_folder(path) } else { Self::parse(path, &read_text(path)?, None) }
    }

    fn read_folder(path: &Path) -> Result<Self> {
        Self::in_listing(&Listing::of(path)?)?.ok_or_else(|| Error::new(path, "holds no annotations").cure(FORMATS))
    }

    /// Reads the text of one file. `names` is a COCO file that names the images and categories of a results list.
    pub fn parse(path: &Path, text: &str, names: Option<&Path>) -> Result<Self> {
        if yolo::is_description(path) {
            let listing = Listing::of(folder_of(path))?;
            let draft = yolo::read_folder(&listing, Some(path))?;
            return Self::of(
                path,
                Format::Yolo,
                draft.ok_or_else(|| {
                    Error::new(path, "no YOLO label files lie under this file's folder")
                        .cure("give the folder of labels")
                })?,
            );
        }
        let format =
            Format::of(text).or((text.trim().is_empty() && has_extension(path, &["txt"])).then_some(Format::Yolo));
        let format = format.ok_or_else(|| unrecognised(path, text))?;
        if format == Format::SceneFile {
            return Self::of_scene_file(path);
        }
        let mut draft = Draft::default();
        add(&mut draft, format, path, text, names)?;
        Self::of(path, format, draft)
    }

    /// Reads the annotation files among a folder's files, if there are any.
    pub fn in_listing(listing: &Listing) -> Result<Option<Self>> {
        let mut drafts = BTreeMap::<Format, (&Path, Result<Draft>)>::new();
        let mut strangers = Vec::new();
        for path in listing.files.iter().filter(|path| has_extension(path, &["json", "xml", "csv", "tsv"])) {
            let text = read_text(path).unwrap_or_default();
            let Some(format) = Format::of(&text).filter(|format| format.is_annotations()) else {
                strangers.push(path);
                continue;
            };
            let (_, state) = drafts.entry(format).or_insert_with(|| (path, Ok(Draft::default())));
            if let Ok(draft) = state
                && let Err(error) = add(draft, format, path, &text, None)
            {
                *state = Err(error);
            }
        }
        if drafts.keys().all(|&format| format > Format::Yolo)
            && let Some(draft) = yolo::read_folder(listing, None)?
        {
            drafts.insert(Format::Yolo, (&listing.root, Ok(draft)));
        }
        let Some((format, (first, draft))) = drafts.pop_first() else { return Ok(None) };
        let mut draft = draft?;
        for path in strangers.into_iter().filter(|path| path.extension() == first.extension()) {
            draft.warnings.note("files that are unreadable or hold no annotations, skipped", path.display());
        }
        for (other, (path, _)) in drafts {
            let place = format_args!("{other} in {}, beside {format}", path.display());
            draft.warnings.note("other annotation formats in the folder, not read", place);
        }
        Self::of(&listing.root, format, draft).map(Some)
    }

    fn of_scene_file(path: &Path) -> Result<Self> {
        let (set, warnings) = SceneReader::open(path, &Schema::default())?.read_all()?;
        let entry = |scene: Scene| Entry { location: scene.id.clone().into(), scene, size: Size::Given, label: None };
        Self::new(path, Format::SceneFile, set.schema, set.scenes.into_iter().map(entry).collect(), warnings)
    }

    fn of(path: &Path, format: Format, draft: Draft) -> Result<Self> {
        let (schema, entries, warnings) = draft.finish();
        Self::new(path, format, schema, entries, warnings)
    }

    fn new(path: &Path, format: Format, schema: Schema, entries: Vec<Entry>, mut warnings: Warnings) -> Result<Self> {
        if entries.is_empty() {
            return Err(Error::new(path, format_args!("is {format}, but lists no images")).cure("export it again"));
        }
        let mut names = HashSet::new();
        for entry in entries.iter().filter(|entry| !names.insert((entry.location.parent(), &entry.scene.id))) {
            warnings.note("two images of one name", format_args!("{}: {}", path.display(), entry.scene.id));
        }
        Ok(Self { path: path.to_owned(), format, schema, warnings, entries, index: OnceLock::new() })
    }
}

fn add(draft: &mut Draft, format: Format, path: &Path, text: &str, names: Option<&Path>) -> Result<()> {
    match format {
        Format::Coco => coco::add_instances(draft, path, text),
        Format::CocoResults => coco::add_results(draft, path, text, names),
        Format::Cvat => cvat::add(draft, path, text),
        Format::Voc => voc::add(draft, path, text),
        Format::LabelMe => labelme::add(draft, path, text),
        Format::Clevr => clevr::add(draft, path, text),
        Format::ObjectCsv => object_csv::add(draft, path, text),
        Format::Yolo => yolo::add_alone(draft, path, text),
        _ => Err(Error::new(path, format_args!("is a {format}, which names no images")).cure(FORMATS)),
    }
}

/// Why a text is of no known format: its syntax, if that is broken.
fn unrecognised(path: &Path, text: &str) -> Error {
    let syntax = match text.trim_start().chars().next() {
        None => return Error::new(path, "the file is empty"),
        Some(first) if matches!(first, '{' | '[') || has_extension(path, &["json"]) => {
            serde_json::from_str::<IgnoredAny>(text).err().map(|error| Error::json(path, &error))
        }
        Some('<') => xml::for_each_child(path, text, |_| Ok(())).err(),
        Some(_) => None,
    };
    syntax.unwrap_or_else(|| Error::new(path, "holds neither examples nor annotations in a known format").cure(FORMATS))
}
