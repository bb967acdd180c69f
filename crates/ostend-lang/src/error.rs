//! What can be wrong with a rule.

use std::fmt;
use std::ops::Range;

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 48;

/// A fault in a rule's text, shown with a caret under it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    /// What is wrong, and the cure if one is known.
    pub message: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    excerpt: String,
}

impl ParseError {
    pub(crate) fn new(text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        let (before, after) = text.split_at(span.start);
        let before_on_line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let column = before_on_line.chars().count() + 1;
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let left: String = before_on_line.chars().skip(column.saturating_sub(CONTEXT + 1)).map(printable).collect();
        let right: String = after.lines().next().unwrap_or_default().chars().take(CONTEXT).map(printable).collect();
        let carets = text[span.clone()].chars().count().min(right.chars().count()).max(1);
        let excerpt = format!("  {left}{right}\n  {}{}", " ".repeat(left.chars().count()), "^".repeat(carets));
        Self { message: message.into(), span, line: before.matches('\n').count() + 1, column, excerpt }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}\n{}", self.line, self.column, self.message, self.excerpt)
    }
}

/// Why a term is no program of a vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermError {
    /// A primitive or a kind of literal that the vocabulary lacks.
    #[error("`{name}` is not in the {vocabulary} vocabulary{hint}")]
    Unknown {
        /// The name as written.
        name: String,
        /// The vocabulary's name.
        vocabulary: String,
        /// A suggestion, or nothing.
        hint: String,
    },
    /// An index past the enclosing lambdas.
    #[error("`${0}` has no lambda that binds it")]
    Unbound(usize),
    /// Two types that do not unify.
    #[error("`{term}` has the type {found} where {expected} is needed")]
    Mismatch {
        /// The part at fault.
        term: String,
        /// Its type.
        found: String,
        /// The type that its place asks for.
        expected: String,
    },
    /// A well-typed term that cannot be used as asked.
    #[error("{0}")]
    Unsupported(String),
}

impl TermError {
    /// The error in the text that the term was read from: at the part at fault if that is spelled once, else the whole.
    pub(crate) fn located(&self, text: &str) -> ParseError {
        let part = if let Self::Mismatch { term, .. } = self { term.as_str() } else { text };
        let mut places = text.match_indices(part).map(|(start, _)| start..start + part.len());
        ParseError::new(
            text,
            places.next().filter(|_| places.next().is_none()).unwrap_or(0..text.len()),
            self.to_string(),
        )
    }
}

/// Why a program gave no answer on a scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RunError(String);

impl RunError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}
