//! The models that trials share. Each is trained once for a seed, and kept.

use std::fs;
use std::path::{Path, PathBuf};

use ostend_core::{LoadOptions, Loader, Model, Result, Revision, TrainOptions, Vocabulary, train};
use ostend_scene::{read_text, write_atomic};

use super::laboratory::{Laboratory, learning, timed};
use super::{Change, Learning, Training};

/// The log weight of the entries that the counting revision adds.
const COUNT_WEIGHT: f32 = -0.3;

impl Laboratory {
    /// A model, and the CPU time of its training.
    pub(super) fn model(&self, training: &Training, seed: u64) -> Result<(Model, Option<f64>)> {
        let (folder, seconds) =
            self.trained(&training.to_string(), seed, |folder| self.train(training, seed, folder))?;
        Ok((Model::load(folder)?, seconds))
    }

    /// The folder that `train` fills, unless an earlier call did, and the seconds that it returned.
    ///
    /// The seconds are written last, as the mark of a whole training. One that was resumed has none to give.
    pub(super) fn trained(
        &self,
        name: &str,
        seed: u64,
        train: impl FnOnce(&Path) -> Result<f64>,
    ) -> Result<(PathBuf, Option<f64>)> {
        let models = self.folder.join("models");
        let folder = models.join(format!("{name}-{seed}"));
        let mark = folder.with_extension("seconds");
        if !mark.exists() {
            fs::create_dir_all(&models).map_err(|error| ostend_scene::Error::writing(&models, &error))?;
            let is_resumed = folder.exists();
            let seconds = train(&folder)?;
            self.control.check()?;
            write_atomic(&mark, if is_resumed { String::new() } else { seconds.to_string() })?;
        }
        Ok((folder, read_text(&mark)?.parse().ok()))
    }

    fn train(&self, training: &Training, seed: u64, folder: &Path) -> Result<f64> {
        let unchanged = Training { change: None, ..training.clone() };
        let mut model = training.change.map(|_| self.model(&unchanged, seed)).transpose()?.map(|(model, _)| model);
        let usual_rounds = (training.words == Vocabulary::Pix2Code).then_some(self.plan.rounds);
        let mut options = TrainOptions::default();
        (options.out, options.resume) = (Some(folder.to_owned()), true);
        options.rounds = model.as_ref().map(|model| model.rounds().len() + 1).or(usual_rounds);
        options.no_library = training.learning == Learning::Weights;
        options.no_network = training.learning != Learning::Network;
        let loader = Loader::new(&LoadOptions::default(), &self.control)?;
        let tasks = loader.read_suite(self.store.suite(&training.suite, seed, &self.control)?)?;
        let work = || {
            match (training.change, &mut model) {
                (Some(Change::Remove(name)), Some(model)) => {
                    model.revise(&Revision::Remove(name.to_owned()))?;
                    return model.save(folder);
                }
                (Some(Change::AddCounts), Some(model)) => add_counts(model)?,
                _ => {}
            }
            let learn = learning(training.words, model, self.plan.train_budget, seed);
            train(&tasks, &learn, &options, &self.control).map(drop)
        };
        Ok(timed(work)?.1)
    }
}

fn add_counts(model: &mut Model) -> Result<()> {
    for attribute in model.schema().attributes.clone() {
        let name = attribute.name;
        let entry = match model.vocabulary() {
            Vocabulary::Pix2Code => {
                format!("how_many_of_{name} = (λ (s v) (count (map (λ (o) (index {name} o)) s) v))")
            }
            _ => format!("how_many_of_{name}(value v, number n) = count(x: {name}(x) = v) = n"),
        };
        model.revise(&Revision::Add(entry, Some(COUNT_WEIGHT)))?;
    }
    Ok(())
}
