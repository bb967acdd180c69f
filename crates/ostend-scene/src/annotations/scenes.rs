//! From annotations to scenes: pairing entries with image files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::draft::{Entry, Size};
use super::fitting::{self, extent};
use super::matching::{Agreement, Index, Match, normalised};
use super::read::Annotations;
use crate::files::{folder_of, visible_entries};
use crate::folder::Listing;
use crate::image_file::{in_two_classes, is_image};
use crate::{Error, ImageFile, Result, Scene, SceneSet, Warnings};

type Scenes = (SceneSet, Vec<Option<PathBuf>>);

impl Annotations {
    fn find(&self, here: &Path, image: &Path) -> Match {
        let index = self.index.get_or_init(|| Index::new(&self.entries));
        index.find(&self.entries, &normalised(here, image), self.format.ids_are_numbers)
    }

    /// Every annotated image's scene. `inside` are the images in the annotations' own folder.
    pub fn into_scenes(mut self, inside: &[PathBuf], warnings: &mut Warnings) -> Scenes {
        let here = std::env::current_dir().unwrap_or_default();
        let mut best: Vec<Option<(Agreement, Option<PathBuf>)>> = vec![None; self.entries.len()];
        let mut seen = HashSet::new();
        let inside =
            Vec::from_iter(inside.iter().chain(&self.images).filter(|it| seen.insert(normalised(&here, it))).cloned());
        let (nearby, mut unmentioned) = (self.images_nearby(&here, inside.is_empty()), Vec::new());
        for (position, image) in inside.iter().chain(&nearby).enumerate() {
            match self.find(&here, image) {
                Match::One(entry, agreement) => match &mut best[entry] {
                    Some((known, _)) if *known > agreement => {}
                    Some((known, path)) if *known == agreement => *path = None,
                    slot => *slot = Some((agreement, Some(image.clone()))),
                },
                Match::None if position < inside.len() => unmentioned.push(image),
                _ => {}
            }
        }
        let mut images: Vec<_> = best.into_iter().map(|found| found?.1).collect();
        for image in unmentioned {
            if self.format.omits_empty_images {
                warnings.note(EMPTY, image.display());
                self.entries.push(empty_entry(""));
                images.push(Some(image.clone()));
            } else {
                warnings.note_unmentioned(image.display());
            }
        }
        for (entry, image) in self.entries.iter_mut().zip(&images) {
            // These formats do not name the image, so the one found does.
            if let Some(image) = image.as_deref().filter(|_| !is_image(Path::new(&entry.scene.id))) {
                entry.scene.id = crate::files::name_of(image);
            }
        }
        let (fallback, labels) = (extent(&self.entries), self.entries.iter_mut().map(|it| it.label.take()).collect());
        (
            SceneSet {
                schema: self.schema,
                scenes: fitting::scenes(self.entries, &images, fallback, warnings),
                labels,
            },
            images,
        )
    }

    /// Whether it only lists images and their labels, and leaves their objects to an extractor.
    pub fn lists_images(&self) -> bool {
        self.format.may_list_images && self.entries.iter().all(|entry| entry.scene.objects.is_empty())
    }

    /// Those images. With `on_disk`, each must be found.
    pub fn into_images(self, inside: &[PathBuf], on_disk: bool, warnings: &mut Warnings) -> Result<Vec<ImageFile>> {
        let (path, locations) = (self.path.clone(), Vec::from_iter(self.entries.iter().map(|it| it.location.clone())));
        let mut found = Warnings::default();
        let (set, images) = self.into_scenes(inside, &mut found);
        (0..found.unmentioned()).for_each(|_| warnings.note_unmentioned(format_args!("beside {}", path.display())));
        let image = |(((scene, label), image), location): (((Scene, _), Option<PathBuf>), PathBuf)| {
            let missing = || {
                Error::new(&path, format_args!("the image `{}` is not beside it", scene.id))
                    .cure("put the images in its folder, or give boxes with --annotations")
            };
            Ok(ImageFile { path: image.or((!on_disk).then_some(location)).ok_or_else(missing)?, id: scene.id, label })
        };
        set.scenes.into_iter().zip(set.labels).zip(images).zip(locations).map(image).collect()
    }

    /// The images in the folders where tools put them, relative to their annotations.
    fn images_nearby(&self, here: &Path, look_around: bool) -> Vec<PathBuf> {
        if !look_around {
            return Vec::new();
        }
        let folder = normalised(here, if self.path.is_dir() { &self.path } else { folder_of(&self.path) });
        // `annotations/instances_val2017.json` has its images in `val2017`.
        let split = self.path.file_stem().and_then(|stem| stem.to_str()?.rsplit_once('_')).map(|(_, split)| split);
        let names = ["images", "JPEGImages", "image_2"].into_iter().chain(split.filter(|split| !split.is_empty()));
        let trees = folder.ancestors().take(3).flat_map(|above| names.clone().map(move |name| above.join(name)));
        // A YOLO description stands above every split, each with its own `images`.
        let trees = trees.chain(super::yolo::is_description(&self.path).then(|| folder.clone()));
        let mut images: BTreeSet<_> = trees.flat_map(|tree| Listing::of(&tree)).flat_map(|tree| tree.files).collect();
        let named: BTreeSet<_> = self.entries.iter().map(|entry| folder_of(&entry.location)).collect();
        for folder in named.into_iter().map(|named| normalised(here, named)).chain([folder.clone()]) {
            images.extend(visible_entries(&folder).into_iter().flatten());
        }
        images.into_iter().filter(|path| is_image(path)).collect()
    }

    /// The scenes of these images, under their ids and labels. As `examples`, none may be in two classes.
    pub fn scenes_of(&self, images: &[ImageFile], examples: bool, warnings: &mut Warnings) -> Result<Scenes> {
        let found = self.entries_of(images, examples)?;
        if found.iter().all(Option::is_none) {
            let (ours, theirs) = (&self.entries[0].scene.id, images.first().map_or("", |image| &image.id));
            let cause = format!("mentions none of the images: it has names like `{ours}`, and they like `{theirs}`");
            return Err(Error::new(&self.path, cause).cure("give the annotations of these images"));
        }
        let fallback = extent(&self.entries);
        let mut set = SceneSet { schema: self.schema.clone(), ..SceneSet::default() };
        let (mut entries, mut paths) = (Vec::new(), Vec::new());
        for (image, entry) in images.iter().zip(found) {
            let mut entry = match entry {
                Some(entry) => self.entries[entry].clone(),
                None if self.format.omits_empty_images => {
                    warnings.note(EMPTY, &image.id);
                    empty_entry("")
                }
                None => {
                    warnings.note_unmentioned(&image.id);
                    continue;
                }
            };
            let path = image.path.is_file().then(|| image.path.clone());
            entry.scene.id.clone_from(&image.id);
            entries.push(entry);
            set.labels.push(image.label.clone());
            paths.push(path);
        }
        set.scenes = fitting::scenes(entries, &paths, fallback, warnings);
        Ok((set, paths))
    }

    /// Up to `most` scenes from all over the annotations, with no labels. No image is opened, and nothing is reported.
    pub fn sample(&self, most: usize) -> SceneSet {
        let (fallback, unheard) = (extent(&self.entries), &mut Warnings::default());
        let entries = Vec::from_iter(ostend_base::evenly(&self.entries, most).cloned());
        let images = vec![None; entries.len()];
        let scenes = fitting::scenes(entries, &images, fallback, unheard);
        SceneSet { schema: self.schema.clone(), labels: vec![None; scenes.len()], scenes }
    }

    /// Each image's entry. Of two images that fit one entry, only the one that fits better gets it.
    fn entries_of(&self, images: &[ImageFile], examples: bool) -> Result<Vec<Option<usize>>> {
        let here = std::env::current_dir().unwrap_or_default();
        let mut matches = Vec::with_capacity(images.len());
        let mut best = HashMap::new();
        for image in images {
            matches.push(match self.find(&here, &image.path) {
                Match::None => None,
                Match::One(entry, agreement) => {
                    let (known, owner) = best.entry(entry).or_insert((agreement, image));
                    if agreement > *known {
                        (*known, *owner) = (agreement, image);
                    }
                    Some((entry, agreement))
                }
                Match::Ambiguous(first, second) => {
                    let [first, second] = [first, second].map(|entry| self.entries[entry].location.display());
                    let cause = format!("two images of one name: {} could be {first} or {second}", image.id);
                    return Err(Error::new(&self.path, cause).cure("rename one, or keep their folders in the paths"));
                }
            });
        }
        let owned = |(image, found): (&ImageFile, Option<(usize, Agreement)>)| {
            let Some((entry, _)) = found.filter(|(entry, agreement)| best[entry].0 == *agreement) else {
                return Ok(None);
            };
            let owner = best[&entry].1;
            let is_same =
                || normalised(&here, &owner.path) == normalised(&here, &image.path) || same_bytes(owner, image);
            if !std::ptr::eq(owner, image) && !is_same() {
                let name = &self.entries[entry].scene.id;
                let cause = format!("two images of one name: `{name}` could be {} or {}", owner.id, image.id);
                return Err(Error::new(&self.path, cause).cure("rename one, here and on disk"));
            }
            if examples && owner.label != image.label { Err(in_two_classes(owner, image)) } else { Ok(Some(entry)) }
        };
        images.iter().zip(matches).map(owned).collect()
    }
}

const EMPTY: &str = "images that the annotations never mention, read as having no objects";

fn empty_entry(id: &str) -> Entry {
    Entry { scene: Scene::new(id, 1.0, 1.0, Vec::new()), size: Size::Fractions, location: PathBuf::new(), label: None }
}

fn same_bytes(one: &ImageFile, other: &ImageFile) -> bool {
    matches!((std::fs::read(&one.path), std::fs::read(&other.path)), (Ok(one), Ok(other)) if one == other)
}
