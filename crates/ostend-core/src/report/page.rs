//! What every report has around its content.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

const STYLE: &str = include_str!("style.css");
/// The page needs no script and nothing from elsewhere.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Ostend: " (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// Each item's card. A thread that waits inside a model takes up further cards, so only a few are open to it.
pub(super) fn cards<T: Sync, C: Send>(items: &[T], card: &(dyn Fn(&T) -> C + Sync)) -> Vec<C> {
    items
        .chunks(4 * rayon::current_num_threads())
        .flat_map(|few| few.par_iter().map(card).collect::<Vec<_>>())
        .collect()
}
