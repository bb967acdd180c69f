//! Points and directions in the image plane; y runs down.

use std::ops::{Add, Mul, Sub};

use ostend_scene::BoundingBox;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector at this angle.
    pub fn towards(angle: f64) -> Self {
        let (y, x) = angle.sin_cos();
        Self { x, y }
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` lies clockwise of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// This turned by the angle of a unit vector.
    pub fn turned(self, by: Self) -> Self {
        Self::new(self.x * by.x - self.y * by.y, self.x * by.y + self.y * by.x)
    }

    /// The outward unit normal of a clockwise outline that runs in this direction.
    pub fn outward(self) -> Self {
        Self::new(self.y, -self.x) * (1.0 / self.length().max(1e-9))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

pub fn mean(points: &[Point]) -> Point {
    points.iter().fold(Point::default(), |sum, &point| sum + point) * (1.0 / points.len() as f64)
}

pub fn bounds(points: &[Point]) -> BoundingBox {
    BoundingBox::around(points.iter().map(|point| (point.x as f32, point.y as f32))).unwrap_or_default()
}

/// Each corner of a closed outline with the next.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// At most `count` of the points, evenly spread.
pub fn thinned(points: &[Point], count: usize) -> Vec<Point> {
    points.iter().copied().step_by(points.len().div_ceil(count).max(1)).collect()
}
