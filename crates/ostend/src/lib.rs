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
//! | write a checklist from good examples alone | [`LearnOptions::inspect`] |
//! | find the faults of annotations | [`audit`] |
//! | write a rule by hand | [`Rule::parse`] |
//! | read a rule, its rivals and the doubts about it | [`Rule::summary`], [`Report`] |
//! | run a rule | [`Rule::classify`], [`Rule::classify_path`], [`Rule::why`] |
//! | trade misses for false alarms, or set doubtful scenes aside | [`OperatingPoint`] |
//! | choose what to label next | [`Rule::suggest`] |
//! | learn a library from many tasks, and revise it | [`train`], [`Model`] |
//! | add words to the language | [`Definitions`], [`Predicate`] |
//! | write an extractor | [`perception`] |
//! | set options by name | [`options`] |
//! | hear of progress, and cancel | [`Control`] |
//!
//! Work runs on the current `rayon` pool, and no result depends on its size.

pub use ostend_bench::generate::{Benchmark, GenerateOptions, Generated, generate};
pub use ostend_bench::reproduce::{ReproduceOptions, Table, TableCell, TableRow, reproduce, tables};
#[doc(inline)]
pub use ostend_core::{
    Audit, Batches, Cache, CacheUsage, Check, Completion, ConceptSummary, Confusion, Control, Dataset, Definitions,
    Demo, Diagnosis, Doubt, DoubtKind, EntrySummary, Error, ErrorKind, Evaluation, Event, Example, Expected, Extractor,
    Finding, FindingKind, Gallery, GalleryPart, HeatMap, Image, ImageFile, Label, LabelFile, LanguageModel,
    LearnOptions, LibrarySummary, LoadOptions, Loader, Model, NamedObject, NamedValue, Negatives, ObjectView,
    OperatingPoint, Outputs, Paraphrase, Predicate, PredicateError, Prediction, Progress, Reading, Report, Result,
    Revised, Revision, Round, Rule, RuleOptions, Searcher, Separating, Sketch, SketchedObject, StopReason, Suggestion,
    SuiteTask, Summary, Suspect, Tally, TaskOutcome, TaskScore, TrainOptions, UNSURE, Vocabulary, WeightSummary, Why,
    WorkerError, Workers, alien, audit, check_output, evaluate, evaluate_task, extractors, learn, options, perception,
    scene, suite_tasks, train, write_atomic, write_predictions,
};
