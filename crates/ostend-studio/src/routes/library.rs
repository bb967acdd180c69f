//! Reading and revising the model's library.

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::response::Response;
use ostend::Revision;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Studio, aside};
use crate::library::{self, Change, Library};
use crate::refusal::Answer;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Asked {
    Add(String),
    Remove(String),
    Edit { name: String, definition: String },
    Weight { name: String, weight: f32 },
    Undo,
    Redo,
}

#[derive(Deserialize)]
pub struct Expecting {
    stamp: Option<String>,
}

fn view(library: Option<&Library>) -> Value {
    let redo = library.and_then(|it| Some(&it.undone.last()?.0));
    json!({ "library": library.map(|it| &it.summary), "stamp": library.map(|it| &it.stamp), "redo": redo })
}

pub async fn show(studio: Studio) -> Answer<Response> {
    aside(move || {
        library::refresh(&studio);
        Ok(Json(view(studio.session().library.as_deref())))
    })
    .await
}

pub async fn revise(
    studio: Studio,
    query: Result<Query<Expecting>, QueryRejection>,
    body: Result<Json<Asked>, JsonRejection>,
) -> Answer<Response> {
    let change = match body?.0 {
        Asked::Add(definition) => Change::Revise(Revision::Add(definition, None)),
        Asked::Remove(name) => Change::Revise(Revision::Remove(name)),
        Asked::Edit { name, definition } => Change::Revise(Revision::Edit(name, definition)),
        Asked::Weight { name, weight } => Change::Revise(Revision::Weight(name, weight)),
        Asked::Undo => Change::Undo,
        Asked::Redo => Change::Redo,
    };
    aside(move || {
        let (library, revised) = library::change(&studio, change, query?.0.stamp)?;
        let mut view = view(Some(&library));
        (view["removed_entries"], view["unsolved_tasks"]) =
            (revised.removed_entries.into(), revised.unsolved_tasks.into());
        Ok(Json(view))
    })
    .await
}
