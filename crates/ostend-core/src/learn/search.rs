//! Searching for a rule about objects and attributes, class by class.

use std::time::Instant;

use ostend_search::Limits;

use super::task::{Learner, Task};
use super::{Learnt, pix2code, relational};
use crate::rule::Concept;
use crate::{Control, Dataset, LearnOptions, Result, Vocabulary};

/// With `is_levelled`, boxes count from the score to which the thresholds of their names were moved.
pub(super) fn search(
    examples: &Dataset,
    options: &LearnOptions,
    is_levelled: bool,
    control: &Control,
) -> Result<Learnt> {
    let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let restated = options.model.as_ref().map(|model| model.restate(examples)).transpose()?;
    restated.iter().for_each(|it| examples.warn_of_losses(it.detailed_schema(), "the model's", control));
    let examples = restated.as_ref().unwrap_or(examples);
    let vocabulary = options.vocabulary_with(options.model.as_ref())?;
    let task = Task::new(examples, vocabulary, options, is_levelled, control)?;
    options.definitions.try_on(&task.schema, &task.scenes)?;
    let settings;
    let learner: Box<dyn Learner> = match vocabulary {
        Vocabulary::Pix2Code => Box::new(pix2code::Pix2Code::new(&task, options)?),
        _ => {
            settings = relational::settings(&task, options, control)?;
            Box::new(relational::Relational::new(&task, &settings, options)?)
        }
    };

    let classes = task.classes.len();
    let (mut concepts, mut forecasts) = (Vec::new(), Vec::new());
    for (done, class) in task.classes.iter().enumerate() {
        control.progress("searching", done as u64, (classes > 1).then_some(classes as u64));
        let now = Instant::now();
        let limits = Limits {
            budget: options.budget.map(|budget| budget.div_ceil(classes as u64)),
            deadline: deadline.map(|end| now + end.saturating_duration_since(now) / (classes - done) as u32),
            cancel: control.flag().clone(),
        };
        let labels: Vec<bool> = task.order.iter().map(|&at| examples.labels()[at].as_ref() == Some(class)).collect();
        let learnt = learner.learn(&labels, &limits);
        options.definitions.check()?;
        let (concept, forecast) = learnt?;
        concepts.push(Concept { class: (classes > 1).then(|| class.to_string()), ..concept });
        forecasts.push(forecast);
    }
    control.progress("searching", classes as u64, Some(classes as u64));
    // Where most classes are a matter of weak cues, a short rule for another is only roughly true, and its misses no slips.
    if 2 * concepts.iter().filter(|concept| concept.is_card()).count() > classes {
        concepts.iter_mut().flat_map(|concept| &mut concept.diagnosis).for_each(|found| found.suspects.clear());
    }

    Ok(Learnt::new(concepts, &forecasts, examples, &task.given_schema, options))
}
