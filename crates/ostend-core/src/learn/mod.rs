//! From labelled scenes to a rule.

mod forbid;
mod forecast;
mod identifiers;
mod options;
mod order;
mod pix2code;
mod relational;
mod task;

use std::time::Instant;

use ostend_base::options::Options;
use ostend_search::Limits;

pub use options::{LearnOptions, Negatives};
pub(crate) use options::{definition, vocabulary};
pub(crate) use task::classes;
use task::{Learner, Task};

use crate::rule::Concept;
use crate::{Control, Dataset, Result, Rule, Vocabulary};

/// Finds the rule that separates the examples, with its rivals and the doubts about it.
///
/// With truths as labels, negatives are optional. With class names, each class gets a rule of its own. If no rule fits
/// exactly, or a limit or `control` stops the search, the result is the best rule found: see [`Rule::summary`].
pub fn learn(examples: &Dataset, options: &LearnOptions, control: &Control) -> Result<Rule> {
    let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    options.check()?;
    let restated = options.model.as_ref().map(|model| model.restate(examples)).transpose()?;
    let examples = restated.as_ref().unwrap_or(examples);
    let vocabulary = options.vocabulary_with(options.model.as_ref())?;
    let task = Task::new(examples, vocabulary, options, control)?;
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

    let size = |scene: &ostend_scene::Scene| (scene.width, scene.height);
    let image_size = examples.detailed_scenes().first().map(size);
    Ok(Rule {
        concepts,
        schema: Some(task.given_schema.clone()),
        image_size: image_size.filter(|&first| examples.detailed_scenes().iter().all(|scene| size(scene) == first)),
        extractor: examples.extractor().and_then(|extractor| extractor.identity().cloned()),
        definitions: options.definitions.clone(),
        score_threshold: options.score_threshold,
        sharpness: forecast::sharpness(&forecasts),
        expected: Some(forecast::together(&forecasts)),
    })
}
