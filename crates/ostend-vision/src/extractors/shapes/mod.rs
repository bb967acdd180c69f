//! The `shapes` extractor: flat coloured shapes on a plain background, with no weights.
//!
//! The image is cut into regions of one colour, and each region's contour is traced to a fraction of a pixel. Most
//! contours are one whole figure. The rest are explained as a few figures that overlap, or that others partly hide.

mod background;
mod choice;
mod color;
mod contour;
mod cover;
mod figure;
mod fit;
mod point;
mod proposals;
mod regions;
mod whole;

use image::RgbImage;
use ostend_base::sort_by;
use ostend_scene::{Attribute, BoundingBox, Object, Schema, Value};

pub use background::is_flat_drawing;
use contour::Contour;
use figure::{Figure, SHAPES, Shape};
use regions::Regions;

use crate::{Extractor, Finder, Identity, Result};

/// Change this when a correction finds other objects: it keys the cache, and stored rules do not hold it.
const CORRECTIONS: &str = "-b";

/// The most regions that become objects, largest first.
const MAX_REGIONS: usize = 2000;

/// The share of the image from which a shape is large: a square a fifth as wide, as in Kandinsky patterns.
const LARGE: f64 = 0.04;

/// A shape and the region that gives its colour.
struct Found {
    shape: Shape,
    bounds: BoundingBox,
    area: f64,
    region: u32,
}

impl Found {
    fn figure(figure: &Figure, region: u32) -> Self {
        Self { shape: figure.shape(), bounds: point::bounds(&figure.outline()), area: figure.area(), region }
    }

    fn contour(contour: &Contour, shape: Shape) -> Self {
        Self { shape, bounds: point::bounds(&contour.points), area: contour.area, region: contour.region }
    }
}

/// Finds flat shapes, and gives each a `shape`, a `color` and a `size`.
pub struct Shapes {
    /// Stored rules keep the revision that they were learnt with.
    pub(crate) revision: u32,
}

impl Shapes {
    /// Raise the revision when an attribute's meaning changes.
    pub const LATEST: Self = Self { revision: 2 };

    /// The attributes that its objects have.
    pub fn schema() -> Schema {
        Schema::new(vec![
            Attribute::categorical("shape", SHAPES),
            Attribute::categorical("color", color::NAMES),
            Attribute::ordered("size", ["small", "large"]),
        ])
    }

    pub(crate) fn extractor(self) -> Extractor {
        Extractor::of(Identity::new("shapes", format!("shapes-{}", self.revision)), Self::schema(), 0.0, Box::new(self))
    }
}

impl Finder for Shapes {
    fn revision(&self) -> String {
        CORRECTIONS.to_owned()
    }

    fn extract(&self, original: &RgbImage) -> Result<Vec<Object>> {
        if original.is_empty() {
            return Ok(Vec::new());
        }
        let image = background::working_copy(original);
        let regions = Regions::of(&image);
        let (width, height) = (image.width() as f32, image.height() as f32);
        let x = |x: f32| (x.clamp(0.0, width) * original.width() as f32 / width * 10.0).round() / 10.0;
        let y = |y: f32| (y.clamp(0.0, height) * original.height() as f32 / height * 10.0).round() / 10.0;
        let objects = find(&image, &regions).into_iter().map(|Found { shape, bounds, area, region }| {
            // A triangle is as large as the square of its height.
            let is_scaled = shape == Shape::Triangle && self.revision > 1;
            let large = area * if is_scaled { 3f64.sqrt() } else { 1.0 } >= LARGE * f64::from(width * height);
            let values = [shape as usize, color::name(regions.color(region)), usize::from(large)];
            let bounds = BoundingBox::new(x(bounds.x0), y(bounds.y0), x(bounds.x1), y(bounds.y1));
            Object::new(bounds, values.map(Value::named))
        });
        let mut objects: Vec<Object> = objects.collect();
        sort_by(&mut objects, |a, b| a.bounds.y0.total_cmp(&b.bounds.y0).then(a.bounds.x0.total_cmp(&b.bounds.x0)));
        Ok(objects)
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
                let nearest = whole::rough_figure(piece).map(|figure| figure.shape());
                Found::contour(piece, nearest.unwrap_or(Shape::Polygon))
            }));
        }
    }
    found
}
