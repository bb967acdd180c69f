//! What can be wrong with a rule.

use std::ops::Range;

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 48;

/// A fault in a rule's text, shown with a caret under it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}\n{excerpt}")]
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

/// Why a term is no program of a vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermError {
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
    /// A name that the vocabulary lacks, or a well-typed term that cannot be used as asked.
    #[error("{0}")]
    Unsupported(String),
}

impl TermError {
    /// The error in the text that the term was read from: at the part at fault if that is spelled once, else the whole.
    pub(crate) fn located(&self, text: &str) -> ParseError {
        let part = if let Self::Mismatch { term, .. } = self { term.as_str() } else { text };
        let mut places = text.match_indices(part).map(|(start, _)| start..start + part.len());
        let span = places.next().filter(|_| places.next().is_none()).unwrap_or(0..text.len());
        ParseError::new(text, span, self.to_string())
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

impl From<ParseError> for ostend_base::Error {
    fn from(error: ParseError) -> Self {
        let span = error.span.clone();
        Self::new(ostend_base::ErrorKind::Rule, error).with_span(span)
    }
}

impl From<TermError> for ostend_base::Error {
    fn from(error: TermError) -> Self {
        Self::new(ostend_base::ErrorKind::Rule, error)
    }
}
