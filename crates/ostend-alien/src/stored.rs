//! Reading the JSON files that carry a format version.

use std::path::Path;

use ostend_scene::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Parses the `text` of `path`, unless its version is newer than `supported`. A file with no version has the first.
pub(crate) fn parse_versioned<T: DeserializeOwned>(path: &Path, text: &str, supported: u64) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        #[serde(default)]
        version: u64,
    }
    let Header { version } = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
    if version > supported {
        return Err(Error::newer_version(path, version, supported));
    }
    serde_json::from_str(text).map_err(|error| Error::json(path, &error))
}
