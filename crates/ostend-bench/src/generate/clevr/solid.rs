//! Cubes, spheres and cylinders, each a convex core grown by a radius, which rounds its edges.

use std::f32::consts::TAU;

use super::vector::{Ray, UP, Vector, smoothstep, vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Cube,
    Sphere,
    Cylinder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Solid {
    pub shape: Shape,
    pub centre: Vector,
    /// The radius of the rounding.
    pub bevel: f32,
    /// The radius of a ball that holds the solid.
    pub reach: f32,
    /// Half the core's side.
    core: f32,
    /// The sine and cosine of the turn about the vertical.
    turn: (f32, f32),
}

impl Solid {
    /// A solid that stands on the floor at (x, y), `half` as high as its centre. `rounding` is a share of `half`.
    pub fn new(shape: Shape, (x, y): (f32, f32), half: f32, angle: f32, rounding: f32) -> Self {
        let (bevel, diagonal) = match shape {
            Shape::Cube => (half * rounding, 3f32.sqrt()),
            Shape::Sphere => (half, 0.0),
            Shape::Cylinder => (half * rounding / 2.0, 2f32.sqrt()),
        };
        let core = half - bevel;
        Self { shape, centre: vector(x, y, half), bevel, reach: core * diagonal + bevel, core, turn: angle.sin_cos() }
    }

    fn turned(&self, Vector { x, y, z }: Vector, sense: f32) -> Vector {
        let (sin, cos) = (self.turn.0 * sense, self.turn.1);
        vector(x * cos - y * sin, x * sin + y * cos, z)
    }

    /// The points whose balls of radius `bevel` span the solid's outline.
    pub fn extremes(&self) -> impl Iterator<Item = Vector> {
        let (steps, radius) = match self.shape {
            Shape::Cube => (4, self.core * 2f32.sqrt()),
            Shape::Sphere => (1, 0.0),
            Shape::Cylinder => (20, self.core),
        };
        (0..steps).flat_map(move |step| {
            let (sin, cos) = (TAU * (step as f32 + 0.5) / steps as f32).sin_cos();
            [-self.core, self.core].map(|z| self.centre + self.turned(vector(radius * cos, radius * sin, z), 1.0))
        })
    }

    /// The way from the core's nearest point to `point`, and the signed distance from the surface.
    #[inline]
    fn offset(&self, point: Vector) -> (Vector, f32) {
        let local = point - self.centre;
        let beyond = |along: f32| along - along.max(-self.core).min(self.core);
        let (offset, inside) = match self.shape {
            Shape::Sphere => (local, 0.0),
            Shape::Cube => {
                let Vector { x, y, z } = self.turned(local, -1.0);
                (self.turned(vector(beyond(x), beyond(y), beyond(z)), 1.0), x.abs().max(y.abs()).max(z.abs()))
            }
            Shape::Cylinder => {
                let radial = (local.x * local.x + local.y * local.y).sqrt();
                let share = beyond(radial) / radial.max(1e-6);
                (vector(local.x * share, local.y * share, beyond(local.z)), radial.max(local.z.abs()))
            }
        };
        (offset, offset.length() + (inside - self.core).min(0.0) - self.bevel)
    }

    /// How far along `ray` the surface is, and its normal there.
    #[inline]
    pub fn hit(&self, ray: &Ray) -> Option<(f32, Vector)> {
        let to_centre = self.centre - ray.origin;
        let along = to_centre.dot(ray.direction);
        let half_chord_squared = self.reach * self.reach - to_centre.dot(to_centre) + along * along;
        if half_chord_squared < 0.0 || along < -self.reach {
            return None;
        }
        // Distance to a convex solid is convex along a ray, so Newton's steps never pass the surface.
        let mut distance = (along - half_chord_squared.sqrt()).max(0.0);
        for _ in 0..12 {
            let (offset, gap) = self.offset(ray.at(distance));
            let normal = offset.unit();
            if gap < 1e-3 {
                return Some((distance, normal));
            }
            let approach = -normal.dot(ray.direction);
            distance += gap / approach;
            if approach <= 0.0 || distance > along + self.reach {
                break;
            }
        }
        None
    }

    /// The share of a light that shows past the solid, for a light that subtends `spread` radians about `ray`.
    #[inline]
    pub fn light_past(&self, ray: &Ray, spread: f32) -> f32 {
        let to_centre = self.centre - ray.origin;
        let mut along = to_centre.dot(ray.direction);
        let clearance = self.reach + spread * (along + self.reach);
        if along < -self.reach || to_centre.dot(to_centre) - along * along > clearance * clearance {
            return 1.0;
        }
        let mut least = f32::MAX;
        for _ in 0..3 {
            along = along.max(0.02);
            let (offset, gap) = self.offset(ray.at(along));
            least = least.min(gap / along);
            along -= offset.dot(ray.direction) * 1.5;
        }
        smoothstep(-spread, spread, least)
    }

    /// Roughly the share of the sky above the floor at `point` that the solid leaves open.
    #[inline]
    pub fn sky_past(&self, point: Vector) -> f32 {
        let offset = self.centre - point;
        let squared = offset.dot(offset);
        let radius = (self.reach + self.centre.z) / 2.0;
        1.0 - (radius * radius * offset.dot(UP) / (squared * squared.sqrt())).min(1.0)
    }
}
