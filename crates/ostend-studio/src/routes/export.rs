//! The files that the page offers to download.

use std::time::Duration;

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::Response;
use ostend::{Control, Dataset, Report, Rule};
use serde::Deserialize;

use super::{Studio, aside};
use crate::refusal::{Answer, Refusal};
use crate::session::by_label;

/// How long an export waits for the rule to take in the latest change.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Deserialize)]
pub enum Export {
    #[serde(rename = "rule.json")]
    Rule,
    #[serde(rename = "predictions.csv")]
    Predictions,
    #[serde(rename = "report.html")]
    Report,
    #[serde(rename = "examples.jsonl")]
    Examples,
}

pub async fn file(studio: Studio, name: Result<Path<Export>, PathRejection>) -> Answer<Response> {
    let Path(export) = name.map_err(|rejection| Refusal::not_found(rejection.body_text()))?;
    aside(move || {
        let revision = studio.session().revision;
        let session = studio.session_within(LONGEST_WAIT, |session| session.outcome.revision >= revision);
        let (outcome, snapshot) = (session.outcome.clone(), session.snapshot());
        drop(session);
        let rule = outcome.verdict.as_ref().map(|verdict| &verdict.rule);
        // Looked up now, as a file may have become a link out of the folder since it was read.
        let images = snapshot.positions.iter().map(|&position| studio.gallery.image(position)).collect();
        let (kind, bytes) = export.write(rule, &snapshot.dataset()?.with_images(images)?)?;
        Ok(([(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, "attachment")], bytes))
    })
    .await
}

impl Export {
    /// The media type and the content.
    fn write(self, rule: Option<&Rule>, scenes: &Dataset) -> Answer<(&'static str, Vec<u8>)> {
        let rule = rule.ok_or_else(|| Refusal::conflict("there is no rule yet; say yes to an image"));
        let mut bytes = Vec::new();
        Ok(match self {
            Self::Rule => ("application/json", rule?.to_json()?.into()),
            Self::Predictions => {
                ostend::write_predictions(scenes, &rule?.classify(scenes, &Control::new())?, &mut bytes)?;
                ("text/csv; charset=utf-8", bytes)
            }
            Self::Report => {
                let rule = rule?;
                let mut report = Report::new(rule);
                report.add(scenes, &rule.classify(scenes, &Control::new())?);
                ("text/html; charset=utf-8", report.to_html()?.into())
            }
            Self::Examples => {
                scenes.select(&by_label(scenes).0).write_scenes(&mut bytes).map_err(ostend::Error::from)?;
                ("application/jsonl", bytes)
            }
        })
    }
}
