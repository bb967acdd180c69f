//! The probable faults of the images' objects, with a person's corrections.

use axum::Json;
use axum::response::Response;
use serde_json::json;

use super::{Studio, aside};
use crate::refusal::Answer;

const MOST_FINDINGS: usize = 200;

pub async fn findings(studio: Studio) -> Answer<Response> {
    aside(move || {
        let snapshot = studio.session().snapshot();
        let scenes = snapshot.dataset()?;
        let has_objects = scenes.detailed_scenes().iter().any(|scene| !scene.objects.is_empty());
        let audit = has_objects.then(|| ostend::audit(&scenes, &studio.life)).transpose()?;
        let all = audit.as_ref().map_or(&[][..], |audit| audit.findings());
        let view = |it: &ostend::Finding| {
            let scene = &scenes.detailed_scenes()[it.position];
            let boxes = Vec::from_iter(
                scene.objects.iter().map(|object| Some(object.bounds).filter(|it| !it.is_none()).map(|it| it.edges())),
            );
            let mut view = json!(it);
            view["position"] = snapshot.positions[it.position].into();
            view["scene"] = json!({ "width": scene.width, "height": scene.height, "boxes": boxes });
            view
        };
        let findings = Vec::from_iter(all.iter().take(MOST_FINDINGS).map(view));
        Ok(Json(json!({ "findings": findings, "total": all.len(), "has_objects": has_objects })))
    })
    .await
}
