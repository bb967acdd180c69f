//! Checking the names that a user forbids, because a misspelt one would silently forbid nothing.

use std::borrow::Cow;

use ostend_lang::relational::Percept;
use ostend_scene::Schema;

use super::photos::Allowed;
use super::relational;
use crate::{Dataset, Error, LearnOptions, Result};

/// One name for all the words that say where an object lies in its image.
const POSITION: &str = "position";
const PLACES: [&str; 9] =
    ["row", "column", "center_x", "center_y", "margin", "left_edge", "right_edge", "top_edge", "bottom_edge"];

impl LearnOptions {
    /// Every name that [`Self::forbid`] may hold for these scenes.
    pub fn forbiddable(&self, scenes: &Dataset) -> Vec<String> {
        let schema = scenes.detailed_schema();
        let attributes = schema.attributes.iter().chain(&schema.scene.attributes);
        let mut names = Vec::from_iter(attributes.flat_map(|it| std::iter::once(&it.name).chain(&it.values)).cloned());
        names.extend(relational::words().chain([POSITION]).map(String::from));
        if !self.words.is_empty() || scenes.extractor().is_some_and(|it| it.named_objects().is_some()) {
            let allowed = Allowed::of(self);
            let suits = |it: &&str| !self.inspect || Percept::WORDS.contains(it);
            names.extend(allowed.about_photos().filter(suits).map(String::from));
        }
        if !self.inspect && !scenes.are_whole_photos() {
            let entries = self.model.iter().flat_map(|it| it.0.definitions()).flatten();
            let defined = self.definitions.resolve(Some(schema)).into_iter().flatten().chain(entries);
            names.extend(defined.map(|it| it.name.to_string()));
        }
        names
    }

    /// These options with [`POSITION`] spelled out, unless the scenes have a name like it.
    pub(super) fn spelt_out(&self, schema: &Schema) -> Cow<'_, Self> {
        let mut attributes = schema.attributes.iter().chain(&schema.scene.attributes);
        if !self.forbid.iter().any(|it| it == POSITION)
            || attributes.any(|it| it.name == POSITION || it.position(POSITION).is_some())
        {
            return Cow::Borrowed(self);
        }
        let others = self.forbid.iter().filter(|it| *it != POSITION).cloned();
        Cow::Owned(Self { forbid: others.chain(PLACES.map(String::from)).collect(), ..self.clone() })
    }
}

/// The least likeness of a name that is worth suggesting.
const CLOSE: f64 = 0.6;

/// Fails unless each forbidden name is an attribute, a value, or one of the vocabulary's `words`.
pub(super) fn check<'a>(forbidden: &[String], schema: &'a Schema, words: impl Iterator<Item = &'a str>) -> Result<()> {
    if forbidden.is_empty() {
        return Ok(());
    }
    let attributes = schema.attributes.iter().chain(&schema.scene.attributes);
    let of_schema = attributes.flat_map(|it| std::iter::once(&it.name).chain(&it.values));
    let known: Vec<&str> = of_schema.map(String::as_str).chain(words).collect();
    let Some(name) = forbidden.iter().find(|name| !known.contains(&name.as_str())) else { return Ok(()) };

    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &word.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|it| likeness(it) >= CLOSE);
    let attributes = || ostend_base::words::some_of(schema.attributes.iter().map(|it| format!("`{}`", it.name)), 12);
    let listing = || match attributes() {
        none if none.is_empty() => "copy it from the rule".to_owned(),
        all => format!("the attributes are {all}"),
    };
    let cure = nearest.map_or_else(listing, |it| format!("did you mean `{it}`?"));
    let message = format!("cannot forbid `{name}`, which is no attribute, value, definition or word of a rule; {cure}");
    Err(Error::setting(message))
}
