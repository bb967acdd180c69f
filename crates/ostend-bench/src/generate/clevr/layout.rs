//! Which solids stand where, and where the camera is.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use ostend_scene::{Attribute, BoundingBox, Object, Schema, Value};
use rand::Rng;

use super::camera::{Camera, HEIGHT};
use super::solid::{Shape, Solid};
use super::vector::{Vector, vector};
use crate::generate::Random;

const RADII: [f32; 2] = [0.35, 0.7];
const COLORS: [(&str, [u8; 3]); 8] = [
    ("gray", [87, 87, 87]),
    ("blue", [42, 75, 215]),
    ("brown", [129, 74, 25]),
    ("yellow", [255, 238, 51]),
    ("red", [173, 35, 35]),
    ("green", [29, 105, 20]),
    ("purple", [129, 38, 192]),
    ("cyan", [41, 208, 208]),
];
const SHAPES: [(&str, Shape); 3] = [("cube", Shape::Cube), ("sphere", Shape::Sphere), ("cylinder", Shape::Cylinder)];
/// Solids stand within this of the origin along x and y.
const FLOOR: f32 = 3.0;
const GAP: f32 = 0.25;
/// The least share of each solid that the camera must see.
const VISIBLE: f32 = 0.25;

/// The attributes of CLEVR's objects.
pub fn schema() -> Schema {
    Schema::new(vec![
        Attribute::ordered("size", ["small", "large"]),
        Attribute::categorical("color", COLORS.map(|(name, _)| name)),
        Attribute::categorical("shape", SHAPES.map(|(name, _)| name)),
        Attribute::categorical("material", ["rubber", "metal"]),
    ])
}

/// A solid's size, colour, shape and material, as positions in the [`schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look(pub(crate) [u8; 4]);

impl Look {
    /// How many values each attribute has.
    pub(crate) const VALUES: [u8; 4] = [RADII.len() as u8, COLORS.len() as u8, SHAPES.len() as u8, 2];

    /// Any look, all equally likely.
    pub fn random(random: &mut Random) -> Self {
        Self(Self::VALUES.map(|count| random.random_range(0..count)))
    }

    /// CLEVR's renderer takes its listed colours as linear.
    pub(super) fn color(self) -> Vector {
        let [red, green, blue] = COLORS[usize::from(self.0[1])].1.map(f32::from);
        vector(red, green, blue) * (1.0 / 255.0)
    }

    pub(super) fn is_metal(self) -> bool {
        self.0[3] == 1
    }
}

/// How large cubes are beside other solids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cubes {
    /// Half a side is the radius, as in the published CLEVR images.
    Full,
    /// Half a side is the radius over √2, as CLEVR's published code makes them for CURI.
    Shrunk,
}

impl Cubes {
    /// Either, so that an extractor learns both.
    pub fn random(random: &mut Random) -> Self {
        if random.random_bool(0.7) { Self::Full } else { Self::Shrunk }
    }
}

/// Solids on the floor, and a camera that sees some of each.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub(super) camera: Camera,
    pub(super) looks: Vec<Look>,
    pub(super) solids: Vec<Solid>,
    /// Each solid's outline, in image widths.
    pub(super) outlines: Vec<BoundingBox>,
}

impl Layout {
    /// Places solids of these looks; at most ten.
    pub fn arrange(looks: &[Look], cubes: Cubes, random: &mut Random) -> Self {
        loop {
            if let Some(layout) = Self::try_to_arrange(looks, cubes, random) {
                return layout;
            }
        }
    }

    /// The same solids with these colours and materials.
    pub(crate) fn painted(mut self, paints: impl Iterator<Item = (u8, u8)>) -> Self {
        for (Look(values), paint) in self.looks.iter_mut().zip(paints) {
            (values[1], values[3]) = paint;
        }
        self
    }

    fn try_to_arrange(looks: &[Look], cubes: Cubes, random: &mut Random) -> Option<Self> {
        let camera = Camera::random(random);
        let rounding = random.random_range(0.08..0.16);
        let mut layout = Self { camera, looks: looks.to_vec(), solids: Vec::new(), outlines: Vec::new() };
        let footprint = |solid: &Solid| solid.centre.z * if solid.shape == Shape::Cube { 1.2 } else { 1.0 };
        for &Look([size, _, shape, _]) in looks {
            let shape = SHAPES[usize::from(shape)].1;
            let shrink = if shape == Shape::Cube && cubes == Cubes::Shrunk { FRAC_1_SQRT_2 } else { 1.0 };
            let mut places = (0..50).map(|_| {
                let place = (random.random_range(-FLOOR..FLOOR), random.random_range(-FLOOR..FLOOR));
                Solid::new(shape, place, RADII[usize::from(size)] * shrink, random.random_range(0.0..TAU), rounding)
            });
            let solid = places.find(|solid| {
                let apart = |other: &Solid| (solid.centre.x - other.centre.x).hypot(solid.centre.y - other.centre.y);
                layout.solids.iter().all(|other| apart(other) >= footprint(solid) + footprint(other) + GAP)
            })?;
            layout.outlines.push(camera.bounds(solid.extremes(), solid.bevel));
            layout.solids.push(solid);
        }
        (0..looks.len()).all(|index| layout.is_visible(index)).then_some(layout)
    }

    fn is_visible(&self, index: usize) -> bool {
        const GRID: usize = 6;
        let outline = self.outlines[index];
        let (x, y) = outline.centre();
        if !(0.0..1.0).contains(&x) || !(0.0..HEIGHT).contains(&y) {
            return false;
        }
        let others = || (0..self.solids.len()).filter(|&other| other != index);
        if others().map(|other| self.outlines[other].intersection(&outline)).sum::<f32>() < 0.4 * outline.area() {
            return true;
        }
        let (mut own, mut seen) = (0.0, 0.0);
        for cell in 0..GRID * GRID {
            let [across, down] = [cell % GRID, cell / GRID].map(|step| (step as f32 + 0.5) / GRID as f32);
            let ray = self.camera.ray(outline.x0 + across * outline.width(), outline.y0 + down * outline.height());
            if let Some((distance, _)) = self.solids[index].hit(&ray) {
                own += 1.0;
                seen +=
                    f32::from(!others().any(|other| self.solids[other].hit(&ray).is_some_and(|hit| hit.0 < distance)));
            }
        }
        seen >= VISIBLE * own
    }

    pub(crate) fn objects(&self, width: u32) -> Vec<Object> {
        let object = |(Look(values), outline): (&Look, &BoundingBox)| {
            let BoundingBox { x0, y0, x1, y1 } = outline.clipped(1.0, HEIGHT);
            let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|edge| (edge * width as f32 * 10.0).round() / 10.0);
            Object::new(BoundingBox::new(x0, y0, x1, y1), values.map(|value| Value::named(value.into())))
        };
        self.looks.iter().zip(&self.outlines).map(object).collect()
    }
}
