//! The options of reading, and the models and the extractor that they choose.

use std::path::PathBuf;

use ostend_base::options::{opened, path, switch, text};
use ostend_vision::sight::Sight;
use ostend_vision::{Cache, Identity};

use crate::{Control, Error, Extractor, Result};

/// The most objects that may be named.
const MOST_NAMES: usize = 64;

ostend_base::options! {
    /// Where the objects of an input come from, besides the input itself.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct LoadOptions {
        /// How to find objects in images [default: the rule's; else shapes for flat drawings, and photos for the rest].
        pub extractor: Option<Extractor> = opened("E", |name| Extractor::open(&name.to_string_lossy())),
        /// Find these objects in photos by name, as in "person, hard hat" (downloads 613 MB once).
        pub objects: Vec<String> = text("NAMES").with_commas(),
        /// Another SigLIP, DINOv2 or OWL-ViT for photos: a name on the Hugging Face hub, or a folder.
        pub checkpoint: Vec<String> = text("MODEL"),
        /// Take the images' objects from this annotation file or folder.
        pub annotations: Option<PathBuf> = path("A"),
        /// Further columns of a label CSV that rules may use, as in "shift, temperature". No other is ever read.
        pub columns: Vec<String> = text("NAMES").with_commas(),
        /// A schema file, which names a task file's integers; other scenes are restated in it, by name.
        pub schema: Option<PathBuf> = path("F"),
        /// Neither read nor write the cache of what is found in images.
        pub no_cache: bool = switch(),
    }
}

impl LoadOptions {
    /// The models for photos: `usual`, unless a checkpoint replaces one.
    pub(super) fn sight(&self, usual: &Sight, control: &Control) -> Result<Sight> {
        let cache = Cache::open().ok().filter(|_| !self.no_cache);
        let mut checkpoints = usual.checkpoints().clone();
        self.checkpoint.iter().try_for_each(|name| checkpoints.choose(name, control))?;
        Ok(if checkpoints == *usual.checkpoints() { usual.with_cache(cache) } else { Sight::new(checkpoints, cache) })
    }

    /// The extractor that they name, if any. A bare `photos` takes the names of objects from the `remembered` one.
    pub(super) fn chosen_extractor(&self, remembered: Option<&Identity>, sight: &Sight) -> Result<Option<Extractor>> {
        let objects = ostend_vision::listed(&self.objects);
        let own = self.extractor.as_ref().and_then(Extractor::named_objects);
        if objects.is_empty() {
            let of_rule = remembered.and_then(|it| ostend_vision::objects_named(&it.name));
            let names = own.map(|own| of_rule.filter(|_| own.is_empty()).unwrap_or(own));
            Ok(names.map(|names| Extractor::photos(&names, sight)).or_else(|| self.extractor.clone()))
        } else if self.annotations.is_some() || (self.extractor.is_some() && own.is_none()) {
            Err(Error::setting(
                "--objects finds the objects itself; leave out --annotations, and any --extractor but `photos`",
            ))
        } else if objects.len() > MOST_NAMES {
            let count = objects.len();
            Err(Error::setting(format!("--objects has {count} names, past the limit of {MOST_NAMES}; give fewer")))
        } else {
            Ok(Some(Extractor::photos(&objects, sight)))
        }
    }
}
