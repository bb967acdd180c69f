//! CLEVR's camera. Image coordinates are in image widths, from the top left.

use ostend_scene::BoundingBox;

use super::vector::{Ray, UP, Vector, vector};
use crate::generate::Random;

const POSITION: Vector = vector(7.48, -6.51, 5.34);
const JITTER: f32 = 0.5;
const FOCAL_LENGTH: f32 = 35.0 / 32.0;
/// The image's height.
pub(super) const HEIGHT: f32 = 2.0 / 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    position: Vector,
    forward: Vector,
    right: Vector,
    down: Vector,
}

impl Camera {
    pub fn random(random: &mut Random) -> Self {
        let position = POSITION + Vector::jitter(JITTER, random);
        let forward = -position.unit();
        let right = forward.cross(UP).unit();
        Self { position, forward, right, down: forward.cross(right) }
    }

    pub fn ray(&self, x: f32, y: f32) -> Ray {
        let direction = self.forward * FOCAL_LENGTH + self.right * (x - 0.5) + self.down * (y - HEIGHT / 2.0);
        Ray { origin: self.position, direction: direction.unit() }
    }

    /// The box around the image of these balls of one radius.
    pub fn bounds(&self, centres: impl Iterator<Item = Vector>, radius: f32) -> BoundingBox {
        let corners = centres.flat_map(|centre| {
            let offset = centre - self.position;
            let (x, y, depth) = (offset.dot(self.right), offset.dot(self.down), offset.dot(self.forward));
            // The slope of a tangent from the camera to the ball.
            let tangent = move |across: f32, side: f32| {
                let squared = depth * depth - radius * radius;
                FOCAL_LENGTH * (across * depth + side * radius * (across * across + squared).sqrt()) / squared
            };
            [-1.0, 1.0].map(|side| (0.5 + tangent(x, side), HEIGHT / 2.0 + tangent(y, side)))
        });
        BoundingBox::around(corners).unwrap_or_default()
    }
}
