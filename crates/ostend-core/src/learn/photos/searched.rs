//! Giving phrases to the search, as attributes of scenes and of their objects.

use ostend_lang::relational::Percept;
use ostend_scene::SceneSet;

use super::Allowed;
use crate::learn::{Learnt, search};
use crate::photos::{Memory, Photos, Request};
use crate::rule::CROPPED;
use crate::{Control, Dataset, Error, LearnOptions, Result, Vocabulary};

/// The rule about the objects of any extractor or annotations, and the user's phrases.
pub(in crate::learn) fn with_words(examples: &Dataset, options: &LearnOptions, control: &Control) -> Result<Learnt> {
    let floor = CROPPED * options.score_threshold.unwrap_or_else(|| examples.usual_threshold());
    let percepts = own_percepts(examples, options)?;
    let (seen, options) = perceived(examples, options, &|it| perceive(it, &percepts, floor, control))?;
    finish(search::search(&seen, &options, false, control)?, Memory::default(), examples, control)
}

/// Each of the user's phrases, of the whole photo and of any objects.
pub(super) fn own_percepts(examples: &Dataset, options: &LearnOptions) -> Result<Vec<(Percept, bool)>> {
    let allowed = Allowed::of(options);
    allowed.check_count()?;
    if !allowed.words.is_empty() && options.vocabulary_with(options.model.as_ref())? != Vocabulary::Relational {
        return Err(Error::setting("--words needs the relational vocabulary; leave one of them out"));
    }
    let kinds = [false].into_iter().chain(examples.objects().next().map(|_| true));
    Ok(kinds.flat_map(|of_objects| allowed.words.iter().map(move |it| (Percept::shows(it), of_objects))).collect())
}

/// The examples and the options for the search, with any pool changed as the examples are.
pub(super) fn perceived(
    examples: &Dataset,
    options: &LearnOptions,
    change: &dyn Fn(&Dataset) -> Result<Dataset>,
) -> Result<(Dataset, LearnOptions)> {
    let pool = options.pool.as_ref().map(|pool| change(&pool.select(&pool.readable()))).transpose()?;
    let forbid = Allowed::of(options).for_search(examples.detailed_schema());
    Ok((change(examples)?, LearnOptions { pool, forbid, ..options.clone() }))
}

pub(super) fn perceive(
    dataset: &Dataset,
    percepts: &[(Percept, bool)],
    floor: f32,
    control: &Control,
) -> Result<Dataset> {
    let mut seen = dataset.clone();
    if !percepts.is_empty() {
        let (photos, SceneSet { schema, scenes, .. }) =
            (Photos::new(Memory::default(), &dataset.sight()), seen.set_mut());
        let seen =
            photos.perceive(dataset, (schema, scenes), Request { percepts, floor, with_glances: false }, control)?;
        seen.into_iter().try_for_each(|it| it.map(drop)).map_err(Error::input)?;
    }
    Ok(seen)
}

/// A rule computes its percepts, so they leave its schema, and their phrases are kept.
pub(super) fn finish(mut learnt: Learnt, mut memory: Memory, examples: &Dataset, control: &Control) -> Result<Learnt> {
    for attributes in learnt.rule.schema.iter_mut().flat_map(|it| [&mut it.objects, &mut it.scene]) {
        attributes.attributes.retain(|it| Percept::named(&it.name).is_none());
    }
    memory.keep_phrases(&learnt.rule.percepts(), examples, control)?;
    learnt.rule.photos = Photos::new(memory, &examples.sight());
    Ok(learnt)
}
