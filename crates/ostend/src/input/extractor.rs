//! Finding the objects in images.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ostend_scene::{Scene, Schema};
use ostend_vision::{Batch, CACHE_VARIABLE, Cache, Identity, Progress};
use rayon::prelude::*;

use crate::{Control, Image, Result};

/// A way to find the objects in images. Opening one is cheap: weights load at the first image that is not cached.
#[derive(Clone)]
pub struct Extractor(pub(crate) Arc<dyn ostend_vision::Extractor>);

impl Extractor {
    /// Opens `shapes`, `clevr`, `coco`, an ONNX file or a trained extractor's folder.
    pub fn open(name: &str) -> Result<Self> {
        Ok(Self(ostend_vision::open(name)?))
    }

    /// The built-in name, or the path of the model.
    pub fn name(&self) -> &str {
        &self.identity().name
    }

    /// The attributes that its objects have.
    pub fn schema(&self) -> &Schema {
        self.0.schema()
    }

    pub(crate) fn identity(&self) -> &Identity {
        self.0.identity()
    }

    /// The scenes of these images, which are those from position `first` on in a job of `total`.
    pub(super) fn extract(
        &self,
        images: &[&Path],
        (first, total): (usize, usize),
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Vec<Scene>> {
        let report = |progress| match progress {
            Progress::Download { done, total } => control.progress("downloading", done, (total > 0).then_some(total)),
            Progress::Images { done, .. } => control.progress("extracting", (first + done) as u64, Some(total as u64)),
        };
        let found = Batch { cache, progress: Some(&report), cancel: Some(control.flag()) }.extract(&*self.0, images)?;
        if let Some(cache) = cache.filter(|_| found.unsaved > 0) {
            let folder = cache.folder().display();
            control.warn(format_args!("cannot write to the cache in {folder}; {CACHE_VARIABLE} moves it"));
        }
        Ok(found.scenes)
    }

    pub(super) fn extract_in_memory(&self, images: &[Image], control: &Control) -> Result<Vec<Scene>> {
        self.0.prepare(&|done, total| control.progress("downloading", done, (total > 0).then_some(total)))?;
        let extract = |image: &Image| ostend_vision::extract_image(&*self.0, &image.pixels, image.id.clone());
        let mut scenes = Vec::with_capacity(images.len());
        // One image in hand for each thread, because a network's working memory is large.
        for few in images.chunks(rayon::current_num_threads()) {
            control.check()?;
            scenes.extend(few.par_iter().map(extract).collect::<Result<Vec<_>, _>>()?);
            control.progress("extracting", scenes.len() as u64, Some(images.len() as u64));
        }
        Ok(scenes)
    }
}

impl fmt::Debug for Extractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Extractor").field(&self.name()).finish()
    }
}
