//! What an object's key points say. None of it depends on where the figure is, or on how large.

use super::row::{Family, Place, Row, Source, Values};

const POSE: Family = Family::new("pose", 3.0);
const OF_SIZE: &str = " of the figure's size";

pub(super) fn rows() -> Vec<Row> {
    vec![
        row("angle", 3, Values::Number, |it, _| between(step(it, 1, 0), step(it, 1, 2)))
            .said("{a}–{b}–{c} angle")
            .in_units("°")
            .salient(4.0)
            .means("at `b`, between the lines to `a` and to `c`, from 0 to 180 degrees"),
        row("tilt", 2, Values::Number, |it, _| between(step(it, 0, 1), (0.0, -1.0)))
            .said("{a}–{b} tilt from straight up")
            .in_units("°")
            .salient(4.0)
            .means("of the line from `a` to `b`: 0 degrees straight up, 90 to either side, 180 straight down"),
        row("span", 2, Values::Number, |it, size| step(it, 0, 1).0.hypot(step(it, 0, 1).1) / size)
            .said("{a}–{b} distance")
            .in_units(OF_SIZE)
            .means("the distance from `a` to `b`, as a share of the longer side of the box of `x`"),
        row("rise", 2, Values::Number, |it, size| step(it, 0, 1).1 / size)
            .said("height of the {a} over the {b}")
            .in_units(OF_SIZE)
            .salient(0.5)
            .means("how far `a` is above `b`, likewise; negative if it is below"),
        row("spread", 2, Values::Number, |it, size| step(it, 0, 1).0.abs() / size)
            .said("sideways {a}–{b} distance")
            .in_units(OF_SIZE)
            .salient(0.5)
            .means("how far `a` is to either side of `b`, likewise"),
        row("point_above", 2, Values::Truth, |it, _| (step(it, 0, 1).1 > 0.0).into())
            .said("have the {a} above the {b}")
            .means("`a` is higher than `b`"),
        row("point_left_of", 2, Values::Truth, |it, _| (step(it, 0, 1).0 > 0.0).into())
            .said("have the {a} left of the {b}")
            .salient(0.25)
            .means("`a` is further left in the image than `b`"),
        row("has_point", 1, Values::Truth, |it, _| it[0].is_some().into())
            .said("have the key point {a}")
            .salient(0.25)
            .means("`a` was labelled, or found"),
    ]
}

fn row(name: &str, points: usize, values: Values, compute: fn(&[Option<Place>], f32) -> f32) -> Row {
    Row::new(name, 1, values, POSE, Source::Points(points, compute))
}

/// From one of the points to another; missing if either is.
fn step(points: &[Option<Place>], from: usize, to: usize) -> Place {
    points[from].zip(points[to]).map_or((f32::NAN, f32::NAN), |(from, to)| (to.0 - from.0, to.1 - from.1))
}

/// In degrees; missing if either step has no length.
fn between(a: Place, b: Place) -> f32 {
    let (cross, dot) = (a.0 * b.1 - a.1 * b.0, a.0 * b.0 + a.1 * b.1);
    if cross == 0.0 && dot == 0.0 { f32::NAN } else { cross.abs().atan2(dot).to_degrees() }
}
