//! The `shapes` extractor: flat coloured shapes on a plain background, with no weights.
//!
//! The image is cut into regions of one colour, and each region's contour is traced to a fraction of a pixel. Most
//! contours are one whole figure. The rest are explained as a few figures that overlap, or that others partly hide.

mod background;
mod color;
mod contour;
mod cover;
mod figure;
mod fit;
mod point;
mod proposals;
mod regions;
mod whole;

use std::borrow::Cow;

use image::{RgbImage, imageops};
use ostend_scene::{Attribute, BoundingBox, Object, Schema, Value};

pub use background::is_flat_drawing;
use contour::Contour;
use figure::{Figure, Form};
use regions::Regions;

use crate::{Extractor, Identity, Result};

/// Raise this when the objects found may change: it keys the cache.
const REVISION: u32 = 1;

/// Larger images are scaled down to this side.
const WORKING_SIDE: u32 = 2048;

/// The most regions that become objects, largest first.
const MAX_REGIONS: usize = 2000;

/// The share of the image from which a shape is large: a square a fifth as wide, as in Kandinsky patterns.
const LARGE: f64 = 0.04;

const SHAPES: [&str; 9] =
    ["circle", "square", "triangle", "rectangle", "ellipse", "pentagon", "hexagon", "star", "polygon"];

/// In the order of [`SHAPES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Circle,
    Square,
    Triangle,
    Rectangle,
    Ellipse,
    Pentagon,
    Hexagon,
    Star,
    Polygon,
}

/// A shape and the region that gives its colour.
struct Found {
    shape: Shape,
    bounds: BoundingBox,
    area: f64,
    region: u32,
}

impl Found {
    fn figure(figure: &Figure, region: u32) -> Self {
        let shape = match figure.form {
            Form::Circle => Shape::Circle,
            Form::Ellipse if figure.is_elongated() => Shape::Ellipse,
            Form::Ellipse => Shape::Circle,
            Form::Rectangle if figure.is_elongated() => Shape::Rectangle,
            Form::Rectangle | Form::Regular(4) => Shape::Square,
            Form::Triangle | Form::Regular(3) => Shape::Triangle,
            Form::Regular(5) => Shape::Pentagon,
            Form::Regular(6) => Shape::Hexagon,
            Form::Regular(_) => Shape::Polygon,
        };
        Self { shape, bounds: point::bounds(figure.outline()), area: figure.area(), region }
    }

    fn contour(contour: &Contour, shape: Shape) -> Self {
        Self {
            shape,
            bounds: point::bounds(contour.points.iter().copied()),
            area: contour.area,
            region: contour.region,
        }
    }
}

/// Finds flat shapes, and gives each a `shape`, a `color` and a `size`.
pub struct Shapes {
    schema: Schema,
    identity: Identity,
}

impl Shapes {
    /// The extractor.
    pub fn new() -> Self {
        let schema = Schema::new(vec![
            Attribute::categorical("shape", SHAPES),
            Attribute::categorical("color", color::NAMES),
            Attribute::ordered("size", ["small", "large"]),
        ]);
        Self { schema, identity: Identity { name: "shapes".into(), fingerprint: format!("shapes-{REVISION}") } }
    }
}

impl Default for Shapes {
    fn default() -> Self {
        Self::new()
    }
}

impl Extractor for Shapes {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn extract(&self, original: &RgbImage) -> Result<Vec<Object>> {
        if original.is_empty() {
            return Ok(Vec::new());
        }
        let image = background::denoise(working_copy(original));
        let regions = Regions::of(&image);
        let (width, height) = (image.width() as f32, image.height() as f32);
        let x = |x: f32| (x.clamp(0.0, width) * original.width() as f32 / width * 10.0).round() / 10.0;
        let y = |y: f32| (y.clamp(0.0, height) * original.height() as f32 / height * 10.0).round() / 10.0;
        let objects = find(&image, &regions).into_iter().map(|Found { shape, bounds, area, region }| {
            let large = area >= LARGE * f64::from(width * height);
            let values = [shape as usize, color::name(regions.color(region)), usize::from(large)];
            Object::new(
                BoundingBox::new(x(bounds.x0), y(bounds.y0), x(bounds.x1), y(bounds.y1)),
                values.map(Value::named),
            )
        });
        let mut objects: Vec<Object> = objects.collect();
        objects.sort_by(|a, b| a.bounds.y0.total_cmp(&b.bounds.y0).then(a.bounds.x0.total_cmp(&b.bounds.x0)));
        Ok(objects)
    }
}

fn working_copy(image: &RgbImage) -> Cow<'_, RgbImage> {
    match image.width().max(image.height()).div_ceil(WORKING_SIDE) {
        1 => Cow::Borrowed(image),
        by => Cow::Owned(imageops::thumbnail(image, image.width().div_ceil(by), image.height().div_ceil(by))),
    }
}

fn find(image: &RgbImage, regions: &Regions) -> Vec<Found> {
    let (mut found, mut on_top, mut partial) = (Vec::new(), Vec::new(), Vec::new());
    for region in regions.largest_first().into_iter().take(MAX_REGIONS) {
        let contour = Contour::trace(image, regions, region);
        if let Some(figure) = whole::figure(&contour) {
            found.push(Found::figure(&figure, region));
            on_top.push((region, figure));
        } else if let Some(shape) = whole::symmetric_shape(&contour) {
            found.push(Found::contour(&contour, shape));
        } else {
            partial.push(contour);
        }
    }
    for pieces in cover::gather(partial, regions) {
        if let Some(figures) = cover::explain(&pieces, regions, &on_top) {
            found.extend(figures.iter().map(|figure| Found::figure(figure, pieces[0].region)));
            on_top.extend(pieces.iter().flat_map(|piece| figures.iter().map(|&figure| (piece.region, figure))));
        } else {
            found.extend(pieces.iter().map(|piece| {
                let nearest = whole::rough_figure(piece).map(|figure| Found::figure(&figure, piece.region).shape);
                Found::contour(piece, nearest.unwrap_or(Shape::Polygon))
            }));
        }
    }
    found
}
