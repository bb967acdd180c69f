//! From labelled scenes to a rule.

mod forbid;
mod forecast;
mod identifiers;
mod inspection;
mod options;
mod order;
mod photos;
mod pix2code;
mod relational;
mod search;
mod task;

use ostend_base::options::Options;
use ostend_scene::{Scene, Schema};

use forecast::Forecast;
pub use options::{LearnOptions, Negatives};
pub(crate) use options::{definition, vocabulary};
pub(crate) use task::classes;
use task::{Learner, Task};

use crate::photos::{Memory, Photos};
use crate::rule::Concept;
use crate::{Control, Dataset, OperatingPoint, Result, Rule};

/// Finds the rule that separates the examples, with its rivals and the doubts about it.
///
/// With truths as labels, negatives are optional. With class names, each class gets a rule of its own. If no rule fits
/// exactly, or a limit or `control` stops the search, the result is the best rule found: see [`Rule::summary`]. With
/// [`LearnOptions::inspect`], the examples need no labels.
pub fn learn(examples: &Dataset, options: &LearnOptions, control: &Control) -> Result<Rule> {
    options.check()?;
    let taught = examples.lesson.as_ref().map(|lesson| lesson.under(options, control)).transpose()?;
    let options = &*taught.as_ref().unwrap_or(options).spelt_out(examples.detailed_schema());
    let readable = examples.readable();
    if readable.len() < examples.len() {
        let mut rule = learn(&examples.select(&readable), options, control)?;
        rule.concepts.iter_mut().flat_map(|it| &mut it.diagnosis).for_each(|it| it.renumber(&readable));
        return Ok(rule);
    } else if options.inspect {
        return inspection::learn(examples, options, control);
    }
    let learnt = match examples.extractor().and_then(|extractor| extractor.named_objects()) {
        Some(names) if names.is_empty() => photos::learn(examples, options, control),
        Some(names) => photos::with_objects(examples, &names, options, control),
        None if !options.words.is_empty() => photos::with_words(examples, options, control),
        None => search::search(examples, options, false, control),
    };
    let mut rule = learnt?.rule;
    crate::report::mark_pictures(&mut rule, examples, options.pool.as_ref());
    Ok(rule)
}

struct Learnt {
    rule: Rule,
    /// The mean over its classes of the log of how much better it explains the labels than chance does.
    evidence: f64,
}

impl Learnt {
    fn new(
        concepts: Vec<Concept>,
        forecasts: &[Forecast],
        examples: &Dataset,
        schema: &Schema,
        options: &LearnOptions,
    ) -> Self {
        let size = |scene: &Scene| (scene.width, scene.height);
        let image_size = examples.detailed_scenes().first().map(size);
        let rule = Rule {
            concepts,
            schema: Some(schema.clone()),
            image_size: image_size.filter(|&first| examples.detailed_scenes().iter().all(|scene| size(scene) == first)),
            extractor: examples.extractor().and_then(|extractor| extractor.identity().cloned()),
            definitions: options.definitions.clone(),
            score_threshold: options.score_threshold,
            sharpness: forecast::sharpness(forecasts),
            expected: (!forecasts.is_empty()).then(|| forecast::together(forecasts)),
            photos: Photos::new(Memory::default(), &examples.sight()),
            inspection: None,
            operating_point: OperatingPoint::default(),
        };
        Self { rule, evidence: forecasts.iter().map(|it| it.evidence / forecasts.len() as f64).sum() }
    }
}
