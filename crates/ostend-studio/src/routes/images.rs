//! Looking at images, labelling them and correcting their objects. No route takes a path.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ostend::{NamedObject, Why};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{Studio, aside};
use crate::refusal::{Answer, Refusal};
use crate::session::Slot;
use crate::shared::Shared;

/// A decoded photo is large, so only this many are in hand at once.
static DECODERS: Semaphore = Semaphore::const_new(4);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Thumbnail,
    Large,
}

#[derive(Default, Serialize)]
pub struct Details {
    id: String,
    /// Why the image cannot be read.
    fault: Option<String>,
    /// Whether it has an image file in the folder.
    pictured: bool,
    scene: Option<SceneView>,
    why: Option<Why>,
    /// The score under which the rule ignores an object.
    threshold: f32,
}

#[derive(Serialize)]
struct SceneView {
    width: f32,
    height: f32,
    objects: Vec<NamedObject>,
    corrected: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labelling {
    id: String,
    #[serde(deserialize_with = "Option::deserialize")]
    label: Option<bool>,
    /// If given, the label that the image must have now.
    #[serde(default, deserialize_with = "present")]
    expected: Option<Option<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    id: String,
    #[serde(deserialize_with = "Option::deserialize")]
    objects: Option<Vec<NamedObject>>,
}

/// Tells a field that is `null` from one that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<bool>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

pub async fn list(studio: Studio) -> Json<Value> {
    Json(json!({
        "run": studio.run,
        "folder": studio.gallery.folder().to_string_lossy(),
        "labels": studio.labels_path.to_string_lossy(),
        "hint": studio.hint,
        "ids": studio.gallery.ids(),
    }))
}

pub async fn picture(studio: Studio, path: Result<Path<(usize, Size)>, PathRejection>) -> Answer<Response> {
    let Path((position, size)) = path?;
    id_at(&studio, position)?;
    let side = match size {
        Size::Thumbnail => 320,
        Size::Large => 1600,
    };
    let turn = DECODERS.acquire().await;
    aside(move || {
        let _turn = turn;
        // Having no picture is no fault of the request's; the image's details say what is wrong.
        let Ok(jpeg) = studio.gallery.thumbnail(position, side) else {
            return Ok(StatusCode::NO_CONTENT.into_response());
        };
        Ok(([(CONTENT_TYPE, "image/jpeg"), (CACHE_CONTROL, "private, max-age=3600")], jpeg).into_response())
    })
    .await
}

pub async fn details(studio: Studio, path: Result<Path<usize>, PathRejection>) -> Answer<Response> {
    let Path(position) = path?;
    let mut details = Details { id: id_at(&studio, position)?.to_owned(), ..Details::default() };
    aside(move || {
        details.pictured = studio.gallery.image(position).is_some();
        let session = studio.session();
        let row = match &session.slots[position] {
            Slot::Read(row) => *row,
            Slot::Waiting => return Ok(Json(details)),
            Slot::Broken(fault) => return Ok(Json(Details { fault: Some(fault.clone()), ..details })),
        };
        let (one, outcome) = (session.scenes.select(&[row]), session.outcome.clone());
        let (scene, corrected) = (&one.detailed_scenes()[0], session.found.contains_key(&row));
        drop(session);
        let objects = one.named_objects(0);
        details.scene = Some(SceneView { width: scene.width, height: scene.height, objects, corrected });
        if let Some(verdict) = &outcome.verdict {
            let label =
                verdict.positions.binary_search(&position).ok().and_then(|at| verdict.predictions[at].label.as_ref());
            details.why = label.map(|label| verdict.rule.why(&one, 0, label)).transpose()?;
            details.threshold = verdict.rule.score_threshold_for(&one);
        }
        Ok(Json(details))
    })
    .await
}

pub fn label(shared: &Shared, Labelling { id, label, expected }: Labelling) -> Answer<Json<Value>> {
    let position = position_of(shared, &id)?;
    shared.change(|session| {
        if session.notebook.refresh()? {
            session.invalidate();
        }
        let previous = session.notebook.labels().get(&id).copied();
        if expected.is_some_and(|expected| expected != previous) {
            return Err(Refusal::conflict(format!("the label of {id} was changed elsewhere, so it stays")));
        }
        if let (Slot::Broken(fault), Some(_)) = (&session.slots[position], label) {
            return Err(Refusal::invalid(fault));
        }
        session.notebook.set_label(&id, label)?;
        session.invalidate();
        Ok(Json(json!({ "revision": session.revision, "previous": previous })))
    })
}

pub fn correct(shared: &Shared, Correction { id, objects }: Correction) -> Answer<Json<Value>> {
    let position = position_of(shared, &id)?;
    shared.change(|session| {
        let row = session.row(position).ok_or_else(|| Refusal::conflict(format!("{id} has not been read")))?;
        session.correct(row, objects)?;
        Ok(Json(json!({ "revision": session.revision })))
    })
}

fn id_at(shared: &Shared, position: usize) -> Answer<&str> {
    let id = shared.gallery.ids().get(position);
    id.map(String::as_str).ok_or_else(|| Refusal::not_found(format!("there is no image {position}")))
}

fn position_of(shared: &Shared, id: &str) -> Answer<usize> {
    shared.positions.get(id).copied().ok_or_else(|| Refusal::not_found(format!("there is no image `{id}`")))
}
