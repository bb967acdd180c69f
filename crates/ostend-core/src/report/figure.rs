//! A scene as a picture.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use crate::{Dataset, Result, Sketch};

/// The longer side of a thumbnail, in pixels.
pub(super) const SIDE: u32 = 320;
/// About how many lines of text fill a picture's height.
const LINES: f32 = 22.0;

/// In a scene of more objects, only those that matter are named, since the names would overprint.
const NAMED: usize = 20;

/// What an object has to do with the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Deciding,
    /// It nearly makes the rule true.
    Near,
    Other,
    /// Its score is under the threshold.
    Ignored,
}

/// A small copy of an image file, as an address.
pub(super) fn thumbnail(path: &Path, side: u32) -> Option<String> {
    address(ostend_vision::thumbnail(path, side))
}

/// The same for a dataset's first image, wherever that is.
pub(super) fn picture(scenes: &Dataset) -> Option<String> {
    let held = scenes.pictures.first().and_then(|it| it.held.as_ref());
    held.map_or_else(|| thumbnail(&scenes.image(0)?, SIDE), |image| address(image.thumbnail(SIDE)))
}

fn address(jpeg: Result<Vec<u8>>) -> Option<String> {
    Some(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg.ok()?)))
}

/// The boxes over a thumbnail of the image; or with their names, if there is no image or it cannot be read.
pub(super) fn draw(
    sketch: &Sketch,
    role: impl Fn(usize) -> Role,
    thumbnail: Option<String>,
    overlay: &Markup,
) -> Markup {
    let Sketch { width, height, objects } = sketch;
    let text_size = width.max(*height) / LINES;
    html! {
        svg viewBox={ "0 0 " (width) " " (height) } font-size=(text_size) role="img" {
            @if let Some(thumbnail) = &thumbnail {
                image width=(width) height=(height) preserveAspectRatio="none"
                    href=(thumbnail) {}
            }
            (overlay)
            @for (position, object) in objects.iter().enumerate().filter(|(at, it)| role(*at) != Role::Ignored && it.bounds != [0.0; 4]) {
                @let [x0, y0, x1, y1] = object.bounds;
                rect.deciding[role(position) == Role::Deciding].near[role(position) == Role::Near] x=(x0) y=(y0) width=(x1 - x0) height=(y1 - y0) {
                    title { (object.name) }
                }
                @if thumbnail.is_none() && (objects.len() <= NAMED || role(position) != Role::Other) {
                    @let is_left = x0 + x1 < *width;
                    text x=(if is_left { x0 } else { x1 }) y=((y0 - text_size / 4.0).max(text_size))
                        text-anchor=(if is_left { "start" } else { "end" }) { (short(&object.name)) }
                }
            }
        }
    }
}

/// Boxes around places that are no objects.
pub(super) fn places(places: &[[i32; 4]]) -> Markup {
    html! { @for &[x0, y0, x1, y1] in places { rect.place x=(x0) y=(y0) width=(x1.saturating_sub(x0)) height=(y1.saturating_sub(y0)) {} } }
}

/// "red cube" for "the red cube at (40, 80)".
fn short(name: &str) -> &str {
    let name = name.strip_prefix("the ").unwrap_or(name);
    name.rsplit_once(" at (").map_or(name, |(what, _)| what)
}
