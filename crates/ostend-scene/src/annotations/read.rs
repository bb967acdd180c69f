//! Reading an annotation file, or a folder of them, in whichever format it is.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::de::IgnoredAny;

use super::draft::{Contents, Draft, Entry, Size};
use super::format::{Format, Source};
use super::matching::Index;
use super::{FORMATS, hugging_face, kitti, recognise, tags, xml, yolo};
use crate::files::has_extension;
use crate::folder::Listing;
use crate::{Error, Result, Scene, SceneReader, Schema, Warnings, read_text};

/// Reads a format that has a text file for each image, if the folder holds it.
type ReadFolder = fn(&Listing) -> Result<Option<Draft>>;

/// The cure for a file of no known format.
fn known_formats() -> String {
    let names = FORMATS.map(|format| format.name).join(", ");
    format!(
        "Ostend reads images, CSV of `image,label`, CSV of `image,xmin,ymin,xmax,ymax,class`, CSV of tags, and these: {names}"
    )
}

/// The objects of some images, as annotated. Boxes are fitted to each image when its scene is asked for.
#[derive(Debug)]
pub(crate) struct Annotations {
    pub path: PathBuf,
    pub format: &'static Format,
    pub schema: Schema,
    pub warnings: Warnings,
    pub(super) entries: Vec<Entry>,
    pub(super) images: Vec<PathBuf>,
    pub(super) index: OnceLock<Index>,
}

impl Annotations {
    /// Reads an annotation file or folder.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.is_dir() {
            return Self::parse(path, &read_text(path)?, None);
        }
        Self::in_listing(&Listing::of(path)?)?
            .ok_or_else(|| Error::new(path, "holds no annotations").cure(known_formats()))
    }

    /// Reads the text of one file. `names` is a COCO file that names the images and categories of a results list.
    pub fn parse(path: &Path, text: &str, names: Option<&Path>) -> Result<Self> {
        if yolo::is_description(path) {
            return Self::new(path, &yolo::FORMAT, yolo::read_described(path)?.finish());
        }
        let format =
            recognise(text).or((text.trim().is_empty() && has_extension(path, &["txt"])).then_some(&yolo::FORMAT));
        let format =
            format.or_else(|| Format::among(&[&tags::FORMAT], text)).ok_or_else(|| unrecognised(path, text))?;
        if *format == Format::SCENE_FILE {
            return Self::of_scenes(path, SceneReader::open(path, &Schema::default())?);
        } else if *format == Format::SCENE_LIST {
            return Self::of_scenes(path, SceneReader::of_list(path, text, &Schema::default())?);
        }
        let mut draft = Draft::default();
        let no_images = || Error::new(path, format_args!("is a {format}, which names no images")).cure(known_formats());
        format.add.ok_or_else(no_images)?(&mut draft, &Source { path, text, names })?;
        Self::new(path, format, draft.finish())
    }

    /// Reads the annotation files among a folder's files, if there are any.
    pub fn in_listing(listing: &Listing) -> Result<Option<Self>> {
        let rank = |format: &Format| FORMATS.iter().position(|known| *known == format).unwrap_or_default();
        let mut drafts = BTreeMap::<usize, (&Path, Result<Draft>)>::new();
        let mut strangers = Vec::new();
        for path in listing
            .files
            .iter()
            .filter(|path| has_extension(path, &["json", "xml", "csv", "tsv"]) || path.ends_with(hugging_face::FILE))
        {
            let text = read_text(path).unwrap_or_default();
            let Some((format, add)) = recognise(&text).and_then(|format| Some((format, format.add?))) else {
                strangers.push(path);
                continue;
            };
            let (_, state) = drafts.entry(rank(format)).or_insert_with(|| (path, Ok(Draft::default())));
            if let Ok(draft) = state
                && let Err(error) = add(draft, &Source { path, text: &text, names: None })
            {
                *state = Err(error);
            }
        }
        let of_text_files: [(&Format, ReadFolder); 2] =
            [(&kitti::FORMAT, kitti::read_folder), (&yolo::FORMAT, yolo::read_folder)];
        for (format, read) in of_text_files {
            if drafts.keys().all(|&found| found > rank(format))
                && let Some(draft) = read(listing)?
            {
                drafts.insert(rank(format), (&listing.root, Ok(draft)));
            }
        }
        let Some((format, (first, draft))) = drafts.pop_first() else { return Ok(None) };
        let (format, mut draft) = (FORMATS[format], draft?);
        for path in strangers.into_iter().filter(|path| path.extension() == first.extension()) {
            draft.warnings.note("files that are unreadable or hold no annotations, skipped", path.display());
        }
        for (other, (path, _)) in drafts {
            let place = format_args!("{} in {}, beside {format}", FORMATS[other], path.display());
            draft.warnings.note("other annotation formats in the folder, not read", place);
        }
        Self::new(&listing.root, format, draft.finish()).map(Some)
    }

    fn of_scenes(path: &Path, scenes: SceneReader) -> Result<Self> {
        let (set, warnings) = scenes.read_all()?;
        let entry = |scene: Scene| Entry { location: scene.id.clone().into(), scene, size: Size::Given, label: None };
        let entries = set.scenes.into_iter().map(entry).collect();
        Self::new(path, &Format::SCENE_FILE, Contents { schema: set.schema, entries, images: Vec::new(), warnings })
    }

    fn new(path: &Path, format: &'static Format, contents: Contents) -> Result<Self> {
        let Contents { schema, mut entries, images, mut warnings } = contents;
        let mut labels = Vec::from_iter(entries.iter_mut().map(|entry| entry.label.take()));
        crate::settle_labels(path, &mut labels, |at| entries[at].scene.id.clone())?;
        entries.iter_mut().zip(labels).for_each(|(entry, label)| entry.label = label);
        if entries.is_empty() {
            return Err(Error::new(path, format_args!("is {format}, but lists no images")).cure("export it again"));
        }
        let mut names = HashSet::new();
        for entry in entries.iter().filter(|entry| !names.insert((entry.location.parent(), &entry.scene.id))) {
            warnings.note("two images of one name", format_args!("{}: {}", path.display(), entry.scene.id));
        }
        Ok(Self { path: path.to_owned(), format, schema, warnings, entries, images, index: OnceLock::new() })
    }
}

/// Why a text is of no known format: its syntax, if that is broken.
fn unrecognised(path: &Path, text: &str) -> Error {
    let syntax = match text.trim_start().chars().next() {
        None => return Error::new(path, "the file is empty"),
        Some(first) if matches!(first, '{' | '[') || has_extension(path, &["json"]) => {
            serde_json::from_str::<IgnoredAny>(text).err().map(|error| Error::json(path, &error))
        }
        Some('<') => xml::for_each_child(path, text, &mut |_| Ok(())).err(),
        Some(_) => None,
    };
    syntax.unwrap_or_else(|| {
        Error::new(path, "holds neither examples nor annotations in a known format").cure(known_formats())
    })
}
