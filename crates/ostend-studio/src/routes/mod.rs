//! The HTTP routes, as `docs/studio.md` lists them.

mod alien;
mod audit;
mod export;
mod images;
mod labels;
mod library;
mod page;
mod rule;
mod search;
mod settings;
mod state;
mod upload;

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Json, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::refusal::{Answer, Refusal};
use crate::session::Session;
use crate::shared::Shared;

const MAX_BODY_BYTES: usize = 256 << 10;

type Studio = State<Arc<Shared>>;

pub fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/api/state", get(state::state))
        .route("/api/images", get(images::list).post(upload::add).layer(DefaultBodyLimit::max(upload::MAX_BYTES)))
        .route("/api/images/{position}/heat", get(images::heat))
        .route("/api/search", get(search::find))
        .route("/api/audit", get(audit::findings))
        .route("/api/images/{position}", get(images::details))
        .route("/api/images/{position}/{size}", get(images::picture))
        .route("/api/label", with_body(MethodFilter::PUT, labels::set))
        .route("/api/classes", with_body(MethodFilter::PUT, labels::set_classes))
        .route("/api/inspect", with_body(MethodFilter::PUT, settings::inspect))
        .route("/api/word", with_body(MethodFilter::PUT, settings::offer))
        .route("/api/name", with_body(MethodFilter::PUT, settings::look_for))
        .route("/api/point", with_body(MethodFilter::PUT, settings::set_point))
        .route("/api/objects", with_body(MethodFilter::PUT, images::correct))
        .route("/api/rule", with_body(MethodFilter::PUT, rule::set))
        .route("/api/rule/check", with_body(MethodFilter::POST, rule::check))
        .route("/api/forbid", with_body(MethodFilter::PUT, settings::forbid))
        .route("/api/library", get(library::show).post(library::revise))
        .route("/api/alien", get(alien::board).merge(with_body(MethodFilter::POST, alien::change)))
        .route("/api/alien/build", with_body(MethodFilter::POST, alien::build))
        .route("/api/export/{name}", get(export::file))
        .merge(page::router())
        .fallback(async || Refusal::not_found("there is no such route"))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(shared)
}

/// Makes a change, and answers with the revision that holds it.
fn revise(shared: &Shared, change: impl FnOnce(&mut Session) -> Answer<()>) -> Answer<Json<Value>> {
    shared.change(|session| change(session).map(|()| Json(json!({ "revision": session.revision }))))
}

fn position_of(session: &Session, id: &str) -> Answer<usize> {
    session.positions.get(id).copied().ok_or_else(|| Refusal::not_found(format!("there is no image `{id}`")))
}

/// A route that reads a JSON body, and answers it [`aside`].
fn with_body<B: DeserializeOwned + Send + 'static, T: IntoResponse + 'static>(
    method: MethodFilter,
    answer: fn(&Shared, B) -> Answer<T>,
) -> MethodRouter<Arc<Shared>> {
    on(method, move |studio: Studio, body: Result<Json<B>, JsonRejection>| aside(move || answer(&studio, body?.0)))
}

/// Runs work that takes the lock, the disk or the processor away from the thread that serves.
async fn aside<T: IntoResponse + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<Response> {
    // Boxed, so that tokio's task is compiled once, and not for each route.
    let work: Box<dyn FnOnce() -> Response + Send> = Box::new(|| work().into_response());
    let failed = |error: tokio::task::JoinError| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string());
    tokio::task::spawn_blocking(work).await.map_err(failed)
}
