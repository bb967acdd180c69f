//! Rules that a person types.

use ostend_lang::Program;
use ostend_lang::relational::Environment;
use ostend_scene::Schema;
use serde::Serialize;

use super::{Concept, Hypothesis, Rule};
use crate::{Dataset, Definitions, Extractor, Loader, Result, Vocabulary};

/// What the names in a typed rule refer to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleOptions {
    /// The attributes and values. With none, names are checked only when the rule runs.
    pub schema: Option<Schema>,
    /// The size of the images in a task file, which does not state it.
    pub image_size: Option<(f32, f32)>,
    /// What finds the objects when the rule runs on images.
    pub extractor: Option<Extractor>,
    /// The vocabulary.
    pub vocabulary: Vocabulary,
    /// The user's own predicates.
    pub definitions: Definitions,
}

impl RuleOptions {
    /// The options for a rule about these scenes.
    pub fn for_dataset(dataset: &Dataset) -> Self {
        Self { schema: Some(dataset.schema().clone()), extractor: dataset.extractor.clone(), ..Self::default() }
    }

    /// The options for a rule about what a loader's schema, annotations or extractor name.
    pub fn for_loader(loader: &Loader) -> Self {
        let (schema, image_size) = loader.schema().map_or((None, None), |file| (Some(file.schema), file.size));
        Self { schema, image_size, extractor: loader.extractor().cloned(), ..Self::default() }
    }
}

/// What could be typed at a cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The byte where the half-typed word starts; a candidate replaces the text from here to the cursor.
    pub start: usize,
    /// The words that fit, the likeliest kinds first.
    pub candidates: Vec<String>,
}

impl Rule {
    /// Reads a rule in the readable form or as an s-expression.
    ///
    /// An error's [`span`](crate::Error::span) is the part of the text at fault.
    pub fn parse(text: &str, options: &RuleOptions) -> Result<Self> {
        let schema = options.schema.as_ref();
        let definitions = options.definitions.resolve(schema)?;
        let program =
            Program::parse(options.vocabulary.into(), text, Environment { schema, definitions: &definitions })?;
        let hypotheses = vec![Hypothesis::new(program, 1.0)];
        Ok(Self {
            concepts: vec![Concept { class: None, score_threshold: None, hypotheses, diagnosis: None }],
            schema: options.schema.clone(),
            image_size: options.image_size,
            extractor: options.extractor.as_ref().map(|extractor| extractor.identity().clone()),
            definitions: options.definitions.clone(),
            score_threshold: None,
        })
    }

    /// What could be typed at this byte of a `relational` rule in the readable form.
    pub fn complete(text: &str, cursor: usize, options: &RuleOptions) -> Result<Completion> {
        let schema = options.schema.as_ref();
        let definitions = options.definitions.resolve(schema)?;
        let found = Environment { schema, definitions: &definitions }.complete(text, text.floor_char_boundary(cursor));
        Ok(Completion { start: found.start, candidates: found.candidates.into_iter().map(|it| it.text).collect() })
    }
}
