//! The built-in words of the readable face.

use super::{Comparison, Measure, Relation};
use crate::text;

/// The words that start or join statements, with their other spellings.
pub(super) const KEYWORDS: [&str; 21] = [
    "some", "exists", "any", "every", "all", "forall", "no", "other", "another", "not", "and", "or", "implies", "true",
    "false", "count", "line", "pairs", "pair", "distance", "is",
];

impl Measure {
    /// The word for it in a rule.
    pub fn name(self) -> &'static str {
        match self {
            Self::Column => "column",
            Self::Row => "row",
            Self::X => "center_x",
            Self::Y => "center_y",
            Self::Width => "width",
            Self::Height => "height",
            Self::Area => "area",
        }
    }

    /// The measure that a word names, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase().replace("centre", "center");
        Self::ALL.into_iter().find(|measure| measure.name() == word)
    }
}

impl Relation {
    /// The word for it in a rule.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeftOf => "left_of",
            Self::Above => "above",
            Self::Larger => "larger",
            Self::Overlaps => "overlaps",
            Self::Inside => "inside",
            Self::Near => "near",
        }
    }

    /// The relation that a word names, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|relation| relation.name().eq_ignore_ascii_case(word))
    }
}

/// Words for a relation with its objects swapped.
pub(super) const CONVERSES: [(&str, Relation); 4] = [
    ("right_of", Relation::LeftOf),
    ("below", Relation::Above),
    ("smaller", Relation::Larger),
    ("contains", Relation::Inside),
];

impl Comparison {
    /// Every comparison.
    pub const ALL: [Self; 5] = [Self::Equal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    /// The sign for it in a rule.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether the language itself gives this word a meaning, so that an attribute or definition of that name needs quotes.
pub fn is_reserved(word: &str) -> bool {
    is_keyword(word)
        || Measure::named(word).is_some()
        || Relation::named(word).is_some()
        || CONVERSES.iter().any(|(name, _)| name.eq_ignore_ascii_case(word))
}

/// The length in bytes of the word that `text` starts with. A hyphen or a dot may join two parts of a word.
pub(super) fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let joins = |at: usize, c: char| at > 0 && matches!(c, '-' | '.') && text[at + 1..].starts_with(is_letter);
    text.char_indices().find(|&(at, c)| !is_letter(c) && !joins(at, c)).map_or(text.len(), |(at, _)| at)
}

/// A name as a rule spells it: in quotes unless it is one word that nothing else claims.
pub(super) fn spelled(name: &str, claimed: bool) -> String {
    let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && word_length(name) == name.len();
    if is_word && !claimed { name.to_owned() } else { text::quote(name) }
}

/// The name that printers give to the object at a level.
pub fn variable_name(level: usize) -> String {
    ["x", "y", "z", "w"].get(level).map_or_else(|| format!("x{}", level + 1), |name| (*name).to_owned())
}
