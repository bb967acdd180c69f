//! Drawing flat shapes, for generated tasks and tests.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::io;
use std::path::Path;

use image::RgbImage;
use image::codecs::png::PngEncoder;
use ostend_scene::{BoundingBox, write_atomic};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Transform};

use crate::Result;
use crate::error::writing;

/// The form of a shape. Unrotated, polygons rest on a side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    /// A circle.
    Circle,
    /// An ellipse, with its height as a share of its width.
    Ellipse(f32),
    /// A regular polygon with this many sides.
    Polygon(u32),
    /// A rectangle, with its height as a share of its width.
    Rectangle(f32),
    /// A star with this many points.
    Star(u32),
}

/// A filled shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatShape {
    /// Its form.
    pub outline: Outline,
    /// Its centre in pixels.
    pub centre: (f32, f32),
    /// The distance from the centre to its farthest point: a square's side over √2.
    pub radius: f32,
    /// Its clockwise turn in radians.
    pub rotation: f32,
    /// Red, green and blue.
    pub color: [u8; 3],
}

impl FlatShape {
    /// The tight box around it.
    pub fn bounds(&self) -> BoundingBox {
        BoundingBox::around(self.corners()).unwrap_or_default()
    }

    fn corners(&self) -> Vec<(f32, f32)> {
        const CURVE_CORNERS: u32 = 180;
        let ring = |count: u32, start: f32| (0..count).map(move |i| (start + TAU * i as f32 / count as f32).sin_cos());
        let unit: Vec<(f32, f32)> = match self.outline {
            Outline::Circle => ring(CURVE_CORNERS, 0.0).collect(),
            Outline::Ellipse(aspect) => ring(CURVE_CORNERS, 0.0).map(|(x, y)| (x, y * aspect)).collect(),
            Outline::Polygon(sides) => ring(sides, PI / sides as f32).collect(),
            Outline::Rectangle(aspect) => {
                let (y, x) = aspect.atan().sin_cos();
                vec![(-x, -y), (x, -y), (x, y), (-x, y)]
            }
            Outline::Star(points) => {
                let reach = [1.0, 0.45].into_iter().cycle();
                ring(2 * points, -FRAC_PI_2).zip(reach).map(|((y, x), reach)| (x * reach, y * reach)).collect()
            }
        };
        let (sin, cos) = self.rotation.sin_cos();
        let (cx, cy) = self.centre;
        unit.iter()
            .map(|(x, y)| (cx + self.radius * (x * cos - y * sin), cy + self.radius * (x * sin + y * cos)))
            .collect()
    }
}

/// Draws anti-aliased shapes on a plain background, later ones on top.
pub fn draw(width: u32, height: u32, background: [u8; 3], shapes: &[FlatShape]) -> RgbImage {
    let (mut image, [r, g, b]) = (RgbImage::new(width, height), background);
    let Some(mut pixmap) = Pixmap::new(width, height) else { return image };
    pixmap.fill(Color::from_rgba8(r, g, b, 255));
    for shape in shapes {
        let mut path = PathBuilder::new();
        for (x, y) in shape.corners() {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        path.close();
        let mut paint = Paint::default();
        paint.set_color_rgba8(shape.color[0], shape.color[1], shape.color[2], 255);
        if let Some(path) = path.finish() {
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
    image.pixels_mut().zip(pixmap.pixels()).for_each(|(out, it)| out.0 = [it.red(), it.green(), it.blue()]);
    image
}

/// Writes an image as a PNG file.
pub fn save_png(image: &RgbImage, path: &Path) -> Result<()> {
    let mut png = Vec::new();
    // Naming the encoder keeps those of the other formats from being compiled.
    image.write_with_encoder(PngEncoder::new(&mut png)).map_err(io::Error::other).map_err(writing(path))?;
    Ok(write_atomic(path, png)?)
}
