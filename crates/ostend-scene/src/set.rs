//! Scenes with their schema and labels.

use std::fmt;
use std::sync::Arc;

use crate::{Scene, Schema};

/// What a person said about a scene.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// It is, or is not, an example of the concept.
    Truth(bool),
    /// It belongs to the class of this name.
    Class(Arc<str>),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => truth.fmt(f),
            Self::Class(name) => name.fmt(f),
        }
    }
}

/// Scenes that share a schema, each perhaps labelled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneSet {
    /// The attributes that the objects' values refer to.
    pub schema: Schema,
    /// The scenes, in input order.
    pub scenes: Vec<Scene>,
    /// One entry for each scene.
    pub labels: Vec<Option<Label>>,
}
