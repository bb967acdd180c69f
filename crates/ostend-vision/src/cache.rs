//! Extracted objects kept on disk, one small file for each image content and extractor.
//!
//! An entry appears whole or not at all, by a rename, and one that cannot be read is a miss. So processes share the
//! cache without locks, and a kill harms nothing.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ostend_scene::{BoundingBox, Kind, Object, Scene, Schema, Value, write_atomic};
use serde::{Deserialize, Serialize};

use crate::digest::digest;
use crate::{Error, Identity, Result};

/// The environment variable that moves the cache.
pub const CACHE_VARIABLE: &str = "OSTEND_CACHE_DIR";

const VERSION: u32 = 1;

/// Entries lie in a folder of their own, so that clearing never touches other files where the variable points.
const ENTRIES: &str = "ostend-extractions";

/// The extraction cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

/// How much the cache holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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
}

impl Cache {
    /// The cache under [`CACHE_VARIABLE`], else under the user's cache folder, if there is one.
    pub fn from_environment() -> Option<Self> {
        let chosen = env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        chosen.or_else(|| Some(dirs::cache_dir()?.join("ostend"))).map(|folder| Self::at(&folder))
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
        let mut usage = CacheUsage::default();
        add_usage(&self.folder, &mut usage).map_err(Error::reading(&self.folder))?;
        Ok(usage)
    }

    /// Removes every entry, and says how much that was.
    pub fn clear(&self) -> Result<CacheUsage> {
        let usage = self.usage()?;
        unless_gone(fs::remove_dir_all(&self.folder)).map_err(Error::writing(&self.folder))?;
        Ok(usage)
    }

    /// Where the entry for an image file's content lies.
    pub(crate) fn slot(&self, extractor: &Identity, content: &[u8]) -> Slot {
        let key = digest(&[env!("CARGO_PKG_VERSION").as_bytes(), extractor.fingerprint.as_bytes(), content]);
        Slot(self.folder.join(format!("v{VERSION}")).join(&key[..2]).join(format!("{}.json", &key[2..])))
    }
}

/// Whether an extractor of this schema could have found the scene. A damaged entry may still be valid JSON.
pub(crate) fn is_sound(scene: &Scene, schema: &Schema) -> bool {
    let is_sound = |Object { bounds, values, score }: &Object| {
        let mut known = values.iter().zip(&schema.attributes).filter(|(value, _)| !value.is_missing());
        [bounds.x1 - bounds.x0, bounds.y1 - bounds.y0].iter().all(|side| (0.0..f32::MAX).contains(side))
            && (0.0..=1.0).contains(score)
            && values.len() <= schema.attributes.len()
            && known.all(|(value, attribute)| match attribute.kind {
                Kind::Numeric => value.as_f32().is_finite(),
                _ => (0..attribute.values.len()).any(|position| position as f32 == value.as_f32()),
            })
    };
    [scene.width, scene.height].iter().all(|side| (1.0..f32::MAX).contains(side)) && scene.objects.iter().all(is_sound)
}

/// The place of one entry.
pub(crate) struct Slot(PathBuf);

impl Slot {
    /// The scene stored here, with no id.
    pub(crate) fn read(&self) -> Option<Scene> {
        let entry: Entry = serde_json::from_slice(&fs::read(&self.0).ok()?).ok()?;
        let objects = entry.objects.into_iter().map(|([x0, y0, x1, y1], score, values)| Object {
            bounds: BoundingBox::new(x0, y0, x1, y1),
            values: values.into_iter().map(|value| value.map_or(Value::MISSING, Value::number)).collect(),
            score,
        });
        let scene = Scene { width: entry.width, height: entry.height, objects: objects.collect(), ..Scene::default() };
        (entry.version == VERSION).then_some(scene)
    }

    /// Stores a scene, and says whether that worked.
    pub(crate) fn write(&self, scene: &Scene) -> bool {
        let objects = scene.objects.iter().map(|Object { bounds, values, score }| {
            let values = values.iter().map(|value| (!value.is_missing()).then_some(value.as_f32()));
            ([bounds.x0, bounds.y0, bounds.x1, bounds.y1], *score, values.collect())
        });
        let entry = Entry { version: VERSION, width: scene.width, height: scene.height, objects: objects.collect() };
        self.0.parent().is_some_and(|parent| fs::create_dir_all(parent).is_ok())
            && serde_json::to_vec(&entry).is_ok_and(|json| write_atomic(&self.0, &json).is_ok())
    }
}

fn add_usage(folder: &Path, usage: &mut CacheUsage) -> io::Result<()> {
    for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        match unless_gone(entry.metadata())? {
            Some(metadata) if metadata.is_dir() => add_usage(&entry.path(), usage)?,
            Some(metadata) => {
                usage.entries += u64::from(entry.path().extension().is_some_and(|extension| extension == "json"));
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
