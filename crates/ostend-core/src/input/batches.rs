//! Reading an input that may not fit in memory.

use std::path::{Path, PathBuf};

use ostend_scene::{Content, ImageFile, Input, Opened, SceneReader, SceneSet, SceneValues};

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
    Images(Vec<ImageFile>, SceneValues),
    One(Box<Dataset>),
    Spent,
}

impl Loader {
    /// Reads scenes a batch at a time. A scene file or a folder of images may then be of any size.
    pub fn batches(&self, path: impl AsRef<Path>) -> Result<Batches<'_>> {
        let path = path.as_ref();
        let source = match self.reader.stream(path)? {
            Opened::Stream(lines) => Source::Lines(lines),
            Opened::Whole(Input { content: Content::Images(images), values, warnings, .. }) => {
                self.warn(&warnings);
                Source::Images(images, *values)
            }
            Opened::Whole(input) => Source::One(self.dataset(path, input)?.into()),
        };
        Ok(Batches::new(self, path, source))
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
            Ok(Batches::new(self, first, Source::Images(all, SceneValues::default())))
        };
        paths.chunk_by(move |a, b| is_image(a) && is_image(b)).map(open).flat_map(|opened| {
            let (batches, error) =
                opened.map_or_else(|error| (None, Some(Err(error))), |batches| (Some(batches), None));
            batches.into_iter().flatten().chain(error)
        })
    }
}

impl<'a> Batches<'a> {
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
            Source::Images(images, values) => {
                let end = images.len().min(self.done + IMAGES_A_THREAD * rayon::current_num_threads());
                let mut batch = self.loader.extract(Some(&self.origin), &images, self.done..end)?;
                values.add_to(batch.set_mut());
                self.done = end;
                if end < images.len() {
                    self.source = Source::Images(images, values);
                }
                Ok(Some(batch))
            }
            Source::One(dataset) => Ok(Some(*dataset)),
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
        let folder = Images::ById(self.origin.parent().unwrap_or(Path::new("")).to_owned());
        Ok(Some(self.loader.made(
            SceneSet { schema: lines.schema(), scenes, labels },
            folder,
            None,
            Some(&self.origin),
        )))
    }
}

impl Iterator for Batches<'_> {
    type Item = Result<Dataset>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose()
    }
}
