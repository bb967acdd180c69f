//! Looking at images, and correcting their objects. No route takes a path.

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ostend::{Label, NamedObject, Why};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{Studio, aside, position_of, revise};
use crate::refusal::{Answer, Refusal};
use crate::session::{Slot, by_label};
use crate::shared::Shared;

/// A decoded photo is large, so only this many are in hand at once.
pub static DECODERS: Semaphore = Semaphore::const_new(4);
const NEAREST: usize = 3;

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
    /// The revision that the scene holds.
    revision: u64,
}

#[derive(Serialize)]
struct SceneView {
    width: f32,
    height: f32,
    objects: Vec<NamedObject>,
    corrected: bool,
    /// The objects before any correction.
    found: Vec<NamedObject>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    id: String,
    #[serde(deserialize_with = "Option::deserialize")]
    objects: Option<Vec<NamedObject>>,
}

pub async fn list(studio: Studio) -> Json<Value> {
    let gallery = studio.gallery();
    Json(json!({
        "run": studio.run,
        "takes_images": gallery.takes_images(),
        "folder": gallery.folder().to_string_lossy(),
        "labels": studio.labels_path.to_string_lossy(),
        "hint": studio.hint,
        "ids": gallery.ids(),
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
        let Ok(jpeg) = studio.gallery().thumbnail(position, side) else {
            return Ok(StatusCode::NO_CONTENT.into_response());
        };
        Ok(([(CONTENT_TYPE, "image/jpeg"), (CACHE_CONTROL, "private, max-age=3600")], jpeg).into_response())
    })
    .await
}

pub async fn details(studio: Studio, path: Result<Path<usize>, PathRejection>) -> Answer<Response> {
    let Path(position) = path?;
    let mut details = Details { id: id_at(&studio, position)?, ..Details::default() };
    aside(move || {
        let session = studio.session();
        (details.pictured, details.revision) = (session.gallery.image(position).is_some(), session.revision);
        let row = match &session.slots[position] {
            Slot::Read(row) => *row,
            Slot::Waiting => return Ok(Json(details)),
            Slot::Broken(fault) => return Ok(Json(Details { fault: Some(fault.clone()), ..details })),
        };
        let (one, outcome) = (session.scenes.select(&[row]), session.outcome.clone());
        let (scene, found) = (&one.detailed_scenes()[0], session.found.get(&row).cloned());
        let point = session.notebook.notes().point();
        drop(session);
        let (objects, corrected) = (one.named_objects(0), found.is_some());
        let found = found.unwrap_or_else(|| objects.clone());
        details.scene = Some(SceneView { width: scene.width, height: scene.height, objects, corrected, found });
        if let Some(verdict) = &outcome.verdict {
            let label = verdict.answer(position, point).and_then(|it| it.label);
            details.why = label.map(|label| verdict.rule.why(&one, 0, &label)).transpose()?;
            details.threshold = verdict.rule.score_threshold_for(&one);
        }
        Ok(Json(details))
    })
    .await
}

/// The regions of a photo that speak for the rule, and the examples that it is nearest to.
pub async fn heat(studio: Studio, path: Result<Path<usize>, PathRejection>) -> Answer<Response> {
    let Path(position) = path?;
    id_at(&studio, position)?;
    aside(move || {
        let session = studio.session();
        let (snapshot, outcome) = (session.snapshot(), session.outcome.clone());
        drop(session);
        let (scenes, at) = (snapshot.dataset()?, snapshot.positions.binary_search(&position));
        let (Ok(at), true) = (at, scenes.are_whole_photos()) else {
            return Ok(Json(json!({ "map": null, "nearest": [] })));
        };
        let map = outcome.verdict.as_ref().map(|verdict| {
            let label = verdict.answer(position, Default::default()).and_then(|it| it.label);
            verdict.rule.heat_map(&scenes, at, &label.unwrap_or(Label::Truth(true)), &studio.life)
        });
        let (map, examples) = (map.transpose()?.flatten(), by_label(&scenes).0);
        let named = |id: &String| examples.iter().copied().find(|&it| scenes.detailed_scenes()[it].id == *id);
        let mut nearest = Vec::from_iter(map.iter().flat_map(|it| &it.nearest).filter_map(named));
        if nearest.is_empty() {
            let compared = [&[at], &examples[..]].concat();
            nearest
                .extend(scenes.select(&compared).by_likeness_to(0, &studio.life)?.into_iter().map(|it| compared[it]));
        }
        let nearest = nearest.into_iter().filter(|&it| it != at).take(NEAREST).map(|it| snapshot.positions[it]);
        Ok(Json(json!({ "map": map, "nearest": Vec::from_iter(nearest) })))
    })
    .await
}

pub fn correct(shared: &Shared, Correction { id, objects }: Correction) -> Answer<Json<Value>> {
    revise(shared, |session| {
        let position = position_of(session, &id)?;
        let row = session.row(position).ok_or_else(|| Refusal::conflict(format!("{id} has not been read")))?;
        session.correct(row, objects)?;
        // With no picture, its boxes are its picture.
        if session.gallery.image(position).is_none() {
            *session.editions.entry(position).or_default() += 1;
        }
        Ok(())
    })
}

fn id_at(shared: &Shared, position: usize) -> Answer<String> {
    let id = shared.gallery().ids().get(position).cloned();
    id.ok_or_else(|| Refusal::not_found(format!("there is no image {position}")))
}
