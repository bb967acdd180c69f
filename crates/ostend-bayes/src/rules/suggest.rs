//! Choosing what to label next.

use ostend_scene::{Scene, Schema};

use super::Posterior;

/// A scene whose label would tell much.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Its position in the pool.
    pub scene: usize,
    /// What its label is expected to tell, in bits, once the earlier suggestions are labelled.
    pub bits: f64,
    /// The posterior probability of `true`.
    pub probability: f64,
    /// The position of the most probable rule that a label of `true` would leave standing.
    pub if_true: usize,
    /// The same for a label of `false`.
    pub if_false: usize,
}

/// Up to `count` scenes of the pool on which the rules disagree, the most telling first.
pub fn suggest(_posterior: &Posterior, _schema: &Schema, _pool: &[Scene], _count: usize) -> Vec<Suggestion> {
    Vec::new()
}
