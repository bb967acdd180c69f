//! What the parser looks for at one place in a text.

/// What a candidate is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A named value.
    Value,
    /// A bound object, or a name for a new one.
    Object,
    /// An attribute.
    Attribute,
    /// A keyword or a sign.
    Keyword,
    /// A library entry or a user's predicate.
    Definition,
    /// A built-in feature whose value is a truth.
    Relation,
    /// A count, or any other built-in feature.
    Measure,
}

/// Something that may be typed next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The text to insert, in quotes if it needs them.
    pub text: String,
    /// What it is.
    pub role: Role,
}
