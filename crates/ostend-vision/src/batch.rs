//! The one loop from images to scenes.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use ostend_base::{Control, ErrorKind};
use ostend_scene::{Scene, SceneSet};
use rayon::prelude::*;

use crate::cache::Slot;
use crate::error::reading;
use crate::sight::is_unreadable;
use crate::{Cache, Error, Extractor, Image, Result};

/// An image to extract.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// A file, whose path becomes its scene's id.
    File(&'a Path),
    /// An image in memory, whose scene is never cached.
    Memory(&'a Image),
}

impl<'a> Input<'a> {
    pub(crate) fn image(self) -> Result<Cow<'a, Image>> {
        Ok(match self {
            Self::File(path) => {
                Cow::Owned(Image::undecoded(path.to_string_lossy(), fs::read(path).map_err(reading(path))?))
            }
            Self::Memory(image) => Cow::Borrowed(image),
        })
    }
}

/// How to extract a list of images. Work runs on the current `rayon` pool.
#[derive(Clone, Default)]
pub struct Batch<'a> {
    /// Where to look for earlier features and keep new ones. Those of a cancelled batch stay there.
    pub cache: Option<&'a Cache>,
    /// Hears of progress, and cancels.
    pub control: Control,
    /// How many images of a larger job come before these, and how many after.
    pub around: (usize, usize),
    /// Whether to go on past any image that cannot be read.
    pub goes_on: bool,
}

/// What a [`Batch`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Extraction {
    /// One unlabelled scene for each image, in order.
    pub set: SceneSet,
    /// For how many the features came from the cache.
    pub cached: usize,
    /// The images that could not be read, and why. Their scenes are empty.
    pub faults: Vec<(usize, String)>,
}

impl Batch<'_> {
    /// Extracts every image, or fails with the error of the first one in the list that has one. It always goes on past an
    /// image of a foreign format, and with the `photos` extractor past any that cannot be read.
    pub fn extract(&self, extractor: &Extractor, images: &[Input<'_>]) -> Result<Extraction> {
        let (encoder, decoder, control) = (extractor.encoder(), extractor.decoder(), &self.control);
        let (key, threads) = (encoder.key(), rayon::current_num_threads());
        let slot = |image: &Image| Some(self.cache?.slot(key.as_ref()?, image.file()?));
        // Look everything up first, so that no weights load when nothing is new.
        let known = in_order(images, threads, control, |input| {
            let is_cached = matches!(input, Input::File(_)) && self.cache.is_some() && key.is_some();
            Ok(is_cached.then(|| slot(&*input.image().ok()?)).flatten().filter(Slot::exists))
        })?;
        if known.iter().any(Option::is_none) {
            encoder.prepare(control)?;
        }

        let (done, cached) = (AtomicUsize::new(self.around.0), AtomicUsize::new(0));
        let total = (self.around.0 + images.len() + self.around.1) as u64;
        let fresh = |input: Input<'_>| {
            let image = input.image()?;
            let features = encoder.encode(&image)?;
            if let (Input::File(_), Some(cache)) = (input, self.cache)
                && slot(&image).is_some_and(|it| !it.write(&features))
            {
                cache.warn_unwritable(control);
            }
            decoder.decode(&features)
        };
        let jobs: Vec<_> = images.iter().zip(known).collect();
        let goes_on = |input: Input<'_>, fault: &Error| match input {
            _ if extractor.named_objects().is_some() => is_unreadable(fault),
            Input::File(path) if ostend_scene::is_foreign(path) => true,
            // Any other fault is the extractor's.
            _ => self.goes_on && input.image().and_then(|it| it.rgb().map(drop)).is_err(),
        };
        let outcomes =
            in_order(&jobs, if decoder.is_serial() { 1 } else { threads }, control, |&(&input, ref known)| {
                // A damaged entry may still parse, and then shows itself as bad input.
                let kept = known.as_ref().and_then(Slot::read).map(|features| decoder.decode(&features));
                let kept = kept.filter(|scene| !scene.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input));
                cached.fetch_add(kept.is_some().into(), Relaxed);
                let (mut scene, fault) = match kept.unwrap_or_else(|| fresh(input)) {
                    Err(fault) if goes_on(input, &fault) => {
                        (Scene::new("", 1.0, 1.0, Vec::new()), Some(fault.to_string()))
                    }
                    scene => (scene?, None),
                };
                scene.id = match input {
                    Input::File(path) => path.display().to_string(),
                    Input::Memory(image) => image.id().to_owned(),
                };
                control.progress("extracting", done.fetch_add(1, Relaxed) as u64 + 1, Some(total));
                Ok((scene, fault))
            })?;
        let (scenes, faults): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        let faults = faults.into_iter().enumerate().filter_map(|(at, fault)| Some((at, fault?))).collect();

        let schema = decoder.schema();
        let unsound =
            |place: &str, cause| Error::input(format!("the `{}` extractor, {place}: {cause}", extractor.name()));
        schema.check().map_err(|cause| unsound("in its schema", cause))?;
        let check = |it: &Scene| it.check(&schema).map_err(|cause| unsound(&format!("on {}", it.id), cause));
        scenes.iter().try_for_each(check)?;
        let set = SceneSet { schema, labels: vec![None; scenes.len()], scenes };
        Ok(Extraction { set, cached: cached.into_inner(), faults })
    }
}

/// Works through the items in order, with one in hand for each worker. A plain parallel map would let a thread that
/// waits inside a network start further images without bound, and would not fail on the same item each time.
pub(crate) fn in_order<T: Sync, R: Send + Sync>(
    items: &[T],
    workers: usize,
    control: &Control,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results: Vec<OnceLock<Result<R>>> = items.iter().map(|_| OnceLock::new()).collect();
    share_out(items.len(), workers, &|at| {
        results[at].get_or_init(|| control.check().and_then(|()| work(&items[at]))).is_ok()
    });
    results.into_iter().map_while(OnceLock::into_inner).collect()
}

/// Hands out the positions below `count` in order, until `succeeds` is false for one.
fn share_out(count: usize, workers: usize, succeeds: &(dyn Fn(usize) -> bool + Sync)) {
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take = || (!failed.load(Relaxed)).then(|| next.fetch_add(1, Relaxed)).filter(|&at| at < count);
    (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
        while let Some(at) = take() {
            failed.fetch_or(!succeeds(at), Relaxed);
        }
    });
}
