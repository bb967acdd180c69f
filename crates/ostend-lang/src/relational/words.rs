//! The built-in words of the readable face.

use super::variables::MAX_LEVELS;
use crate::text;

/// The attribute that holds an object's category, as annotation files and detectors give it.
pub(super) const CATEGORY: &str = "class";

/// The words that start or join statements, with their other spellings.
pub(super) const KEYWORDS: [&str; 21] = [
    "some", "exists", "any", "every", "all", "forall", "no", "other", "another", "not", "and", "or", "implies", "true",
    "false", "count", "line", "pairs", "pair", "distance", "is",
];

/// The features' words that no name can hide. Stored rules may use any other word as a name of their own, so the list is
/// closed: a feature that is not on it gives way to an attribute or a definition.
const RESERVED: [&str; 19] = [
    "column", "row", "center_x", "center_y", "centre_x", "centre_y", "width", "height", "area", "left_of", "right_of",
    "above", "below", "larger", "smaller", "overlaps", "inside", "contains", "near",
];

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether the language keeps this word for itself, so that an attribute or definition of that name needs quotes.
pub fn is_reserved(word: &str) -> bool {
    is_keyword(word) || RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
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

/// Whether printers give this name to some object.
pub(super) fn is_variable(word: &str) -> bool {
    (0..MAX_LEVELS).any(|level| variable_name(level) == word)
}

/// The name that printers give to the object at a level.
pub fn variable_name(level: usize) -> String {
    ["x", "y", "z", "w"].get(level).map_or_else(|| format!("x{}", level + 1), |name| (*name).to_owned())
}
