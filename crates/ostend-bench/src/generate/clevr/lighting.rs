//! The studio's lights, and how surfaces and the sensor answer to them. Every image draws its own.

use rand::Rng;

use super::vector::{Vector, smoothstep, vector};
use crate::generate::Random;

/// A lamp aimed near the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lamp {
    position: Vector,
    aim: Vector,
    /// The light at distance 1.
    power: Vector,
    /// The cosine of the angle at which the beam ends.
    cone: f32,
    /// The angle, in radians, that its shadows blur over.
    pub spread: f32,
    /// How bright its reflection in metal is, against the light that it casts.
    pub glint: f32,
}

/// A lamp before jitter: its position, colour, light at the origin, cone, spread and glint.
const LAMPS: [(Vector, Vector, f32, f32, f32, f32); 4] = [
    // A broad light far overhead, which alone reaches the back of the floor.
    (vector(116.0, -66.0, 258.0), Vector::splat(1.0), 0.12, -1.0, 0.45, 0.04),
    // Key, fill and back.
    (vector(6.45, -2.9, 4.26), vector(1.0, 0.93, 0.82), 0.115, 0.72, 0.045, 1.0),
    (vector(-4.67, -4.01, 3.01), vector(0.76, 0.82, 1.0), 0.065, 0.72, 0.05, 1.0),
    (vector(-1.17, 2.65, 5.82), Vector::splat(1.0), 0.065, 0.66, 0.07, 1.0),
];

impl Lamp {
    /// The direction from `point` to the lamp, and the light that arrives if nothing is in the way.
    #[inline]
    pub fn toward(&self, point: Vector) -> (Vector, Vector) {
        let offset = self.position - point;
        let inverse = 1.0 / offset.length();
        let direction = offset * inverse;
        let beam = smoothstep(self.cone, self.cone + 0.2, -direction.dot(self.aim));
        (direction, self.power * (beam * inverse * inverse))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Lighting {
    pub lamps: [Lamp; 4],
    /// Light from no lamp in particular.
    pub ambient: f32,
    pub floor: Vector,
    /// How much of the floor's light comes back up onto the solids.
    pub bounce: f32,
    /// How dark the sky that metal reflects is, against the far floor.
    pub sky: f32,
    /// How far reflections in metal scatter.
    pub roughness: f32,
    /// The exponent of a highlight on metal.
    pub polish: f32,
    /// The strength of the broad streaks that brushing leaves on metal.
    pub brushing: f32,
    /// The strength of rubber's sheen.
    pub sheen: f32,
    /// The sensor's noise, in levels of 255.
    pub grain: f32,
    /// The side of the square that a pixel averages over, in pixels.
    pub blur: f32,
}

impl Lighting {
    pub fn random(random: &mut Random) -> Self {
        let exposure = random.random_range(0.88..1.14);
        let lamps = LAMPS.map(|(usual, color, light, cone, spread, glint)| {
            let position = usual + Vector::jitter(usual.length().max(7.0) / 7.0, random);
            let power = color * (light * usual.dot(usual) * exposure * random.random_range(0.78..1.25));
            let aim = -(usual.unit() + Vector::jitter(0.05, random)).unit();
            Lamp { position, aim, power, cone, spread: spread * random.random_range(0.7..1.5), glint }
        });
        Self {
            lamps,
            ambient: exposure * random.random_range(0.015..0.03),
            floor: Vector::splat(random.random_range(0.9..1.05)) + Vector::jitter(0.012, random),
            bounce: random.random_range(0.7..1.1),
            sky: random.random_range(0.03..0.3),
            roughness: random.random_range(0.02..0.12),
            polish: random.random_range(80.0..260.0),
            brushing: random.random_range(0.4..1.6),
            sheen: random.random_range(0.02..0.12),
            grain: random.random_range(0.0..1.5f32).powi(2),
            blur: random.random_range(0.9..1.5),
        }
    }
}
