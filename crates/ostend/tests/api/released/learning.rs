//! Learning, training and the means to steer them.

use std::fmt::{Debug, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ostend::scene::{BoundingBox, Schema};
use ostend::{
    Control, Dataset, Definitions, EntrySummary, Error, ErrorKind, Event, LearnOptions, LibrarySummary, Model,
    Negatives, ObjectView, Predicate, PredicateError, Progress, Result, Revised, Revision, Round, Rule, Searcher,
    TrainOptions, Vocabulary, WeightSummary, WorkerError, Workers,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::is;

implements!(Control: Clone, Debug, Default, Send, Sync);
const _: fn() -> Control = Control::new;
fn control_on_event(this: Control, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Control {
    Control::on_event(this, listener)
}
const _: fn(&Control) = Control::cancel;
const _: fn(&Control) -> bool = Control::is_cancelled;
const _: fn(&Control) -> &Arc<AtomicBool> = Control::flag;
const _: fn(&Control) -> Result<()> = Control::check;
const _: fn(&Control, &str, u64, Option<u64>) = Control::progress;
fn control_note(this: &Control, note: impl Display) {
    Control::note(this, note)
}
fn control_warn(this: &Control, warning: impl Display) {
    Control::warn(this, warning)
}

implements!(Definitions: Clone, Debug, Default, Send, Sync);
fn definitions_define(this: &mut Definitions, text: impl Into<String>) {
    Definitions::define(this, text)
}
fn definitions_add_predicate(
    this: &mut Definitions,
    name: &str,
    objects: usize,
    predicate: impl Predicate + 'static,
) -> Result<()> {
    Definitions::add_predicate(this, name, objects, predicate)
}
const _: fn(&Definitions) -> bool = Definitions::is_empty;

fields!(EntrySummary { name: String, definition: String, english: String, weight: f32, written: bool, calls: Vec<String>, tasks: Vec<String> });
implements!(EntrySummary: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Error: Debug, Display, Send, Sync, std::error::Error, From<ostend::alien::Error>, From<std::io::Error>);
fn error_new(kind: ErrorKind, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::new(kind, cause)
}
const _: fn(&Error) -> Option<Range<usize>> = Error::span;
const _: fn(&Error) -> ErrorKind = Error::kind;
fn error_downcast_ref<E: std::error::Error + 'static>(this: &Error) -> Option<&E> {
    Error::downcast_ref(this)
}

fn error_kind_variants(it: ErrorKind) -> ErrorKind {
    match it {
        ErrorKind::Io(a) => ErrorKind::Io(is::<std::io::ErrorKind>(a)),
        ErrorKind::Input => ErrorKind::Input,
        ErrorKind::Rule => ErrorKind::Rule,
        ErrorKind::Extractor => ErrorKind::Extractor,
        ErrorKind::Predicate => ErrorKind::Predicate,
        ErrorKind::Setting => ErrorKind::Setting,
        ErrorKind::Cancelled => ErrorKind::Cancelled,
        other => other,
    }
}
implements!(ErrorKind: Clone, Copy, Debug, Eq, PartialEq, Send, Sync);

fn event_variants<'a>(it: Event<'a>) -> Event<'a> {
    match it {
        Event::Progress(a) => Event::Progress(is::<Progress<'a>>(a)),
        Event::Note(a) => Event::Note(is::<&'a str>(a)),
        Event::Warning(a) => Event::Warning(is::<&'a str>(a)),
        other => other,
    }
}
implements!(Event<'static>: Clone, Copy, Debug, Eq, PartialEq, Send, Sync);

fields!(LearnOptions { pool: Option<Dataset>, model: Option<Model>, vocabulary: Vocabulary, definitions: Definitions, forbid: Vec<String>, negatives: Option<Negatives>, noise: Option<f64>, score_threshold: Option<f32>, cheapest: bool, budget: Option<u64>, time_limit: Option<Duration>, seed: u64 });
implements!(LearnOptions: Clone, Debug, Default, Send, Sync);

fields!(LibrarySummary { vocabulary: String, tasks: usize, solved: usize, k: f32, network: bool, entries: Vec<EntrySummary>, removed: Vec<String>, weights: Vec<WeightSummary>, revisions: Vec<String> });
implements!(LibrarySummary: Clone, Debug, PartialEq, Send, Serialize, Sync);
const _: fn(&LibrarySummary) -> String = LibrarySummary::graph;
const _: fn(&LibrarySummary) -> String = LibrarySummary::dot;

implements!(Model: Clone, Debug, Send, Sync);
const _: fn(Vocabulary, &Schema) -> Model = Model::new;
fn model_load(folder: impl AsRef<Path>) -> Result<Model> {
    Model::load(folder)
}
fn model_save(this: &Model, folder: impl AsRef<Path>) -> Result<()> {
    Model::save(this, folder)
}
const _: fn(&Model) -> Vocabulary = Model::vocabulary;
const _: fn(&Model, Vocabulary) -> Result<()> = Model::check_vocabulary;
const _: fn(&Model) -> &Schema = Model::schema;
const _: fn(&Model) -> &[Round] = Model::rounds;
const _: fn(&Model) -> Result<String> = Model::plot;
const _: fn(&Model) -> Result<LibrarySummary> = Model::summary;
const _: fn(&mut Model, &Revision) -> Result<Revised> = Model::revise;
const _: fn(&mut Model) -> Result<String> = Model::undo;

fn negatives_variants(it: Negatives) -> Negatives {
    match it {
        Negatives::NearMisses => Negatives::NearMisses,
        Negatives::Random => Negatives::Random,
        other => other,
    }
}
implements!(Negatives: Clone, Copy, Debug, Eq, PartialEq, Send, Sync, FromStr<Err = Error>);

implements!(ObjectView<'static>: Clone, Copy, Debug, Send, Sync);
fn object_view_bounds<'a>(this: &ObjectView<'a>) -> BoundingBox {
    ObjectView::bounds(this)
}
fn object_view_score<'a>(this: &ObjectView<'a>) -> f32 {
    ObjectView::score(this)
}
fn object_view_image_size<'a>(this: &ObjectView<'a>) -> (f32, f32) {
    ObjectView::image_size(this)
}
fn object_view_schema<'a>(this: &ObjectView<'a>) -> &'a Schema {
    ObjectView::schema(this)
}
fn object_view_value<'a>(this: &ObjectView<'a>, attribute: &str) -> Option<&'a str> {
    ObjectView::value(this, attribute)
}
fn object_view_number<'a>(this: &ObjectView<'a>, attribute: &str) -> Option<f32> {
    ObjectView::number(this, attribute)
}

fields!(Progress<'static> { stage: &'static str, done: u64, total: Option<u64> });
implements!(Progress<'static>: Clone, Copy, Debug, Eq, PartialEq, Send, Sync);

fields!(Revised { removed_entries: Vec<String>, unsolved_tasks: Vec<String> });
implements!(Revised: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync);

fn revision_variants(it: Revision) -> Revision {
    match it {
        Revision::Remove(a) => Revision::Remove(is::<String>(a)),
        Revision::Add(a, b) => Revision::Add(is::<String>(a), is::<Option<f32>>(b)),
        Revision::Edit(a, b) => Revision::Edit(is::<String>(a), is::<String>(b)),
        Revision::Weight(a, b) => Revision::Weight(is::<String>(a), is::<f32>(b)),
        other => other,
    }
}
implements!(Revision: Clone, Debug, Display, PartialEq, Send, Sync);

fields!(Round { round: usize, tasks: usize, solved: usize, entries: usize, description_length: f32, work: u64 });
implements!(Round: Clone, Copy, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

implements!(Searcher: Debug, Send, Sync);
const _: fn(Vec<(String, Dataset)>, LearnOptions) -> Searcher = Searcher::new;
const _: fn(&Searcher, &str, &Control) -> Result<String> = Searcher::search;

fields!(TrainOptions { out: Option<PathBuf>, resume: bool, rounds: Option<usize>, total_time: Option<Duration>, no_library: bool, no_network: bool, workers: Option<Arc<dyn Workers>> });
implements!(TrainOptions: Clone, Debug, Default, Send, Sync);
const _: fn(&TrainOptions) -> Result<Option<Model>> = TrainOptions::checkpoint;

fn vocabulary_variants(it: Vocabulary) -> Vocabulary {
    match it {
        Vocabulary::Relational => Vocabulary::Relational,
        Vocabulary::Pix2Code => Vocabulary::Pix2Code,
        other => other,
    }
}
implements!(Vocabulary: Clone, Copy, Debug, Default, DeserializeOwned, Display, Eq, PartialEq, Send, Serialize, Sync, FromStr<Err = Error>);

fields!(WeightSummary { name: String, weight: f32, fixed: bool });
implements!(WeightSummary: Clone, Debug, PartialEq, Send, Serialize, Sync);

const _: fn(&Dataset, &LearnOptions, &Control) -> Result<Rule> = ostend::learn;

const _: fn(&[(String, Dataset)], &LearnOptions, &TrainOptions, &Control) -> Result<Model> = ostend::train;

type AnyError = Box<dyn std::error::Error + Send + Sync>;
const _: fn(AnyError) -> PredicateError = is;
const _: fn(AnyError) -> WorkerError = is;
const _: fn(std::result::Result<u8, Error>) -> Result<u8> = is;
const _: fn(std::result::Result<u8, String>) -> Result<u8, String> = is;

struct Wide;

impl Predicate for Wide {
    fn holds(&self, objects: &[ObjectView<'_>]) -> Result<bool, PredicateError> {
        Ok(objects.iter().all(|object| object.bounds().width() > 9.0))
    }
}

fn closure_as_predicate(
    closure: impl Fn(&[ObjectView<'_>]) -> Result<bool, PredicateError> + Send + Sync + 'static,
) -> Box<dyn Predicate> {
    Box::new(closure)
}

#[derive(Debug)]
struct OneWorker(Searcher);

impl Workers for OneWorker {
    fn count(&self) -> usize {
        1
    }

    fn search(&self, order: &str, _cancel: &Arc<AtomicBool>) -> Result<String, WorkerError> {
        Ok(self.0.search(order, &Control::new())?)
    }
}

implements!(Box<dyn Predicate>: Send, Sync);
implements!(Arc<dyn Workers>: Debug, Send, Sync);
