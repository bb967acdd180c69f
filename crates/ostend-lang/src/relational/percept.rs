//! Numbers that are read from a photo's pixels when a rule asks for them.
//!
//! To the rest of the language each is a numeric attribute, of the scene or of an object, that no schema need list. Its
//! name says how to compute it.

use std::fmt;

use super::Formula;
use crate::text;

/// What a rule asks of a photo, or of an object's part of it. Alone, it stands for being over 0.
///
/// ```
/// use ostend_lang::relational::Percept;
///
/// let contrast = Percept::Shows { phrases: vec!["bee".into()], against: vec!["ant".into(), "fly".into()] };
/// assert_eq!(contrast.to_string(), r#"shows("bee" over "ant", "fly")"#);
/// assert_eq!(Percept::named(&contrast.to_string()), Some(contrast));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Percept {
    /// How well some phrases describe it on average, less the same for any others.
    Shows {
        /// At least one.
        phrases: Vec<String>,
        /// What they are set against.
        against: Vec<String>,
    },
    /// How much more it is like the examples with this label than like the others.
    Likeness(String),
    /// How far a spot is from the nearest in the examples with this label.
    Odd(String),
    /// How far a spot of the nearest example with this label is from any of the photo's.
    Missing(String),
}

impl Percept {
    /// The word of each kind.
    pub const WORDS: [&str; 4] = ["shows", "likeness", "odd", "missing"];

    /// That it shows one phrase.
    pub fn shows(phrase: &str) -> Self {
        Self::Shows { phrases: vec![phrase.to_owned()], against: Vec::new() }
    }

    /// The one with this word and these quoted texts, if they suit it.
    pub(super) fn new(word: &str, texts: Vec<String>, against: Vec<String>) -> Option<Self> {
        match (word, &texts[..], against.is_empty()) {
            ("shows", [_, ..], _) => Some(Self::Shows { phrases: texts, against }),
            ("likeness", [label], true) => Some(Self::Likeness(label.clone())),
            ("odd", [label], true) => Some(Self::Odd(label.clone())),
            ("missing", [label], true) => Some(Self::Missing(label.clone())),
            _ => None,
        }
    }

    /// The one that an attribute of this name holds.
    pub fn named(name: &str) -> Option<Self> {
        let (word, mut rest) = name.strip_suffix(')')?.split_once('(')?;
        let (mut lists, mut side) = ([Vec::new(), Vec::new()], 0);
        while rest.starts_with('"') {
            let (text, end) = text::unquote(rest, 0).ok()?;
            lists[side].push(text);
            side |= usize::from(rest[end..].starts_with(" over "));
            rest = rest[end..].trim_start_matches(", ").trim_start_matches(" over ");
        }
        let [texts, against] = lists;
        Self::new(word, texts, against).filter(|it| it.to_string() == name)
    }

    /// Its word in a rule.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Shows { .. } => Self::WORDS[0],
            Self::Likeness(_) => Self::WORDS[1],
            Self::Odd(_) => Self::WORDS[2],
            Self::Missing(_) => Self::WORDS[3],
        }
    }

    /// Whether its objects are spots that it adds to the scene.
    pub fn is_of_spots(&self) -> bool {
        matches!(self, Self::Odd(_) | Self::Missing(_))
    }

    /// Every phrase that it names.
    pub fn phrases(&self) -> impl Iterator<Item = &String> {
        let lists = if let Self::Shows { phrases, against } = self { Some([phrases, against]) } else { None };
        lists.into_iter().flatten().flatten()
    }

    /// What stands in its brackets, after any object.
    pub(super) fn arguments(&self) -> String {
        let list = |texts: &[String]| texts.iter().map(|it| text::quote(it)).collect::<Vec<_>>().join(", ");
        match self {
            Self::Shows { phrases, against } if against.is_empty() => list(phrases),
            Self::Shows { phrases, against } => format!("{} over {}", list(phrases), list(against)),
            Self::Likeness(label) | Self::Odd(label) | Self::Missing(label) => text::quote(label),
        }
    }
}

/// The name of its attribute.
impl fmt::Display for Percept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.word(), self.arguments())
    }
}

impl Formula {
    /// The percepts that it asks for, each with whether it is of objects.
    pub fn percepts(&self) -> Vec<(Percept, bool)> {
        let names = self.names();
        let lists = [(names.scene_attributes, false), (names.attributes, true)].into_iter();
        lists
            .flat_map(|(list, of)| list.into_iter().filter_map(move |name| Some((Percept::named(&name)?, of))))
            .collect()
    }
}
