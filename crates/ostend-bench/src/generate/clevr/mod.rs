//! CLEVR's world: rubber and metal solids on a gray floor, and a small ray tracer for it.

mod camera;
mod layout;
mod lighting;
mod solid;
mod tracer;
mod vector;

pub use layout::{Cubes, Layout, Look, schema};
pub use tracer::render;
