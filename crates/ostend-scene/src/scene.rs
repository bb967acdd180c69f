//! One image, reduced to its objects.

use smallvec::SmallVec;

/// A box in pixels; y runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoundingBox {
    /// The left edge.
    pub x0: f32,
    /// The top edge.
    pub y0: f32,
    /// The right edge.
    pub x1: f32,
    /// The bottom edge.
    pub y1: f32,
}

impl BoundingBox {
    /// The box with these edges.
    pub fn new(x0: f32, y0: f32, x1: f32, y1: f32) -> Self {
        Self { x0, y0, x1, y1 }
    }

    /// The smallest box around these points, if there are any.
    pub fn around(points: impl IntoIterator<Item = (f32, f32)>) -> Option<Self> {
        let boxes = points.into_iter().map(|(x, y)| Self::new(x, y, x, y));
        boxes.reduce(|a, b| Self::new(a.x0.min(b.x0), a.y0.min(b.y0), a.x1.max(b.x1), a.y1.max(b.y1)))
    }

    /// The box of this centre and size.
    pub fn centred((x, y): (f32, f32), width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0)
    }

    /// The part of this box within an image of this size.
    #[must_use]
    pub fn clipped(&self, width: f32, height: f32) -> Self {
        let clip = |edge: f32, most: f32| edge.max(0.0).min(most);
        Self::new(clip(self.x0, width), clip(self.y0, height), clip(self.x1, width), clip(self.y1, height))
    }

    /// The extent along x.
    #[inline]
    pub fn width(&self) -> f32 {
        self.x1 - self.x0
    }

    /// The extent along y.
    #[inline]
    pub fn height(&self) -> f32 {
        self.y1 - self.y0
    }

    /// Width times height.
    #[inline]
    pub fn area(&self) -> f32 {
        self.width() * self.height()
    }

    /// The centre, as (x, y).
    #[inline]
    pub fn centre(&self) -> (f32, f32) {
        ((self.x0 + self.x1) / 2.0, (self.y0 + self.y1) / 2.0)
    }

    /// The area that both boxes cover.
    #[inline]
    pub fn intersection(&self, other: &Self) -> f32 {
        let width = self.x1.min(other.x1) - self.x0.max(other.x0);
        let height = self.y1.min(other.y1) - self.y0.max(other.y0);
        width.max(0.0) * height.max(0.0)
    }

    /// Intersection over union; 0 for two empty boxes.
    pub fn iou(&self, other: &Self) -> f32 {
        let shared = self.intersection(other);
        if shared > 0.0 { shared / (self.area() + other.area() - shared) } else { 0.0 }
    }
}

/// An object's value for one attribute: a position among the named values, a number, or missing.
///
/// Missing is NaN, so that every comparison with it is false and a value takes four bytes.
#[derive(Clone, Copy, Debug)]
pub struct Value(f32);

impl Value {
    /// No value.
    pub const MISSING: Self = Self(f32::NAN);

    /// The named value at this position in its attribute.
    #[inline]
    pub fn named(position: usize) -> Self {
        Self(position as f32)
    }

    /// The value of a numeric attribute.
    #[inline]
    pub fn number(number: f32) -> Self {
        Self(number)
    }

    /// The finite number that `text` spells.
    pub(crate) fn parse_number(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number: &f32| number.is_finite()).map(Self)
    }

    /// Whether there is no value.
    #[inline]
    pub fn is_missing(self) -> bool {
        self.0.is_nan()
    }

    /// The position of a named value.
    #[inline]
    pub fn position(self) -> Option<usize> {
        (!self.is_missing()).then_some(self.0 as usize)
    }

    /// The number or position; NaN if missing.
    #[inline]
    pub fn as_f32(self) -> f32 {
        self.0
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.is_missing() && other.is_missing())
    }
}

/// A thing in a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Where it is.
    pub bounds: BoundingBox,
    /// Its values in the schema's order. Attributes past the end are missing.
    pub values: SmallVec<[Value; 4]>,
    /// The detector's confidence; 1 for an annotation.
    pub score: f32,
}

impl Object {
    /// An object that is certainly there.
    pub fn new(bounds: BoundingBox, values: impl IntoIterator<Item = Value>) -> Self {
        Self { bounds, values: values.into_iter().collect(), score: 1.0 }
    }

    /// The value of the schema's attribute at this position.
    #[inline]
    pub fn value(&self, attribute: usize) -> Value {
        self.values.get(attribute).copied().unwrap_or(Value::MISSING)
    }

    /// Sets the value of the schema's attribute at this position.
    pub fn set(&mut self, attribute: usize, value: Value) {
        if self.values.len() <= attribute {
            self.values.resize(attribute + 1, Value::MISSING);
        }
        self.values[attribute] = value;
    }
}

/// The objects of one image. Their order means nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// A path, an annotation's file name, or an index from 0.
    pub id: String,
    /// The image's width in pixels, above 0.
    pub width: f32,
    /// The image's height in pixels, above 0.
    pub height: f32,
    /// The objects.
    pub objects: Vec<Object>,
}
