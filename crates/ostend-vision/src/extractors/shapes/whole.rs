//! Naming a contour that is all of one object.

use std::f64::consts::TAU;

use super::contour::Contour;
use super::figure::{Figure, Form, MAX_SIDES, Shape};
use super::fit;
use super::point;
use super::proposals::propose;

/// The figure that a contour follows all the way round.
pub fn figure(contour: &Contour) -> Option<Figure> {
    let (figure, _) = best_fit(contour)?;
    let (edge, tolerance) = (figure.edge(), contour.tolerance());
    let distances: Vec<f64> = contour.points.iter().map(|&point| edge.distance(point).abs()).collect();
    let astray = distances.iter().filter(|&&distance| distance > tolerance).count();
    let follows = 20 * astray <= distances.len() && distances.iter().all(|&distance| distance < 2.5 * tolerance);
    // Against another region, a rectangle may be what shows of a square, and a triangle of one cut across.
    (follows && (figure.form.is_basic() || contour.stands_free())).then_some(figure)
}

/// The figure that a contour resembles, such as a square with round corners.
pub fn rough_figure(contour: &Contour) -> Option<Figure> {
    best_fit(contour).filter(|&(_, error)| error < 0.35 + 0.035 * contour.radius()).map(|(figure, _)| figure)
}

fn best_fit(contour: &Contour) -> Option<(Figure, f64)> {
    let points = point::thinned(&contour.points, 96);
    let radius = contour.radius();
    let mut best: Option<(Figure, f64, f64)> = None;
    for guess in propose(&points, &contour.closed_run().sides, MAX_SIDES) {
        if fit::error(&guess, &points) > 1.5 + 0.15 * radius {
            continue;
        }
        let figure = fit::refine(guess, &points, 6);
        let error = fit::error(&figure, &points);
        // Any form fits a small blurred shape, so a rarer one must fit clearly better.
        let handicap = match figure.form {
            form if form.is_basic() => 1.0,
            Form::Regular(7..) => 1.7,
            _ => 1.3,
        };
        let cost = (error + 0.12) * handicap;
        if best.is_none_or(|(_, _, least)| cost < least) {
            best = Some((figure, error, cost));
        }
        if figure.form.is_basic() && error < 0.008 * radius.min(40.0) {
            break;
        }
    }
    best.map(|(figure, error, _)| (figure, error))
}

/// A star or a cross, which looks the same after part of a turn and so is no chance overlap of other shapes.
pub fn symmetric_shape(contour: &Contour) -> Option<Shape> {
    const RAYS: usize = 120;
    let centre = point::mean(&contour.points);
    let mut reaches = [0.0_f64; RAYS];
    for offset in point::edges(&contour.points)
        .flat_map(|(a, b)| (0..4).map(move |i| a + (b - a) * (f64::from(i) / 4.0) - centre))
    {
        let ray = (offset.angle().rem_euclid(TAU) / TAU * RAYS as f64) as usize % RAYS;
        reaches[ray] = reaches[ray].max(offset.length());
    }
    let mean = reaches.iter().sum::<f64>() / RAYS as f64;
    let spread = reaches.iter().map(|reach| (reach - mean).abs()).sum::<f64>();
    let repeats = |times: usize| {
        (0..RAYS).map(|ray| (reaches[ray] - reaches[(ray + RAYS / times) % RAYS]).abs()).sum::<f64>() < 0.4 * spread
    };
    if spread < 0.1 * mean * RAYS as f64 {
        None
    } else if [5, 6, 8].into_iter().any(repeats) {
        Some(Shape::Star)
    } else {
        (repeats(4) && contour.runs().len() >= 4).then_some(Shape::Polygon)
    }
}
