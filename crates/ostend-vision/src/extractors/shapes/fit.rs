//! Least-squares fitting of figures to points.

use super::figure::{Figure, Form};
use super::point::{self, Point};

/// Moves a figure's edge towards the points, by damped Gauss-Newton steps.
pub fn refine(mut figure: Figure, points: &[Point], steps: usize) -> Figure {
    const NUDGE: f64 = 1e-5;
    let count = figure.form.parameter_count();
    for _ in 0..steps {
        let edge = figure.edge();
        let nudged = (0..count).map(|parameter| {
            let mut other = figure;
            other.parameters[parameter] += NUDGE;
            other.edge()
        });
        let nudged: Vec<_> = nudged.collect();
        let mut system = System::new(count);
        for &point in points {
            let distance = edge.distance(point);
            let mut slopes = [0.0; 6];
            slopes.iter_mut().zip(&nudged).for_each(|(slope, edge)| *slope = (edge.distance(point) - distance) / NUDGE);
            system.add(slopes, -distance);
        }
        let step = system.solve(1e-3);
        let mut moved = figure;
        moved.parameters.iter_mut().zip(step).for_each(|(parameter, change)| *parameter += change);
        if !moved.is_sound() {
            break;
        }
        figure = moved;
        if step.iter().all(|change| change.abs() < 0.02) {
            break;
        }
    }
    figure
}

/// The root mean square of the points' distances from a figure's edge.
pub fn error(figure: &Figure, points: &[Point]) -> f64 {
    let edge = figure.edge();
    (points.iter().map(|&point| edge.distance(point).powi(2)).sum::<f64>() / points.len() as f64).sqrt()
}

/// The circle through the points (Kåsa's linear fit).
pub fn circle(points: &[Point]) -> Figure {
    let mean = point::mean(points);
    let mut system = System::new(3);
    for offset in points.iter().map(|&point| point - mean) {
        system.add([2.0 * offset.x, 2.0 * offset.y, 1.0, 0.0, 0.0, 0.0], offset.dot(offset));
    }
    let [x, y, rest, ..] = system.solve(0.0);
    Figure::centred(Form::Circle, mean + Point::new(x, y), (rest + x * x + y * y).sqrt(), 0.0, 0.0)
}

/// The conic through the points whose square terms add up to 2; it is not sound unless it is an ellipse.
pub fn ellipse(points: &[Point]) -> Figure {
    let mean = point::mean(points);
    let mut system = System::new(5);
    for Point { x, y } in points.iter().map(|&point| point - mean) {
        system.add([y * y - x * x, -2.0 * x * y, 2.0 * x, 2.0 * y, 1.0, 0.0], x * x + y * y);
    }
    // (1 + a) x² + 2b xy + (1 - a) y² = 2c x + 2d y + e
    let [a, b, c, d, e, _] = system.solve(0.0);
    let skew = Point::new(a, b);
    let centre = Point::new((1.0 - a) * c - b * d, (1.0 + a) * d - b * c) * (1.0 / (1.0 - skew.dot(skew)));
    let level = e + centre.dot(Point::new(c, d));
    let [short, long] = [1.0, -1.0].map(|sign| (level / (1.0 + sign * skew.length())).sqrt());
    Figure::centred(Form::Ellipse, mean + centre, short, skew.angle() / 2.0, long)
}

/// Normal equations in up to six unknowns; the last column is the right-hand side.
struct System {
    rows: [[f64; 7]; 6],
    count: usize,
}

impl System {
    fn new(count: usize) -> Self {
        Self { rows: [[0.0; 7]; 6], count }
    }

    fn add(&mut self, [a, b, c, d, e, f]: [f64; 6], target: f64) {
        let equation = [a, b, c, d, e, f, target];
        for (row, factor) in self.rows.iter_mut().zip(equation).take(self.count) {
            row.iter_mut().zip(equation).for_each(|(sum, term)| *sum += factor * term);
        }
    }

    /// Damping leaves alone what the points do not determine, such as a hidden side.
    fn solve(mut self, damping: f64) -> [f64; 6] {
        for (position, row) in self.rows.iter_mut().enumerate() {
            row[position] += damping * (row[position] + 10.0) + 1e-9;
        }
        for position in 0..self.count {
            let pivot = self.rows[position];
            for (_, row) in self.rows.iter_mut().enumerate().filter(|&(other, _)| other != position) {
                let factor = row[position] / pivot[position];
                row.iter_mut().zip(pivot).for_each(|(term, above)| *term -= factor * above);
            }
        }
        std::array::from_fn(|position| self.rows[position][6] / self.rows[position][position])
    }
}
