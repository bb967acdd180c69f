//! What learning assumes, and what may stop it.

use std::str::FromStr;
use std::time::Duration;

use crate::{Dataset, Definitions, Error, ErrorKind, Model, Result, Vocabulary};

/// How [`learn`](crate::learn) works. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LearnOptions {
    /// Unlabelled scenes like those that the rule will meet. With none, scenes are made up.
    pub pool: Option<Dataset>,
    /// What [`train`](crate::train) learnt from other tasks. It gives the vocabulary, and the pool and the worth of the
    /// negatives unless those are set.
    pub model: Option<Model>,
    /// The words that rules are made of.
    pub vocabulary: Vocabulary,
    /// The user's own predicates, which rules may use.
    pub definitions: Definitions,
    /// Attributes, values, definitions and words of the language that no rule or rival may use.
    pub forbid: Vec<String>,
    /// How the negative examples were picked; estimated if not given.
    pub negatives: Option<Negatives>,
    /// The share of wrong labels, from 0 to under a half; estimated if not given.
    pub noise: Option<f64>,
    /// The score under which a detector's box is ignored; inferred if not given.
    pub score_threshold: Option<f32>,
    /// Give the cheapest rule that fits, with no size principle, which is quicker and less accurate.
    pub cheapest: bool,
    /// The work allowed, in about the effort of testing one candidate on a small task. Several classes share it.
    pub budget: Option<u64>,
    /// When to stop and keep the best rule so far. Several classes share it.
    pub time_limit: Option<Duration>,
    /// The seed of the made-up scenes.
    pub seed: u64,
}

/// How the negative examples were picked, which decides how much they say about a rule's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Negatives {
    /// To be close to the positives, as people pick them.
    NearMisses,
    /// At random from all scenes that are not examples.
    Random,
}

impl FromStr for Negatives {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        match word {
            "near" => Ok(Self::NearMisses),
            "random" => Ok(Self::Random),
            _ => Err(Error::new(ErrorKind::Setting, format!("negatives are `near` or `random`, not `{word}`"))),
        }
    }
}

impl Negatives {
    /// How many random negatives these are worth.
    pub(crate) fn k(self) -> f32 {
        match self {
            Self::NearMisses => ostend_library::DEFAULT_K,
            Self::Random => ostend_library::RANDOM_K,
        }
    }
}

impl LearnOptions {
    /// The vocabulary in force: a model's takes the place of the default.
    pub(crate) fn vocabulary_with(&self, model: Option<&Model>) -> Result<Vocabulary> {
        let Some(model) = model else { return Ok(self.vocabulary) };
        if self.vocabulary != Vocabulary::default() {
            model.check_vocabulary(self.vocabulary)?;
        }
        Ok(model.vocabulary())
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.score_threshold.map(crate::rule::checked_threshold).transpose()?;
        match self.noise {
            Some(noise) if !(0.0..0.5).contains(&noise) => {
                Err(Error::new(ErrorKind::Setting, format!("the noise is {noise}; give a share from 0 to under 0.5")))
            }
            _ => Ok(()),
        }
    }
}
