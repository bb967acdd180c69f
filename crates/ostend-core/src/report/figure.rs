//! A scene as a picture.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use crate::Sketch;

/// The longer side of a thumbnail, in pixels.
const SIDE: u32 = 320;
/// About how many lines of text fill a picture's height.
const LINES: f32 = 22.0;

/// What an object has to do with the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Deciding,
    Other,
    /// Its score is under the threshold.
    Ignored,
}

/// The boxes over a thumbnail of the image; or with their names, if there is no image or it cannot be read.
pub(super) fn draw(sketch: &Sketch, role: impl Fn(usize) -> Role, image: Option<&Path>) -> Markup {
    let thumbnail = image.and_then(|path| ostend_vision::thumbnail(path, SIDE).ok());
    let Sketch { width, height, objects } = sketch;
    let text_size = width.max(*height) / LINES;
    html! {
        svg viewBox={ "0 0 " (width) " " (height) } font-size=(text_size) role="img" {
            @if let Some(thumbnail) = &thumbnail {
                image width=(width) height=(height) preserveAspectRatio="none"
                    href={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(thumbnail)) } {}
            }
            @for (position, object) in objects.iter().enumerate().filter(|(at, _)| role(*at) != Role::Ignored) {
                @let [x0, y0, x1, y1] = object.bounds;
                rect.deciding[role(position) == Role::Deciding] x=(x0) y=(y0) width=(x1 - x0) height=(y1 - y0) {
                    title { (object.name) }
                }
                @if thumbnail.is_none() {
                    @let is_left = x0 + x1 < *width;
                    text x=(if is_left { x0 } else { x1 }) y=((y0 - text_size / 4.0).max(text_size))
                        text-anchor=(if is_left { "start" } else { "end" }) { (short(&object.name)) }
                }
            }
        }
    }
}

/// "red cube" for "the red cube at (40, 80)".
fn short(name: &str) -> &str {
    let name = name.strip_prefix("the ").unwrap_or(name);
    name.rsplit_once(" at (").map_or(name, |(what, _)| what)
}
