//! A scene as a picture.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use ostend_scene::BoundingBox;

use crate::{Dataset, Result, Sketch};

/// The longer side of a thumbnail, in pixels.
pub(super) const SIDE: u32 = 320;
/// About how many lines of text fill a picture's height.
const LINES: f32 = 22.0;

/// About how wide a letter is, as a share of its height.
const LETTER: f32 = 0.56;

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
pub(super) fn picture(scenes: &Dataset, side: u32) -> Option<String> {
    let held = scenes.pictures.first().and_then(|it| it.held.as_ref());
    held.map_or_else(|| thumbnail(&scenes.image(0)?, side), |image| address(image.thumbnail(side)))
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
    let names = if thumbnail.is_none() { captions(sketch, &role, text_size) } else { Vec::new() };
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
            }
            @for (place, name) in names {
                text x=(place.x0) y=(place.y1 - 0.2 * text_size) textLength=(place.width()) lengthAdjust="spacingAndGlyphs" { (name) }
            }
        }
    }
}

/// Each object's name over its box, else inside or under it. Where there is no room, the objects that matter keep theirs.
fn captions<'a>(sketch: &'a Sketch, role: &dyn Fn(usize) -> Role, size: f32) -> Vec<(BoundingBox, &'a str)> {
    let mut order = Vec::from_iter(
        (0..sketch.objects.len()).filter(|&at| role(at) != Role::Ignored && sketch.objects[at].bounds != [0.0; 4]),
    );
    ostend_base::sort_by_key(&mut order, |&at| role(at) == Role::Other);
    let mut placed: Vec<(BoundingBox, &str)> = Vec::new();
    for object in order.into_iter().map(|at| &sketch.objects[at]) {
        let ([x0, y0, _, y1], name) = (object.bounds, short(&object.name));
        let length = (LETTER * size * name.chars().count() as f32).min(sketch.width);
        let left = x0.min(sketch.width - length).max(0.0);
        let places = [y0 - size, y0, y1 - size, y1].map(|top| BoundingBox::new(left, top, left + length, top + size));
        let is_free = |it: &BoundingBox| {
            it.y0 >= 0.0 && it.y1 <= sketch.height && placed.iter().all(|other| other.0.intersection(it) == 0.0)
        };
        placed.extend(places.into_iter().find(is_free).map(|place| (place, name)));
    }
    placed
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
