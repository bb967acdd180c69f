//! All of a person's work but the labels, and the file that holds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use ostend::{Error, NamedObject, OperatingPoint, Result};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 2;
const CURE: &str = "mend it, or delete it to keep only the labels";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub forbidden: BTreeSet<String>,
    /// The rule that a person typed, which stands in place of the learnt one.
    pub typed: Option<String>,
    /// The true objects of images, by id.
    pub corrections: BTreeMap<String, Vec<NamedObject>>,
    pub alien: Board,
    // The rest is new in version 2.
    /// The digest of the file that each correction was made on.
    #[serde(skip_serializing_if = "is_default")]
    pub digests: BTreeMap<String, String>,
    /// Whether there should be a label file.
    #[serde(skip_serializing_if = "is_default")]
    pub has_labels: bool,
    /// None for a yes-or-no concept.
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub inspect: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub words: Vec<String>,
    /// The objects to find in photos by name.
    #[serde(skip_serializing_if = "is_default")]
    pub names: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub point: OperatingPoint,
    /// The alien figures that starting afresh took away.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_alien: Option<Board>,
}

/// The alien figures on the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub primitives: Vec<usize>,
    pub examples: Vec<String>,
    pub tests: Vec<String>,
    pub seed: u32,
}

impl Default for Board {
    fn default() -> Self {
        Self { primitives: vec![0, 4, 6, 7], examples: Vec::new(), tests: Vec::new(), seed: 0 }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u64,
    #[serde(flatten)]
    notes: T,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Notes {
    /// The operating point, as far as it suits the labels.
    pub fn point(&self) -> OperatingPoint {
        let mut point = self.point;
        point.threshold.take_if(|_| !self.classes.is_empty());
        point
    }

    /// `None` if there is no file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let refuse = |cause: String| Error::input(format!("{}: {cause}", path.display()));
        let damaged = |error| refuse(format!("{error}; {CURE}"));
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| refuse(format!("cannot read it: {error}")))?,
        };
        let Stored { version, notes } = serde_json::from_slice::<Stored<serde_json::Value>>(&bytes).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(refuse(format!(
                "has version {version}, and this Ostend reads up to {VERSION}; upgrade Ostend"
            )));
        }
        ostend_scene::check_magnitudes(path, &notes).map_err(|error| error.cure(CURE))?;
        serde_json::from_value(notes).map(Some).map_err(damaged)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(&Stored { version: VERSION, notes: self }).map_err(io::Error::from)?;
        ostend::write_atomic(path, text + "\n")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn each_golden_file_is_written_back_whole() -> Result<(), Box<dyn std::error::Error>> {
        let path = tempfile::NamedTempFile::new()?.into_temp_path();
        for golden in [include_str!("../tests/golden/notes-v1.json"), include_str!("../tests/golden/notes-v2.json")] {
            fs::write(&path, golden)?;
            Notes::read(&path)?.ok_or("no notes")?.write(&path)?;
            let mut expected: Value = serde_json::from_str(golden)?;
            expected["version"] = VERSION.into();
            assert_eq!(serde_json::from_slice::<Value>(&fs::read(&path)?)?, expected);
        }
        Ok(())
    }
}
