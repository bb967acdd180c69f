//! Drawing flat shapes, for generated tasks and tests.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::io::{self, Cursor};
use std::path::Path;

use image::{ImageFormat, RgbImage, RgbaImage};
use ostend_scene::{BoundingBox, write_atomic};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Transform};

use crate::{Error, Result};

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
        let nothing = BoundingBox::new(f32::MAX, f32::MAX, f32::MIN, f32::MIN);
        let grow = |b: BoundingBox, (x, y)| BoundingBox::new(b.x0.min(x), b.y0.min(y), b.x1.max(x), b.y1.max(y));
        self.corners().into_iter().fold(nothing, grow)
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
    let [r, g, b] = background;
    image::DynamicImage::from(paint(width, height, Color::from_rgba8(r, g, b, 255), shapes)).into_rgb8()
}

/// Draws anti-aliased shapes on a transparent background.
pub fn draw_transparent(width: u32, height: u32, shapes: &[FlatShape]) -> RgbaImage {
    paint(width, height, Color::TRANSPARENT, shapes)
}

fn paint(width: u32, height: u32, background: Color, shapes: &[FlatShape]) -> RgbaImage {
    let mut image = RgbaImage::new(width, height);
    let Some(mut pixmap) = Pixmap::new(width, height) else { return image };
    pixmap.fill(background);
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
    for (out, pixel) in image.pixels_mut().zip(pixmap.pixels()) {
        let pixel = pixel.demultiply();
        out.0 = [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()];
    }
    image
}

/// Writes an image as a PNG file.
pub fn save_png(image: &RgbImage, path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other).map_err(Error::writing(path))?;
    Ok(write_atomic(path, png.get_ref())?)
}
