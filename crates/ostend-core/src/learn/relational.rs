//! Learning in the `relational` vocabulary: the columnar engine, and the posterior over its rules.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use ostend_bayes::rules::{self, Settings, Study};
use ostend_lang::Program;
use ostend_lang::relational::{Argument, Definition, Feature, Formula};
use ostend_library::Advice;
use ostend_search::columnar::{Prior, Reach, reach};
use ostend_search::{Examples, Limits};

use super::forecast::Forecast;
use super::identifiers::identifiers;
use super::{Learner, Task, forbid};
use crate::rule::Concept;
use crate::{Control, Error, LearnOptions, Result};

/// The words that may be forbidden, besides features.
const KEYWORDS: [&str; 15] = [
    "card",
    "and",
    "or",
    "implies",
    "not",
    "some",
    "every",
    "no",
    "count",
    "pair",
    "own",
    "arithmetic",
    "sum",
    "mean",
    "median",
];

/// Those, and the built-in features.
pub(super) fn words() -> impl Iterator<Item = &'static str> {
    Feature::built_in().iter().map(|it| &*it.name).chain(KEYWORDS)
}

pub(super) struct Relational<'a> {
    task: &'a Task<'a>,
    settings: &'a Settings<'a>,
    model: Option<Cow<'a, ostend_library::Model>>,
    /// What all the classes share, if they can.
    study: OnceCell<Study<'a>>,
}

/// What the search assumes, before any model's advice.
pub(super) fn settings<'a>(task: &'a Task<'a>, options: &LearnOptions, control: &Control) -> Result<Settings<'a>> {
    let definitions = options.definitions.resolve(Some(&task.schema))?;
    let learnt = options.model.as_ref().map(|model| model.0.definitions()).transpose()?.unwrap_or_default();

    let words = definitions.iter().map(|each| &*each.name).chain(words().map(|word| -> &str { word }));
    let outlines = task.scenes.iter().flat_map(|scene| &scene.objects).filter_map(|it| it.outline.as_deref());
    let words = words.chain(outlines.flat_map(|it| &it.points).map(|(name, _)| name.as_str()));
    forbid::check(&options.forbid, &task.schema, words.chain(learnt.iter().map(|each| &*each.name)))?;
    let clashes = |own: &&Arc<Definition>| learnt.iter().any(|entry| entry.name == own.name && entry != *own);
    if let Some(own) = definitions.iter().find(clashes) {
        let message = format!("the model has another entry named `{}`; rename the definition", own.name);
        return Err(Error::setting(message));
    }
    let identifiers = identifiers(&task.schema, &task.scenes);
    identifiers
        .iter()
        .for_each(|name| control.note(format_args!("`{name}` only tells objects apart, so no rule uses it")));
    let entries: Vec<Feature> = definitions.iter().filter_map(|definition| leaf(definition, control)).collect();
    let forbidden = options.forbid.iter().map(String::as_str).chain(identifiers).map(Into::into).collect();
    let prior = Prior { entries: entries.clone(), forbidden, ..Prior::default() };
    Ok(Settings { prior, definitions: entries, ..task.settings(options) })
}

impl<'a> Relational<'a> {
    pub fn new(task: &'a Task<'a>, settings: &'a Settings<'a>, options: &'a LearnOptions) -> Result<Self> {
        let model = options.model.as_ref().map(|model| model.forbidding(&options.forbid)).transpose()?;
        Ok(Self { task, settings, model, study: OnceCell::new() })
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
    fn learn(&self, labels: &[bool], limits: &Limits) -> Result<(Concept, Forecast)> {
        let examples = self.task.examples(labels);
        let advice = self.model.as_ref().map(|model| model.advise(&examples)).transpose()?;
        let advised = advice.map(|advice| self.advised(advice));
        let settings = advised.as_ref().unwrap_or(self.settings);
        let (found, score_threshold) = match self.task.usual_threshold {
            Some(usual) => {
                let (found, threshold) = rules::infer_with_threshold(&examples, usual, settings, limits);
                (found, Some(threshold))
            }
            None if advised.is_none() && Study::is_shared(labels.len()) => {
                (self.study.get_or_init(|| Study::new(&examples, self.settings)).infer(&examples, limits), None)
            }
            None => (rules::infer(&examples, settings, limits), None),
        };
        let is_lacking = !found.misses.is_empty() || !found.trusted;
        let (mut concept, forecast) =
            self.task.concept(found, labels, score_threshold, |rule| Ok(Program::Relational(rule)))?;
        concept.diagnosis.iter_mut().filter(|_| is_lacking).for_each(|it| it.limits = limits_met(&examples));
        Ok((concept, forecast))
    }
}

fn limits_met(examples: &Examples<'_>) -> Vec<String> {
    let Reach { variables, values } = reach(examples);
    let crowded = variables.map(|(most, crowd)| {
        let left = if most == 1 { "only the plainest rules about two objects" } else { "no rules about three objects at once" };
        format!("Many examples have over {crowd} objects, so the search tried {left}. Add such a relation with --define, or drop objects that do not matter.")
    });
    let cut = |(name, most)| {
        format!("`{name}` has over {most} values, so the rarer ones were tried only in the plainest rules.")
    };
    crowded.into_iter().chain(values.into_iter().map(cut)).collect()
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
