//! The searches of the wake phase, done on other machines.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use ostend_base::{Error, ErrorKind, Result};
use ostend_lang::VocabularyName;
use ostend_scene::Schema;
use ostend_search::{Limits, StopReason};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::experience::Experience;
use crate::frontier::{Labelling, Solution};
use crate::grammar::{Found, Grammar, Request};
use crate::knowledge::grammar_of;
use crate::library::{Entry, Library, Weights, refuse};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Why workers have no answer.
pub type WorkerError = Box<dyn std::error::Error + Send + Sync>;

/// Carries the searches of training to other machines, which run the same version of Ostend.
pub trait Workers: fmt::Debug + Send + Sync {
    /// How many searches can run at once. As many threads call [`Self::search`].
    fn count(&self) -> usize;

    /// Has a worker carry out the order, and waits for its answer. It should give up once `cancel` is set.
    fn search(&self, order: &str, cancel: &Arc<AtomicBool>) -> Result<String, WorkerError>;
}

/// One search: all that it needs but the scenes, which each worker holds. Floats go as bits, to arrive exactly.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    version: String,
    vocabulary: String,
    /// What the tasks' scenes must be stated in.
    pub schema: Schema,
    /// Each one's name and term, and whether a person wrote it.
    entries: Vec<(String, String, bool)>,
    weights: Weights,
    fixed: Weights,
    removed: BTreeSet<String>,
    task: usize,
    logits: Option<Vec<u32>>,
    k: u32,
    noise: Option<u64>,
    seed: u64,
    budget: Option<u64>,
    time: Option<Duration>,
}

/// A thread to wait for each search that can run at once.
pub(crate) fn threads(workers: &dyn Workers, tasks: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.count().min(tasks).max(1));
    pool.build().map_err(failure)
}

/// What [`Grammar::search`] finds for the task at this position, found by a worker.
pub(crate) fn search(
    workers: &dyn Workers,
    grammar: &dyn Grammar,
    task: usize,
    request: &Request<'_>,
    limits: &Limits,
) -> Result<Found> {
    let Library { vocabulary, schema, entries, weights, fixed, removed, .. } = grammar.library().clone();
    let order = Order {
        version: VERSION.to_owned(),
        vocabulary: vocabulary.to_string(),
        schema,
        entries: entries.into_iter().map(|entry| (entry.name, entry.term.to_string(), entry.written)).collect(),
        weights,
        fixed,
        removed,
        task,
        logits: request.logits.as_ref().map(|logits| logits.iter().map(|logit| logit.to_bits()).collect()),
        k: request.labelling.k.to_bits(),
        noise: request.labelling.noise.map(f64::to_bits),
        seed: request.seed,
        budget: limits.budget,
        time: limits.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
    };
    let answer = match workers.search(&write(&order)?, &limits.cancel) {
        // The round is dropped, as it is when a search here is cancelled.
        Err(_) if limits.interruption() == Some(StopReason::Cancelled) => {
            return Ok(Found { solutions: Vec::new(), work: 0 });
        }
        answer => answer.map_err(failure)?,
    };
    let Found { solutions, work } = read(&answer)?;
    let program = |each: &Solution<String>| Ok(each.written(grammar.program(&each.program.parse()?)?));
    Ok(Found { solutions: solutions.iter().map(program).collect::<Result<_>>()?, work })
}

impl Order {
    /// Reads what [`Workers::search`] was given.
    pub fn read(text: &str) -> Result<Self> {
        let order: Self = read(text)?;
        if order.version != VERSION {
            let theirs = order.version;
            return refuse(format!("this worker has Ostend {VERSION}, not {theirs}; install one version"));
        }
        Ok(order)
    }

    /// Searches, and returns the answer for [`Workers::search`]. `experience` is that of the training.
    pub fn carry_out(self, experience: &Experience, cancel: Arc<AtomicBool>) -> Result<String> {
        let Self { vocabulary, schema, entries, weights, fixed, removed, .. } = self;
        let vocabulary = vocabulary.parse::<VocabularyName>().map_err(|error| Error::input(error.to_string()))?;
        let entry = |(name, term, written): (String, String, bool)| Ok(Entry { name, term: term.parse()?, written });
        let entries = entries.into_iter().map(entry).collect::<Result<_>>()?;
        let library = Library { vocabulary, schema, entries, weights, fixed, removed, ..Library::default() };
        let lacking = || Error::input("this worker has other tasks than the training has");
        let task = experience.tasks.get(self.task).ok_or_else(lacking)?;
        let request = Request {
            examples: task.examples(&library.schema),
            background: experience.background(&task.scenes),
            logits: self.logits.map(|logits| logits.into_iter().map(f32::from_bits).collect()),
            labelling: Labelling { k: f32::from_bits(self.k), noise: self.noise.map(f64::from_bits) },
            seed: self.seed,
        };
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let limits = Limits { budget: self.budget, deadline, cancel };
        let Found { solutions, work } = grammar_of(library.clone())?.search(&request, &limits);
        let solutions = solutions.iter().map(|each| each.written(each.program.term().to_string())).collect();
        write(&Found { solutions, work })
    }
}

fn write(message: &impl Serialize) -> Result<String> {
    serde_json::to_string(message).map_err(failure)
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(failure)
}

/// The cause is kept whole, so that a caller gets its own error back.
fn failure(cause: impl Into<WorkerError>) -> Error {
    Error::new(ErrorKind::Input, cause)
}
