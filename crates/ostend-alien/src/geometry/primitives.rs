//! The catalogue from which each trial takes its primitives, and its file.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::pose::{Point, Pose};

use crate::{Error, Result};

const VERSION: u64 = 1;
const MAX_PRIMITIVES: usize = 1000;

/// The nine shapes of Zhou, Feinman and Lake (MIT licence, copyright 2023 Yanli Zhou; see NOTICE).
const STANDARD: [[Point; 6]; 9] = [
    [[0, 0], [1, 1], [2, 1], [1, 2], [0, 2], [0, 1]],
    [[0, 1], [1, 1], [1, 0], [2, 1], [1, 2], [0, 2]],
    [[0, 1], [1, 0], [2, 0], [3, 0], [2, 1], [1, 1]],
    [[0, 1], [1, 1], [2, 0], [2, 1], [1, 2], [0, 2]],
    [[0, 1], [1, 0], [1, 1], [2, 1], [1, 2], [0, 2]],
    [[0, 1], [1, 0], [2, 1], [2, 2], [1, 1], [1, 2]],
    [[0, 1], [1, 0], [2, 1], [3, 1], [2, 2], [1, 1]],
    [[0, 1], [1, 0], [2, 1], [3, 2], [2, 2], [1, 1]],
    [[0, 1], [1, 0], [2, 1], [2, 2], [1, 1], [0, 2]],
];

/// A numbered catalogue of primitives. The default is the nine of Zhou, Feinman and Lake.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitives(pub(super) Arc<[Pose]>);

impl Default for Primitives {
    fn default() -> Self {
        Self::new(&STANDARD).expect("the standard outlines are sound")
    }
}

impl Primitives {
    /// Primitives with these outlines: `[x, y]` grid points, y down, joined across, down or at 45 degrees.
    pub fn new(outlines: &[impl AsRef<[[i32; 2]]>]) -> Result<Self> {
        if !(1..=MAX_PRIMITIVES).contains(&outlines.len()) {
            let cause = format!("there are {} primitives; give 1 to {MAX_PRIMITIVES}", outlines.len());
            return Err(Error::Primitives(cause));
        }
        let pose = |(index, outline)| {
            Pose::new(outline).map_err(|cause| Error::Primitives(format!("primitive {index} {cause}")))
        };
        outlines.iter().map(AsRef::as_ref).enumerate().map(pose).collect::<Result<_>>().map(Self)
    }

    /// Reads `{"version": 1, "primitives": [{"polygon": [[0, 0], [1, 0], [0, 1]]}]}`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            primitives: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            polygon: Vec<Point>,
        }
        let text = ostend_scene::read_text(path.as_ref())?;
        let file: File = ostend_scene::parse_versioned(path.as_ref(), text.as_bytes(), VERSION, |error| error)?;
        let outlines: Vec<_> = file.primitives.into_iter().map(|entry| entry.polygon).collect();
        Self::new(&outlines).map_err(|error| ostend_scene::Error::new(path, error).into())
    }

    /// Each primitive's outline, with its bounding box at the origin.
    pub fn outlines(&self) -> Vec<Vec<[i32; 2]>> {
        self.0.iter().map(|pose| pose.outline.clone()).collect()
    }

    /// The number that primitive `index` has in the standard catalogue, if it is there as it stands.
    pub(super) fn standard_number(&self, index: usize) -> Option<usize> {
        STANDARD.iter().position(|outline| Pose::new(outline).is_ok_and(|pose| pose == self.0[index]))
    }
}
