//! Ostend's scene file: one JSON object a line.
//!
//! Each line stands alone, so a file may be cut, filtered, shuffled or joined with line tools. That is why the order
//! of an ordered attribute's values is on every line and not in a header.

mod read;
mod write;

pub use read::SceneReader;
pub use write::{SceneWriter, write_scene_file};

/// Version 2 has a scene's own values, polygons, key points and objects with no box. A line that states no version is of
/// version 1, and a line is written as that if it can be.
const VERSION: u64 = 2;
