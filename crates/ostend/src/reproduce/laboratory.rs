//! Measuring one trial, through the same API as every other command.

use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use ostend_bench::baseline::{self, Pooling, Suites};
use ostend_bench::generate::World;
use ostend_bench::reproduce::{Detector, Figures, Plan, Store, Suite, Training, Trial, Words, measure};

use crate::alien::{self, CompareOptions, DataOptions};
use crate::extractors::{AnnotatedImages, Earlier, Head, Settings};
use crate::{Control, Evaluation, Event, Extractor, LearnOptions, LoadOptions, Loader, Result, Vocabulary, evaluate};

/// A suite of at most this many tasks gives a figure for each.
const FEW_TASKS: usize = 10;
/// The longer side at which a quick run's extractors read images.
const QUICK_SIZE: u32 = 96;

pub(super) struct Laboratory {
    pub folder: PathBuf,
    pub plan: Plan,
    pub control: Control,
    store: Store,
}

impl Laboratory {
    pub fn new(folder: &Path, plan: Plan, control: &Control) -> Self {
        // The notes of hundreds of trainings would bury those of the run.
        let outer = control.clone();
        let control = control.clone().on_event(move |event| match event {
            Event::Progress(progress) => outer.progress(progress.stage, progress.done, progress.total),
            Event::Warning(warning) => outer.warn(warning),
            Event::Note(_) => {}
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
                let from = LoadOptions { annotations: annotations.clone(), extractor, ..LoadOptions::default() };
                let options = LearnOptions { seed, ..LearnOptions::default() };
                Ok(figures(evaluate(tasks, &Loader::new(&from, &self.control)?, &options)?))
            }
            Trial::Alien { responses, model, fitted } => self.alien(responses, model, *fitted, seed),
        }
    }

    pub fn suite(&self, suite: &Suite, seed: u64) -> Result<PathBuf> {
        Ok(self.store.suite(suite, seed, &self.progress(format!("generating {suite}")))?)
    }

    fn progress(&self, stage: String) -> impl Fn(usize, usize) -> bool + Sync + use<> {
        let control = self.control.clone();
        move |done, total| {
            control.progress(&stage, done as u64, Some(total as u64));
            !control.is_cancelled()
        }
    }

    fn rules(
        &self,
        words: Words,
        model: Option<&Training>,
        test: &Suite,
        detector: Option<Detector>,
        seed: u64,
    ) -> Result<Figures> {
        let (model, seconds) = model.map(|training| self.model(training, seed)).transpose()?.unzip();
        let mut from = LoadOptions::default();
        if let Some(detector) = detector {
            from.extractor = Some(Extractor::open(&self.extractor(detector, seed)?.0)?);
            from.schema = Some(self.store.schema(detector.world())?);
        }
        let options = LearnOptions { model, ..learning(words, self.plan.test_budget, seed) };
        let mut figures = figures(evaluate(self.suite(test, seed)?, &Loader::new(&from, &self.control)?, &options)?);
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
        let suites = Suites::read(&self.suite(train, seed)?, &self.suite(test, seed)?, hidden)?;
        let (schedule, progress) =
            (self.plan.schedule(train.part.is_images()), self.progress("training CURI-B".into()));
        let (network, training) = timed(|| Ok(baseline::train(&suites, pooling, schedule, seed, &progress)?))?;
        let (scores, testing) = timed(|| Ok(baseline::score(&network, &suites)?))?;
        let tasks = scores.len() as f64;
        let overall = [
            (measure::ACCURACY, Some(scores.iter().map(|(_, score)| score).sum::<f64>() / tasks)),
            (measure::TRAINING_SECONDS, Some(training)),
            (measure::TASK_MILLISECONDS, Some(1e3 * testing / tasks)),
        ];
        Ok(with_tasks(overall, scores))
    }

    fn images(&self, world: World, to_train: bool) -> Result<AnnotatedImages> {
        let scenes = self.store.scenes(world, to_train, &self.progress(format!("generating {world} images")))?;
        AnnotatedImages::read(&[scenes], None, None, &self.control)
    }

    /// An extractor's name or folder, and the CPU time of its training.
    fn extractor(&self, detector: Detector, seed: u64) -> Result<(String, Option<f64>)> {
        let head = match detector {
            Detector::Bundled(_) => return Ok((detector.to_string(), None)),
            Detector::Dense(_) => Head::Dense,
            Detector::Pix2Seq(_) => Head::Pix2Seq,
        };
        let (folder, seconds) = self.trained(&detector.to_string(), seed, |folder| {
            let images = self.images(detector.world(), true)?;
            let mut settings = Settings::default();
            (settings.head, settings.seed, settings.earlier) = (head, seed, Earlier::Resume);
            (settings.epochs, settings.size) = (self.plan.extractor_sizes().2, self.plan.quick.then_some(QUICK_SIZE));
            Ok(timed(|| images.train(&settings, folder, &self.control))?.1)
        })?;
        Ok((folder.display().to_string(), seconds))
    }

    fn average_precision(&self, detector: Detector, seed: u64) -> Result<Figures> {
        let (extractor, seconds) = self.extractor(detector, seed)?;
        let scores = self.images(detector.world(), false)?.evaluate(&extractor, &self.control)?;
        let precisions = [scores.ap, scores.ap50, scores.ap75, scores.ap_small, scores.ap_medium, scores.ap_large];
        Ok(with_tasks(
            measure::AP.into_iter().zip(precisions).chain([(measure::TRAINING_SECONDS, seconds)]),
            Vec::new(),
        ))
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
pub(super) fn learning(words: Words, budget: u64, seed: u64) -> LearnOptions {
    let (vocabulary, budget) = match words {
        Words::Relational => (Vocabulary::Relational, None),
        Words::Pix2Code => (Vocabulary::Pix2Code, Some(budget)),
    };
    LearnOptions { vocabulary, budget, seed, ..LearnOptions::default() }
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
