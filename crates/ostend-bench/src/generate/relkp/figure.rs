//! Kandinsky figures: flat shapes that do not overlap, on gray.

use std::f32::consts::FRAC_2_SQRT_PI;

use image::RgbImage;
use ostend_scene::{Attribute, BoundingBox, Object, Schema, Value};
use rand::Rng;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Transform};

use crate::generate::Random;

const BACKGROUND: u8 = 215;
const COLORS: [(&str, [u8; 3]); 3] = [("red", [173, 35, 35]), ("blue", [42, 75, 215]), ("yellow", [255, 238, 51])];
pub(super) const RED: u8 = 0;
pub(super) const TRIANGLE: u8 = 0;
const SQUARE: u8 = 1;
/// The least and greatest scale of a small and of a medium shape. The paper names a third size, which none reaches.
const SCALES: [(f32, f32); 2] = [(0.2, 1.0 / 3.0), (1.0 / 3.0, 0.6)];
/// A square's side, in image widths, at scale 1.
const SIDE: f32 = 0.6;

/// The attributes of RelKP's objects.
pub fn schema() -> Schema {
    Schema::new(vec![
        Attribute::ordered("size", ["small", "medium", "big"]),
        Attribute::categorical("color", COLORS.map(|(name, _)| name)),
        Attribute::categorical("shape", ["triangle", "square", "circle"]),
    ])
}

/// A shape's values, as positions in the [`schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub(super) size: u8,
    pub(super) color: u8,
    pub(super) shape: u8,
}

impl Look {
    /// Any look, all equally likely.
    pub fn random(random: &mut Random) -> Self {
        Self { size: random.random_range(0..2), color: random.random_range(0..3), shape: random.random_range(0..3) }
    }

    /// The width and height at a scale. A circle has the square's area, and a triangle its height.
    fn extent(self, scale: f32) -> (f32, f32) {
        let side = SIDE * scale;
        match self.shape {
            TRIANGLE => (side * 2.0 / 3f32.sqrt(), side),
            SQUARE => (side, side),
            _ => (side * FRAC_2_SQRT_PI, side * FRAC_2_SQRT_PI),
        }
    }
}

/// Shapes and their boxes in a unit square.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure(Vec<(Look, BoundingBox)>);

impl Figure {
    /// Scales and places shapes of these looks; at most ten.
    pub fn arrange(looks: &[Look], random: &mut Random) -> Self {
        // Each failure narrows the scales toward their least, at which ten always can fit.
        let mut room = 1.0;
        loop {
            if let Some(figure) = Self::try_to_arrange(looks, room, random) {
                return figure;
            }
            room *= 0.9;
        }
    }

    fn try_to_arrange(looks: &[Look], room: f32, random: &mut Random) -> Option<Self> {
        let mut shapes: Vec<(Look, BoundingBox)> = Vec::with_capacity(looks.len());
        for &look in looks {
            let (least, most) = SCALES[usize::from(look.size)];
            let (width, height) = look.extent(least + (most - least) * room * random.random::<f32>());
            let mut places = (0..50).map(|_| {
                let (x, y) = (random.random_range(0.0..1.0 - width), random.random_range(0.0..1.0 - height));
                BoundingBox::new(x, y, x + width, y + height)
            });
            let free = places.find(|place| shapes.iter().all(|(_, other)| other.intersection(place) == 0.0))?;
            shapes.push((look, free));
        }
        Some(Self(shapes))
    }

    pub(crate) fn objects(&self, width: u32) -> Vec<Object> {
        let object = |&(Look { size, color, shape }, BoundingBox { x0, y0, x1, y1 }): &(Look, BoundingBox)| {
            let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|edge| (edge * width as f32 * 10.0).round() / 10.0);
            Object::new(BoundingBox::new(x0, y0, x1, y1), [size, color, shape].map(|value| Value::named(value.into())))
        };
        self.0.iter().map(object).collect()
    }

    pub(crate) fn draw(&self, width: u32) -> RgbImage {
        let Some(mut canvas) = Pixmap::new(width, width) else { return RgbImage::default() };
        canvas.fill(Color::from_rgba8(BACKGROUND, BACKGROUND, BACKGROUND, 255));
        for (look, bounds) in &self.0 {
            let [x0, y0, x1, y1] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge * width as f32);
            let outline = match look.shape {
                TRIANGLE => {
                    let mut path = PathBuilder::new();
                    path.move_to(x0, y1);
                    path.line_to(x1, y1);
                    path.line_to((x0 + x1) / 2.0, y0);
                    path.close();
                    path.finish()
                }
                SQUARE => Rect::from_ltrb(x0, y0, x1, y1).map(PathBuilder::from_rect),
                _ => Rect::from_ltrb(x0, y0, x1, y1).and_then(PathBuilder::from_oval),
            };
            let mut paint = Paint::default();
            let [red, green, blue] = COLORS[usize::from(look.color)].1;
            paint.set_color_rgba8(red, green, blue, 255);
            if let Some(outline) = outline {
                canvas.fill_path(&outline, &paint, FillRule::Winding, Transform::identity(), None);
            }
        }
        let channels = canvas.data().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        RgbImage::from_vec(width, width, channels.collect()).unwrap_or_default()
    }
}
