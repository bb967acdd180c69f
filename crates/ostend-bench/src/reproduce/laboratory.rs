//! Measuring one trial, through the same API as every other command.

use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use ostend_core::alien::{self, CompareOptions, DataOptions};
use ostend_core::extractors::{AnnotatedImages, Backbone, Earlier, Head, Settings};
use ostend_core::{
    Control, Evaluation, Event, Extractor, LearnOptions, LoadOptions, Loader, Model, Result, Vocabulary, evaluate,
};

use super::renamed::renamed;
use super::{Detector, Figures, Plan, Store, Suite, Training, Trial, measure};
use crate::baseline::{self, Pooling, Suites};
use crate::generate::World;

/// A suite of at most this many tasks gives a figure for each.
const FEW_TASKS: usize = 10;
/// The longer side at which a quick run's extractors read images.
const QUICK_SIZE: u32 = 96;

pub(super) struct Laboratory {
    pub folder: PathBuf,
    pub plan: Plan,
    pub control: Control,
    pub store: Store,
}

impl Laboratory {
    pub fn new(folder: &Path, plan: Plan, control: &Control) -> Self {
        // The notes of hundreds of trainings would bury those of the run.
        let outer = control.clone();
        let control = control.clone().on_event(move |event| match event {
            Event::Progress(progress) => outer.progress(progress.stage, progress.done, progress.total),
            Event::Warning(warning) => outer.warn(warning),
            _ => {}
        });
        Self { folder: folder.to_owned(), store: Store::new(folder.join("data"), plan.clone()), plan, control }
    }

    pub fn measure(&self, trial: &Trial, seed: u64) -> Result<Figures> {
        match trial {
            Trial::Rules { words, model, test, detector } => self.rules(*words, model.as_ref(), test, *detector, seed),
            Trial::Baseline { train, test, pooling, hidden } => self.baseline([train, test], *pooling, *hidden, seed),
            Trial::Extractor(detector) => self.average_precision(*detector, seed),
            Trial::Coco { tasks, annotations } => {
                let extractor = annotations.is_none().then(|| Extractor::open("coco")).transpose()?;
                let mut from = LoadOptions::default();
                (from.annotations, from.extractor) = (annotations.clone(), extractor);
                let options = learning(Vocabulary::Relational, None, 0, seed);
                Ok(figures(evaluate(tasks, &Loader::new(&from, &self.control)?, &options)?))
            }
            Trial::Alien { responses, model, fitted } => self.alien(responses, model, *fitted, seed),
        }
    }

    fn rules(
        &self,
        words: Vocabulary,
        model: Option<&Training>,
        test: &Suite,
        detector: Option<Detector>,
        seed: u64,
    ) -> Result<Figures> {
        let (model, seconds) = model.map(|training| self.model(training, seed)).transpose()?.unzip();
        let mut from = LoadOptions::default();
        if let Some(detector) = detector {
            from.extractor = Some(self.extractor(detector, seed)?.0);
            from.schema = Some(self.store.schema(detector.world())?);
        }
        let options = learning(words, model, self.plan.test_budget, seed);
        let suite = self.store.suite(test, seed, &self.control)?;
        let mut figures = figures(evaluate(suite, &Loader::new(&from, &self.control)?, &options)?);
        figures.extend(seconds.flatten().map(|seconds| (measure::TRAINING_SECONDS.to_owned(), seconds)));
        Ok(figures)
    }

    fn baseline(
        &self,
        [train, test]: [&Suite; 2],
        pooling: Pooling,
        hidden: Option<&str>,
        seed: u64,
    ) -> Result<Figures> {
        let folder = |suite| self.store.suite(suite, seed, &self.control);
        let suites = Suites::read(&folder(train)?, &folder(test)?, hidden)?;
        let schedule = self.plan.schedule(train.part.is_images());
        let (network, training) = timed(|| baseline::train(&suites, pooling, schedule, seed, &self.control))?;
        let (scores, testing) = timed(|| baseline::score(&network, &suites))?;
        let tasks = scores.len() as f64;
        let overall = [
            (measure::ACCURACY, Some(scores.iter().map(|(_, score)| score).sum::<f64>() / tasks)),
            (measure::TRAINING_SECONDS, Some(training)),
            (measure::TASK_MILLISECONDS, Some(1e3 * testing / tasks)),
        ];
        Ok(with_tasks(overall, scores))
    }

    fn images(&self, world: World, to_train: bool) -> Result<AnnotatedImages> {
        let scenes = self.store.scenes(world, to_train, &self.control)?;
        AnnotatedImages::read(&[scenes], None, None, &self.control)
    }

    /// An extractor, and the CPU time of its training.
    fn extractor(&self, detector: Detector, seed: u64) -> Result<(Extractor, Option<f64>)> {
        let head = match detector {
            Detector::Bundled(world) => return Ok((renamed(Extractor::open(&detector.to_string())?, world), None)),
            Detector::Dense(_) => Head::Dense,
            Detector::Pix2Seq(_) => Head::Pix2Seq,
        };
        let (folder, seconds) = self.trained(&detector.to_string(), seed, |folder| {
            let images = self.images(detector.world(), true)?;
            let mut settings = Settings::default();
            (settings.head, settings.seed, settings.earlier) = (head, seed, Earlier::Resume);
            (settings.epochs, settings.size) = (self.plan.extractor_sizes().2, self.plan.quick.then_some(QUICK_SIZE));
            // Size is an attribute in both worlds, and zooming would blur it.
            settings.zoom = 0.0;
            if head == Head::Pix2Seq && !self.plan.quick {
                settings.backbone = Backbone::ResNet18;
            }
            Ok(timed(|| images.train(&settings, folder, &self.control))?.1)
        })?;
        Ok((Extractor::open(&folder.display().to_string())?, seconds))
    }

    fn average_precision(&self, detector: Detector, seed: u64) -> Result<Figures> {
        let (extractor, seconds) = self.extractor(detector, seed)?;
        let scores = self.images(detector.world(), false)?.evaluate_with(&extractor, &self.control)?;
        let precisions = [scores.ap, scores.ap50, scores.ap75, scores.ap_small, scores.ap_medium, scores.ap_large];
        let overall = measure::AP.into_iter().zip(precisions).chain([(measure::TRAINING_SECONDS, seconds)]);
        Ok(with_tasks(overall, Vec::new()))
    }

    fn alien(&self, responses: &Path, model: &str, fitted: bool, seed: u64) -> Result<Figures> {
        let mut data = DataOptions::default();
        data.published = true;
        let mut options = CompareOptions::default();
        options.fit_on.extend(fitted.then(|| "E1".to_owned()));
        (options.seed, options.cancel) = (seed, self.control.flag().clone());
        let model = alien::Model::load(model)?.with_encoder(&alien::resnet(None, &self.control));
        let comparison = alien::Experiment::read(responses, &data)?.compare(&[model], &options)?;
        let mut figures: Figures =
            comparison.models[0].settings().iter().map(|it| (it.name.into(), it.value)).collect();
        for score in &comparison.scores {
            figures.extend(score.trial_r.map(|r| (measure::trial_r(&score.condition), r)));
            figures.insert(measure::log_likelihood(&score.condition), score.log_likelihood);
        }
        Ok(figures)
    }
}

/// `relational` keeps its own budget, which is the one that users get.
pub(super) fn learning(vocabulary: Vocabulary, model: Option<Model>, budget: u64, seed: u64) -> LearnOptions {
    let mut options = LearnOptions::default();
    (options.vocabulary, options.model, options.seed) = (vocabulary, model, seed);
    options.budget = (vocabulary == Vocabulary::Pix2Code).then_some(budget);
    options
}

/// The result of some work, and its CPU time in seconds.
pub(super) fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = ProcessTime::try_now()?;
    Ok((work()?, start.try_elapsed()?.as_secs_f64()))
}

fn figures(evaluation: Evaluation) -> Figures {
    let overall = [
        (measure::ACCURACY, Some(evaluation.balanced_accuracy)),
        (measure::ACC_ALL, Some(evaluation.acc_all)),
        (measure::ACC_SOLVED, (evaluation.solved > 0.0).then_some(evaluation.acc_solved)),
        (measure::SOLVED, Some(evaluation.solved)),
        (measure::TASK_MILLISECONDS, Some(1e3 * evaluation.cpu_seconds)),
    ];
    with_tasks(overall, evaluation.tasks.into_iter().map(|task| (task.name, task.balanced_accuracy)).collect())
}

fn with_tasks(overall: impl IntoIterator<Item = (&'static str, Option<f64>)>, tasks: Vec<(String, f64)>) -> Figures {
    let overall = overall.into_iter().filter_map(|(name, figure)| Some((name.to_owned(), figure?)));
    (tasks.len() <= FEW_TASKS).then_some(tasks).into_iter().flatten().chain(overall).collect()
}
