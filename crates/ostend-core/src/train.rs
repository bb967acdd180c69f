//! Training a model on many tasks.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ostend_base::options::{Options, number, path, seconds, switch};
use ostend_library::{Experience, Observer, Task, Training, Turn};
use ostend_scene::{Conformer, Label, Scene, Schema, Suite, believed};

use crate::learn::classes;
use crate::{Control, Dataset, Error, LearnOptions, Loader, Model, Result, Revision, Workers};

ostend_base::options! {
    /// How [`train()`] works, beyond how it learns each task. Start from the default and set fields.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct TrainOptions {
        /// The folder to save the model in after each round.
        pub out: Option<PathBuf> = path("DIR"),
        /// The most time for all rounds; pix2code may spend it all, unless there is a budget.
        pub total_time: Option<Duration> = seconds(),
        /// How many rounds the model will have had in all [default: 4, or 10 for pix2code, or else one more].
        pub rounds: Option<usize> = number::<usize>("N").within(1.., "at least one round"),
        /// Go on from the model in the folder, if there is one.
        pub resume: bool = switch(),
        /// Learn no library entries.
        pub no_library: bool = switch(),
        /// Train no recognition network.
        pub no_network: bool = switch(),
    }
    {
        /// Other machines that do the searches, each with a [`Searcher`](crate::Searcher). The model is the same.
        pub workers: Option<Arc<dyn Workers>>,
    }
}

impl TrainOptions {
    /// The model that [`train()`] would resume, if there is one.
    pub fn checkpoint(&self) -> Result<Option<Model>> {
        self.out.as_deref().filter(|out| self.resume && ostend_library::Model::exists(out)).map(Model::load).transpose()
    }
}

impl Loader {
    /// The name and the examples of each task of a suite. It never opens `query/`.
    pub fn read_suite(&self, suite: impl AsRef<Path>) -> Result<Vec<(String, Dataset)>> {
        let read = |task: ostend_scene::SuiteTask| {
            self.control.check()?;
            Ok((task.name, self.read_examples(&task.support)?))
        };
        Suite::open(suite.as_ref())?.tasks.into_iter().map(read).collect()
    }
}

/// Runs wake-sleep on named tasks: solves them, compresses the solutions into a library, and trains the network.
///
/// It starts from [`LearnOptions::model`] if there is one. Limits count for each task in each round. A task with several
/// classes counts as one for each. If `control` stops it, the result is the model of the last whole round.
pub fn train(
    tasks: &[(String, Dataset)],
    learn: &LearnOptions,
    options: &TrainOptions,
    control: &Control,
) -> Result<Model> {
    learn.check().and_then(|()| options.check())?;
    if learn.cheapest {
        return Err(Error::setting("training weighs rules by their size, so it cannot take the cheapest"));
    } else if learn.inspect {
        return Err(Error::setting("training searches for rules, and --inspect does not; leave it out"));
    }

    // Before the checkpoint is read, so that no revision comes between that and the first round.
    let early =
        options.out.as_deref().filter(|out| ostend_library::Model::exists(out)).map(Turn::to_train).transpose()?;
    let saved = options.checkpoint()?;
    if options.resume && saved.is_none() {
        control.note("there is no checkpoint to resume, so training starts from the first round");
    }
    let start = saved.or_else(|| learn.model.clone());
    let schema = common_schema(tasks, learn.pool.as_ref(), start.as_ref())?;
    for scenes in tasks.iter().map(|(_, examples)| examples).chain(&learn.pool) {
        scenes.warn_of_losses(&schema, "the model's", control);
    }
    let mut model = start.unwrap_or_else(|| Model::new(learn.vocabulary, &schema));
    learn.vocabulary_with(Some(&model))?;
    model.0.widen(schema);
    define(&mut model, learn)?;
    let mut model = model.0.forbidding(&learn.forbid)?;

    let experience = experience(tasks, model.schema(), learn)?;
    options.out.as_deref().map(ostend_library::Model::prepare_folder).transpose()?;
    let _late = options.out.as_deref().filter(|_| early.is_none()).map(Turn::to_train).transpose()?;
    let training = Training {
        rounds: options.rounds,
        total_time: options.total_time,
        budget: learn.budget,
        time_limit: learn.time_limit,
        no_library: options.no_library,
        no_network: options.no_network,
        k: learn.negatives.map(crate::Negatives::k),
        noise: learn.noise,
        seed: learn.seed,
        cancel: control.flag().clone(),
        workers: options.workers.clone(),
    };
    let before = model.rounds().len();
    model.train(&experience, &training, &Checkpoints { out: options.out.as_deref(), control })?;
    if model.rounds().len() == before {
        control.check()?;
        control.note(format_args!("the model has had {before} rounds already; ask for more to train it further"));
        options.out.as_deref().map(|out| model.save(out)).transpose()?;
    }
    Ok(Model(model))
}

struct Checkpoints<'a> {
    out: Option<&'a Path>,
    control: &'a Control,
}

impl Observer for Checkpoints<'_> {
    fn progress(&self, stage: &str, done: usize, total: usize) {
        self.control.progress(stage, done as u64, (total > 1).then_some(total as u64));
    }

    fn checkpoint(&self, model: &ostend_library::Model) -> Result<()> {
        self.out.map(|out| model.save(out)).transpose()?;
        if let Some(last) = model.rounds().last() {
            self.control.note(format_args!(
                "round {}: {} of {} tasks solved, library size {}, description length {:.0} nats",
                last.round, last.solved, last.tasks, last.entries, last.description_length
            ));
        }
        Ok(())
    }
}

/// The schema of the model or of the first task, with every further value and attribute of the others.
fn common_schema(tasks: &[(String, Dataset)], pool: Option<&Dataset>, start: Option<&Model>) -> Result<Schema> {
    let Some((_, first)) = tasks.first() else { return Err(Error::input("there is no task to train on")) };
    let restated = start.map(|model| model.restate(first)).transpose()?;
    let mut schema = restated.as_ref().unwrap_or(first).detailed_schema().clone();
    for scenes in tasks.iter().map(|(_, examples)| examples).chain(pool) {
        let (known, theirs) = (&schema, scenes.detailed_schema());
        let is_foreign = theirs.attributes.iter().all(|each| known.attribute(&each.name).is_none());
        if is_foreign && !theirs.attributes.is_empty() && !known.attributes.is_empty() {
            let (name, first) = (scenes.name(), first.name());
            return Err(Error::input(format!("{name}: shares no attribute with {first}; a model has one schema")));
        }
        schema = Conformer::new(theirs, known).schema().clone();
        schema.widen(theirs);
    }
    Ok(schema)
}

/// Makes the user's definitions entries of the library.
fn define(model: &mut Model, learn: &LearnOptions) -> Result<()> {
    for definition in learn.definitions.resolve(Some(model.0.schema()))?.iter() {
        if definition.body().is_none() {
            let message = format!("`{}` is your own code, which a model cannot hold", definition.name);
            return Err(Error::setting(message));
        } else if !model.0.definitions()?.contains(definition) {
            model.revise(&Revision::Add(definition.to_string(), None))?;
        }
    }
    Ok(())
}

pub(crate) fn experience(tasks: &[(String, Dataset)], schema: &Schema, learn: &LearnOptions) -> Result<Experience> {
    let scenes = |data: &Dataset| -> Vec<Scene> {
        let threshold = learn.score_threshold.unwrap_or_else(|| data.usual_threshold());
        let mut scenes = believed(data.detailed_scenes().into(), threshold).into_owned();
        let conformer = Conformer::new(data.detailed_schema(), schema);
        scenes.iter_mut().for_each(|scene| conformer.apply(scene));
        scenes
    };
    let mut experience = Experience { tasks: Vec::new(), pool: learn.pool.as_ref().map(scenes).unwrap_or_default() };
    for (name, examples) in tasks {
        for class in classes(examples).map_err(|cause| Error::input(format!("the task `{name}`: {cause}")))? {
            let labels = examples.labels().iter().map(|label| label.as_ref() == Some(&class)).collect();
            let name = if let Label::Class(class) = class { format!("{name}/{class}") } else { name.clone() };
            experience.tasks.push(Task { name, scenes: scenes(examples), labels });
        }
    }
    Ok(experience)
}
