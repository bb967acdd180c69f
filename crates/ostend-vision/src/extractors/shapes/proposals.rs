//! First guesses at the figure that a stretch of contour belongs to.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use ostend_base::sort_by;

use super::contour::Side;
use super::figure::{Figure, Form};
use super::fit;
use super::point::{self, Point};

/// Figures of each form around the points, the basic forms first, with polygons lined up with the longest side.
pub fn propose(points: &[Point], sides: &[Side], most_sides: usize) -> Vec<Figure> {
    let mut sides = sides.to_vec();
    sort_by(&mut sides, |a, b| b.length.total_cmp(&a.length));
    let angle = sides.first().map_or(0.0, |side| side.normal.angle());
    let rectangle = enclosing_box(Form::Rectangle, points, angle);

    let mut figures = vec![fit::circle(points), regular(3, points, angle)];
    figures.extend(squares(&rectangle));
    figures.push(rectangle);
    figures.extend(triangle(&sides));
    figures.push(enclosing_box(Form::Ellipse, points, principal_angle(points)));
    figures.extend((5..=most_sides).map(|count| regular(count, points, angle)));
    figures.retain(Figure::is_sound);
    figures
}

/// Figures that the points may be a small part of: an ellipse through them, and polygons that have one of the sides.
pub fn propose_hidden(points: &[Point], sides: &[Side]) -> Vec<Figure> {
    let mut sides = sides.to_vec();
    sort_by(&mut sides, |a, b| b.length.total_cmp(&a.length));
    let standing = |side: &Side, count: usize| {
        let apothem = side.length / 2.0 / (PI / count as f64).tan();
        Figure::centred(Form::Regular(count), side.middle - side.normal * apothem, apothem, side.normal.angle(), 0.0)
    };
    let polygons = sides.iter().take(2).flat_map(|side| (3..=6).map(move |count| standing(side, count)));
    polygons.chain([fit::ellipse(points)]).filter(Figure::is_sound).collect()
}

/// How far the points reach in a direction.
fn reach(points: &[Point], direction: Point) -> f64 {
    points.iter().map(|&point| direction.dot(point)).fold(f64::MIN, f64::max)
}

fn regular(count: usize, points: &[Point], angle: f64) -> Figure {
    let (mut centre, mut apothem) = (Point::default(), 0.0);
    for normal in (0..count).map(|side| Point::towards(angle + TAU * side as f64 / count as f64)) {
        let share = reach(points, normal) / count as f64;
        centre = centre + normal * (2.0 * share);
        apothem += share;
    }
    Figure::centred(Form::Regular(count), centre, apothem, angle, 0.0)
}

fn enclosing_box(form: Form, points: &[Point], angle: f64) -> Figure {
    let [(along, half_width), (across, half_height)] = [angle, angle + FRAC_PI_2].map(|angle| {
        let axis = Point::towards(angle);
        let (forward, back) = (reach(points, axis), reach(points, axis * -1.0));
        (axis * ((forward - back) / 2.0), (forward + back) / 2.0)
    });
    Figure::centred(form, along + across, half_width, angle, half_height)
}

/// The squares that share three sides with a rectangle: it may be part of one, or run on into a second.
fn squares(rectangle: &Figure) -> Vec<Figure> {
    let [x, y, half_width, angle, half_height, _] = rectangle.parameters;
    let square = |half: f64, shift: Point| {
        Figure::centred(Form::Regular(4), Point::new(x, y) + shift.turned(Point::towards(angle)), half, angle, 0.0)
    };
    let excess = half_width - half_height;
    if excess.abs() < 0.7 {
        return vec![square(half_width - excess / 2.0, Point::default())];
    }
    let pair = |shift: f64| [square(half_width, Point::new(0.0, shift)), square(half_height, Point::new(shift, 0.0))];
    [excess, -excess].into_iter().flat_map(pair).collect()
}

/// The triangle of the three longest sides that face different ways, if they close.
fn triangle(longest_first: &[Side]) -> Option<Figure> {
    let mut chosen: Vec<Side> = Vec::new();
    for &side in longest_first {
        if chosen.len() < 3 && chosen.iter().all(|other| other.normal.dot(side.normal) < 0.9) {
            chosen.push(side);
        }
    }
    sort_by(&mut chosen, |a, b| a.normal.angle().total_cmp(&b.normal.angle()));
    let corners = point::edges(&chosen).map(|(a, b)| {
        let (turn, along) = (a.normal.cross(b.normal), Point::new(-a.normal.y, a.normal.x));
        (turn > 0.1).then(|| a.middle + along * (b.normal.dot(b.middle - a.middle) / turn))
    });
    corners.collect::<Option<Vec<Point>>>()?.try_into().ok().map(Figure::triangle)
}

/// The direction in which the points spread most.
fn principal_angle(points: &[Point]) -> f64 {
    let mean = point::mean(points);
    points.iter().fold(Point::default(), |sum, &point| sum + (point - mean).turned(point - mean)).angle() / 2.0
}
