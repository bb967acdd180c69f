//! What training leaves, and how it guides a new task.

use std::sync::Arc;

use ostend_lang::relational::Definition;
use ostend_lang::{Term, VocabularyName};
use ostend_neural::recognition::Recognition;
use ostend_scene::{Conformer, Scene, Schema};
use ostend_search::columnar::Prior;
use ostend_search::{Confusion, Examples, Limits, Outcome};

use crate::abstraction::Knowledge;
use crate::error::refuse;
use crate::experience::{Experience, Task};
use crate::frontier::{Frontier, Solution};
use crate::grammar::{Grammar, with_grammar};
use crate::library::Library;
use crate::negatives::DEFAULT_K;
use crate::relational::Relational;
use crate::store::Snapshot;
use crate::typed::Typed;
use crate::{Result, Round, dream};

/// A library, its weights, a recognition network and a background.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) state: State,
    pub(crate) experience: Arc<Experience>,
    /// The states before the last revisions, oldest first.
    pub(crate) undo: Vec<Snapshot>,
}

/// All that training and revision change.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub library: Library,
    pub k: f32,
    pub network: Option<Arc<Recognition>>,
    /// Each task's, as [`Grammar::write`] has them.
    pub solutions: Vec<Frontier<String>>,
    pub rounds: Vec<Round>,
}

impl State {
    pub fn adopt<G: Grammar>(&mut self, knowledge: &Knowledge<G>, network: Option<Arc<Recognition>>) {
        let write = |each: &Solution<G::Program>| each.written(knowledge.grammar.write(&each.program));
        self.solutions = knowledge.frontiers.iter().map(|frontier| frontier.iter().map(write).collect()).collect();
        (self.library, self.k, self.network) = (knowledge.grammar.library().clone(), knowledge.k, network);
    }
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
        let state = State { library, k: DEFAULT_K, network: None, solutions: Vec::new(), rounds: Vec::new() };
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
            VocabularyName::Relational => Ok(Relational::new(self.state.library.clone())?.definitions().to_vec()),
            VocabularyName::Pix2Code => Ok(Vec::new()),
        }
    }

    /// The entries, primitives, attributes and values that can be removed, or have been.
    pub fn words(&self) -> Result<Vec<String>> {
        let library = &self.state.library;
        let words = with_grammar!(library.clone(), grammar => grammar.words());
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
        schema.attributes.extend(theirs.attributes.iter().filter(|each| ours.attribute(&each.name).is_none()).cloned());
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
        // A rule about an attribute that the background lacks would look narrower than any other.
        let is_familiar = schema.attributes.len() == self.schema().attributes.len();
        if is_familiar { self.experience.background(examples) } else { Vec::new() }
    }

    /// What to tell the columnar engine about examples that are stated in [`Self::schema_for`].
    pub fn advise(&self, examples: &Examples<'_>) -> Result<Advice> {
        let grammar = Relational::new(self.state.library.clone())?;
        let guide = self.logits(examples)?.map(|logits| grammar.guide(&logits));
        Ok(Advice { prior: grammar.prior().clone(), guide })
    }

    /// Searches a `pix2code` library for examples that are stated in [`Self::schema_for`].
    pub fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Result<Outcome<Term>> {
        Ok(Typed::new(self.state.library.clone())?.enumerate(examples, self.logits(examples)?.as_deref(), limits))
    }

    fn logits(&self, examples: &Examples<'_>) -> Result<Option<Vec<f32>>> {
        self.state.network.as_ref().map(|network| dream::logits(network, self.schema(), examples)).transpose()
    }

    /// The model's solutions as programs of its grammar.
    pub(crate) fn knowledge<G: Grammar>(&self, grammar: G) -> Result<Knowledge<G>> {
        let read = |each: &Solution<String>| Ok(each.written(grammar.read(&each.program)?));
        let frontiers = self.state.solutions.iter().map(|frontier| frontier.iter().map(read).collect());
        Ok(Knowledge { frontiers: frontiers.collect::<Result<_>>()?, grammar, k: self.state.k })
    }
}

impl<G: Grammar> Knowledge<G> {
    /// What is known of the tasks of `new`, from the solutions of those of the same names in `old`.
    pub(crate) fn for_tasks(mut self, old: &Experience, new: &Experience) -> Self {
        let frontier = |task: &Task| {
            let known = old.tasks.iter().position(|known| known.name == task.name);
            known.map_or(Vec::new(), |at| self.checked(&self.frontiers[at], task))
        };
        self.frontiers = new.tasks.iter().map(frontier).collect();
        self.tidy();
        self
    }

    /// The solutions that run on a task's examples, with their answers counted anew.
    pub(crate) fn checked(&self, frontier: &[Solution<G::Program>], task: &Task) -> Frontier<G::Program> {
        let answers = self.grammar.run(&frontier.iter().map(|each| &each.program).collect::<Vec<_>>(), &task.scenes);
        let checked = |(solution, answers): (&Solution<G::Program>, Option<Vec<bool>>)| {
            let confusion = Confusion::of(answers?.into_iter().zip(task.labels.iter().copied()));
            Some(Solution { confusion, ..solution.clone() })
        };
        frontier.iter().zip(answers).filter_map(checked).collect()
    }
}
