//! What Ostend reasons about: scenes of objects with boxes and attributes, and the files that hold them.
//!
//! Internal to Ostend: use the `ostend` crate. This crate uses no other Ostend crate.

mod error;
mod files;
mod scene;
mod schema;
mod schema_file;
mod set;
mod suite;
mod task;

pub use error::{Error, Result};
pub use files::{MAX_FILE_BYTES, read_text, write_atomic, write_atomic_with};
pub use scene::{BoundingBox, Object, Scene, Value};
pub use schema::{Attribute, Kind, Schema};
pub use schema_file::SchemaFile;
pub use set::{Label, SceneSet};
pub use suite::{Suite, SuiteTask};
pub use task::{TaskNames, read_task, write_task};
