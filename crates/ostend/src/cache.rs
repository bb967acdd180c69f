//! The extraction cache.

use std::path::Path;

use ostend_vision::CACHE_VARIABLE;

use crate::{Error, ErrorKind, Result};

/// The objects found in images so far, kept on disk by image content and extractor.
#[derive(Clone, Debug)]
pub struct Cache(ostend_vision::Cache);

/// How much a [`Cache`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The number of extractions.
    pub entries: u64,
    /// Their total size.
    pub bytes: u64,
}

impl From<ostend_vision::CacheUsage> for CacheUsage {
    fn from(usage: ostend_vision::CacheUsage) -> Self {
        Self { entries: usage.entries, bytes: usage.bytes }
    }
}

impl Cache {
    /// The cache under `OSTEND_CACHE_DIR`, else under the user's cache folder.
    pub fn open() -> Result<Self> {
        let missing = || Error::new(ErrorKind::Setting, format!("there is no cache folder; set {CACHE_VARIABLE}"));
        ostend_vision::Cache::from_environment().map(Self).ok_or_else(missing)
    }

    /// Where the entries lie.
    pub fn folder(&self) -> &Path {
        self.0.folder()
    }

    /// Counts the entries.
    pub fn usage(&self) -> Result<CacheUsage> {
        Ok(self.0.usage()?.into())
    }

    /// Removes every entry, and says how much that was.
    pub fn clear(&self) -> Result<CacheUsage> {
        Ok(self.0.clear()?.into())
    }
}
