//! What Ostend reasons about: scenes of objects with boxes and attributes, and the files that hold them.
//!
//! [`Reader`] reads every kind of input. Internal to Ostend: use the `ostend` crate. This crate uses no other Ostend
//! crate.

mod annotations;
mod conform;
mod error;
mod files;
mod folder;
mod format;
mod growing;
mod image_file;
mod json;
mod label_csv;
mod labels;
mod reader;
mod scene;
mod scene_file;
mod schema;
mod schema_file;
mod set;
mod suite;
pub mod table;
mod task;
mod warnings;

pub use annotations::columns::{Column, read_columns};
pub use conform::Conformer;
pub use error::{Error, Result};
pub use files::{MAX_FILE_BYTES, read_text, write_atomic, write_atomic_with};
pub use folder::MAX_FOLDER_DEPTH;
pub use format::Format;
pub use growing::MAX_ATTRIBUTES;
pub use image_file::{ImageFile, is_image};
pub use label_csv::{FORMULA_STARTS, read_label_csv, write_label_csv};
pub use labels::settle as settle_labels;
pub use reader::{Content, Input, Opened, ReadOptions, Reader};
pub use scene::{BoundingBox, Object, Scene, Value};
pub use scene_file::{MAX_LINE_BYTES, SceneReader, SceneWriter, write_scene_file};
pub use schema::{Attribute, Kind, Schema};
pub use schema_file::SchemaFile;
pub use set::{Label, SceneSet};
pub use suite::{Suite, SuiteTask};
pub use task::{TaskNames, read_task, write_task};
pub use warnings::{Warning, Warnings};
