//! What has been learnt, and what a person has said, in a form common to both vocabularies.

use std::collections::{BTreeMap, BTreeSet};

use ostend_base::{Error, Result};
use ostend_lang::relational::is_reserved;
use ostend_lang::{Node, Term, VocabularyName};
use ostend_scene::Schema;

/// How many words an entry's name is made of.
const NAME_WORDS: usize = 5;

/// Log weights, by the name of what is chosen.
pub type Weights = BTreeMap<String, f32>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    /// `#(...)`
    pub term: Term,
    /// Whether a person wrote it, so that training keeps it.
    pub written: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Library {
    pub vocabulary: VocabularyName,
    pub schema: Schema,
    /// Each comes after those that it calls.
    pub entries: Vec<Entry>,
    pub weights: Weights,
    /// Weights that a person set, which training keeps.
    pub fixed: Weights,
    /// Primitives, attributes and values that no program may use.
    pub removed: BTreeSet<String>,
    /// Entries that a person removed, which training does not add again.
    pub rejected: Vec<Term>,
}

impl Library {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The log weight of a choice, if one was set or learnt.
    pub fn weight(&self, name: &str) -> Option<f32> {
        self.fixed.get(name).or_else(|| self.weights.get(name)).copied()
    }

    /// Whether a name already stands for an entry, an attribute, a value or a word of the language.
    pub fn is_taken(&self, name: &str) -> bool {
        let in_schema = self.schema.attributes.iter().any(|known| known.name == name || known.position(name).is_some());
        in_schema || is_reserved(name) || self.entry(name).is_some()
    }

    /// Whether compression may add this entry.
    pub fn welcomes(&self, term: &Term) -> bool {
        !self.rejected.contains(term) && self.entries.iter().all(|entry| entry.term != *term)
    }

    /// The library with one more learnt entry, named after these words.
    pub fn with(&self, term: Term, words: impl IntoIterator<Item = String>) -> Self {
        let mut kept: Vec<String> = Vec::new();
        for word in words {
            let word: String =
                word.replace([' ', '-'], "_").matches(|c: char| c.is_alphanumeric() || c == '_').collect();
            if word.contains(char::is_alphanumeric) && !kept.contains(&word) {
                kept.push(word);
            }
        }
        kept.truncate(NAME_WORDS);
        let stem = kept.join("_");
        let stem = if stem.starts_with(char::is_alphabetic) { stem } else { format!("entry{stem}") };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| !self.is_taken(name)).unwrap_or(stem.clone());
        let mut library = self.clone();
        library.entries.push(Entry { name, term, written: false });
        library
    }

    /// The library with the entry `new` in place of `old`, under the same name. The order of the entries is
    /// kept as far as their calls allow.
    pub fn replacing(&self, old: &Term, new: &Term) -> Option<Self> {
        let replaced = |entry: &Entry| Some(Entry { term: replace(&entry.term, old, new)?, ..entry.clone() });
        let mut waiting: Vec<Entry> = self.entries.iter().map(replaced).collect::<Option<_>>()?;
        let mut entries = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |entry: &Entry| waiting.iter().all(|other| !body(&entry.term).uses(&other.term));
            entries.push(waiting.remove(waiting.iter().position(is_ready)?));
        }
        Some(Self { entries, ..self.clone() })
    }

    /// The library without the entries that `is_lost` picks, nor their weights.
    pub fn without(&self, is_lost: impl Fn(&Entry) -> bool) -> Self {
        let mut library = self.clone();
        for lost in library.entries.extract_if(.., |entry| is_lost(entry)) {
            library.weights.remove(&lost.name);
            library.fixed.remove(&lost.name);
        }
        library
    }
}

/// What is inside an entry's `#`.
pub(crate) fn body(entry: &Term) -> &Term {
    if let Node::Entry(body) = entry.node() { body } else { entry }
}

/// The β-normal term with `new` in place of the entry `old`, even inside other entries.
pub(crate) fn replace(term: &Term, old: &Term, new: &Term) -> Option<Term> {
    fn within(term: &Term, old: &Term, new: &Term) -> Option<Term> {
        Some(match term.node() {
            _ if term == old => new.clone(),
            Node::Entry(body) => Term::entry(replace(body, old, new)?),
            Node::Lambda(body) => Term::lambda(within(body, old, new)?),
            Node::Apply(function, argument) => Term::apply(within(function, old, new)?, [within(argument, old, new)?]),
            _ => term.clone(),
        })
    }
    if term.uses(old) { within(term, old, new)?.reduced() } else { Some(term.clone()) }
}

/// The failure of a request that does not suit the model.
pub(crate) fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::input(message))
}
