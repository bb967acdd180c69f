//! Primitives, the figures that they make, and sets of figures.
//!
//! x runs right and y runs down, in cells. Turns are quarter turns, anticlockwise on screen.

mod census;
mod figure;
mod figure_set;
mod kit;
mod pose;
mod primitives;

pub(crate) use census::{Census, ShapeId};
pub(crate) use figure::{Figure, MAX_PARTS, Part};
pub(crate) use figure_set::{FigureId, FigureSet};
pub(crate) use kit::{Kit, letter};
pub(crate) use pose::Point;
pub use primitives::Primitives;
