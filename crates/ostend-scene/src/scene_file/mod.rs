//! Ostend's scene file: one JSON object a line.
//!
//! Each line stands alone, so a file may be cut, filtered, shuffled or joined with line tools. That is why the order
//! of an ordered attribute's values is on every line and not in a header.

mod read;
mod write;

pub use read::{MAX_LINE_BYTES, SceneReader};
pub use write::{SceneWriter, write_scene_file};

const VERSION: u64 = 1;
