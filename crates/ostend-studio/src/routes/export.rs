//! The files that the page offers to download.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::Response;
use ostend::{Dataset, Gallery, OperatingPoint, Prediction, Report, Rule, StopReason};
use serde::Deserialize;

use super::{Studio, aside};
use crate::lesson::Lesson;
use crate::refusal::{Answer, Refusal};
use crate::session::{Session, Slot};
use crate::shared::Shared;
use crate::verdict::Outcome;

/// How long an export waits for the finished rule.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Export {
    #[serde(rename = "rule.json")]
    Rule,
    #[serde(rename = "predictions.csv")]
    Predictions,
    #[serde(rename = "report.html")]
    Report,
    #[serde(rename = "examples.jsonl")]
    Examples,
    #[serde(rename = "audit.html")]
    Audit,
}

/// The work as it stood at one moment.
struct Work {
    gallery: Arc<Gallery>,
    lesson: Lesson,
    outcome: Arc<Outcome>,
    slots: Vec<Slot>,
    point: OperatingPoint,
}

pub async fn file(studio: Studio, name: Result<Path<Export>, PathRejection>) -> Answer<Response> {
    let Path(export) = name.map_err(|rejection| Refusal::not_found(rejection.body_text()))?;
    aside(move || {
        let (kind, bytes) = Work::finished(&studio, export)?.write(export, &studio)?;
        Ok(([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, "attachment")], bytes))
    })
    .await
}

impl Work {
    /// Once the rule has taken in every label, and is no passing one.
    fn finished(shared: &Shared, export: Export) -> Answer<Self> {
        let revision = shared.session().revision;
        let is_finished = |session: &Session| {
            let mut labelled = session.notebook.labels().keys().filter_map(|id| session.positions.get(id));
            let is_read = session.failure.is_some() || labelled.all(|&at| !matches!(session.slots[at], Slot::Waiting));
            let Outcome { revision: answered, lesson, is_provisional, .. } = *session.outcome;
            export == Export::Audit || (is_read && answered >= revision && lesson == session.lesson && !is_provisional)
        };
        let session = shared.session_within(LONGEST_WAIT, |session| is_finished(session) || shared.life.is_cancelled());
        if !is_finished(&session) {
            return Err(Refusal::conflict("the rule is not finished yet; export it again when it is"));
        }
        let (gallery, outcome, slots) = (session.gallery.clone(), session.outcome.clone(), session.slots.clone());
        let (point, materials) = (session.notebook.notes().point(), shared.materials(&session));
        drop(session);
        let mut lesson = materials.lesson()?;
        // Looked up now, as a file may have become a link out of the folder since it was read.
        lesson.scenes = lesson.scenes.with_images(lesson.positions.iter().map(|&at| gallery.image(at)).collect())?;
        Ok(Self { gallery, lesson, outcome, slots, point })
    }

    /// The media type and the content.
    fn write(mut self, export: Export, shared: &Shared) -> Answer<(&'static str, Vec<u8>)> {
        const HTML: &str = "text/html; charset=utf-8";
        let mut bytes = Vec::new();
        Ok(match export {
            Export::Rule => ("application/json", self.rule()?.to_json()?.into()),
            Export::Predictions => {
                let (scenes, predictions) = self.answers(shared)?;
                ostend::write_predictions(&scenes, &predictions, &mut bytes)?;
                ("text/csv; charset=utf-8", bytes)
            }
            Export::Report => {
                let (rule, (scenes, predictions)) = (self.rule()?, self.answers(shared)?);
                let mut report = Report::new(&rule);
                self.gallery.warnings().iter().for_each(|warning| report.warn(warning));
                report.add(&scenes, &predictions);
                (HTML, report.to_html()?.into())
            }
            Export::Examples => {
                let Lesson { scenes, examples, options, .. } = &mut self.lesson;
                // A search that time ended ends as soon elsewhere only by its work.
                let found =
                    self.outcome.verdict.iter().flat_map(|it| &it.summary.concepts).flat_map(|it| &it.diagnosis);
                if found.clone().any(|it| it.stop == StopReason::TimeLimit) {
                    options.budget = Some(found.map(|it| it.work).sum());
                }
                scenes.select(examples).write_lesson(
                    options,
                    (self.gallery.folder(), shared.model.as_deref()),
                    &mut bytes,
                )?;
                ("application/jsonl", bytes)
            }
            Export::Audit => (HTML, ostend::audit(&self.lesson.scenes, &shared.life)?.to_html().into()),
        })
    }

    fn rule(&self) -> Answer<Rule> {
        let none =
            || Refusal::conflict(self.outcome.error.as_deref().unwrap_or("there is no rule yet; say yes to an image"));
        let mut rule = Rule::clone(&self.outcome.verdict.as_ref().ok_or_else(none)?.rule);
        rule.set_operating_point(self.point)?;
        Ok(rule)
    }

    /// Every image with the answer that the page shows. Those that have none come last, each with its reason.
    fn answers(&self, shared: &Shared) -> Answer<(Dataset, Vec<Prediction>)> {
        let (rule, Lesson { scenes, positions, .. }) = (self.rule()?, &self.lesson);
        let answer = |at: usize| Some((at, self.outcome.verdict.as_ref()?.answer(positions[at], self.point)?));
        let (answered, mut predictions): (Vec<_>, Vec<_>) = (0..positions.len()).filter_map(answer).unzip();
        let mut others =
            scenes.select(&Vec::from_iter((0..positions.len()).filter(|at| answered.binary_search(at).is_err())));
        for (slot, id) in self.slots.iter().zip(self.gallery.ids()) {
            match slot {
                Slot::Broken(fault) => others.push_fault(id, fault),
                Slot::Waiting => others.push_fault(id, "it had not been read yet"),
                Slot::Read(_) => {}
            }
        }
        let mut scenes = scenes.select(&answered);
        if !others.is_empty() {
            predictions.extend(rule.classify(&others, &shared.life)?);
            scenes.append(others);
        }
        Ok((scenes, predictions))
    }
}
