//! Which percepts a rule may use.

use ostend_lang::relational::Percept;
use ostend_scene::Schema;
use ostend_vision::sight::everyday_phrases;

use crate::learn::{forbid, relational};
use crate::{Error, LearnOptions, Result};

/// The most phrases that a user may add.
const MOST_WORDS: usize = 256;
/// Forbids trying objects that the user did not name.
const OBJECTS: &str = "objects";

pub(in crate::learn) struct Allowed {
    /// The user's phrases, but for those that are forbidden.
    pub words: Vec<String>,
    pub is_hasty: bool,
    given: Vec<String>,
    forbidden: Vec<String>,
}

impl Allowed {
    pub fn of(options: &LearnOptions) -> Self {
        let mut allowed = Self {
            words: Vec::new(),
            is_hasty: options.hasty,
            given: ostend_vision::listed(&options.words),
            forbidden: options.forbid.clone(),
        };
        allowed.words =
            allowed.given.iter().filter(|it| allowed.allows(it) && allowed.allows("shows")).cloned().collect();
        allowed
    }

    /// Whether a phrase, or the word of a kind of percept, may be used.
    pub fn allows(&self, word: &str) -> bool {
        !self.forbidden.iter().any(|it| it.trim().eq_ignore_ascii_case(word))
    }

    pub fn about_photos(&self) -> impl Iterator<Item = &str> {
        let built_in = Percept::WORDS.into_iter().chain([OBJECTS]).chain(everyday_phrases());
        self.given.iter().map(String::as_str).chain(built_in.map(|it| -> &str { it }))
    }

    /// What is forbidden besides percepts, which the search is to hear of.
    pub fn for_search(&self, schema: &Schema) -> Vec<String> {
        let is_of_search = |name: &str| {
            let mut attributes = schema.attributes.iter().chain(&schema.scene.attributes);
            attributes.any(|it| it.name == name || it.position(name).is_some())
                || relational::words().any(|it| it == name)
        };
        let is_of_photos = |name: &str| self.about_photos().any(|it| name.trim().eq_ignore_ascii_case(it));
        self.forbidden.iter().filter(|it| is_of_search(it) || !is_of_photos(it)).cloned().collect()
    }

    pub fn check_count(&self) -> Result<()> {
        let message =
            || format!("--words has {} phrases, past the limit of {MOST_WORDS}; give fewer", self.given.len());
        if self.given.len() > MOST_WORDS { Err(Error::setting(message())) } else { Ok(()) }
    }

    /// For a rule that no search may check.
    pub fn check(&self, schema: &Schema) -> Result<()> {
        self.check_count()?;
        forbid::check(
            &self.for_search(schema),
            schema,
            self.about_photos().chain(relational::words().map(|it| -> &str { it })),
        )
    }
}
