//! Checking the names that a user forbids, because a misspelt one would silently forbid nothing.

use ostend_scene::Schema;

use crate::{Error, Result};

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
