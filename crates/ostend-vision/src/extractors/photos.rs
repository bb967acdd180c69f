//! The `photos` extractor. It finds the objects that are named to it; all else is seen when a rule asks.

use std::sync::Arc;

use crate::sight::{NameFinder, Sight};
use crate::{Extractor, Identity};

pub(super) const NAME: &str = "photos";

/// The objects in the name of a `photos` extractor, such as `photos: person, hard hat`; `None` for any other name.
pub fn objects_named(name: &str) -> Option<Vec<String>> {
    let list = if name == NAME { "" } else { name.strip_prefix(NAME)?.strip_prefix(':')? };
    Some(listed([list]))
}

/// The phrases of some lists with commas, each once, and with single spaces.
pub fn listed(lists: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let (mut seen, mut phrases) = (std::collections::HashSet::new(), Vec::new());
    for list in lists {
        let each = list.as_ref().split(',').map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
        phrases.extend(each.filter(|it| !it.is_empty() && seen.insert(it.to_lowercase())));
    }
    phrases
}

impl Extractor {
    /// The `photos` extractor, finding these objects.
    #[doc(hidden)]
    pub fn photos(objects: &[String], sight: &Sight) -> Self {
        let name = if objects.is_empty() { NAME.to_owned() } else { format!("{NAME}: {}", objects.join(", ")) };
        let both = Arc::new(NameFinder::new(objects, sight));
        Self::of_both(Identity::new(name, "photos-1".into()), both)
    }

    /// The objects that it finds by name, if it is the `photos` extractor.
    #[doc(hidden)]
    pub fn named_objects(&self) -> Option<Vec<String>> {
        objects_named(self.name()).filter(|_| self.stages().is_empty())
    }
}
