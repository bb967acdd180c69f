//! Rules and what they answer.

use std::fmt::{Debug, Display};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ostend::scene::Schema;
use ostend::{
    Completion, ConceptSummary, Confusion, Control, Dataset, Definitions, Diagnosis, Doubt, DoubtKind, Example,
    Extractor, Label, LanguageModel, Loader, Outputs, Paraphrase, Prediction, Reading, Report, Result, Rule,
    RuleOptions, Separating, Sketch, SketchedObject, StopReason, Suggestion, Summary, Suspect, Tally, Vocabulary, Why,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fields!(Completion { start: usize, candidates: Vec<String> });
implements!(Completion: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync);

fields!(ConceptSummary { class: Option<String>, shown: Reading, rivals: Vec<Reading>, score_threshold: Option<f32>, diagnosis: Option<Diagnosis>, doubts: Vec<Doubt> });
implements!(ConceptSummary: Clone, Debug, PartialEq, Send, Serialize, Sync);

literal!(Confusion { true_positives: u32, false_positives: u32, false_negatives: u32, true_negatives: u32 });
implements!(Confusion: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
fn confusion_of(answers: impl IntoIterator<Item = (bool, bool)>) -> Confusion {
    Confusion::of(answers)
}
const _: fn(&Confusion) -> u32 = Confusion::positives;
const _: fn(&Confusion) -> u32 = Confusion::negatives;
const _: fn(&Confusion) -> u32 = Confusion::errors;
const _: fn(&Confusion) -> f64 = Confusion::balanced_accuracy;

fields!(Diagnosis { trusted: bool, evidence: f64, noise: f64, stop: StopReason, work: u64, empty_scenes: usize, misses: Vec<Example>, suspects: Vec<Suspect>, indistinguishable: Vec<(Example, Example)> });
implements!(Diagnosis: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fields!(Doubt { kind: DoubtKind, message: String });
implements!(Doubt: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync);

fn doubt_kind_variants(it: DoubtKind) -> DoubtKind {
    match it {
        DoubtKind::Untrusted => DoubtKind::Untrusted,
        DoubtKind::Misses => DoubtKind::Misses,
        DoubtKind::WrongLabels => DoubtKind::WrongLabels,
        DoubtKind::Indistinguishable => DoubtKind::Indistinguishable,
        DoubtKind::NoObjects => DoubtKind::NoObjects,
        DoubtKind::Unfinished => DoubtKind::Unfinished,
        DoubtKind::Shortcut => DoubtKind::Shortcut,
        DoubtKind::Open => DoubtKind::Open,
        other => other,
    }
}
implements!(DoubtKind: Clone, Copy, Debug, Eq, PartialEq, Send, Serialize, Sync);

fields!(Example { position: usize, id: String });
implements!(Example: Clone, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);

implements!(LanguageModel: Clone, Debug, Send, Sync);
const _: fn(&str) -> Result<LanguageModel> = LanguageModel::new;
fn language_model_named(this: LanguageModel, name: impl Into<Option<String>>) -> LanguageModel {
    LanguageModel::named(this, name)
}
fn language_model_with_key(this: LanguageModel, key: impl Into<Option<String>>) -> LanguageModel {
    LanguageModel::with_key(this, key)
}
const _: fn(LanguageModel, Duration) -> LanguageModel = LanguageModel::with_timeout;
const _: fn(&LanguageModel, &Rule) -> Result<Vec<Paraphrase>> = LanguageModel::paraphrase;

fields!(Outputs { csv: Option<PathBuf>, report: Option<PathBuf>, copy_to: Option<PathBuf> });
implements!(Outputs: Clone, Debug, Default, Send, Sync);

fields!(Paraphrase { class: Option<String>, text: String });
implements!(Paraphrase: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync);

fields!(Prediction { label: Option<Label>, probability: f64, class_probabilities: Vec<f64>, error: Option<String> });
implements!(Prediction: Clone, Debug, PartialEq, Send, Sync);
const _: fn(&Prediction) -> f64 = Prediction::confidence;

fields!(Reading { rule: String, definitions: Vec<String>, english: String, program: String, probability: f64, confusion: Option<Confusion>, separating: Option<Separating>, shortcut: Vec<String> });
implements!(Reading: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(Report<'static>: Debug, Send, Sync);
fn report_new<'a>(rule: &'a Rule) -> Report<'a> {
    Report::new(rule)
}
fn report_add<'a>(this: &mut Report<'a>, dataset: &Dataset, predictions: &[Prediction]) {
    Report::add(this, dataset, predictions)
}
fn report_save<'a>(this: &Report<'a>, path: impl AsRef<Path>) -> Result<()> {
    Report::save(this, path)
}
fn report_to_html<'a>(this: &Report<'a>) -> Result<String> {
    Report::to_html(this)
}

implements!(Rule: Clone, Debug, Display, Send, Sync);
const _: fn(&Rule, &Dataset) -> f32 = Rule::score_threshold_for;
const _: fn(&Rule, &Dataset, &Control) -> Result<Vec<Prediction>> = Rule::classify;
const _: fn(&str, &RuleOptions) -> Result<Rule> = Rule::parse;
const _: fn(&str, usize, &RuleOptions) -> Result<Completion> = Rule::complete;
fn rule_save(this: &Rule, path: impl AsRef<Path>) -> Result<()> {
    Rule::save(this, path)
}
fn rule_load(path: impl AsRef<Path>) -> Result<Rule> {
    Rule::load(path)
}
fn rule_load_with(path: impl AsRef<Path>, definitions: &Definitions) -> Result<Rule> {
    Rule::load_with(path, definitions)
}
const _: fn(&Rule) -> Result<String> = Rule::to_json;
const _: fn(&str, &Definitions) -> Result<Rule> = Rule::from_json;
const _: fn(&Rule, &Dataset, usize, &Control) -> Result<Vec<Suggestion>> = Rule::suggest;
const _: fn(&Rule) -> Summary = Rule::summary;
const _: fn(&Rule, &Dataset, usize, &Label) -> Result<Why> = Rule::why;
const _: fn(&Rule) -> String = Rule::english;
const _: fn(&Rule) -> Vocabulary = Rule::vocabulary;
const _: fn(&Rule) -> Option<&Schema> = Rule::schema;
const _: fn(&Rule) -> Option<&str> = Rule::extractor;
const _: fn(&Rule) -> Option<(f32, f32)> = Rule::image_size;
const _: fn(&Rule) -> Vec<Label> = Rule::labels;
const _: fn(&Rule, &str) -> Result<Label> = Rule::label_named;
const _: fn(&mut Rule, f32) -> Result<()> = Rule::set_score_threshold;
fn rule_classify_path(
    this: &Rule,
    loader: &Loader,
    input: impl AsRef<Path>,
    outputs: &Outputs,
    each: impl FnMut(&Dataset, &[Prediction]) -> Result<()>,
) -> Result<Tally> {
    Rule::classify_path(this, loader, input, outputs, each)
}
fn rule_classify_paths(
    this: &Rule,
    loader: &Loader,
    inputs: &[PathBuf],
    outputs: &Outputs,
    each: impl FnMut(&Dataset, &[Prediction]) -> Result<()>,
) -> Result<Tally> {
    Rule::classify_paths(this, loader, inputs, outputs, each)
}

fields!(RuleOptions { schema: Option<Schema>, image_size: Option<(f32, f32)>, extractor: Option<Extractor>, vocabulary: Vocabulary, definitions: Definitions });
implements!(RuleOptions: Clone, Debug, Default, Send, Sync);
const _: fn(&Dataset) -> RuleOptions = RuleOptions::for_dataset;
const _: fn(&Loader) -> RuleOptions = RuleOptions::for_loader;

fields!(Separating { id: Option<String>, shown: bool, scene: Sketch });
implements!(Separating: Clone, Debug, DeserializeOwned, Display, PartialEq, Send, Serialize, Sync);

fields!(Sketch { width: f32, height: f32, objects: Vec<SketchedObject> });
implements!(Sketch: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fields!(SketchedObject { bounds: [f32; 4], name: String });
implements!(SketchedObject: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fn stop_reason_variants(it: StopReason) -> StopReason {
    match it {
        StopReason::Settled => StopReason::Settled,
        StopReason::Budget => StopReason::Budget,
        StopReason::TimeLimit => StopReason::TimeLimit,
        StopReason::Cancelled => StopReason::Cancelled,
    }
}
implements!(StopReason: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);

fields!(Suggestion { id: String, position: usize, class: Option<String>, bits: f64, probability: f64, if_true: String, if_false: String });
implements!(Suggestion: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(Summary { rule: String, english: String, vocabulary: Vocabulary, extractor: Option<String>, concepts: Vec<ConceptSummary> });
implements!(Summary: Clone, Debug, Display, PartialEq, Send, Serialize, Sync);

fields!(Suspect { example: Example, probability: f64 });
implements!(Suspect: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

implements!(Tally: Clone, Debug, Display, Send, Sync);
const _: fn(&Rule) -> Tally = Tally::new;
const _: fn(&mut Tally, &Dataset, &[Prediction]) = Tally::add;
const _: fn(&Tally) -> u64 = Tally::scenes;
const _: fn(&Tally, &Label) -> u64 = Tally::count;
const _: fn(&Tally) -> u64 = Tally::failed;
const _: fn(&Tally) -> u64 = Tally::labelled;
const _: fn(&Tally) -> Option<f64> = Tally::balanced_accuracy;
const _: fn(&Tally) -> Option<Confusion> = Tally::confusion;

fields!(Why { text: String, objects: Vec<usize> });
implements!(Why: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync);

fn write_predictions(dataset: &Dataset, predictions: &[Prediction], out: impl Write) -> Result<()> {
    ostend::write_predictions(dataset, predictions, out)
}
