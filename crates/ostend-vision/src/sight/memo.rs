//! Keeping what the models find: on disk, and the latest in memory too.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use ostend_base::Control;

use super::Directions;
use crate::digest::digest;
use crate::{Cache, Result};

/// Raise this when what is found may change.
const REVISION: &str = "sight-4";
/// Enough that `--why` and a report never run a model again on a batch that has no cache.
const RECENT: usize = 512;

/// A few short lists of numbers, and many directions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Finding {
    pub lists: Vec<Vec<f32>>,
    pub directions: Directions,
}

type Recent = VecDeque<(String, Arc<Finding>)>;

#[derive(Clone)]
pub(super) struct Memo {
    pub cache: Option<Cache>,
    recent: Arc<Mutex<Recent>>,
}

impl Memo {
    pub fn new(cache: Option<Cache>) -> Self {
        Self { cache, recent: Arc::default() }
    }

    pub fn with_cache(&self, cache: Option<Cache>) -> Self {
        Self { cache, recent: self.recent.clone() }
    }

    /// What `find` gives, or gave before for these `parts`. It has so many `lists`, and goes to disk if it `lasts`.
    pub fn recall(
        &self,
        parts: &[&str],
        (lists, lasts): (usize, bool),
        control: &Control,
        find: &dyn Fn() -> Result<Finding>,
    ) -> Result<Arc<Finding>> {
        let key = digest(&Vec::from_iter([REVISION].iter().chain(parts).map(|it| it.as_bytes())));
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = recent().iter().find(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        let cache = self.cache.as_ref().filter(|_| lasts);
        let kept = cache.and_then(|cache| Finding::from_bytes(&cache.bytes(&key)?, lists));
        let is_new = kept.is_none();
        let finding = Arc::new(kept.map_or_else(find, Ok)?);
        if let Some(cache) = cache.filter(|cache| is_new && !cache.keep(&key, &finding.to_bytes())) {
            cache.warn_unwritable(control);
        }
        let mut recent = recent();
        recent.truncate(RECENT - 1);
        recent.push_front((key, finding.clone()));
        Ok(finding)
    }
}

impl Finding {
    /// The lists' lengths and the directions' width, the lists, the directions, and a digest of all that.
    fn to_bytes(&self) -> Vec<u8> {
        let sizes = self.lists.iter().map(Vec::len).chain([self.directions.width()]);
        let mut bytes: Vec<u8> = sizes.flat_map(|size| (size as u32).to_le_bytes()).collect();
        bytes.extend(self.lists.iter().flatten().flat_map(|number| number.to_le_bytes()));
        bytes.extend(self.directions.bytes());
        bytes.extend(digest(&[&bytes]).into_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8], lists: usize) -> Option<Self> {
        let (body, check) = bytes.split_last_chunk::<32>()?;
        let (sizes, mut rest) =
            body.split_at_checked(4 * (lists + 1)).filter(|_| digest(&[body]).as_bytes() == check)?;
        let mut sizes = sizes.as_chunks().0.iter().map(|&size| u32::from_le_bytes(size) as usize);
        let list = |size: usize| {
            Some(rest.split_off(..4 * size)?.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect())
        };
        let lists = sizes.by_ref().take(lists).map(list).collect::<Option<_>>()?;
        Some(Self { lists, directions: Directions::from_bytes(sizes.next()?, rest.to_vec())? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_comes_back_whole_or_not_at_all() {
        let finding =
            Finding { lists: vec![vec![0.1, -2.0], vec![]], directions: Directions::new(&[0.6, -0.8, 1.0, 0.0], 2) };
        let bytes = finding.to_bytes();
        assert_eq!(Finding::from_bytes(&bytes, 2), Some(finding));
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1;
            assert_eq!((Finding::from_bytes(&damaged, 2), Finding::from_bytes(&bytes[..at], 2)), (None, None));
        }
    }
}
