//! Learning in the `relational` vocabulary: the columnar engine, and the posterior over its rules.

use std::borrow::Cow;
use std::sync::Arc;

use ostend_bayes::rules::{self, Settings};
use ostend_lang::Program;
use ostend_lang::relational::{Argument, Definition, Feature, Formula};
use ostend_library::Advice;
use ostend_search::Limits;
use ostend_search::columnar::Prior;

use super::{Learner, Task, forbid};
use crate::rule::Concept;
use crate::{Control, Error, LearnOptions, Result};

/// The words that may be forbidden, besides features.
const KEYWORDS: [&str; 9] = ["and", "or", "implies", "not", "some", "every", "no", "count", "pair"];

pub(super) struct Relational<'a> {
    task: &'a Task<'a>,
    settings: Settings<'a>,
    model: Option<Cow<'a, ostend_library::Model>>,
}

impl<'a> Relational<'a> {
    pub fn new(task: &'a Task<'a>, options: &'a LearnOptions, control: &Control) -> Result<Self> {
        let definitions = options.definitions.resolve(Some(&task.schema))?;
        let learnt = options.model.as_ref().map(|model| model.0.definitions()).transpose()?.unwrap_or_default();
        let built_in = Feature::built_in().iter().map(|feature| &*feature.name);
        let words = definitions.iter().map(|each| &*each.name).chain(KEYWORDS).chain(built_in);
        forbid::check(&options.forbid, &task.schema, words.chain(learnt.iter().map(|each| &*each.name)))?;
        let clashes = |own: &&Arc<Definition>| learnt.iter().any(|entry| entry.name == own.name && entry != *own);
        if let Some(own) = definitions.iter().find(clashes) {
            let message = format!("the model has another entry named `{}`; rename the definition", own.name);
            return Err(Error::setting(message));
        }
        let model = options.model.as_ref().map(|model| model.forbidding(&options.forbid)).transpose()?;

        let prior = Prior {
            entries: definitions.iter().filter_map(|definition| leaf(definition, control)).collect(),
            forbidden: options.forbid.iter().map(|name| name.as_str().into()).collect(),
            ..Prior::default()
        };
        Ok(Self { task, settings: Settings { prior, ..task.settings(options) }, model })
    }

    /// The settings with a model's entries and weights beside the user's definitions.
    fn advised(&self, advice: Advice) -> Settings<'a> {
        let own = &self.settings.prior;
        let joined = |mut prior: Prior| {
            prior.entries.retain(|entry| !own.entries.contains(entry));
            prior.entries.extend_from_slice(&own.entries);
            prior.forbidden.extend_from_slice(&own.forbidden);
            prior
        };
        Settings { prior: joined(advice.prior), guide: advice.guide.map(joined), ..self.settings.clone() }
    }
}

impl Learner for Relational<'_> {
    fn learn(&self, labels: &[bool], limits: &Limits) -> Result<Concept> {
        let examples = self.task.examples(labels);
        let advice = self.model.as_ref().map(|model| model.advise(&examples)).transpose()?;
        let advised = advice.map(|advice| self.advised(advice));
        let settings = advised.as_ref().unwrap_or(&self.settings);
        let (found, score_threshold) = match self.task.usual_threshold {
            Some(usual) => {
                let (found, threshold) = rules::infer_with_threshold(&examples, usual, settings, limits);
                (found, Some(threshold))
            }
            None => (rules::infer(&examples, settings, limits), None),
        };
        self.task.concept(found, score_threshold, |rule| Ok(Program::Relational(rule)))
    }
}

/// A user's definition as a leaf of the search, if it can be one.
fn leaf(definition: &Arc<Definition>, control: &Control) -> Option<Feature> {
    let objects = definition.objects;
    if objects > 2 || definition.parameters().len() > objects.into() {
        control.note(format_args!(
            "`{}` serves only within other definitions: the search uses those that take at most two objects and \
             nothing else",
            definition.name
        ));
        return None;
    }
    Formula::call(definition, (0..objects).map(Argument::Object).collect()).into_feature()
}
