//! What an interactive front end needs: images that are listed at once and read by degrees, and labels kept on disk.

mod adding;
mod labels;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ostend_scene::{Content, Error as FileError, ImageFile, Label};
use ostend_vision::sight::Impression;
use rayon::prelude::*;

pub use labels::LabelFile;

use crate::input::{Kept, Picture};
use crate::{Control, Dataset, Error, ErrorKind, Loader, Result};

/// How many images are looked at to choose an extractor.
const SAMPLE: usize = 5;
/// So many photos keep their comparisons with the examples, at up to 0.2 MB each.
const COMPARED: usize = 4096;

/// The images of a folder, before their objects are known. It opens no image outside the folder, even through a link.
#[derive(Clone, Debug)]
pub struct Gallery {
    folder: PathBuf,
    ids: Vec<String>,
    /// The positions whose id a label file could not tell from another's, or could not hold.
    misnamed: HashSet<usize>,
    source: Source,
    /// The images that annotations do not mention. They come after the scenes.
    unmentioned: Vec<PathBuf>,
    is_folder: bool,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
enum Source {
    Images(Vec<ImageFile>),
    Scenes(Box<Dataset>),
}

/// Some of a gallery's scenes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GalleryPart {
    /// The scenes that could be read, with the gallery's ids and no labels.
    pub scenes: Dataset,
    /// Where each of them stands in the gallery.
    pub positions: Vec<usize>,
    /// The positions that could not be read, and why.
    pub faults: Vec<(usize, Error)>,
}

impl Gallery {
    /// The folder that was listed, or that holds the file that was.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Each image's path from the folder, with `/` between the parts; for a scene with no image there, its own id.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The label that the input itself gives at this position, as class folders do.
    pub fn label(&self, position: usize) -> Option<&Label> {
        match &self.source {
            Source::Images(images) => images.get(position)?.label.as_ref(),
            Source::Scenes(scenes) => scenes.labels().get(position)?.as_ref(),
        }
    }

    /// What was skipped or mended in listing it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether reading takes an extractor's time.
    pub fn needs_extraction(&self) -> bool {
        matches!(self.source, Source::Images(_))
    }

    /// The image file at this position, if there is one in the folder.
    pub fn image(&self, position: usize) -> Option<PathBuf> {
        self.file(position).ok()
    }

    /// A JPEG copy of the image at this position, whose longer side is at most `side` pixels.
    pub fn thumbnail(&self, position: usize, side: u32) -> Result<Vec<u8>> {
        ostend_vision::thumbnail(&self.file(position)?, side)
    }

    fn path(&self, position: usize) -> Option<PathBuf> {
        match position.checked_sub(self.ids.len() - self.unmentioned.len()) {
            Some(at) => self.unmentioned.get(at).cloned(),
            None => self.source.path(position),
        }
    }

    /// Why the scene at this position cannot be had, as far as that shows without an extractor.
    fn check(&self, position: usize) -> Result<()> {
        self.check_name(position)?;
        if position >= self.ids.len() - self.unmentioned.len() {
            let error =
                FileError::new(Path::new(&self.ids[position]), "is skipped, since the annotations do not mention it");
            Err(error.cure("annotate it, or list it with no boxes").into())
        } else if self.needs_extraction() {
            self.file(position).map(drop)
        } else {
            self.image(position).map_or(Ok(()), |file| ostend_vision::load_image(&file).map(drop))
        }
    }

    fn file(&self, position: usize) -> Result<PathBuf> {
        let path = self.path(position).ok_or_else(|| Error::input(format!("scene {position} has no image")))?;
        let real = path.canonicalize().map_err(|error| FileError::reading(&path, &error))?;
        if real.starts_with(&self.folder) {
            return Ok(real);
        }
        Err(FileError::new(&path, "lies outside the folder").cure("copy it in, or open a folder that holds it").into())
    }

    fn check_name(&self, position: usize) -> Result<()> {
        if !self.misnamed.contains(&position) {
            return Ok(());
        }
        let cause = "has the name of another image, or one that a label file cannot hold";
        Err(FileError::new(Path::new(&self.ids[position]), cause).cure("rename it").into())
    }
}

impl Source {
    fn path(&self, position: usize) -> Option<PathBuf> {
        match self {
            Self::Images(images) => Some(images.get(position)?.path.clone()),
            Self::Scenes(scenes) => scenes.image(position),
        }
    }
}

impl Loader {
    /// Lists any input that [`Self::read`] takes, and decodes no image.
    pub fn gallery(&self, path: impl AsRef<Path>) -> Result<Gallery> {
        let path = path.as_ref().canonicalize().map_err(|error| FileError::reading(path.as_ref(), &error))?;
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).to_owned();
        let (is_folder, source) = (path.is_dir(), Source::Images(Vec::new()));
        if is_folder && self.reader.annotation_schema().is_none() && is_bare(&path) {
            let (ids, misnamed, unmentioned, warnings) = Default::default();
            return Ok(Gallery { folder, ids, misnamed, source, unmentioned, is_folder, warnings });
        }
        let input = self.reader.read(&path)?;
        let warnings = self.reader.warnings().iter().chain(input.warnings.iter()).map(ToString::to_string).collect();
        let has_unmentioned = input.warnings.unmentioned() > 0;
        let (source, names): (_, Vec<String>) = if let Content::Images(images) = input.content {
            self.warn(&input.warnings);
            let names = images.iter().map(|image| image.id.clone()).collect();
            (Source::Images(images), names)
        } else {
            let scenes = self.dataset(&path, input)?;
            let names = scenes.detailed_scenes().iter().map(|scene| scene.id.clone()).collect();
            (Source::Scenes(scenes.into()), names)
        };
        let id = |(position, name)| source.path(position).and_then(|path| relative(&path, &folder)).unwrap_or(name);
        let mut ids: Vec<String> = names.into_iter().enumerate().map(id).collect();
        let all = (has_unmentioned && is_folder).then(|| self.reader.for_images().read(&path).ok()).flatten();
        let (known, mut unmentioned) = (HashSet::<String>::from_iter(ids.iter().cloned()), Vec::new());
        if let Some(Content::Images(images)) = all.map(|it| it.content) {
            let named = images.into_iter().filter_map(|it| Some((relative(&it.path, &folder)?, it.path)));
            let others: Vec<String>;
            (others, unmentioned) = named.filter(|(id, _)| !known.contains(id)).unzip();
            ids.extend(others);
        }
        let mut seen = HashSet::new();
        let misnamed = (0..ids.len()).filter(|&at| !seen.insert(&ids[at]) || !labels::can_hold(&ids[at])).collect();
        Ok(Gallery { folder, ids, misnamed, source, unmentioned, is_folder, warnings })
    }

    /// Reads the scenes at these positions. An image that cannot be read is one fault, and the rest go on.
    ///
    /// # Panics
    /// If a position is past the end.
    pub fn read_gallery(&self, gallery: &Gallery, positions: &[usize]) -> Result<GalleryPart> {
        let mut part = GalleryPart::default();
        let mut sound = Vec::new();
        let checks: Vec<_> = positions.par_iter().map(|&position| gallery.check(position)).collect();
        for (&position, check) in positions.iter().zip(checks) {
            match check {
                Ok(()) => sound.push(position),
                Err(fault) => part.faults.push((position, fault)),
            }
        }
        match &gallery.source {
            Source::Images(images) => self.extract_around_faults(gallery, images, &sound, &mut part)?,
            Source::Scenes(scenes) => {
                let files = sound.iter().map(|&position| gallery.file(position).ok()).collect();
                part.scenes = scenes.select(&sound).with_images(files)?;
                part.positions = sound;
            }
        }
        part.scenes.set_mut().labels.fill(None);
        for (scene, &position) in part.scenes.set_mut().scenes.iter_mut().zip(&part.positions) {
            scene.id.clone_from(&gallery.ids[position]);
        }
        let picture = |&position: &usize| {
            let impression = gallery.image(position).and_then(|file| Impression::of(&file).ok());
            let kept = impression
                .map(|impression| Kept { impression, comparisons: (position < COMPARED).then(Default::default) });
            Picture { kept: kept.map(Arc::new), ..Picture::default() }
        };
        part.scenes.pictures = part.positions.par_iter().map(picture).collect();
        if part.scenes.are_whole_photos() {
            // Now, so that no rule has to wait for a model.
            part.scenes
                .look(&self.sight, &self.control, &|_, photo| photo.gist().and_then(|_| photo.pooled()).map(drop))?;
        }
        Ok(part)
    }

    /// This loader, telling another control of its progress.
    #[must_use]
    pub fn with_control(mut self, control: &Control) -> Self {
        self.control = control.clone();
        self
    }

    /// Halves a batch that fails until the images at fault stand alone.
    fn extract_around_faults(
        &self,
        gallery: &Gallery,
        images: &[ImageFile],
        positions: &[usize],
        part: &mut GalleryPart,
    ) -> Result<()> {
        if positions.is_empty() {
            return Ok(());
        }
        self.choose_extractor(|| {
            ostend_vision::default_for(
                &readable_sample(gallery).iter().map(|it| ostend_vision::Input::File(it)).collect::<Vec<_>>(),
            )
        })?;
        let batch: Vec<_> = positions.iter().map(|&position| images[position].clone()).collect();
        match self.extract(Some(&gallery.folder), &batch, 0..batch.len()) {
            Ok(scenes) => {
                let (read, faults) =
                    (scenes.readable(), (0..scenes.len()).filter_map(|at| Some((at, scenes.fault(at)?))));
                part.faults.extend(faults.map(|(at, fault)| (positions[at], Error::input(fault))));
                part.positions.extend(read.iter().map(|&at| positions[at]));
                part.scenes.append(scenes.select(&read));
            }
            Err(error) if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Io(_)) => return Err(error),
            // An image that opens was not the cause, and every other would fail as it did.
            Err(error) if positions.len() == 1 && ostend_vision::load_image(&batch[0].path).is_ok() => {
                return Err(error);
            }
            Err(error) if positions.len() == 1 => part.faults.push((positions[0], error)),
            Err(_) => {
                for half in positions.chunks(positions.len().div_ceil(2)) {
                    self.extract_around_faults(gallery, images, half, part)?;
                }
            }
        }
        Ok(())
    }
}

/// Whether a folder holds nothing yet but hidden files and a studio's labels.
fn is_bare(folder: &Path) -> bool {
    let is_own = |name: &str| name.starts_with('.') || folder.join(format!(".{name}.studio")).exists();
    std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(|it| is_own(&it.file_name().to_string_lossy())))
}

/// A few images from across the gallery that decode.
fn readable_sample(gallery: &Gallery) -> Vec<PathBuf> {
    let positions: Vec<usize> = (0..gallery.ids.len()).collect();
    let readable = |&position: &usize| gallery.file(position).ok().filter(|it| ostend_vision::load_image(it).is_ok());
    positions.chunks(positions.len().div_ceil(SAMPLE)).filter_map(|stretch| stretch.iter().find_map(readable)).collect()
}

/// The way from `folder` down to `path`, if it leads only down.
fn relative(path: &Path, folder: &Path) -> Option<String> {
    let path = std::path::absolute(path).ok()?;
    let parts = path.strip_prefix(folder).ok()?.components().map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}
