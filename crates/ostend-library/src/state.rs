//! All that training and revision change, as it is held in memory and as it is stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use ostend_neural::recognition::Recognition;
use serde::{Deserialize, Serialize};

use crate::frontier::Frontier;
use crate::library::{Library, Weights};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub library: Library,
    pub k: f32,
    pub network: Option<Arc<Recognition>>,
    /// The network's file while it is as it was read, though the table of features may have grown since.
    pub network_file: Option<Arc<[u8]>>,
    /// Each task's, as its grammar writes them.
    pub solutions: Vec<Frontier<String>>,
    pub rounds: Vec<Round>,
}

/// How things stood after a round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// Its number, from 1.
    pub round: usize,
    /// How many tasks there are.
    pub tasks: usize,
    /// How many have a program that fits all their examples.
    pub solved: usize,
    /// How many entries the library has.
    pub entries: usize,
    /// The nats that it takes to state the library and each task's best program.
    pub description_length: f32,
    /// The work of its searches, in the units of the budget.
    pub work: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredState {
    pub k: f32,
    pub network: Option<String>,
    pub entries: Vec<StoredEntry>,
    pub removed: BTreeSet<String>,
    pub rejected: Vec<String>,
    pub fixed_weights: Weights,
    pub weights: Weights,
    pub rounds: Vec<Round>,
    pub tasks: Vec<StoredTask>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredEntry {
    pub definition: String,
    pub written: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredTask {
    pub name: String,
    pub examples: usize,
    pub solutions: Frontier<String>,
}

/// A model's state as it is stored, and the revision that ended it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub revision: String,
    pub state: StoredState,
    #[serde(skip)]
    pub network: Option<Arc<[u8]>>,
}
