//! Reading an input that may not fit in memory.

use std::path::{Path, PathBuf};

use ostend_scene::{ImageFile, SceneReader, SceneSet};

use super::dataset::Images;
use crate::{Dataset, Loader, Result};

/// Enough lines for the rules to run bit-parallel, and few enough to stay in the processor's cache.
const LINES: usize = 2048;
/// Enough images that threads seldom wait for a batch's last one.
const IMAGES_A_THREAD: usize = 32;

/// The scenes of an input in order, a batch at a time; see [`Loader::batches`]. It ends after an error.
pub struct Batches<'a> {
    loader: &'a Loader,
    origin: PathBuf,
    source: Source,
    done: usize,
}

enum Source {
    Lines(Box<SceneReader>),
    Images(Vec<ImageFile>),
    One(Dataset),
    Spent,
}

impl<'a> Batches<'a> {
    pub(super) fn of_lines(loader: &'a Loader, origin: &Path, lines: Box<SceneReader>) -> Self {
        Self::new(loader, origin, Source::Lines(lines))
    }

    pub(super) fn of_images(loader: &'a Loader, origin: &Path, images: Vec<ImageFile>) -> Self {
        Self::new(loader, origin, Source::Images(images))
    }

    pub(super) fn of_one(loader: &'a Loader, origin: &Path, dataset: Dataset) -> Self {
        Self::new(loader, origin, Source::One(dataset))
    }

    fn new(loader: &'a Loader, origin: &Path, source: Source) -> Self {
        Self { loader, origin: origin.to_owned(), source, done: 0 }
    }

    /// The next batch. The source is put back only if it may have more.
    fn advance(&mut self) -> Result<Option<Dataset>> {
        let source = std::mem::replace(&mut self.source, Source::Spent);
        if !matches!(source, Source::Spent) {
            self.loader.control.check()?;
        }
        match source {
            Source::Lines(mut lines) => {
                let batch = self.read_lines(&mut lines)?;
                if batch.is_some() {
                    self.source = Source::Lines(lines);
                }
                Ok(batch)
            }
            Source::Images(images) => {
                let end = images.len().min(self.done + IMAGES_A_THREAD * rayon::current_num_threads());
                let batch = self.loader.extract(&self.origin, &images, self.done..end)?;
                self.done = end;
                if end < images.len() {
                    self.source = Source::Images(images);
                }
                Ok(Some(batch))
            }
            Source::One(dataset) => Ok(Some(dataset)),
            Source::Spent => Ok(None),
        }
    }

    fn read_lines(&mut self, lines: &mut SceneReader) -> Result<Option<Dataset>> {
        let (scenes, labels): (Vec<_>, Vec<_>) = lines.take(LINES).collect::<ostend_scene::Result<_>>()?;
        if scenes.is_empty() {
            self.loader.warn(lines.warnings());
            let empty = || ostend_scene::Error::new(&self.origin, "holds no scenes").cure("write one on each line");
            return if self.done == 0 { Err(empty().into()) } else { Ok(None) };
        }
        self.done += scenes.len();
        Ok(Some(Dataset {
            set: SceneSet { schema: lines.schema().clone(), scenes, labels },
            images: Images::ById(self.origin.parent().unwrap_or(Path::new("")).to_owned()),
            extractor: None,
            origin: Some(self.origin.clone()),
        }))
    }
}

impl Iterator for Batches<'_> {
    type Item = Result<Dataset>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
