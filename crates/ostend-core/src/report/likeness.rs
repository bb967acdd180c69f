//! A likeness in pictures: the examples that define it, and the regions that count.

use maud::{Markup, html};
use ostend_scene::BoundingBox;

use super::album::Album;
use crate::photos::{Exemplar, Glance};

/// One patch in this many is tinted.
const TINTED: usize = 8;

/// The examples of each label. Each picture is in the page once, and [`nearest`] refers to it.
pub(super) fn examples(examples: &[Exemplar], album: &Album) -> Markup {
    let pictures = Vec::from_iter(examples.iter().map(|it| album.picture(&it.id, &it.digest)));
    let shown = |at: usize| match &pictures[at] {
        Some(picture) => html! {
            svg viewBox="0 0 1 1" role="img" {
                title { (examples[at].id) }
                image id={ "example" (at) } width="1" height="1" href=(picture) {}
            }
        },
        None => html! { small { (examples[at].id) } },
    };
    let positions = Vec::from_iter(0..examples.len());
    html! {
        @if !examples.is_empty() {
            h2 { "The examples that define it" }
            p { "Where an answer comes from a likeness, pink regions speak for it, and blue ones against." }
            @if pictures.contains(&None) {
                p { "A rule holds no pixels, so an example whose file is not found from here has only its name." }
            }
            @for group in positions.chunk_by(|&a, &b| examples[a].label == examples[b].label) {
                h3 { (examples[group[0]].label) }
                div.examples { @for &at in group { (shown(at)) } }
            }
        }
    }
}

pub(super) fn nearest(glance: &Glance, examples: &[Exemplar]) -> Markup {
    html! {
        @if !glance.nearest.is_empty() {
            div.nearest {
                @for &at in &glance.nearest {
                    div {
                        svg viewBox="0 0 1 1" role="img" { title { (examples[at].id) } use href={ "#example" (at) } {} }
                        small { (examples[at].label) }
                    }
                }
            }
        }
    }
}

/// The patches that speak most for or against the likeness, on a picture of this size.
pub(super) fn heat(glance: &Glance, (width, height): (f32, f32)) -> Markup {
    let mut cells: Vec<(BoundingBox, f32)> = glance.heat.clone();
    ostend_base::sort_by(&mut cells, |a, b| b.1.abs().total_cmp(&a.1.abs()));
    cells.truncate(glance.heat.len() / TINTED);
    html! {
        @for (cell, heat) in &cells {
            @let cell = cell.scaled(width, height);
            path.heat.against[*heat < 0.0] d=(format!("M{:.1} {:.1}H{:.1}V{:.1}H{:.1}z", cell.x0, cell.y0, cell.x1, cell.y1, cell.x0))
                opacity=(format!("{:.2}", 0.6 * heat.abs() / cells[0].1.abs().max(f32::MIN_POSITIVE))) {}
        }
    }
}
