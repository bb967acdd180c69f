//! A rule in either vocabulary.

use std::fmt;
use std::str::FromStr;

use ostend_scene::{Scene, Schema};
use serde::{Deserialize, Serialize};

use crate::relational::{self, English, Environment, Formula};
use crate::{ParseError, RunError, Term, pix2code, text};

/// The words that rules are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum VocabularyName {
    /// Quantifiers, counts, attributes and geometry, built from the schema.
    #[default]
    Relational,
    /// The Pix2Code paper's language over lists of integers.
    Pix2Code,
}

impl VocabularyName {
    /// Both vocabularies.
    pub const ALL: [Self; 2] = [Self::Relational, Self::Pix2Code];

    /// The name that users type and files hold.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Relational => "relational",
            Self::Pix2Code => "pix2code",
        }
    }
}

impl fmt::Display for VocabularyName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for VocabularyName {
    type Err = ostend_base::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let hint = text::did_you_mean(name, Self::ALL.map(Self::as_str));
            Self::Err::setting(format!("`{name}` is neither `relational` nor `pix2code`{hint}"))
        })
    }
}

/// A rule in either vocabulary. It prints in its readable form.
#[derive(Clone, Debug, PartialEq)]
pub enum Program {
    /// A formula over objects.
    Relational(Formula),
    /// A program over lists of integers.
    Pix2Code(pix2code::Program),
}

impl Program {
    /// Parses any face of a vocabulary. A `pix2code` program's integers refer to the environment's schema.
    pub fn parse(vocabulary: VocabularyName, text: &str, environment: Environment) -> Result<Self, ParseError> {
        match vocabulary {
            VocabularyName::Relational => environment.parse(text).map(Self::Relational),
            VocabularyName::Pix2Code => {
                pix2code::Program::parse(text, environment.schema.unwrap_or(&Schema::default())).map(Self::Pix2Code)
            }
        }
    }

    /// The vocabulary that it is written in.
    pub fn vocabulary(&self) -> VocabularyName {
        match self {
            Self::Relational(_) => VocabularyName::Relational,
            Self::Pix2Code(_) => VocabularyName::Pix2Code,
        }
    }

    /// The text to store: it holds the library entries used, and [`Self::parse`] reads it back.
    pub fn source(&self) -> String {
        match self {
            Self::Relational(formula) => formula.with_definitions(),
            Self::Pix2Code(program) => program.term().to_string(),
        }
    }

    /// The λ-term, which prints as an s-expression.
    pub fn to_term(&self) -> Term {
        match self {
            Self::Relational(formula) => formula.to_term(),
            Self::Pix2Code(program) => program.term().clone(),
        }
    }

    /// The formula, if it is one.
    pub fn as_formula(&self) -> Option<&Formula> {
        match self {
            Self::Relational(formula) => Some(formula),
            Self::Pix2Code(_) => None,
        }
    }

    /// The rule as an English sentence.
    pub fn english(&self, style: &English) -> String {
        match self {
            Self::Relational(formula) => style.rule(formula),
            Self::Pix2Code(program) => pix2code::english(program.term(), program.schema(), style.nouns),
        }
    }

    /// Makes it ready for scenes of this schema, whose attributes and values it finds by name.
    pub fn prepare<'a>(&self, schema: &'a Schema) -> Runner<'a> {
        Runner(match self {
            Self::Relational(formula) => Prepared::Relational(relational::Prepared::new(formula, schema)),
            Self::Pix2Code(program) => Prepared::Pix2Code(program.prepare(schema)),
        })
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Relational(formula) => formula.fmt(f),
            Self::Pix2Code(program) => program.fmt(f),
        }
    }
}

/// A program that is ready to run.
pub struct Runner<'a>(Prepared<'a>);

enum Prepared<'a> {
    Relational(relational::Prepared<'a>),
    Pix2Code(pix2code::Prepared),
}

impl Runner<'_> {
    /// Whether the program holds on a scene.
    pub fn holds(&self, scene: &Scene) -> Result<bool, RunError> {
        match &self.0 {
            Prepared::Relational(rule) => rule.holds(scene).map_err(|error| RunError::new(error.to_string())),
            Prepared::Pix2Code(program) => program.holds(scene),
        }
    }
}
