//! From labelled scenes to a rule.

mod forbid;
mod options;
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
    let task = Task::new(examples, options, control)?;
    options.definitions.try_on(&task.schema, &task.scenes)?;
    let learner: Box<dyn Learner> = match options.vocabulary_with(options.model.as_ref())? {
        Vocabulary::Pix2Code => Box::new(pix2code::Pix2Code::new(&task, options)?),
        _ => Box::new(relational::Relational::new(&task, options, control)?),
    };

    let classes = task.classes.len();
    let mut concepts = Vec::new();
    for (done, class) in task.classes.iter().enumerate() {
        control.progress("searching", done as u64, (classes > 1).then_some(classes as u64));
        let now = Instant::now();
        let limits = Limits {
            budget: options.budget.map(|budget| budget.div_ceil(classes as u64)),
            deadline: deadline.map(|end| now + end.saturating_duration_since(now) / (classes - done) as u32),
            cancel: control.flag().clone(),
        };
        let labels: Vec<bool> = examples.labels().iter().map(|label| label.as_ref() == Some(class)).collect();
        let concept = learner.learn(&labels, &limits);
        options.definitions.check()?;
        concepts.push(Concept { class: (classes > 1).then(|| class.to_string()), ..concept? });
    }
    control.progress("searching", classes as u64, Some(classes as u64));

    let size = |scene: &ostend_scene::Scene| (scene.width, scene.height);
    let image_size = examples.detailed_scenes().first().map(size);
    Ok(Rule {
        concepts,
        schema: Some(task.schema.clone()),
        image_size: image_size.filter(|&first| examples.detailed_scenes().iter().all(|scene| size(scene) == first)),
        extractor: examples.extractor().and_then(|extractor| extractor.identity().cloned()),
        definitions: options.definitions.clone(),
        score_threshold: options.score_threshold,
    })
}
