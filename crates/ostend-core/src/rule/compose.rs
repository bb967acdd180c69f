//! Rules that a person types.

use ostend_base::options::opened;
use ostend_lang::Program;
use ostend_lang::relational::{Environment, Percept};
use ostend_scene::{Schema, SchemaFile};
use serde::Serialize;

use super::{Concept, Hypothesis, Rule};
use crate::photos::{Memory, Photos};
use crate::{
    Control, Dataset, Definitions, Error, ErrorKind, Extractor, LoadOptions, Loader, Model, Result, Vocabulary, scene,
};

ostend_base::options! {
    /// What the names in a typed rule refer to.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct RuleOptions {
        /// The words of the rule: relational, or the paper's pix2code [default: relational].
        pub vocabulary: Vocabulary = crate::learn::vocabulary(),
        /// Add a predicate, as in 'on(x, y) = above(x, y) and overlaps(x, y)'.
        pub definitions: Definitions = crate::learn::definition(),
        /// Correct this rule: keep its names, its extractor, its thresholds, the examples behind `likeness` and `odd`, and that it is a checklist.
        pub from: Option<Rule> = opened("RULE", |path| Rule::load(path)),
    }
    {
        /// The attributes and values. With none, names are checked only when the rule runs.
        pub schema: Option<scene::Schema>,
        /// The scenes' own attributes.
        pub scene_schema: scene::Schema,
        /// The size of the images in a task file, which does not state it.
        pub image_size: Option<(f32, f32)>,
        /// What finds the objects when the rule runs on images.
        pub extractor: Option<Extractor>,
        /// The models that `shows` runs with.
        #[doc(hidden)]
        pub sight: Option<ostend_vision::sight::Sight>,
    }
}

impl RuleOptions {
    /// The options for a rule about these scenes.
    pub fn for_dataset(dataset: &Dataset) -> Self {
        Self {
            extractor: dataset.extractor.clone(),
            sight: dataset.sight.clone(),
            ..Self::of(Some(dataset.detailed_schema().clone()))
        }
    }

    /// These options with a model's vocabulary and values, and with its entries as definitions.
    pub fn with_model(mut self, model: &Model) -> Result<Self> {
        self.vocabulary = model.vocabulary();
        if let Some(own) = self.whole_schema() {
            let schema = model.0.schema_for(&own)?;
            (self.schema, self.scene_schema) = (Some(schema.objects), schema.scene);
        }
        // A `pix2code` program spells its entries out.
        let entries = model.summary()?.entries.into_iter().filter(|_| self.vocabulary == Vocabulary::Relational);
        self.definitions.written.splice(..0, Vec::from_iter(entries.map(|it| it.definition)));
        Ok(self)
    }

    /// The options for a rule about what a loader's schema, annotations or extractor name.
    pub fn for_loader(loader: &Loader) -> Self {
        let (schema, image_size) = loader.schema().map_or((None, None), |file| (Some(file.schema), file.size));
        let extractor = loader.extractor().filter(|it| it.identity().is_some()).cloned();
        // Stages that learn their attributes from the images know none yet.
        let schema = schema.filter(|it| *it != Schema::default() || loader.extractor().is_none());
        Self { image_size, extractor, sight: Some(loader.sight.clone()), ..Self::of(schema) }
    }

    fn of(schema: Option<Schema>) -> Self {
        let scene_schema = schema.as_ref().map(|it| it.scene.clone()).unwrap_or_default();
        Self { schema: schema.map(|it| it.objects), scene_schema, ..Self::default() }
    }

    fn whole_schema(&self) -> Option<Schema> {
        let Some(objects) = self.schema.clone() else { return self.from.as_ref()?.schema.clone() };
        let mut schema = Schema::from(objects);
        schema.scene = self.scene_schema.clone();
        Some(schema)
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
        let whole = options.whole_schema();
        let schema = whole.as_ref();
        let definitions = options.definitions.resolve(schema)?;
        let program = Program::parse(options.vocabulary, text, Environment { schema, definitions: &definitions })?;
        let typed = Hypothesis { program, probability: 1.0, confusion: None, shortcut: Vec::new(), separating: None };
        let from = options.from.as_ref();
        let photos = || Photos::new(Memory::default(), &options.sight.clone().unwrap_or_default());
        let mut rule = Self {
            concepts: vec![Concept {
                class: None,
                score_threshold: from.and_then(|it| it.concepts[0].score_threshold),
                hypotheses: vec![typed],
                diagnosis: None,
                hedge: None,
            }],
            schema: whole,
            image_size: options.image_size.or_else(|| from?.image_size),
            extractor: options
                .extractor
                .as_ref()
                .and_then(|it| it.identity().cloned())
                .or_else(|| from?.extractor.clone()),
            definitions: options.definitions.clone(),
            score_threshold: from.and_then(|it| it.score_threshold),
            expected: None,
            sharpness: None,
            photos: from.map_or_else(photos, |it| it.photos.clone()),
            inspection: from.and_then(|it| it.inspection).filter(|_| options.vocabulary == Vocabulary::Relational),
            operating_point: Default::default(),
        };
        let lacking = rule.percepts().iter().try_for_each(|(percept, _)| rule.photos.memory.check_for(percept));
        lacking.map_err(|cause| {
            Error::new(ErrorKind::Rule, format!("{cause}; name a learnt rule that uses it with --from"))
        })?;
        if rule.percepts().iter().all(|(percept, _)| matches!(percept, Percept::Shows { .. })) {
            rule.photos.forget_examples();
        }
        Ok(rule)
    }

    /// What could be typed at this byte of a `relational` rule in the readable form.
    pub fn complete(text: &str, cursor: usize, options: &RuleOptions) -> Result<Completion> {
        let whole = options.whole_schema();
        let schema = whole.as_ref();
        let definitions = options.definitions.resolve(schema)?;
        let found = Environment { schema, definitions: &definitions }.complete(text, text.floor_char_boundary(cursor));
        Ok(Completion { start: found.start, candidates: found.candidates.into_iter().map(|it| it.text).collect() })
    }
}

impl Loader {
    /// A loader of input for `rule`: the rule's schema and extractor serve where the options name none.
    pub fn for_rule(rule: &Rule, options: &LoadOptions, control: &Control) -> Result<Self> {
        let known = rule.schema.clone().map(|schema| SchemaFile { schema, size: rule.image_size });
        Self::knowing(options, known, rule.extractor.clone(), &rule.photos.sight, control).map(Self::going_on)
    }
}
