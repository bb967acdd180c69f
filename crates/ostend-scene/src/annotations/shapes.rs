//! The shapes that tools draw, as boxes and outlines.

use crate::scene::signed_area;
use crate::{BoundingBox, Object, Outline};

/// The upright box around `bounds` turned by `degrees` about its centre.
pub(super) fn rotated(bounds: BoundingBox, degrees: f32) -> BoundingBox {
    if degrees == 0.0 {
        return bounds;
    }
    let (sin, cos) = degrees.to_radians().sin_cos();
    let across = |along: f32, other: f32| (along * cos).abs() + (other * sin).abs();
    let (width, height) = (bounds.width(), bounds.height());
    BoundingBox::centred(bounds.centre(), across(width, height), across(height, width))
}

/// The box around a flat list of x and y.
pub(super) fn around_pairs(numbers: &[f32]) -> Option<BoundingBox> {
    BoundingBox::around(numbers.chunks_exact(2).map(|pair| (pair[0], pair[1])))
}

/// The points of a flat list of x and y.
pub(super) fn pairs(numbers: &[f32]) -> Vec<(f32, f32)> {
    numbers.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
}

/// One polygon with the area of several: each goes the same way round, and is reached from the first and left again along
/// one line. What has under three corners is left out.
pub(super) fn united(parts: impl IntoIterator<Item = Vec<(f32, f32)>>) -> Vec<(f32, f32)> {
    let mut parts = parts.into_iter().filter(|part| part.len() > 2);
    let Some(mut whole) = parts.next() else { return Vec::new() };
    let (start, is_positive) = (whole[0], signed_area(&whole) > 0.0);
    for mut part in parts {
        if (signed_area(&part) > 0.0) != is_positive {
            part.reverse();
        }
        whole.extend([start].iter().chain(&part).chain(&part[..1]));
    }
    whole
}

/// The name of the key point at this position, from `names` if they reach that far.
pub(super) fn point_name(names: &[String], position: usize) -> String {
    names.get(position).map_or_else(|| format!("point_{position}"), |name| name.trim().to_owned())
}

/// The upright box around an ellipse with these radii, turned by `degrees`.
pub(super) fn around_ellipse(centre: (f32, f32), [across, down]: [f32; 2], degrees: f32) -> BoundingBox {
    let (sin, cos) = degrees.to_radians().sin_cos();
    BoundingBox::centred(centre, 2.0 * (across * cos).hypot(down * sin), 2.0 * (across * sin).hypot(down * cos))
}

/// A point or a line, which is an object though its box has no area. An empty outline marks it until it is fitted to its image.
pub(super) fn thin(object: Object) -> Object {
    Object { outline: Some(object.outline.unwrap_or_else(|| Outline::default().into())), ..object }
}
