//! All that the page shows about the rule and the labels, in one answer that it waits for.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::{IntoResponse, Response};
use ostend::scene::Attribute;
use ostend::{ConceptSummary, Label, Suggestion};
use serde::{Deserialize, Serialize};

use super::{Studio, aside};
use crate::refusal::Answer;
use crate::session::{Download, Session, Slot, Verdict};
use crate::shared::Shared;

/// Shorter than the time after which proxies drop a quiet connection.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const RIVALS: usize = 5;

#[derive(Deserialize)]
pub struct Wait {
    after: Option<u64>,
}

#[derive(Serialize)]
struct View<'a> {
    run: &'a str,
    version: u64,
    revision: u64,
    /// The revision that the rule answers.
    answered: u64,
    searching: bool,
    /// A letter for each image: `y`, `n` or `-`.
    labels: String,
    /// A letter for each image: `r` read, `c` corrected, `w` waiting or `b` broken.
    status: String,
    download: Option<Download>,
    failure: Option<&'a str>,
    notices: &'a [String],
    extractor: Option<&'a str>,
    attributes: &'a [Attribute],
    forbidden: Vec<&'a String>,
    always_forbidden: &'a [String],
    typed: Option<&'a str>,
    error: Option<&'a str>,
    rule: Option<RuleView<'a>>,
}

#[derive(Serialize)]
struct RuleView<'a> {
    #[serde(flatten)]
    summary: ConceptSummary,
    #[serde(flatten)]
    expected: Option<ostend::Expected>,
    typed: bool,
    /// The labels as they were when the rule was made.
    heard: String,
    /// A letter for each image, as for labels.
    predictions: String,
    /// For each image, the probability of yes in hundredths; 50 if there is no prediction.
    percents: Vec<u8>,
    questions: Vec<Question<'a>>,
    /// The probability that the label is wrong, by position.
    suspects: BTreeMap<usize, f64>,
}

#[derive(Serialize)]
struct Question<'a> {
    position: usize,
    probability: f64,
    bits: f64,
    if_true: &'a str,
    if_false: &'a str,
}

pub async fn state(studio: Studio, wait: Result<Query<Wait>, QueryRejection>) -> Answer<Response> {
    if let Some(after) = wait?.after {
        let mut versions = studio.version.subscribe();
        // When the time is up, the answer is the same state again.
        drop(tokio::time::timeout(LONGEST_WAIT, versions.wait_for(|&version| version != after)).await);
    }
    aside(move || Ok(Json(view(&studio, &studio.session())).into_response())).await
}

fn view<'a>(shared: &'a Shared, session: &'a Session) -> View<'a> {
    let (notes, outcome) = (session.notebook.notes(), &session.outcome);
    let status = |slot: &Slot| match slot {
        Slot::Read(row) if session.found.contains_key(row) => 'c',
        Slot::Read(_) => 'r',
        Slot::Waiting => 'w',
        Slot::Broken(_) => 'b',
    };
    View {
        run: &shared.run,
        version: *shared.version.borrow(),
        revision: session.revision,
        answered: outcome.revision,
        searching: outcome.revision < session.revision || outcome.is_provisional,
        labels: shared.gallery.ids().iter().map(|id| letter(session.notebook.labels().get(id).copied())).collect(),
        status: session.slots.iter().map(status).collect(),
        download: session.download,
        failure: session.failure.as_deref(),
        notices: &session.notices,
        extractor: session.scenes.extractor().map(|extractor| extractor.name()),
        attributes: &session.scenes.schema().attributes,
        forbidden: notes.forbidden.iter().collect(),
        always_forbidden: &shared.learning.forbid,
        typed: notes.typed.as_deref(),
        error: outcome.error.as_deref(),
        rule: outcome.verdict.as_ref().map(|verdict| rule_view(shared, verdict)),
    }
}

fn rule_view<'a>(shared: &Shared, verdict: &'a Verdict) -> RuleView<'a> {
    let images = shared.gallery.ids().len();
    let (mut predictions, mut percents) = (vec!['-'; images], vec![50; images]);
    for (&position, prediction) in verdict.positions.iter().zip(&verdict.predictions) {
        predictions[position] = letter(truth(&prediction.label));
        percents[position] = (100.0 * prediction.probability).round() as u8;
    }
    let mut heard = vec!['-'; images];
    for (&position, label) in verdict.positions.iter().zip(&verdict.labels) {
        heard[position] = letter(truth(label));
    }
    let readings = || verdict.summary.rivals.iter().chain([&verdict.summary.shown]);
    let english = |rule: &'a str| readings().find(|it| it.rule == rule).map_or(rule, |it| it.english.as_str());
    let question = |each: &'a Suggestion| Question {
        position: shared.positions[&each.id],
        probability: each.probability,
        bits: each.bits,
        if_true: english(&each.if_true),
        if_false: english(&each.if_false),
    };
    let suspects = verdict.summary.diagnosis.iter().flat_map(|diagnosis| &diagnosis.suspects);
    let mut summary = verdict.summary.clone();
    summary.rivals.truncate(RIVALS);
    RuleView {
        summary,
        expected: verdict.rule.expected(),
        typed: verdict.is_typed,
        heard: heard.into_iter().collect(),
        predictions: predictions.into_iter().collect(),
        percents,
        questions: verdict.questions.iter().map(question).collect(),
        suspects: suspects.map(|each| (shared.positions[&each.example.id], each.probability)).collect(),
    }
}

fn truth(label: &Option<Label>) -> Option<bool> {
    label.as_ref().map(|label| *label == Label::Truth(true))
}

fn letter(label: Option<bool>) -> char {
    label.map_or('-', |label| if label { 'y' } else { 'n' })
}
