//! All that the page shows about the rule and the labels, in one answer that it waits for.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::{IntoResponse, Response};
use ostend::scene::Attribute;
use ostend::{ConceptSummary, Expected, Label, OperatingPoint, Prediction, Suggestion};
use serde::{Deserialize, Serialize};

use super::{Studio, aside};
use crate::choice::Choice;
use crate::refusal::Answer;
use crate::session::{Download, Session, Slot};
use crate::shared::Shared;
use crate::verdict::{Concern, Verdict};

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
    choices: Vec<Choice>,
    /// A letter for each image: `y`, `n`, `c` for a class, or `-`.
    labels: String,
    /// For each image, the place of its label among the choices; -1 for none.
    given: Vec<i16>,
    /// A letter for each image: `r` read, `c` corrected, `w` waiting or `b` broken.
    status: String,
    editions: &'a BTreeMap<usize, u32>,
    download: Option<Download>,
    failure: Option<&'a str>,
    notices: &'a [String],
    extractor: Option<&'a str>,
    attributes: &'a [Attribute],
    forbidden: Vec<&'a String>,
    always_forbidden: &'a [String],
    words: &'a [String],
    always_words: &'a [String],
    names: Option<Vec<String>>,
    /// Whether there are images for a word to look at.
    pictured: bool,
    inspect: bool,
    point: OperatingPoint,
    forecasts: Vec<Forecast>,
    /// The stamp of the library.
    library: Option<&'a str>,
    typed: Option<&'a str>,
    error: Option<&'a str>,
    rule: Option<RuleView<'a>>,
}

#[derive(Serialize)]
struct Forecast {
    labels: usize,
    #[serde(flatten)]
    expected: Expected,
}

#[derive(Serialize)]
struct RuleView<'a> {
    #[serde(flatten)]
    summary: ConceptSummary,
    /// Those of the other classes.
    others: Vec<ConceptSummary>,
    #[serde(flatten)]
    expected: Option<Expected>,
    typed: bool,
    words: &'a [String],
    examples: usize,
    /// The labels as they were when the rule was made.
    heard: String,
    given: Vec<i16>,
    /// A letter for each image, as for labels.
    predictions: String,
    answers: Vec<i16>,
    /// For each image, the probability of yes in hundredths; 50 if there is no prediction.
    percents: Vec<u8>,
    /// The same for the probability that its answer is right.
    sure: Vec<u8>,
    /// The positions that are set aside.
    unsure: Vec<usize>,
    questions: Vec<Question<'a>>,
    /// The probability that the label is wrong, by position.
    suspects: BTreeMap<usize, f64>,
    concerns: BTreeMap<usize, Concern>,
}

#[derive(Serialize)]
struct Question<'a> {
    position: usize,
    class: Option<&'a str>,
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
    let (notes, outcome, choices) = (session.notebook.notes(), &session.outcome, session.notebook.choices());
    let status = |slot: &Slot| match slot {
        Slot::Read(row) if session.found.contains_key(row) => 'c',
        Slot::Read(_) => 'r',
        Slot::Waiting => 'w',
        Slot::Broken(_) => 'b',
    };
    let labels = || session.gallery.ids().iter().map(|id| session.notebook.labels().get(id));
    let forecast = |(&labels, &expected)| Forecast { labels, expected };
    View {
        run: &shared.run,
        version: *shared.version.borrow(),
        revision: session.revision,
        answered: outcome.revision,
        searching: outcome.revision < session.revision || outcome.is_provisional,
        labels: labels().map(letter).collect(),
        given: labels().map(|label| place(&choices, label)).collect(),
        status: session.slots.iter().map(status).collect(),
        editions: &session.editions,
        download: session.download,
        failure: session.failure.as_deref(),
        notices: &session.notices,
        extractor: session.scenes.extractor().map(|extractor| extractor.name()),
        attributes: &session.scenes.schema().attributes,
        forbidden: notes.forbidden.iter().collect(),
        always_forbidden: &shared.learning.forbid,
        words: &notes.words,
        always_words: &shared.learning.words,
        names: session.named_objects(),
        pictured: session.gallery.needs_extraction() || session.scenes.image(0).is_some(),
        inspect: shared.inspects(session),
        point: notes.point(),
        forecasts: session.forecasts.iter().map(forecast).collect(),
        library: session.library.as_ref().map(|it| it.stamp.as_str()),
        typed: notes.typed.as_deref(),
        error: outcome.error.as_deref(),
        rule: outcome.verdict.as_ref().map(|verdict| rule_view(session, verdict, &choices)),
        choices: choices.iter().map(Choice::from).collect(),
    }
}

fn rule_view<'a>(session: &Session, verdict: &'a Verdict, choices: &[Label]) -> RuleView<'a> {
    let (images, point) = (0..session.slots.len(), session.notebook.notes().point());
    let answers = Vec::from_iter(images.clone().map(|position| verdict.answer(position, point)));
    let said = || answers.iter().map(|it| it.as_ref()?.label.as_ref());
    let hundredths = |share: fn(&Prediction) -> f64| {
        answers.iter().map(|it| it.as_ref().map_or(50, |it| (100.0 * share(it)).round() as u8)).collect()
    };
    let heard = || images.clone().map(|at| verdict.labels[verdict.positions.binary_search(&at).ok()?].as_ref());
    let readings = || verdict.summary.concepts.iter().flat_map(|it| it.rivals.iter().chain([&it.shown]));
    let english = |rule: &'a str| readings().find(|it| it.rule == rule).map_or(rule, |it| it.english.as_str());
    let question = |each: &'a Suggestion| Question {
        position: each.position,
        class: each.class.as_deref(),
        probability: each.probability,
        bits: each.bits,
        if_true: english(&each.if_true),
        if_false: english(&each.if_false),
    };
    let mut concepts = verdict.summary.concepts.clone();
    concepts.iter_mut().for_each(|it| it.rivals.truncate(RIVALS));
    let concerns = verdict.concerns();
    let suspect = |(&at, concern): (&usize, &Concern)| {
        if let Concern::Wrong(chance) = *concern { Some((at, chance)) } else { None }
    };
    RuleView {
        summary: concepts.remove(0),
        others: concepts,
        expected: verdict.rule.expected(),
        typed: verdict.is_typed,
        words: &verdict.words,
        examples: verdict.examples.len(),
        heard: heard().map(letter).collect(),
        given: heard().map(|label| place(choices, label)).collect(),
        predictions: said().map(letter).collect(),
        answers: said().map(|label| place(choices, label)).collect(),
        percents: hundredths(|it| it.probability),
        sure: hundredths(Prediction::confidence),
        unsure: images.clone().filter(|&at| answers[at].as_ref().is_some_and(|it| it.unsure)).collect(),
        questions: verdict.questions.iter().map(question).collect(),
        suspects: concerns.iter().filter_map(suspect).collect(),
        concerns,
    }
}

fn place(choices: &[Label], label: Option<&Label>) -> i16 {
    choices.iter().position(|it| Some(it) == label).map_or(-1, |at| at as i16)
}

fn letter(label: Option<&Label>) -> char {
    match label {
        None => '-',
        Some(Label::Truth(true)) => 'y',
        Some(Label::Truth(false)) => 'n',
        Some(_) => 'c',
    }
}
