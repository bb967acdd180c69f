//! What Ostend reasons about: scenes of objects with boxes and attributes, and the files that hold them.
//!
//! Internal to Ostend: use the `ostend` crate. This crate uses no other Ostend crate.

mod scene;
mod schema;
mod set;

pub use scene::{BoundingBox, Object, Scene, Value};
pub use schema::{Attribute, Kind, Schema};
pub use set::{Label, SceneSet};
