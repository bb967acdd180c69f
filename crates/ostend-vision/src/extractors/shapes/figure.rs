//! The ideal convex figures that contours are compared with.

use std::f64::consts::{PI, TAU};

use super::point::{self, Point};

/// The most sides that a regular polygon has before it counts as a circle.
pub const MAX_SIDES: usize = 8;

/// What users call each [`Shape`].
pub const SHAPES: [&str; 9] =
    ["circle", "square", "triangle", "rectangle", "ellipse", "pentagon", "hexagon", "star", "polygon"];

/// In the order of [`SHAPES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Rectangle,
    Ellipse,
    Pentagon,
    Hexagon,
    Star,
    Polygon,
}

/// A family of figures, and the meaning of its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// x, y, radius.
    Circle,
    /// With this many sides: x, y, the distance to a side, the angle of its normal.
    Regular(usize),
    /// x, y, half the width, angle, half the height.
    Rectangle,
    /// As for a rectangle.
    Ellipse,
    /// x and y of three corners, clockwise.
    Triangle,
}

impl Form {
    pub fn parameter_count(self) -> usize {
        match self {
            Self::Circle => 3,
            Self::Regular(_) => 4,
            Self::Rectangle | Self::Ellipse => 5,
            Self::Triangle => 6,
        }
    }

    /// Circles, squares and equilateral triangles are assumed where the evidence allows others too.
    pub fn is_basic(self) -> bool {
        matches!(self, Self::Circle | Self::Regular(3 | 4))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub form: Form,
    pub parameters: [f64; 6],
}

/// A figure's edge, made ready to measure distances from.
pub enum Edge {
    Circle {
        centre: Point,
        radius: f64,
    },
    Ellipse {
        centre: Point,
        axis: Point,
        radii: (f64, f64),
    },
    /// Each side's outward normal and its distance from the origin.
    Polygon {
        sides: [(Point, f64); MAX_SIDES],
        count: usize,
    },
}

impl Edge {
    /// How far outside the figure a point is; negative inside. Exact near the edge, away from corners.
    #[inline]
    pub fn distance(&self, point: Point) -> f64 {
        match *self {
            Self::Circle { centre, radius } => (point - centre).length() - radius,
            Self::Ellipse { centre, axis, radii: (a, b) } => {
                let scaled = Point::new(axis.dot(point - centre) / a, axis.cross(point - centre) / b);
                let (level, slope) = (scaled.length(), Point::new(scaled.x / a, scaled.y / b).length());
                if slope > 0.0 { level * (level - 1.0) / slope } else { -a.min(b) }
            }
            Self::Polygon { ref sides, count } => {
                sides[..count].iter().fold(f64::MIN, |most, (normal, offset)| most.max(normal.dot(point) - offset))
            }
        }
    }
}

impl Figure {
    pub fn centred(form: Form, centre: Point, half_width: f64, angle: f64, half_height: f64) -> Self {
        Self { form, parameters: [centre.x, centre.y, half_width, angle, half_height, 0.0] }
    }

    pub fn triangle([a, b, c]: [Point; 3]) -> Self {
        Self { form: Form::Triangle, parameters: [a.x, a.y, b.x, b.y, c.x, c.y] }
    }

    pub fn edge(&self) -> Edge {
        let [x, y, a, angle, b, _] = self.parameters;
        let centre = Point::new(x, y);
        match self.form {
            Form::Circle => Edge::Circle { centre, radius: a },
            Form::Ellipse => Edge::Ellipse { centre, axis: Point::towards(angle), radii: (a, b) },
            _ => {
                let (corners, mut sides) = (self.outline(), [(Point::default(), 0.0); MAX_SIDES]);
                for (side, (from, to)) in sides.iter_mut().zip(point::edges(&corners)) {
                    let normal = (to - from).outward();
                    *side = (normal, normal.dot(from));
                }
                Edge::Polygon { sides, count: corners.len() }
            }
        }
    }

    /// The corners, clockwise; many for a curve.
    pub fn outline(&self) -> Vec<Point> {
        let [x, y, a, angle, b, last] = self.parameters;
        let axis = Point::towards(angle);
        let place = |point: Point| Point::new(x, y) + point.turned(axis);
        let ring = |count: usize, first: Point, (a, b): (f64, f64)| {
            let step = Point::towards(TAU / count as f64);
            let units = std::iter::successors(Some(first), |unit| Some(unit.turned(step)));
            units.take(count).map(|unit| place(Point::new(unit.x * a, unit.y * b))).collect()
        };
        match self.form {
            Form::Circle => ring(64, Point::new(1.0, 0.0), (a, a)),
            Form::Ellipse => ring(64, Point::new(1.0, 0.0), (a, b)),
            Form::Regular(sides) => {
                let corner = Point::towards(PI / sides as f64);
                ring(sides, corner, (a / corner.x, a / corner.x))
            }
            Form::Rectangle => [(a, b), (-a, b), (-a, -b), (a, -b)].map(|(x, y)| place(Point::new(x, y))).to_vec(),
            Form::Triangle => vec![Point::new(x, y), Point::new(a, angle), Point::new(b, last)],
        }
    }

    pub fn area(&self) -> f64 {
        point::edges(&self.outline()).map(|(from, to)| from.cross(to)).sum::<f64>() / 2.0
    }

    /// Whether fitting has left it the right way out, with some extent.
    pub fn is_sound(&self) -> bool {
        self.parameters.iter().all(|parameter| parameter.is_finite())
            && (self.form == Form::Triangle || self.parameters[2] > 0.5)
            && self.area() > 2.0
    }

    pub fn shape(&self) -> Shape {
        let [_, _, a, _, b, _] = self.parameters;
        // Whether a rectangle or an ellipse is visibly no square or circle.
        let is_elongated = a.max(b) > 1.1 * a.min(b) + 0.5;
        match self.form {
            Form::Ellipse if is_elongated => Shape::Ellipse,
            Form::Circle | Form::Ellipse => Shape::Circle,
            Form::Rectangle if is_elongated => Shape::Rectangle,
            Form::Rectangle | Form::Regular(4) => Shape::Square,
            Form::Triangle | Form::Regular(3) => Shape::Triangle,
            Form::Regular(5) => Shape::Pentagon,
            Form::Regular(6) => Shape::Hexagon,
            Form::Regular(_) => Shape::Polygon,
        }
    }
}
