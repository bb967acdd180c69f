//! What training learns from a suite, and how a person revises it.

use std::borrow::Cow;
use std::path::Path;

use ostend_library::{Revised, Revision, Round, Summary as LibrarySummary, Turn};
use ostend_scene::SchemaFile;

use crate::{Control, Dataset, Error, LoadOptions, Loader, Result, Vocabulary, scene::Schema};

/// A library of entries with their weights, a recognition network and a background, which together make learning quicker
/// and more accurate on tasks like those that it was trained on.
///
/// [`train`](crate::train()) makes one and [`LearnOptions::model`](crate::LearnOptions::model) uses it. Revisions change
/// only this value until it is saved.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) ostend_library::Model);

impl Model {
    /// A model that has learnt nothing, to which entries can be added by hand.
    pub fn new(vocabulary: Vocabulary, schema: &Schema) -> Self {
        Self(ostend_library::Model::new(vocabulary, schema.clone().into()))
    }

    /// Reads a model folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(ostend_library::Model::load(folder.as_ref())?))
    }

    /// Writes a model folder. A model that is there stays whole until this one is. It fails while that is being trained.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        ostend_library::Model::prepare_folder(folder.as_ref())?;
        let _turn = Turn::to_revise(folder.as_ref())?;
        self.0.save(folder.as_ref())
    }

    /// Reads a model folder, changes the model and writes it again, while other programs that do so wait their turn.
    pub fn change<T>(folder: impl AsRef<Path>, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let folder = folder.as_ref();
        // What is no model is for `load` to name, and gets no file of ours.
        let _turn = ostend_library::Model::exists(folder).then(|| Turn::to_revise(folder)).transpose()?;
        let mut model = Self::load(folder)?;
        let outcome = change(&mut model)?;
        model.0.save(folder).map(|()| outcome)
    }

    /// The vocabulary that its library extends.
    pub fn vocabulary(&self) -> Vocabulary {
        self.0.vocabulary()
    }

    /// Fails unless its library extends this vocabulary.
    pub fn check_vocabulary(&self, wanted: Vocabulary) -> Result<()> {
        let own = self.vocabulary();
        let message =
            || format!("the model is for the `{own}` vocabulary, not `{wanted}`; name none, or train another");
        if own == wanted { Ok(()) } else { Err(Error::setting(message())) }
    }

    /// The attributes and values that it knows.
    pub fn schema(&self) -> &Schema {
        self.0.schema()
    }

    /// How things stood after each round of its training.
    pub fn rounds(&self) -> &[Round] {
        self.0.rounds()
    }

    /// Those rounds as an SVG picture.
    pub fn plot(&self) -> Result<String> {
        self.0.plot()
    }

    /// Its entries with their English and their tasks, its weights, and its revisions.
    pub fn summary(&self) -> Result<LibrarySummary> {
        self.0.summary()
    }

    /// Makes a change and fine-tunes the network. After an error the model is as it was.
    pub fn revise(&mut self, revision: &Revision) -> Result<Revised> {
        self.0.revise(revision)
    }

    /// Takes back the last revision, and says what it was. The last ten since training can be taken back.
    pub fn undo(&mut self) -> Result<String> {
        self.0.undo()
    }

    /// The scenes in the model's schema, and after it whatever else they have.
    pub(crate) fn restate(&self, scenes: &Dataset) -> Result<Dataset> {
        let schema = self.0.schema_for(scenes.detailed_schema());
        let schema = schema.map_err(|error| Error::input(format!("{}: {error}", scenes.name())))?;
        let mut restated = scenes.clone();
        restated.conform(&schema);
        Ok(restated)
    }

    /// The model without whatever uses one of these names. Those that it does not know are passed over.
    pub(crate) fn forbidding(&self, names: &[String]) -> Result<Cow<'_, ostend_library::Model>> {
        if names.is_empty() {
            return Ok(Cow::Borrowed(&self.0));
        }
        let words = self.0.words()?;
        let known: Vec<String> = names.iter().filter(|name| words.contains(name)).cloned().collect();
        Ok(Cow::Owned(self.0.forbidding(&known)?))
    }
}

impl Loader {
    /// A loader of input for `model`, whose schema names a task file's integers if no schema file does.
    pub fn for_model(model: &Model, options: &LoadOptions, control: &Control) -> Result<Self> {
        let known = SchemaFile { schema: model.0.schema().clone(), size: model.0.image_size() };
        Self::knowing(options, Some(known), None, &Default::default(), control)
    }
}
