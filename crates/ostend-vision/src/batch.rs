//! Extracting many images at once.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use image::RgbImage;
use ostend_scene::Scene;
use rayon::prelude::*;

use crate::{Cache, Error, Extractor, Result, decode_image};

/// How far a [`Batch`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The extractor is fetching its weights.
    Download {
        /// Bytes so far.
        done: u64,
        /// Bytes in all; 0 if unknown.
        total: u64,
    },
    /// One more image is finished.
    Images {
        /// Images so far.
        done: usize,
        /// Images in all.
        total: usize,
    },
}

/// How to extract a list of images. Work runs on the current `rayon` pool.
#[derive(Clone, Copy, Default)]
pub struct Batch<'a> {
    /// Where to look for earlier results and keep new ones.
    pub cache: Option<&'a Cache>,
    /// Told of progress, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Set it to stop with [`Error::Cancelled`]. Finished images stay in the cache.
    pub cancel: Option<&'a AtomicBool>,
}

/// What a [`Batch`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Extraction {
    /// One scene for each path, in order, with the path as its id.
    pub scenes: Vec<Scene>,
    /// How many came from the cache.
    pub cached: usize,
    /// How many the cache could not store.
    pub unsaved: usize,
}

/// The scene of one decoded image.
pub fn extract_image(extractor: &dyn Extractor, image: &RgbImage, id: String) -> Result<Scene> {
    Ok(Scene { id, width: image.width() as f32, height: image.height() as f32, objects: extractor.extract(image)? })
}

impl Batch<'_> {
    /// Extracts every image, or fails with the error of the first one in the list that has one.
    pub fn extract(&self, extractor: &dyn Extractor, paths: &[impl AsRef<Path> + Sync]) -> Result<Extraction> {
        let (done, unsaved) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let finish = || self.report(Progress::Images { done: done.fetch_add(1, Relaxed) + 1, total: paths.len() });

        // Look everything up first, so that no weights load when nothing is new.
        let known = self.map(paths, |path| {
            let Some(cache) = self.cache else { return Ok(None) };
            let scene = fs::read(path).ok().and_then(|bytes| cache.slot(extractor.identity(), &bytes).read());
            let scene = scene.filter(|scene| crate::cache::is_sound(scene, extractor.schema()));
            Ok(scene.map(|scene| Scene { id: path.as_ref().display().to_string(), ..scene }).inspect(|_| finish()))
        })?;
        let new: Vec<&Path> =
            paths.iter().zip(&known).filter(|(_, scene)| scene.is_none()).map(|(path, _)| path.as_ref()).collect();
        if !new.is_empty() {
            extractor.prepare(&|done, total| self.report(Progress::Download { done, total }))?;
        }
        let fresh = self.map(&new, |path| {
            let bytes = fs::read(path).map_err(Error::reading(path))?;
            let scene = extract_image(extractor, &decode_image(&bytes, path)?, path.display().to_string())?;
            if self.cache.is_some_and(|cache| !cache.slot(extractor.identity(), &bytes).write(&scene)) {
                unsaved.fetch_add(1, Relaxed);
            }
            finish();
            Ok(scene)
        })?;

        let mut fresh = fresh.into_iter();
        let scenes = known.into_iter().filter_map(|scene| scene.or_else(|| fresh.next())).collect();
        Ok(Extraction { scenes, cached: paths.len() - new.len(), unsaved: unsaved.into_inner() })
    }

    fn report(&self, progress: Progress) {
        if let Some(report) = self.progress {
            report(progress);
        }
    }

    /// Works through the items in order, with one in hand for each thread. A plain parallel map would let a thread
    /// that waits inside a network start further images without bound, and would not fail on the same item each time.
    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take = || {
            let position = (!failed.load(Relaxed)).then(|| next.fetch_add(1, Relaxed))?;
            let item = items.get(position)?;
            let cancelled = self.cancel.is_some_and(|cancel| cancel.load(Relaxed));
            let result = if cancelled { Err(Error::Cancelled) } else { work(item) };
            failed.fetch_or(result.is_err(), Relaxed);
            Some((position, result))
        };
        let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let mut results: Vec<_> = workers.flat_map_iter(|_| std::iter::from_fn(take)).collect();
        results.sort_unstable_by_key(|&(position, _)| position);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
