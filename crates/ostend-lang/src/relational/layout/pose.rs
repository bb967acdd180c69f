//! Points of the plane, and the shifts, scalings and turns that move them.

/// Across and down.
pub type Point = [f32; 2];

/// Where a layout lies in an image: a similarity, with no mirroring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The scale times the cosine of the turn, and times its sine.
    turn: [f32; 2],
    shift: Point,
}

impl Pose {
    /// The pose that takes the first of each pair nearest to the second, by least squares. If the firsts are all one point,
    /// it only shifts.
    pub fn fitting(pairs: &[(Point, Point)]) -> Option<Self> {
        let (from, to) = (mean(pairs.iter().map(|it| it.0))?, mean(pairs.iter().map(|it| it.1))?);
        let (mut along, mut around, mut spread) = (0.0, 0.0, 0.0);
        for (a, b) in pairs {
            let (a, b) = ([a[0] - from[0], a[1] - from[1]], [b[0] - to[0], b[1] - to[1]]);
            along += a[0] * b[0] + a[1] * b[1];
            around += a[0] * b[1] - a[1] * b[0];
            spread += a[0] * a[0] + a[1] * a[1];
        }
        let turn = if spread > 0.0 { [along / spread, around / spread] } else { [1.0, 0.0] };
        let turned = Self { turn, shift: [0.0; 2] }.place(from);
        Some(Self { turn, shift: [to[0] - turned[0], to[1] - turned[1]] }).filter(|it| it.scale().is_normal())
    }

    /// Where a point of the layout lies in the image.
    #[inline]
    pub fn place(&self, [x, y]: Point) -> Point {
        let ([cos, sin], [across, down]) = (self.turn, self.shift);
        [cos * x - sin * y + across, sin * x + cos * y + down]
    }

    /// Where a point of the image lies in the layout.
    pub fn unplace(&self, [x, y]: Point) -> Point {
        let ([cos, sin], x, y, squared) = (self.turn, x - self.shift[0], y - self.shift[1], self.scale().powi(2));
        [(cos * x + sin * y) / squared, (cos * y - sin * x) / squared]
    }

    /// The pixels in a unit of the layout.
    #[inline]
    pub fn scale(&self) -> f32 {
        squared_distance(self.turn, [0.0; 2]).sqrt()
    }
}

#[inline]
pub(super) fn squared_distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}

pub(super) fn mean(points: impl Iterator<Item = Point>) -> Option<Point> {
    let (sum, count) = points.fold(([0.0; 2], 0.0), |(sum, count), it| ([sum[0] + it[0], sum[1] + it[1]], count + 1.0));
    (count > 0.0).then(|| sum.map(|it| it / count))
}
