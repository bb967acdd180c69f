//! Learning from photos: phrases, a likeness and odd spots compete for the labels, and objects are tried if none does well.

mod accounts;
mod allowed;
mod concept;
mod objects;
mod positives;
mod searched;
mod shortcuts;
mod standard;
mod study;

use ostend_bayes::photos::Blend;
use ostend_lang::relational::Percept;
use ostend_scene::Label;

pub(super) use allowed::Allowed;
pub(super) use objects::{usual_thresholds, with_objects};
pub(super) use searched::with_words;
pub(super) use standard::Standard;
use study::Study;

use super::{Learnt, classes};
use crate::photos::{Memory, Photos};
use crate::{Control, Dataset, Error, LearnOptions, Result, Vocabulary};

/// The rule for photos in which no object was named.
pub(super) fn learn(examples: &Dataset, options: &LearnOptions, control: &Control) -> Result<Learnt> {
    let classes = classes(examples).map_err(|cause| Error::input(format!("{}: {cause}", examples.name())))?;
    if options.model.is_some() || options.vocabulary != Vocabulary::Relational {
        return Err(Error::setting(
            "a --model and the pix2code vocabulary need objects; name them with --objects, or give another --extractor",
        ));
    }
    let allowed = Allowed::of(options);
    allowed.check(examples.detailed_schema())?;
    if options.pool.is_some() {
        control.note("rules about whole photos make no use of a pool; `ostend suggest` finds what to label in one");
    }
    let study = Study::new(examples, &allowed, control)?;
    if study.labels.iter().all(|it| *it == Label::Truth(true)) {
        return positives::learn(&study, options, control);
    }

    let mut learnt = whole(&study, &classes, options, control)?;
    let is_poor = objects::are_worth_trying(&learnt, &study);
    // Only the search can join the user's words with `and` and `or`, or read the scenes' own values.
    let has_values = !examples.detailed_schema().scene.attributes.is_empty();
    let joined = (allowed.words.len() > 1 || has_values).then(|| with_words(examples, options, control)).transpose()?;
    let by_objects = (is_poor && allowed.allows("objects")).then(|| objects::tried(&study, &learnt, options, control));
    for other in joined.into_iter().chain(by_objects.transpose()?.flatten()) {
        if other.evidence > learnt.evidence {
            learnt = other;
        }
    }
    Ok(learnt)
}

fn whole(study: &Study<'_>, classes: &[Label], options: &LearnOptions, control: &Control) -> Result<Learnt> {
    let truths: Vec<Vec<bool>> =
        classes.iter().map(|class| study.labels.iter().map(|it| it == class).collect()).collect();
    let views = study.views();
    let blend = views.as_ref().map(|it| Blend::new(&it.views, &truths));
    let (mut memory, mut concepts, mut forecasts) = (Memory::default(), Vec::new(), Vec::new());
    for (class, labels) in classes.iter().zip(&truths) {
        control.check()?;
        let likeness =
            views.as_ref().zip(blend.as_ref()).map(|(views, blend)| accounts::likeness(class, labels, views, blend));
        let all =
            [accounts::words(study, labels), accounts::odd(study, class, labels)].into_iter().flatten().chain(likeness);
        let (mut concept, forecast) = concept::weigh(all.collect(), study, labels, &mut memory)?;
        concept.class = (classes.len() > 1).then(|| class.to_string());
        concepts.push(concept);
        forecasts.push(forecast);
    }
    let mut learnt = Learnt::new(concepts, &forecasts, study.examples, study.examples.detailed_schema(), options);
    remember(&mut learnt, memory, study, control)?;
    Ok(learnt)
}

/// Gives a rule the phrases and the examples that its percepts need.
fn remember(learnt: &mut Learnt, mut memory: Memory, study: &Study<'_>, control: &Control) -> Result<()> {
    let percepts = learnt.rule.percepts();
    memory.keep_phrases(&percepts, study.examples, control)?;
    let is_needed = |label: &Label| {
        !memory.likenesses.is_empty() || percepts.iter().any(|(it, _)| *it == Percept::Odd(label.to_string()))
    };
    memory.examples =
        (0..study.labels.len()).filter(|&at| is_needed(&study.labels[at])).map(|at| study.exemplar(at)).collect();
    learnt.rule.photos = Photos::new(memory, &study.examples.sight());
    Ok(())
}
