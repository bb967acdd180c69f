//! Learns a short readable rule from a few labelled images.
//!
//! ```
//! use ostend::{Control, Demo, LearnOptions, LoadOptions, Loader, Rule, Tally};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let demo = Demo::draw(folder, 0)?; // drawings in `true/` and `false/`
//! let control = Control::new();
//! let mut from = LoadOptions::default();
//! from.no_cache = true;
//! let loader = Loader::new(&from, &control)?;
//!
//! let rule = ostend::learn(&loader.read_examples(&demo.support)?, &LearnOptions::default(), &control)?;
//! println!("{rule}\n{}", rule.english());
//! rule.save(folder.join("rule.json"))?;
//!
//! let (rule, query) = (Rule::load(folder.join("rule.json"))?, loader.read(&demo.query)?);
//! let mut tally = Tally::new(&rule);
//! tally.add(&query, &rule.classify(&query, &control)?);
//! assert_eq!(tally.scenes(), 20);
//! # Ok::<(), ostend::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read images, annotations or scene files | [`Loader`] |
//! | give scenes that are in memory | [`Dataset::new`] and the types of [`scene`] |
//! | give images that are in memory | [`Image`], [`Loader::read_images`] |
//! | learn, or score the learner on a suite | [`learn`], [`evaluate`] |
//! | write a rule by hand | [`Rule::parse`] |
//! | read a rule, its rivals and the doubts about it | [`Rule::summary`], [`Report`] |
//! | run a rule | [`Rule::classify`], [`Rule::classify_path`], [`Rule::why`] |
//! | choose what to label next | [`Rule::suggest`] |
//! | learn a library from many tasks, and revise it | [`train`], [`Model`] |
//! | add words to the language | [`Definitions`], [`Predicate`] |
//! | hear of progress, and cancel | [`Control`] |
//!
//! Work runs on the current `rayon` pool, and no result depends on its size.

pub mod alien;
mod cache;
mod control;
mod definitions;
mod demo;
mod error;
mod evaluate;
pub mod extractors;
mod gallery;
mod generate;
mod input;
mod learn;
mod model;
mod output;
mod paraphrase;
mod predicate;
mod report;
mod reproduce;
mod rule;
mod run;
mod tally;
mod vocabulary;
mod words;

pub use cache::{Cache, CacheUsage};
pub use control::{Control, Event, Progress};
pub use definitions::Definitions;
pub use demo::Demo;
pub use error::{Error, ErrorKind, Result};
pub use evaluate::{Evaluation, TaskOutcome, TaskScore, evaluate, evaluate_task, suite_tasks};
pub use gallery::{Gallery, GalleryPart, LabelFile, NamedObject, NamedValue};
pub use generate::{Benchmark, GenerateOptions, Generated, generate};
pub use input::{Batches, Dataset, Extractor, Image, LoadOptions, Loader};
pub use learn::{LearnOptions, Negatives, learn};
pub use model::{EntrySummary, LibrarySummary, Model, Revised, Revision, Round, TrainOptions, WeightSummary, train};
pub use model::{Searcher, WorkerError, Workers};
pub use ostend_scene::{ImageFile, Label, SuiteTask};
pub use ostend_search::{Confusion, StopReason};
pub use output::{check_output, write_atomic};
pub use paraphrase::{LanguageModel, Paraphrase};
pub use predicate::{ObjectView, Predicate, PredicateError};
pub use report::Report;
pub use reproduce::{ReproduceOptions, Table, TableCell, TableRow, reproduce, tables};
pub use rule::{
    Completion, ConceptSummary, Diagnosis, Doubt, DoubtKind, Example, Prediction, Reading, Rule, RuleOptions,
    Separating, Sketch, SketchedObject, Suggestion, Summary, Suspect, Why,
};
pub use run::{Outputs, write_predictions};
pub use tally::Tally;
pub use vocabulary::Vocabulary;

/// The plain data that a [`Dataset`] is made of.
pub mod scene {
    pub use ostend_scene::{Attribute, BoundingBox, Column, Kind, Object, Scene, Schema, Value};
}
