//! The loop of wake-sleep.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use ostend_base::Result;
use ostend_neural::recognition::Recognition;
use ostend_search::Limits;
use rayon::prelude::*;

use crate::experience::Experience;
use crate::frontier::{Labelling, is_solved};
use crate::grammar::{Pace, Request};
use crate::knowledge::Knowledge;
use crate::library::refuse;
use crate::{Model, Round, Workers, dream, negatives, remote};

/// Steps of training for the network in each round.
const STEPS: usize = 200;
/// The share of a round's time that its searches may take.
const WAKE_SHARE: f64 = 0.8;

/// How to train.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// How many rounds the model will have had in all. By default, the vocabulary's usual number, or one more than the
    /// model has had.
    pub rounds: Option<usize>,
    /// The time for all rounds.
    pub total_time: Option<Duration>,
    /// The work allowed for each search.
    pub budget: Option<u64>,
    /// The time allowed for each search.
    pub time_limit: Option<Duration>,
    /// Whether to learn no entries.
    pub no_library: bool,
    /// Whether to do without the recognition network.
    pub no_network: bool,
    /// How many random negatives a task's own are worth, if that is known and so not to be fitted.
    pub k: Option<f32>,
    /// The share of wrong labels, if it is known.
    pub noise: Option<f64>,
    /// The seed of the dreams and of the network.
    pub seed: u64,
    /// Set from any thread to stop, and keep the last whole round.
    pub cancel: Arc<AtomicBool>,
    /// Other machines that do the searches.
    pub workers: Option<Arc<dyn Workers>>,
}

/// Hears how training goes.
pub trait Observer: Sync {
    /// `done` of the `total` steps of a stage are over.
    fn progress(&self, _stage: &str, _done: usize, _total: usize) {}

    /// A round is over, and this is the model that it left. An error ends the training.
    fn checkpoint(&self, _model: &Model) -> Result<()> {
        Ok(())
    }
}

impl Observer for () {}

impl Model {
    /// Runs rounds of wake-sleep. The solutions of a task that the model has met under the same name are kept if they
    /// still fit. Revisions stay in force, and can no longer be undone.
    pub fn train(&mut self, experience: &Experience, training: &Training, observer: &dyn Observer) -> Result<()> {
        if let Some(task) = experience.tasks.iter().find(|task| !task.labels.contains(&true)) {
            return refuse(format!("the task `{}` has no positive example; add one or remove the task", task.name));
        } else if experience.tasks.is_empty() {
            return refuse("there is no task to train on");
        }

        let mut knowledge = self.knowledge()?.for_tasks(&self.experience, experience);
        knowledge.labelling = Labelling { k: training.k.unwrap_or(knowledge.labelling.k), noise: training.noise };
        let network = self.state.network.clone().filter(|_| !training.no_network);
        let end = training.total_time.and_then(|time| Instant::now().checked_add(time));
        Trainer { knowledge, network, experience, training, observer, end }.run(self)
    }
}

struct Trainer<'a> {
    knowledge: Knowledge,
    network: Option<Arc<Recognition>>,
    experience: &'a Experience,
    training: &'a Training,
    observer: &'a dyn Observer,
    end: Option<Instant>,
}

impl Trainer<'_> {
    fn run(mut self, model: &mut Model) -> Result<()> {
        let first = model.state.rounds.len() + 1;
        let last = self.training.rounds.unwrap_or(self.knowledge.grammar.pace().rounds.max(first));
        let kept = Arc::new(self.experience.kept());
        let mut sleep = Duration::ZERO;
        for round in first..=last {
            if round > first && self.time_left().is_some_and(|left| left < 2 * sleep) {
                break;
            }
            self.conjecture()?;
            let work = self.wake(round, last - round + 1, sleep)?;
            let woke = Instant::now();
            self.sleep(round, round == last, &work)?;
            sleep = woke.elapsed();
            if self.training.cancel.load(Ordering::Relaxed) {
                break;
            }
            model.state.rounds.push(Round {
                round,
                tasks: work.len(),
                solved: self.knowledge.frontiers.iter().filter(|frontier| is_solved(frontier)).count(),
                entries: self.knowledge.grammar.library().entries.len(),
                description_length: self.knowledge.description_length() as f32,
                work: work.iter().sum(),
            });
            model.adopt(&self.knowledge, self.network.clone());
            model.experience = kept.clone();
            model.undo.clear();
            self.observer.checkpoint(model)?;
        }
        Ok(())
    }

    /// Puts entries on trial for the coming round, and tells the network of them.
    fn conjecture(&mut self) -> Result<()> {
        if !self.training.no_library {
            self.knowledge.conjecture();
            let told = |old| dream::train(Some(old), &self.knowledge, self.experience, 0, self.training.seed);
            let network = self.network.as_deref().map(told).transpose()?;
            self.network = network.map(Arc::new);
        }
        Ok(())
    }

    fn time_left(&self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Searches for every task, and returns the work that each took. `sleep` is the time to leave for the round's rest.
    fn wake(&mut self, round: usize, rounds_left: usize, sleep: Duration) -> Result<Vec<u64>> {
        let Self { knowledge, network, experience, training, observer, .. } = &*self;
        let Pace { wants_time, .. } = knowledge.grammar.pace();
        // A search that settles seldom needs its time, so an early round may borrow from the later ones.
        let (shares, greed) = if wants_time { (rounds_left, 1.0) } else { (rounds_left.min(2), 4.0) };
        let time = self.time_left().map(|left| left / shares as u32);
        let end =
            time.map(|time| Instant::now() + time.mul_f64(WAKE_SHARE).min(time.saturating_sub(sleep).max(time / 3)));
        let budget = training.budget.or((wants_time && end.is_some()).then_some(u64::MAX));
        // Solved tasks go first, and leave what they do not use to the others.
        let mut order: Vec<usize> = (0..experience.tasks.len()).collect();
        ostend_base::sort_by_key(&mut order, |&at| !is_solved(&knowledge.frontiers[at]));
        let (started, done, stage) = (AtomicUsize::new(0), AtomicUsize::new(0), format!("round {round}: searching"));
        let search = |&at: &usize| {
            let (task, schema) = (&experience.tasks[at], &knowledge.grammar.library().schema);
            let (examples, background) = (task.examples(schema), experience.background(&task.scenes));
            // The network has learnt a solved task's programs by heart, and would only lead back to them.
            let network = network.as_ref().filter(|_| !(wants_time && is_solved(&knowledge.frontiers[at])));
            let logits = network.map(|network| dream::logits(network, schema, &examples)).transpose()?;
            let waiting = order.len() - started.fetch_add(1, Ordering::Relaxed);
            let share = (greed * rayon::current_num_threads() as f64 / waiting as f64).min(1.0);
            let slice = end.map(|end| end.saturating_duration_since(Instant::now()).mul_f64(share));
            let deadline =
                slice.into_iter().chain(training.time_limit).min().and_then(|time| Instant::now().checked_add(time));
            let request = Request { examples, background, logits, labelling: knowledge.labelling, seed: training.seed };
            let limits = Limits { budget, deadline, cancel: training.cancel.clone() };
            let found = match &training.workers {
                Some(workers) => remote::search(&**workers, &*knowledge.grammar, at, &request, &limits)?,
                None => knowledge.grammar.search(&request, &limits),
            };
            observer.progress(&stage, done.fetch_add(1, Ordering::Relaxed) + 1, order.len());
            Ok((at, found))
        };
        let search_all = || order.iter().par_bridge().map(search).collect::<Result<Vec<_>>>();
        let found = match &training.workers {
            Some(workers) => remote::threads(&**workers, order.len())?.install(search_all)?,
            None => search_all()?,
        };
        let mut work = vec![0; found.len()];
        for (at, found) in found {
            work[at] = found.work;
            self.knowledge.frontiers[at].splice(0..0, found.solutions);
        }
        self.knowledge.tidy();
        Ok(work)
    }

    fn sleep(&mut self, round: usize, is_last: bool, work: &[u64]) -> Result<()> {
        let limits = Limits { budget: None, deadline: self.end, cancel: self.training.cancel.clone() };
        let stage = |name: &str| self.observer.progress(&format!("round {round}: {name}"), 0, 1);
        stage("compressing");
        self.knowledge.refit();
        if (round == 1 || is_last) && self.training.k.is_none() {
            self.knowledge.labelling.k = negatives::fit(&self.knowledge, self.experience, work, &limits);
        }
        if !self.training.no_library {
            self.knowledge.abstract_entries(self.experience, &limits);
        }
        self.knowledge.refit();
        self.knowledge.tidy();
        if !self.training.no_network {
            stage("dreaming");
            // With no time left, the network is only told of the new entries.
            let steps = if limits.interruption().is_some() { 0 } else { STEPS };
            let seed = self.training.seed.wrapping_add(round as u64);
            let network = dream::train(self.network.as_deref(), &self.knowledge, self.experience, steps, seed)?;
            self.network = Some(Arc::new(network));
        }
        Ok(())
    }
}
