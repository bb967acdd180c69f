//! Adding an image to the folder.

use std::sync::PoisonError;

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequest, Query, Request};
use axum::response::Response;
use ostend::Gallery;
use serde::Deserialize;
use serde_json::json;

use super::images::DECODERS;
use super::{Studio, aside};
use crate::refusal::Answer;
use crate::session::Slot;

pub const MAX_BYTES: usize = 64 << 20;

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub async fn add(studio: Studio, query: Result<Query<Named>, QueryRejection>, request: Request) -> Answer<Response> {
    let (Query(Named { name }), turn) = (query?, DECODERS.acquire().await);
    let bytes = Bytes::from_request(request, &()).await?;
    aside(move || {
        let _turns = (turn, studio.adding.lock().unwrap_or_else(PoisonError::into_inner));
        let mut gallery = Gallery::clone(&studio.gallery());
        let position = gallery.add(&name, &bytes)?;
        let id = gallery.ids()[position].clone();
        studio.change(|session| {
            session.slots.resize(gallery.ids().len(), Slot::Waiting);
            session.positions.insert(id.clone(), position);
            session.gallery = gallery.into();
        });
        Ok(Json(json!({ "id": id, "position": position })))
    })
    .await
}
