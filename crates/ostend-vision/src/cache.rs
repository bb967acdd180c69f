//! Features kept on disk, one file for each image content and first stage: a line of JSON, then any arrays' numbers.
//!
//! An entry appears whole or not at all, by a rename, and one that cannot be read is a miss. So processes share the
//! cache without locks, and a kill harms nothing.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ostend_base::Control;
use ostend_scene::{Object, Value, write_atomic};
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::error::{reading, writing};
use crate::{Error, Features, Result};

/// The environment variable that moves the cache.
const CACHE_VARIABLE: &str = "OSTEND_CACHE_DIR";

const VERSION: u32 = 1;

/// Entries lie in a folder of their own, so that clearing never touches other files where the variable points.
const ENTRIES: &str = "ostend-extractions";

/// The features of the images read so far, kept on disk by image content and extractor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

/// How much the cache holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The number of extractions.
    pub entries: u64,
    /// Their total size.
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    width: f32,
    height: f32,
    /// Box, score and values.
    objects: Vec<([f32; 4], f32, Vec<Option<f32>>)>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    text: String,
    /// Name and shape.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arrays: Vec<(String, Vec<usize>)>,
}

impl Cache {
    /// The cache under `OSTEND_CACHE_DIR`, else under the user's cache folder.
    pub fn open() -> Result<Self> {
        let chosen = env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("ostend")));
        Ok(Self::at(&folder.ok_or_else(|| Error::setting(format!("there is no cache folder; set {CACHE_VARIABLE}")))?))
    }

    /// The cache under this folder, which need not exist.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.join(ENTRIES) }
    }

    /// Where the entries lie.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Counts the entries.
    pub fn usage(&self) -> Result<CacheUsage> {
        let mut usage = CacheUsage { entries: 0, bytes: 0 };
        add_usage(&self.folder, &mut usage).map_err(reading(&self.folder))?;
        Ok(usage)
    }

    /// Removes every entry, and says how much that was.
    pub fn clear(&self) -> Result<CacheUsage> {
        let usage = self.usage()?;
        unless_gone(fs::remove_dir_all(&self.folder)).map_err(writing(&self.folder))?;
        Ok(usage)
    }

    /// What [`Self::keep`] kept under a digest.
    pub(crate) fn bytes(&self, key: &str) -> Option<Vec<u8>> {
        fs::read(self.place(key, "bin")).ok()
    }

    /// Says whether it worked.
    pub(crate) fn keep(&self, key: &str, bytes: &[u8]) -> bool {
        write(&self.place(key, "bin"), bytes)
    }

    pub(crate) fn warn_unwritable(&self, control: &Control) {
        control.warn(format_args!("cannot write to the cache in {}; {CACHE_VARIABLE} moves it", self.folder.display()));
    }

    fn place(&self, key: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("v{VERSION}")).join(&key[..2]).join(format!("{}.{ending}", &key[2..]))
    }

    /// Where the entry for an image file's content lies.
    pub(crate) fn slot(&self, encoder: &str, content: &[u8]) -> Slot {
        let key = digest(&[env!("CARGO_PKG_VERSION").as_bytes(), encoder.as_bytes(), content]);
        Slot(self.place(&key, "json"))
    }
}

/// The place of one entry.
pub(crate) struct Slot(PathBuf);

impl Slot {
    pub(crate) fn exists(&self) -> bool {
        self.0.is_file()
    }

    pub(crate) fn read(&self) -> Option<Features> {
        let bytes = fs::read(&self.0).ok()?;
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let entry = serde_json::from_slice::<Entry>(parts.next()?).ok().filter(|entry| entry.version == VERSION)?;
        let mut numbers = parts.next().unwrap_or_default().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it));
        let objects = entry.objects.into_iter().map(|(edges, score, values)| {
            Object::new(edges.into(), values.into_iter().map(|it| it.map_or(Value::MISSING, Value::number)))
                .with_score(score)
        });
        let mut features = Features::default();
        (features.width, features.height) = (entry.width, entry.height);
        (features.detections, features.text) = (objects.collect(), entry.text);
        entry.arrays.iter().try_fold(features, |features, (name, shape)| {
            let size = shape.iter().fold(1, |size: usize, &length| size.saturating_mul(length));
            features.with_array(name, shape, numbers.by_ref().take(size).collect()).ok()
        })
    }

    /// Says whether it worked.
    pub(crate) fn write(&self, features: &Features) -> bool {
        let objects = features.detections.iter().map(|Object { bounds, values, score, .. }| {
            let values = values.iter().map(|value| (!value.is_missing()).then_some(value.as_f32()));
            (bounds.edges(), *score, values.collect())
        });
        let arrays = features.arrays().map(|(name, shape, _)| (name.to_owned(), shape.to_vec())).collect();
        let Features { width, height, ref text, .. } = *features;
        let entry = Entry { version: VERSION, width, height, objects: objects.collect(), text: text.clone(), arrays };
        let Ok(mut bytes) = serde_json::to_vec(&entry) else { return false };
        bytes.extend((!entry.arrays.is_empty()).then_some(b'\n'));
        bytes.extend(features.arrays().flat_map(|(.., values)| values).flat_map(|value| value.to_le_bytes()));
        write(&self.0, &bytes)
    }
}

fn write(path: &Path, bytes: &[u8]) -> bool {
    path.parent().is_some_and(|parent| fs::create_dir_all(parent).is_ok()) && write_atomic(path, bytes).is_ok()
}

fn add_usage(folder: &Path, usage: &mut CacheUsage) -> io::Result<()> {
    for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        match unless_gone(entry.metadata())? {
            Some(metadata) if metadata.is_dir() => add_usage(&entry.path(), usage)?,
            Some(metadata) => {
                usage.entries += u64::from(entry.path().extension().is_some_and(|it| it == "json" || it == "bin"));
                usage.bytes += metadata.len();
            }
            None => {}
        }
    }
    Ok(())
}

/// Another process may rename or clear a file at any time.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
