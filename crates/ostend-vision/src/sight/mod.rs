//! What three pretrained models see in any photo. Each is fetched and loaded when first needed, and what it finds is
//! cached, so other words or labels never make it read a photo again.

mod checkpoints;
mod directions;
mod impression;
mod look;
mod memo;
mod models;
mod objects;
mod photo;
mod words;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ostend_base::{Control, ErrorKind};

pub use checkpoints::Checkpoints;
pub use directions::{Directions, dot};
pub use impression::Impression;
pub use look::{Look, Spot};
pub use objects::LOWEST_SCORE;
pub(crate) use objects::NameFinder;
pub use ostend_neural::pretrained::{mean_direction, normalise, similarities};
pub use photo::{Gist, Photo, Pooled};
pub use words::{Lexicon, everyday_phrases};

use crate::batch::in_order;
use crate::{Cache, Input, Result};
use memo::Memo;
use models::Models;

/// The models, and where their findings are kept. Clones share whatever has been loaded.
#[derive(Clone)]
pub struct Sight {
    models: Arc<Models>,
    memo: Memo,
}

impl Sight {
    /// Nothing is fetched or loaded yet.
    pub fn new(checkpoints: Checkpoints, cache: Option<Cache>) -> Self {
        Self { models: Arc::new(Models::new(checkpoints, false)), memo: Memo::new(cache) }
    }

    /// The usual models with their weights not rounded, to compare with other implementations. It has no cache.
    pub fn in_floats() -> Self {
        Self { models: Arc::new(Models::new(Checkpoints::default(), true)), memo: Memo::new(None) }
    }

    /// The same models with another cache, or none.
    #[must_use]
    pub fn with_cache(&self, cache: Option<Cache>) -> Self {
        Self { models: self.models.clone(), memo: self.memo.with_cache(cache) }
    }

    /// Which models it uses.
    pub fn checkpoints(&self) -> &Checkpoints {
        &self.models.checkpoints
    }

    /// Where it keeps its findings.
    pub fn cache(&self) -> Option<&Cache> {
        self.memo.cache.as_ref()
    }

    /// Does some work on each photo, given with its position. A photo that cannot be read is its own error, and the rest
    /// go on.
    pub fn each<T: Send + Sync>(
        &self,
        photos: &[Input<'_>],
        control: &Control,
        work: &(dyn Fn(usize, &Photo<'_>) -> Result<T> + Sync),
    ) -> Result<Vec<Result<T>>> {
        self.each_known(&Vec::from_iter(photos.iter().map(|&it| (it, None))), control, work)
    }

    /// The same, where some files come with an impression.
    pub fn each_known<T: Send + Sync>(
        &self,
        photos: &[(Input<'_>, Option<&Impression>)],
        control: &Control,
        work: &(dyn Fn(usize, &Photo<'_>) -> Result<T> + Sync),
    ) -> Result<Vec<Result<T>>> {
        let (done, photos): (_, Vec<_>) = (AtomicU64::new(0), photos.iter().enumerate().collect());
        in_order(&photos, rayon::current_num_threads(), control, |&(at, photo)| {
            let result = match *photo {
                (Input::File(path), Some(impression)) => work(at, &Photo::known(self, path, impression, control)),
                (input, _) => input.image().and_then(|image| work(at, &Photo::new(self, &image, control))),
            };
            control.progress("looking", done.fetch_add(1, Relaxed) + 1, Some(photos.len() as u64));
            match result {
                Err(error) if !is_unreadable(&error) => Err(error),
                result => Ok(result),
            }
        })
    }
}

/// Whether the fault lies with one photo, and not with a model.
pub(crate) fn is_unreadable(error: &crate::Error) -> bool {
    matches!(error.kind(), ErrorKind::Input | ErrorKind::Io(_))
}

impl Default for Sight {
    fn default() -> Self {
        Self::new(Checkpoints::default(), Cache::open().ok())
    }
}

impl fmt::Debug for Sight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sight").field(self.checkpoints()).finish()
    }
}
