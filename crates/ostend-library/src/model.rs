//! What training leaves, and how it guides a new task.

use std::sync::Arc;

use ostend_base::Result;
use ostend_lang::relational::Definition;
use ostend_lang::{Term, VocabularyName};
use ostend_neural::recognition::Recognition;
use ostend_scene::{Conformer, Scene, Schema};
use ostend_search::columnar::Prior;
use ostend_search::{Examples, Limits, Outcome};

use crate::dream;
use crate::experience::Experience;
use crate::frontier::{Labelling, Solution};
use crate::knowledge::{Knowledge, grammar_of};
use crate::library::{Library, refuse};
use crate::negatives::DEFAULT_K;
use crate::relational::Relational;
use crate::state::{Round, Snapshot, State};
use crate::typed::Typed;

/// A library, its weights, a recognition network and a background.
///
/// It holds one list of solutions for each task that it was last trained on, written with its present library. A
/// revision that fails changes nothing.
///
/// ```
/// use ostend_library::{Model, Revision};
///
/// let mut model = Model::new(Default::default(), Default::default());
/// assert!(model.revise(&Revision::Remove("nothing".into())).is_err());
/// model.revise(&Revision::Remove("near".into()))?;
/// assert_eq!(model.undo()?, "remove near");
/// assert!(model.undo().is_err());
/// # Ok::<(), ostend_base::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) state: State,
    pub(crate) experience: Arc<Experience>,
    /// The states before the last revisions, oldest first.
    pub(crate) undo: Vec<Snapshot>,
}

/// What a `relational` model tells the search for one task.
#[derive(Clone, Debug)]
pub struct Advice {
    /// The library and its weights.
    pub prior: Prior,
    /// The same as the network corrects them for this task.
    pub guide: Option<Prior>,
}

impl Model {
    /// A model that has learnt nothing.
    pub fn new(vocabulary: VocabularyName, schema: Schema) -> Self {
        let library = Library { vocabulary, schema, ..Library::default() };
        let state = State {
            library,
            k: DEFAULT_K,
            network: None,
            network_file: None,
            solutions: Vec::new(),
            rounds: Vec::new(),
        };
        Self { state, experience: Arc::default(), undo: Vec::new() }
    }

    /// The vocabulary that its library extends.
    pub fn vocabulary(&self) -> VocabularyName {
        self.state.library.vocabulary
    }

    /// The attributes and values that it knows.
    pub fn schema(&self) -> &Schema {
        &self.state.library.schema
    }

    /// The width and height of the first scene that it was trained on.
    pub fn image_size(&self) -> Option<(f32, f32)> {
        self.experience.tasks.iter().flat_map(|task| &task.scenes).map(|scene| (scene.width, scene.height)).next()
    }

    /// The rounds of training that it has had.
    pub fn rounds(&self) -> &[Round] {
        &self.state.rounds
    }

    /// The entries of a `relational` library, for rules to call.
    pub fn definitions(&self) -> Result<Vec<Arc<Definition>>> {
        match self.vocabulary() {
            VocabularyName::Relational => Ok(Relational::new(self.state.library.clone())?.definitions),
            _ => Ok(Vec::new()),
        }
    }

    /// The entries, primitives, attributes and values that can be removed, or have been.
    pub fn words(&self) -> Result<Vec<String>> {
        let library = &self.state.library;
        let words = grammar_of(library.clone())?.words();
        Ok(words.into_iter().chain(library.entries.iter().map(|entry| entry.name.clone())).collect())
    }

    /// The schema to restate scenes of `theirs` in: the model's, and after it whatever else they have.
    pub fn schema_for(&self, theirs: &Schema) -> Result<Schema> {
        let ours = self.schema();
        let lacks = |name: &str| format!("the model is for another schema: {name}; train one on scenes like these");
        for attribute in &ours.attributes {
            let Some(other) = theirs.attribute(&attribute.name) else {
                let names: Vec<&str> = theirs.attributes.iter().map(|each| each.name.as_str()).collect();
                let (name, names) = (&attribute.name, names.join(", "));
                return refuse(lacks(&format!("it needs the attribute `{name}`, and the scenes have only [{names}]")));
            };
            let is_known = |value: &String| attribute.position(value).is_some();
            if attribute.values.len() > 2 && !other.values.is_empty() && !other.values.iter().any(is_known) {
                return refuse(lacks(&format!("it knows none of the scenes' values of `{}`", attribute.name)));
            }
        }
        let mut schema = Conformer::new(theirs, ours).schema().clone();
        schema.widen(theirs);
        Ok(schema)
    }

    /// Takes on a schema from [`Self::schema_for`] for further training. If it is wider, the network starts anew.
    pub fn widen(&mut self, schema: Schema) {
        if schema != *self.schema() {
            (self.state.library.schema, self.state.network) = (schema, None);
            self.undo.clear();
        }
    }

    /// How many random negatives a task's own are worth.
    pub fn k(&self) -> f32 {
        self.state.k
    }

    /// Training scenes like these examples, which are stated in [`Self::schema_for`].
    pub fn background(&self, schema: &Schema, examples: &[Scene]) -> Vec<Scene> {
        let counts = |it: &Schema| (it.attributes.len(), it.scene.attributes.len());
        // A rule about an attribute that the background lacks would look narrower than any other.
        let is_familiar = counts(schema) == counts(self.schema());
        if is_familiar { self.experience.background(examples) } else { Vec::new() }
    }

    /// What to tell the columnar engine about examples that are stated in [`Self::schema_for`].
    pub fn advise(&self, examples: &Examples<'_>) -> Result<Advice> {
        let grammar = Relational::new(self.state.library.clone())?;
        let guide = self.logits(examples)?.map(|logits| grammar.guide(&logits));
        Ok(Advice { prior: grammar.prior, guide })
    }

    /// Searches a `pix2code` library for examples that are stated in [`Self::schema_for`].
    pub fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Result<Outcome<Term>> {
        Ok(Typed::new(self.state.library.clone())?.enumerate(examples, self.logits(examples)?.as_deref(), limits))
    }

    fn logits(&self, examples: &Examples<'_>) -> Result<Option<Vec<f32>>> {
        self.state.network.as_ref().map(|network| dream::logits(network, self.schema(), examples)).transpose()
    }

    /// The grammar of the library, and the model's solutions as its programs.
    pub(crate) fn knowledge(&self) -> Result<Knowledge> {
        let grammar = grammar_of(self.state.library.clone())?;
        let read = |each: &Solution<String>| Ok(each.written(grammar.read(&each.program)?));
        let frontiers = self.state.solutions.iter().map(|frontier| frontier.iter().map(read).collect());
        let frontiers = frontiers.collect::<Result<_>>()?;
        Ok(Knowledge { grammar, frontiers, labelling: Labelling { k: self.state.k, noise: None } })
    }

    /// The reverse of [`Self::knowledge`].
    pub(crate) fn adopt(&mut self, knowledge: &Knowledge, network: Option<Arc<Recognition>>) {
        let (Knowledge { grammar, frontiers, labelling }, state) = (knowledge, &mut self.state);
        let write = |each: &Solution| each.written(grammar.write(&each.program));
        state.solutions = frontiers.iter().map(|frontier| frontier.iter().map(write).collect()).collect();
        state.network_file = None;
        (state.library, state.k, state.network) = (grammar.library().clone(), labelling.k, network);
    }
}
