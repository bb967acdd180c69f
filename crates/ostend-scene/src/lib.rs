//! What Ostend reasons about: scenes of objects with boxes and attributes, and the files that hold them.
//!
//! [`Reader`] reads every kind of input. Internal to Ostend: use the `ostend` crate.

mod annotations;
mod archive;
mod bounds;
mod conform;
mod decimals;
mod error;
mod files;
mod folder;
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
mod text;
mod value;
mod warnings;
mod workbook;

pub use annotations::columns::{Column, read_columns};
pub use annotations::scene_values::SceneValues;
pub use archive::Archives;
pub use bounds::BoundingBox;
pub use conform::{Conformer, Loss};
pub use error::{Error, Result};
pub use files::{write_atomic, write_atomic_with};
pub use image_file::{ImageFile, is_foreign, is_image};
pub use json::{check_magnitudes, parse_versioned};
pub use label_csv::{FORMULA_STARTS, read_label_csv, write_label_csv};
pub use labels::settle as settle_labels;
pub use reader::{Content, Input, Opened, ReadOptions, Reader};
pub use scene::{Object, Outline, Scene, is_size, point_names};
pub use scene_file::{SceneReader, SceneWriter, write_scene_file};
pub use schema::{Attribute, Attributes, Kind, MAX_ATTRIBUTES, Schema};
pub use schema_file::SchemaFile;
pub use set::{Label, SceneSet, believed};
pub use suite::{Suite, SuiteTask};
pub use task::{TaskNames, read_task, write_task};
pub use text::read_text;
pub use value::Value;
pub use warnings::{Warning, Warnings};
