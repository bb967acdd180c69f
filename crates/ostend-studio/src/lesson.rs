//! What is learnt from, and how: the same for the learner and for an export.

use std::collections::BTreeSet;

use ostend::{Dataset, Label, LearnOptions, Result};

use crate::session::{Session, Snapshot, by_label};
use crate::shared::Shared;

/// The most scenes of the folder that serve as the pool. More hardly change a rule's size.
const POOLED: usize = 4096;
/// What forbids trying objects that nobody named. The grid has not been read for those.
const UNASKED: &str = "objects";

/// What a [`Lesson`] is made from, taken under the lock.
pub struct Materials {
    snapshot: Snapshot,
    options: LearnOptions,
    forbidden: Vec<String>,
    is_reading: bool,
}

pub struct Lesson {
    /// All that have been read, and where each stands in the gallery.
    pub scenes: Dataset,
    pub positions: Vec<usize>,
    /// Which of them are the examples.
    pub examples: Vec<usize>,
    pub options: LearnOptions,
    pub forbiddable: Vec<String>,
}

impl Shared {
    pub fn materials(&self, session: &Session) -> Materials {
        let (options, forbidden) = (self.learn_options(session), session.notebook.notes().forbidden.clone());
        Materials {
            snapshot: session.snapshot(),
            options,
            forbidden: Vec::from_iter(forbidden),
            is_reading: session.is_reading(),
        }
    }
}

impl Materials {
    pub fn lesson(self) -> Result<Lesson> {
        let Self { snapshot, mut options, forbidden, is_reading } = self;
        let scenes = snapshot.dataset()?;
        let has_yes = scenes.labels().contains(&Some(Label::Truth(true)));
        // As on the command line, a checklist takes every image as good; but only until some are said to be.
        let takes_all = options.inspect && !has_yes && !is_reading;
        let examples = if takes_all { Vec::from_iter(0..scenes.len()) } else { by_label(&scenes).0 };

        // A name from a run with other attributes would fail every search.
        let forbiddable = options.forbiddable(&scenes);
        options.forbid.extend(forbidden.into_iter().filter(|name| forbiddable.contains(name)));
        options.forbid.extend((scenes.are_whole_photos() && !options.inspect).then(|| UNASKED.to_owned()));
        // A rule that looks at photos would have to look at the whole pool first.
        let looks = !options.words.is_empty() || scenes.extractor().is_some_and(|it| it.named_objects().is_some());
        let has_objects = scenes.detailed_scenes().iter().any(|scene| !scene.objects.is_empty());
        if options.pool.is_none() && !(options.no_pool || options.inspect || looks) && has_objects {
            let all = Vec::from_iter(0..scenes.len());
            options.pool = Some(scenes.select(&Vec::from_iter(ostend_base::evenly(&all, POOLED).copied())));
        }
        Ok(Lesson { scenes, positions: snapshot.positions, examples, options, forbiddable })
    }
}

impl Lesson {
    /// Whether there is a yes, or there are two classes.
    pub fn can_be_learnt(&self) -> bool {
        let labels = BTreeSet::from_iter(self.examples.iter().map(|&at| &self.scenes.labels()[at]));
        labels.len() > 1 || labels.first().is_some_and(|it| matches!(it, None | Some(Label::Truth(true))))
    }
}
