//! Reading and revising the model's library.

use std::sync::{Arc, Mutex, PoisonError};

use axum::Json;
use axum::response::Response;
use ostend::{Model, Revised, Revision};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Studio, aside};
use crate::refusal::{Answer, Refusal};
use crate::session::Library;
use crate::shared::Shared;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Add(String),
    Remove(String),
    Undo,
}

pub async fn show(studio: Studio) -> Answer<Response> {
    aside(move || Ok(Json(json!({ "library": studio.session().library.as_ref().map(|library| &library.summary) }))))
        .await
}

pub fn revise(shared: &Shared, change: Change) -> Answer<Json<Value>> {
    /// Revisions take turns here, so that labelling goes on while the network is fine-tuned.
    static TURN: Mutex<()> = Mutex::new(());
    let folder = shared.model.as_ref().ok_or_else(|| Refusal::conflict("no library is open; give --model"))?;
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // Read afresh, so that a revision made on the command line meanwhile is kept.
    let (revised, model) = Model::change(folder, |model| {
        let revised = match change {
            Change::Add(definition) => model.revise(&Revision::Add(definition, None))?,
            Change::Remove(name) => model.revise(&Revision::Remove(name))?,
            Change::Undo => model.undo().map(|_| Revised::default())?,
        };
        Ok((revised, model.clone()))
    })?;
    let library = Arc::new(Library::of(model)?);
    shared.change(|session| {
        session.library = Some(library.clone());
        session.invalidate();
    });
    let Revised { removed_entries: removed, unsolved_tasks: unsolved, .. } = revised;
    Ok(Json(json!({ "library": library.summary, "removed_entries": removed, "unsolved_tasks": unsolved })))
}
