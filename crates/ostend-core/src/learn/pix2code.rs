//! Learning in the `pix2code` vocabulary: the typed engine, and the posterior over its programs.

use std::borrow::Cow;

use ostend_bayes::rules::{self, Settings};
use ostend_lang::{Program, Term, pix2code};
use ostend_scene::{Scene, Value, believed};
use ostend_search::typed::{Grammar, Scenes, Typed};
use ostend_search::{Examples, Limits, Outcome};

use super::forecast::Forecast;
use super::{Learner, Task, forbid};
use crate::rule::Concept;
use crate::{Error, ErrorKind, LearnOptions, Result};

/// How many programs a search keeps.
const KEPT: usize = 20;

pub(super) struct Pix2Code<'a> {
    task: &'a Task<'a>,
    settings: Settings<'a>,
    grammar: Grammar,
    /// Searches in the grammar's place.
    model: Option<Cow<'a, ostend_library::Model>>,
    /// The examples, with no box under the usual score threshold: this search infers none.
    scenes: Cow<'a, [Scene]>,
    /// The examples without the forbidden attributes, which a program could reach without naming their columns.
    blanked: Option<Vec<Scene>>,
}

impl<'a> Pix2Code<'a> {
    pub fn new(task: &'a Task<'a>, options: &'a LearnOptions) -> Result<Self> {
        if !options.definitions.is_empty() {
            let message = "`pix2code` programs cannot call definitions or predicates; use the `relational` vocabulary";
            return Err(Error::setting(message));
        }
        let mut productions = pix2code::productions();
        let mut words: Vec<String> = productions.iter().map(Term::to_string).collect();
        words.extend(options.model.as_ref().map(|model| model.0.words()).transpose()?.unwrap_or_default());
        forbid::check(&options.forbid, &task.schema, words.iter().map(String::as_str))?;
        let banned: Vec<Term> = options.forbid.iter().flat_map(|name| pix2code::named_by(name, &task.schema)).collect();
        productions.retain(|production| !banned.contains(production));

        let scenes = believed((*task.scenes).into(), task.usual_threshold.unwrap_or(0.0));
        let hidden: Vec<usize> = options.forbid.iter().filter_map(|name| task.schema.position(name)).collect();
        let mut blanked = (!hidden.is_empty()).then(|| scenes.to_vec());
        for object in blanked.iter_mut().flatten().flat_map(|scene| &mut scene.objects) {
            hidden.iter().for_each(|&attribute| object.set(attribute, Value::MISSING));
        }
        let grammar = Grammar::new(productions).map_err(|error| Error::new(ErrorKind::Setting, error))?;
        let model = options.model.as_ref().map(|model| model.forbidding(&options.forbid)).transpose()?;
        Ok(Self { task, settings: task.settings(options), grammar, model, scenes, blanked })
    }

    fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Result<Outcome<Term>> {
        let search = |examples: &Examples<'_>| match &self.model {
            Some(model) => model.search(examples, limits),
            None => Ok(Typed::new(&self.grammar, &self.grammar.uniform()).keeping(KEPT).search(examples, limits)),
        };
        let Some(scenes) = &self.blanked else { return search(examples) };
        let mut outcome = search(&Examples { scenes, ..*examples })?;
        let [seen, real] = [&scenes[..], examples.scenes].map(|scenes| Scenes::new(examples.schema, scenes));
        outcome.candidates.retain(|each| seen.answers(&each.program) == real.answers(&each.program));
        Ok(outcome)
    }
}

impl Learner for Pix2Code<'_> {
    fn learn(&self, labels: &[bool], limits: &Limits) -> Result<(Concept, Forecast)> {
        let (examples, threshold) =
            (Examples { scenes: &self.scenes, ..self.task.examples(labels) }, self.task.usual_threshold);
        let pool = believed(self.settings.pool.into(), threshold.unwrap_or(0.0));
        let outcome = self.search(&examples, limits)?;
        if outcome.candidates.is_empty() {
            return Err(Error::setting(
                "the search found no program that runs on every example; forbid less, or allow it more work",
            ));
        }
        let found = rules::weigh(&examples, outcome, &Settings { pool: &pool, ..self.settings.clone() });
        let program = |term| pix2code::Program::new(term, &self.task.schema).map(Program::Pix2Code);
        self.task
            .concept(found, labels, threshold, |term| program(term).map_err(|error| Error::new(ErrorKind::Rule, error)))
    }
}
