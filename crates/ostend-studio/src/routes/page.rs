//! The page's files, which are inside the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embedded {
    ($($kind:literal: [$($name:literal),*]),*) => {
        &[$($((concat!("/", $name), $kind, include_str!(concat!("../../page/", $name)))),*),*]
    };
}

const INDEX: &str = include_str!("../../page/index.html");

/// Each file's route, media type and text.
const FILES: &[(&str, &str, &str)] = embedded! {
    "image/svg+xml": ["icon.svg"],
    "text/css; charset=utf-8": ["base.css", "teach.css", "views.css"],
    "text/javascript; charset=utf-8": [
        "adding.js", "alien.js", "api.js", "ask.js", "audit.js", "builder.js", "dom.js", "editor.js", "figure.js",
        "filters.js", "grid.js", "input.js", "inspector.js", "kinds.js", "labels.js", "library.js", "main.js",
        "objects.js", "rule.js", "scene.js", "settings.js", "stage.js", "steps.js", "stopping.js", "store.js",
        "teach.js", "tile.js", "wording.js", "words.js"
    ]
};

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = [("/", "text/html; charset=utf-8", INDEX)].into_iter().chain(FILES.iter().copied());
    files.fold(Router::new(), |router, (route, kind, text)| {
        router.route(route, get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
