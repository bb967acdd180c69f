//! Scenes with their schema and labels.

use std::borrow::Cow;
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

/// The words for a positive and for a negative example.
const TRUTH_WORDS: [(&str, &str); 5] =
    [("true", "false"), ("positive", "negative"), ("pos", "neg"), ("yes", "no"), ("pass", "fail")];

impl Label {
    /// The truth that a word such as `yes` or `FAIL` stands for.
    pub fn truth_of(word: &str) -> Option<bool> {
        TRUTH_WORDS.iter().find_map(|(yes, no)| {
            let is_yes = word.eq_ignore_ascii_case(yes);
            (is_yes || word.eq_ignore_ascii_case(no)).then_some(is_yes)
        })
    }

    /// A truth for a word such as `yes`, or for 1 or 0; else the class of that name.
    pub fn parse(word: &str) -> Self {
        let bit = || word.parse().ok().filter(|&bit: &f64| bit == 0.0 || bit == 1.0).map(|bit| bit == 1.0);
        Self::truth_of(word).or_else(bit).map_or_else(|| Self::Class(word.into()), Self::Truth)
    }

    /// This label, as a truth if it is a class named by a word for one. Two labels agree if these are equal.
    #[must_use]
    pub fn as_truth_if_any(self) -> Self {
        match self {
            Self::Class(name) => Self::parse(&name),
            truth => truth,
        }
    }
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

/// The scenes without the objects that score less than `threshold`.
pub fn believed(mut scenes: Cow<'_, [Scene]>, threshold: f32) -> Cow<'_, [Scene]> {
    if scenes.iter().flat_map(|scene| &scene.objects).any(|object| object.score < threshold) {
        scenes.to_mut().iter_mut().for_each(|scene| scene.objects.retain(|object| object.score >= threshold));
    }
    scenes
}
