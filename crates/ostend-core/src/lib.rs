//! The public API, but for the papers' data sets and tables, which are built on it.
//!
//! Use the `ostend` crate, which has both.

pub mod alien;
mod audit;
mod definitions;
mod demo;
mod evaluate;
pub mod extractors;
mod gallery;
mod input;
mod learn;
mod model;
mod output;
mod paraphrase;
mod photos;
mod predicate;
mod report;
mod rule;
mod run;
pub mod scene;
mod searcher;
mod tally;
mod train;

pub use audit::{Audit, Finding, FindingKind, audit};
pub use definitions::Definitions;
pub use demo::Demo;
pub use evaluate::{Evaluation, TaskOutcome, TaskScore, evaluate, evaluate_task, suite_tasks};
pub use gallery::{Gallery, GalleryPart, LabelFile};
pub use input::{Batches, Dataset, LoadOptions, Loader, NamedObject, NamedValue};
pub use learn::{LearnOptions, Negatives, learn};
pub use model::Model;
pub use ostend_library::{
    EntrySummary, Revised, Revision, Round, Summary as LibrarySummary, WeightSummary, WorkerError, Workers,
};

pub use ostend_base::{Control, Error, ErrorKind, Event, Progress, Result};
pub use ostend_lang::VocabularyName as Vocabulary;
pub use ostend_scene::{ImageFile, Label, SuiteTask};
pub use ostend_search::{Confusion, StopReason};
pub use ostend_vision::{Cache, CacheUsage, Extractor, Image};
pub use output::{check_output, write_atomic};
pub use paraphrase::{LanguageModel, Paraphrase};
pub use predicate::{ObjectView, Predicate, PredicateError};
pub use report::Report;
pub use rule::{
    Check, Completion, ConceptSummary, Diagnosis, Doubt, DoubtKind, Example, Expected, HeatMap, OperatingPoint,
    Prediction, Reading, Rule, RuleOptions, Separating, Sketch, SketchedObject, Suggestion, Summary, Suspect, UNSURE,
    Why,
};
pub use run::{Outputs, write_predictions};
pub use searcher::Searcher;
pub use tally::Tally;
pub use train::{TrainOptions, train};

/// Options by name, as the front ends take them.
pub mod options {
    pub use ostend_base::options::{About, Options, Setting, Takes};
}

/// Extractors of your own: an [`Encoder`](perception::Encoder) makes [`Features`](perception::Features) of an image, the
/// cache keeps them, and a [`Decoder`](perception::Decoder) makes a scene of them. [`Extractor::from_stages`] joins the
/// two.
pub mod perception {
    pub use ostend_vision::{Decoder, Encoder, Features, Stage};
}
