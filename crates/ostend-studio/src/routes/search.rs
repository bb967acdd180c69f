//! Finding images by a word.

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::Response;
use ostend::{Dataset, NamedValue};
use serde::Deserialize;
use serde_json::json;

use super::{Studio, aside};
use crate::refusal::{Answer, Refusal};

const LONGEST: usize = 200;
/// What parts the words of a value.
const BETWEEN: [char; 3] = [' ', '_', '-'];

#[derive(Deserialize)]
pub struct Search {
    text: String,
}

/// Photos are ranked by how well they show the words. Other images must have them in their objects' values, or in their ids.
pub async fn find(studio: Studio, query: Result<Query<Search>, QueryRejection>) -> Answer<Response> {
    let text = query?.text.trim().to_lowercase();
    if !(1..=LONGEST).contains(&text.len()) {
        return Err(Refusal::invalid(format!("search for 1 to {LONGEST} letters")));
    }
    aside(move || {
        let snapshot = studio.session().snapshot();
        let scenes = snapshot.dataset()?;
        let scores = match scenes.are_whole_photos() {
            true => scenes.shows(&text, &studio.life)?,
            false => (0..scenes.len()).map(|at| mentions(&scenes, at, &text)).collect(),
        };
        let mut found =
            Vec::from_iter(snapshot.positions.iter().zip(scores).filter_map(|(at, score)| Some((at, score?))));
        ostend_base::sort_by(&mut found, |a, b| b.1.total_cmp(&a.1));
        Ok(Json(json!({ "positions": Vec::from_iter(found.iter().map(|it| it.0)), "searched": scenes.len() })))
    })
    .await
}

/// The score of the surest object whose values have every word.
fn mentions(scenes: &Dataset, at: usize, text: &str) -> Option<f32> {
    let name =
        |value: &NamedValue| if let NamedValue::Name(name) = value { name.to_lowercase() + " " } else { String::new() };
    let objects = scenes.named_objects(at).into_iter().filter(|object| {
        let values = String::from_iter(object.attributes.values().map(name));
        text.split(BETWEEN).all(|word| values.split(BETWEEN).any(|own| own.starts_with(word)))
    });
    objects.map(|it| it.score).reduce(f32::max).or(scenes.detailed_scenes()[at]
        .id
        .to_lowercase()
        .contains(text)
        .then_some(0.0))
}
