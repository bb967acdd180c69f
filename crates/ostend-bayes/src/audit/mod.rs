//! What nearly always holds of a data set's annotations, and the exceptions.
//!
//! Each exception is weighed as a fault against what the rest of the data makes of it, so that all have one scale.

mod census;
mod doubles;
mod geometry;
mod habits;

use ostend_scene::{Scene, Schema};
use ostend_search::World;

use census::Census;

/// The share of boxes, or of scenes, that have any one kind of fault.
const FAULTY: f64 = 0.003;
/// Past this share of a kind's boxes, one oddity is a habit of the data, and its cases are less likely to be faults.
const HABIT: f64 = 0.05;
/// A less probable fault is not listed.
const LISTED: f64 = 0.05;

/// A kind of thing: a position among the values of the attribute that names things.
pub type Kind = usize;

/// What is odd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Two boxes are nearly one.
    Doubled,
    /// A box has no area.
    Empty,
    /// A box has so many times the area that its kind would have in that scene.
    Size(f32),
    /// A box is so many times as wide for its height as its kind are.
    Shape(f32),
    /// A box lies where its kind seldom does; in the image, or in the box that holds it.
    Place,
    /// A box fits this kind better than its own.
    Swapped(Kind),
    /// A box touches none of this kind, as this share of its like do.
    Alone(Kind, f32),
    /// A scene has so many of a kind, and this share of scenes have the other number.
    Count(Kind, [usize; 2], f32),
    /// A scene has none of a kind, which this share of scenes have.
    Absent(Kind, f32),
    /// An object lacks the value of the attribute at these positions that this share of its kind have.
    Value([usize; 2], f32),
}

/// An exception.
#[derive(Clone, Debug, PartialEq)]
pub struct Exception {
    /// The position of its scene.
    pub scene: usize,
    /// The positions of the objects concerned, the one at fault first.
    pub objects: Vec<usize>,
    /// What is odd.
    pub fault: Fault,
    /// The probability that it is a fault.
    pub score: f64,
}

/// The attribute that names things, if there is one; and the exceptions, the worst first. An object is in at most one.
pub fn exceptions(schema: &Schema, scenes: &[Scene]) -> (Option<usize>, Vec<Exception>) {
    let census = Census::new(schema, scenes, World::of(schema, scenes, |_| true).noun);
    let mut all = [doubles::find(&census), geometry::find(&census), habits::find(&census)].concat();
    all.retain(|it| it.score >= LISTED);
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|it| matches!(it.fault, Fault::Count(..) | Fault::Absent(..)) || seen.insert((it.scene, it.objects[0])));
    (census.noun, all)
}

/// The probability of a fault that is so many times as likely as no fault to look as this does.
fn blame(ratio: f64) -> f64 {
    // However odd, it may be true, and the odder must still come first.
    let odds = FAULTY * ratio;
    if odds < 1.0 { odds / (1.0 + odds) } else { 1.0 - 0.5 / (1.0 + odds.ln() / 2.0) }
}
