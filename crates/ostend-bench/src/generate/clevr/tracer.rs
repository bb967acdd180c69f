//! The ray tracer. Shadows and bounced light are worked out from distances, not sampled, so few rays leave no noise.

use std::sync::LazyLock;

use image::RgbImage;
use rand::{Rng, RngCore, SeedableRng};
use rayon::prelude::*;

use super::layout::Layout;
use super::lighting::{Lamp, Lighting};
use super::vector::{Ray, UP, Vector, smoothstep, vector};
use crate::generate::Random;

/// Where a pixel that may hold an edge is sampled, from its centre: no two in one row or column.
const SAMPLES: [(f32, f32); 5] = [(0.0, 0.0), (-0.4, -0.2), (0.2, -0.4), (0.4, 0.2), (-0.2, 0.4)];
const REFLECTIONS: u8 = 2;
/// Beyond this the floor is lit evenly and curves up into the backdrop.
const HORIZON: f32 = 40.0;

/// sRGB levels, for linear light in 4,096 steps.
static LEVELS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let encode =
        |linear: f32| if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (0..4096).map(|step| 255.0 * encode(step as f32 / 4095.0)).collect()
});

/// Draws a layout in light of its own. Rows are shared among threads.
pub fn render(layout: &Layout, width: u32, height: u32, random: &mut Random) -> RgbImage {
    let tracer = Tracer { layout, lighting: Lighting::random(random) };
    let seed = random.next_u64();
    let mut image = RgbImage::new(width, height);
    let pixel = 1.0 / width as f32;
    image.par_chunks_mut(3 * width.max(1) as usize).enumerate().with_min_len(16).for_each(|(row, channels)| {
        let mut random = Random::seed_from_u64(seed.wrapping_add(row as u64));
        for (column, channels) in channels.chunks_exact_mut(3).enumerate() {
            let light = tracer.pixel((column as f32 + 0.5) * pixel, (row as f32 + 0.5) * pixel, pixel, &mut random);
            let grain = tracer.lighting.grain * (random.random::<f32>() - random.random::<f32>());
            for (channel, linear) in channels.iter_mut().zip([light.x, light.y, light.z]) {
                *channel = (LEVELS[((linear * 4095.0) as usize).min(4095)] + grain + 0.5) as u8;
            }
        }
    });
    image
}

struct Tracer<'a> {
    layout: &'a Layout,
    lighting: Lighting,
}

/// Where a ray met a solid.
struct Hit {
    solid: usize,
    point: Vector,
    normal: Vector,
}

impl Tracer<'_> {
    fn pixel(&self, x: f32, y: f32, size: f32, random: &mut Random) -> Vector {
        let Layout { camera, outlines, .. } = self.layout;
        let mut near = outlines.iter();
        if !near.any(|outline| {
            x > outline.x0 - size && x < outline.x1 + size && y > outline.y0 - size && y < outline.y1 + size
        }) {
            return self.surroundings(&camera.ray(x, y));
        }
        let mut sum = Vector::default();
        // The floor and rubber change slowly, so one shading serves every sample that faces the same way.
        let mut floor = None;
        let mut rubber: Option<(usize, Vector, Vector)> = None;
        for (across, down) in SAMPLES {
            let ray = camera.ray(x + across * size * self.lighting.blur, y + down * size * self.lighting.blur);
            sum += match (self.nearest(&ray, None), rubber) {
                (None, _) => *floor.get_or_insert_with(|| self.surroundings(&ray)),
                (Some(hit), Some((solid, normal, light))) if solid == hit.solid && normal.dot(hit.normal) > 0.99 => {
                    light
                }
                (Some(hit), _) => {
                    let light = self.surface(&ray, &hit, REFLECTIONS, random);
                    if !self.layout.looks[hit.solid].is_metal() {
                        rubber = Some((hit.solid, hit.normal, light));
                    }
                    light
                }
            };
        }
        sum * (1.0 / SAMPLES.len() as f32)
    }

    fn nearest(&self, ray: &Ray, leaving: Option<usize>) -> Option<Hit> {
        let solids = self.layout.solids.iter().enumerate().filter(|&(index, _)| Some(index) != leaving);
        let hits = solids.filter_map(|(index, solid)| Some((index, solid.hit(ray)?)));
        let (solid, (distance, normal)) = hits.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        Some(Hit { solid, point: ray.at(distance), normal })
    }

    /// The direction to a lamp and the light from it that reaches a surface, shadows included.
    #[inline]
    fn arriving(&self, lamp: &Lamp, point: Vector, normal: Vector, on: Option<usize>) -> Option<(Vector, Vector)> {
        let (direction, light) = lamp.toward(point);
        if light.x == 0.0 || direction.dot(normal) <= -lamp.spread {
            return None;
        }
        let ray = Ray { origin: point, direction };
        let solids = self.layout.solids.iter().enumerate().filter(|&(index, _)| Some(index) != on);
        Some((direction, light * solids.map(|(_, solid)| solid.light_past(&ray, lamp.spread)).product::<f32>()))
    }

    /// What a ray that meets no solid sees: the floor, or above it the backdrop fading into the dark.
    fn surroundings(&self, ray: &Ray) -> Vector {
        let Lighting { lamps, ambient, floor, sky, .. } = &self.lighting;
        let distance = -ray.origin.z / ray.direction.z;
        if !(0.0..HORIZON).contains(&distance) {
            let (direction, light) = lamps[0].toward(Vector::default());
            // The backdrop stands on the side away from the camera.
            let backdrop = smoothstep(-0.3, 0.4, ray.direction.y - ray.direction.x);
            let height = smoothstep(-0.02, 0.1 + 0.55 * backdrop, ray.direction.z);
            return *floor * (light * direction.z + Vector::splat(*ambient)) * (1.0 - (1.0 - sky) * height);
        }
        let point = ray.at(distance);
        let open: f32 = self.layout.solids.iter().map(|solid| solid.sky_past(point)).product();
        let mut light = Vector::splat(ambient * open);
        for (index, lamp) in lamps.iter().enumerate() {
            if let Some((direction, arriving)) = self.arriving(lamp, point, UP, None) {
                // The broad light is so large that it wraps round a solid.
                let wrapped = if index == 0 { (arriving + lamp.toward(point).1 * open) * 0.5 } else { arriving };
                light += wrapped * direction.z;
            }
        }
        *floor * light
    }

    fn surface(&self, ray: &Ray, hit: &Hit, reflections: u8, random: &mut Random) -> Vector {
        let look = self.layout.looks[hit.solid];
        if look.is_metal() {
            look.color() * self.metal(ray, hit, reflections, random)
        } else {
            self.rubber(ray, hit, look.color())
        }
    }

    fn rubber(&self, ray: &Ray, &Hit { solid, point, normal }: &Hit, color: Vector) -> Vector {
        let Lighting { lamps, ambient, floor, bounce, sheen, .. } = &self.lighting;
        let mut diffuse = Vector::splat(*ambient);
        let mut gloss = Vector::default();
        let mut on_floor = Vector::default();
        let below = vector(point.x + normal.x, point.y + normal.y, 0.0);
        for lamp in lamps {
            let (direction, light) = lamp.toward(below);
            on_floor += light * direction.z;
            if let Some((direction, light)) = self.arriving(lamp, point, normal, Some(solid)) {
                let facing = direction.dot(normal);
                // A large lamp lights a little past the edge of its half.
                let wrapped = (facing + lamp.spread).powi(2) / (4.0 * lamp.spread);
                diffuse += light * if facing > lamp.spread { facing } else { wrapped };
                gloss += light * (facing.max(0.0) * (direction - ray.direction).unit().dot(normal).max(0.0).powi(12));
            }
        }
        let shaded = 1.0 - 0.6 * smoothstep(0.0, 1.0, -normal.z) - 0.15 * smoothstep(0.5, 0.0, point.z);
        diffuse += *floor * on_floor * (bounce * shaded * (1.0 - normal.z) / 2.0);
        let grazing = (1.0 + ray.direction.dot(normal)).powi(3);
        color * diffuse * (1.0 - sheen) + gloss * (2.0 * sheen) + diffuse * (sheen * (0.25 + grazing))
    }

    fn metal(&self, ray: &Ray, &Hit { solid, point, normal }: &Hit, reflections: u8, random: &mut Random) -> Vector {
        let Lighting { lamps, roughness, polish, brushing, ambient, .. } = &self.lighting;
        let mirrored = ray.direction - normal * (2.0 * ray.direction.dot(normal));
        let reflected = Ray { origin: point, direction: (mirrored + Vector::jitter(*roughness, random)).unit() };
        let mut light = match self.nearest(&reflected, Some(solid)) {
            Some(hit) if reflections > 0 => self.surface(&reflected, &hit, reflections - 1, random),
            Some(_) => Vector::splat(*ambient),
            None => self.surroundings(&reflected),
        };
        // The metal is brushed in circles about its upright axis, which draws each highlight out across them.
        let along = UP.cross(point - self.layout.solids[solid].centre);
        let along = (along - normal * along.dot(normal)).unit();
        for lamp in lamps {
            if let Some((direction, arriving)) = self.arriving(lamp, point, normal, Some(solid)) {
                let halfway = (direction - ray.direction).unit();
                let off_peak = 1.0 - halfway.dot(normal).powi(2);
                let spot = 0.1 * polish * (-polish * off_peak).exp();
                let streak = 1.6 * brushing * (-7.0 * off_peak - 40.0 * halfway.dot(along).powi(2)).exp();
                let haze = 0.9 * (-6.0 * off_peak).exp();
                light += arriving * (lamp.glint * (spot + streak) + haze + 0.1 * direction.dot(normal).max(0.0));
            }
        }
        light
    }
}
