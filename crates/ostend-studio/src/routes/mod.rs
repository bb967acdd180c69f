//! The HTTP routes, as `docs/studio.md` lists them.

mod alien;
mod export;
mod images;
mod library;
mod page;
mod rule;
mod state;

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Json, State};
use axum::http::StatusCode;
use axum::routing::{get, post, put};

use crate::refusal::{Answer, Refusal};
use crate::studio::Shared;

const MAX_BODY_BYTES: usize = 256 << 10;

type Studio = State<Arc<Shared>>;
/// A JSON body, whose faults a route turns into a [`Refusal`] with `?`.
type Body<T> = Result<Json<T>, JsonRejection>;

pub fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/api/state", get(state::state))
        .route("/api/images", get(images::list))
        .route("/api/images/{position}", get(images::details))
        .route("/api/images/{position}/{size}", get(images::picture))
        .route("/api/label", put(images::label))
        .route("/api/objects", put(images::correct))
        .route("/api/rule", put(rule::set))
        .route("/api/rule/check", post(rule::check))
        .route("/api/forbid", put(rule::forbid))
        .route("/api/library", get(library::show).post(library::revise))
        .route("/api/alien", get(alien::board).post(alien::change))
        .route("/api/alien/build", post(alien::build))
        .route("/api/export/{name}", get(export::file))
        .merge(page::router())
        .fallback(async || Refusal::not_found("there is no such route"))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(shared)
}

/// Runs work that takes the lock, the disk or the processor away from the thread that serves.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    let failed = |error: tokio::task::JoinError| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string());
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}
