//! The two vocabularies.

use std::fmt;
use std::str::FromStr;

use ostend_lang::VocabularyName;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind};

/// The words that rules are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Vocabulary {
    /// Quantifiers, counts, attributes and geometry, built from the schema.
    #[default]
    Relational,
    /// The Pix2Code paper's language over lists of integers.
    Pix2Code,
}

impl From<Vocabulary> for VocabularyName {
    fn from(vocabulary: Vocabulary) -> Self {
        match vocabulary {
            Vocabulary::Relational => Self::Relational,
            Vocabulary::Pix2Code => Self::Pix2Code,
        }
    }
}

impl From<VocabularyName> for Vocabulary {
    fn from(name: VocabularyName) -> Self {
        match name {
            VocabularyName::Relational => Self::Relational,
            VocabularyName::Pix2Code => Self::Pix2Code,
        }
    }
}

impl FromStr for Vocabulary {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse::<VocabularyName>().map(Self::from).map_err(|message| Error::new(ErrorKind::Setting, message))
    }
}

impl fmt::Display for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        VocabularyName::from(*self).fmt(f)
    }
}
