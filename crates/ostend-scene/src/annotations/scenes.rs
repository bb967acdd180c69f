//! From annotations to scenes: pairing entries with image files, and fitting boxes to each image.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::draft::{Entry, Size};
use super::matching::{Agreement, Index, Match, normalised};
use super::read::Annotations;
use crate::files::{folder_of, visible_entries};
use crate::folder::Listing;
use crate::image_file::{in_two_classes, is_image, shown_size};
use crate::{BoundingBox, Error, ImageFile, Outline, Result, Scene, SceneSet, Warnings};

/// The width and height taken for an absent image whose boxes are fractions.
const NOMINAL_SIDE: f32 = 1000.0;
/// Tools round edges outward; up to this many pixels over the border are not worth a warning.
const OVERHANG: f32 = 1.5;

type Scenes = (SceneSet, Vec<Option<PathBuf>>);

impl Annotations {
    fn find(&self, here: &Path, image: &Path) -> Match {
        let index = self.index.get_or_init(|| Index::new(&self.entries));
        index.find(&self.entries, &normalised(here, image), self.format.ids_are_numbers)
    }

    /// Every annotated image's scene. `inside` are the images in the annotations' own folder.
    pub fn into_scenes(self, inside: &[PathBuf], warnings: &mut Warnings) -> Scenes {
        let here = std::env::current_dir().unwrap_or_default();
        let mut best: Vec<Option<(Agreement, Option<PathBuf>)>> = vec![None; self.entries.len()];
        let nearby = self.images_nearby(&here, inside.is_empty());
        for (position, image) in inside.iter().chain(&nearby).enumerate() {
            match self.find(&here, image) {
                Match::One(entry, agreement) => match &mut best[entry] {
                    Some((known, _)) if *known > agreement => {}
                    Some((known, path)) if *known == agreement => *path = None,
                    slot => *slot = Some((agreement, Some(image.clone()))),
                },
                Match::None if position < inside.len() => warnings.note(UNMENTIONED, image.display()),
                _ => {}
            }
        }
        let mut set = SceneSet { schema: self.schema, ..SceneSet::default() };
        let images: Vec<_> = best.into_iter().map(|found| found?.1).collect();
        let fallback = extent(&self.entries);
        for (mut entry, image) in self.entries.into_iter().zip(&images) {
            // These formats do not name the image, so the one found does.
            if let Some(image) = image.as_deref().filter(|_| !is_image(Path::new(&entry.scene.id))) {
                entry.scene.id = crate::files::name_of(image);
            }
            set.labels.push(entry.label.take());
            set.scenes.push(fit(entry, image.as_deref(), fallback, warnings));
        }
        (set, images)
    }

    /// The images in the folders where tools put them, relative to their annotations.
    fn images_nearby(&self, here: &Path, look_around: bool) -> Vec<PathBuf> {
        if !look_around {
            return Vec::new();
        }
        let folder = normalised(here, if self.path.is_dir() { &self.path } else { folder_of(&self.path) });
        // `annotations/instances_val2017.json` has its images in `val2017`.
        let split = self.path.file_stem().and_then(|stem| stem.to_str()?.rsplit_once('_')).map(|(_, split)| split);
        let names = ["images", "JPEGImages"].into_iter().chain(split.filter(|split| !split.is_empty()));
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
        let mut paths = Vec::new();
        for (image, entry) in images.iter().zip(found) {
            let mut entry = match entry {
                Some(entry) => self.entries[entry].clone(),
                None if self.format.omits_empty_images => {
                    warnings.note("images that the annotations never mention, read as having no objects", &image.id);
                    Entry { scene: Scene::default(), size: Size::Fractions, location: PathBuf::new(), label: None }
                }
                None => {
                    warnings.note(UNMENTIONED, &image.id);
                    continue;
                }
            };
            let path = image.path.is_file().then(|| image.path.clone());
            entry.scene.id.clone_from(&image.id);
            set.scenes.push(fit(entry, path.as_deref(), fallback, warnings));
            set.labels.push(image.label.clone());
            paths.push(path);
        }
        Ok((set, paths))
    }

    /// Up to `most` scenes from all over the annotations, with no labels. No image is opened, and nothing is reported.
    pub fn sample(&self, most: usize) -> SceneSet {
        let (fallback, unheard) = (extent(&self.entries), &mut Warnings::default());
        let scenes: Vec<Scene> =
            ostend_base::evenly(&self.entries, most).map(|entry| fit(entry.clone(), None, fallback, unheard)).collect();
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

const UNMENTIONED: &str = "images that the annotations never mention, left out";

fn same_bytes(one: &ImageFile, other: &ImageFile) -> bool {
    matches!((std::fs::read(&one.path), std::fs::read(&other.path)), (Ok(one), Ok(other)) if one == other)
}

/// The least size that holds the boxes of every image whose size is unknown.
fn extent(entries: &[Entry]) -> (f32, f32) {
    let objects = entries.iter().filter(|entry| entry.size == Size::Unknown).flat_map(|entry| &entry.scene.objects);
    objects.map(|object| object.bounds).filter(|bounds| bounds.area().is_finite()).fold((1.0, 1.0), |size, bounds| {
        (size.0.max(bounds.x0).max(bounds.x1).ceil(), size.1.max(bounds.y0).max(bounds.y1).ceil())
    })
}

/// Hundredths of a pixel keep sums such as 452.1 + 244.7 from printing as 696.80005.
fn rounded(pixels: f32) -> f32 {
    ((f64::from(pixels) * 100.0).round() / 100.0) as f32
}

/// Settles an entry's size, and mends or drops the boxes that do not fit it.
fn fit(entry: Entry, image: Option<&Path>, fallback: (f32, f32), warnings: &mut Warnings) -> Scene {
    let Entry { mut scene, size, .. } = entry;
    if matches!(size, Size::Unknown | Size::Fractions) {
        (scene.width, scene.height) = image.and_then(shown_size).unwrap_or_else(|| {
            let (what, size) = if size == Size::Fractions {
                ("images whose size is neither given nor on disk, taken as 1000 x 1000", (NOMINAL_SIDE, NOMINAL_SIDE))
            } else {
                ("images whose size is neither given nor on disk, taken as the extent of all boxes", fallback)
            };
            if scene.objects.is_empty() || scene.objects.iter().any(|it| !it.bounds.is_none()) {
                warnings.note(what, &scene.id);
            }
            size
        });
    }
    let Scene { id, width, height, objects, .. } = &mut scene;
    let (across, down) = if size == Size::Fractions { (*width, *height) } else { (1.0, 1.0) };
    objects.retain_mut(|object| {
        if object.bounds.edges().iter().all(|edge| edge.is_nan()) {
            return true;
        }
        if let Some(Outline { polygon, points }) =
            object.outline.as_mut().filter(|_| size == Size::Fractions).map(Arc::make_mut)
        {
            let places = polygon.iter_mut().chain(points.iter_mut().map(|(_, place)| place));
            places.for_each(|(x, y)| (*x, *y) = (rounded(*x * across), rounded(*y * down)));
        }
        if object.outline.take_if(|it| it.places().any(|(x, y)| !(x + y).is_finite())).is_some() {
            warnings.note("polygons and key points that are not finite, dropped", &id);
        }
        let BoundingBox { x0, y0, x1, y1 } = object.bounds;
        let [x0, y0, x1, y1] = [x0 * across, y0 * down, x1 * across, y1 * down].map(rounded);
        let mut note = |what| warnings.note(what, format_args!("{id}: [{x0}, {y0}, {x1}, {y1}]"));
        let upright = BoundingBox::new(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1));
        object.bounds = upright.clipped(*width, *height);
        if !(upright.area() > 0.0 && upright.area().is_finite()) {
            note("empty boxes dropped");
            return false;
        }
        if object.bounds.area() == 0.0 {
            note("boxes wholly off the image, dropped");
            return false;
        }
        if x1 < x0 || y1 < y0 {
            note("inverted boxes turned round");
        }
        if upright.width() - object.bounds.width() > OVERHANG || upright.height() - object.bounds.height() > OVERHANG {
            note("boxes partly off the image, clipped");
        }
        true
    });
    objects.shrink_to_fit();
    scene
}
