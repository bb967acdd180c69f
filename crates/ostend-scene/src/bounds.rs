//! Boxes.

/// A box in pixels; y runs down.
#[derive(Clone, Copy, Debug, Default)]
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

impl PartialEq for BoundingBox {
    fn eq(&self, other: &Self) -> bool {
        self.edges() == other.edges() || (self.is_none() && other.is_none())
    }
}

impl From<[f32; 4]> for BoundingBox {
    fn from([x0, y0, x1, y1]: [f32; 4]) -> Self {
        Self { x0, y0, x1, y1 }
    }
}

impl BoundingBox {
    /// What an object with no box has, such as a tag. Its edges are NaN.
    pub const NONE: Self = Self { x0: f32::NAN, y0: f32::NAN, x1: f32::NAN, y1: f32::NAN };

    /// Whether this is [`Self::NONE`].
    #[inline]
    pub fn is_none(&self) -> bool {
        self.x0.is_nan()
    }

    /// Left, top, right and bottom.
    pub fn edges(&self) -> [f32; 4] {
        [self.x0, self.y0, self.x1, self.y1]
    }

    /// The box with its x multiplied by `across`, and its y by `down`.
    #[must_use]
    pub fn scaled(&self, across: f32, down: f32) -> Self {
        Self::new(self.x0 * across, self.y0 * down, self.x1 * across, self.y1 * down)
    }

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

    /// The room between two boxes, across and down; 0 where their spans overlap.
    #[inline]
    pub fn gaps(&self, other: &Self) -> (f32, f32) {
        ((self.x0 - other.x1).max(other.x0 - self.x1).max(0.0), (self.y0 - other.y1).max(other.y0 - self.y1).max(0.0))
    }

    /// The distance between the nearest points of two boxes.
    #[inline]
    pub fn gap(&self, other: &Self) -> f32 {
        let (across, down) = self.gaps(other);
        (across * across + down * down).sqrt()
    }

    /// Intersection over union; 0 for two empty boxes.
    pub fn iou(&self, other: &Self) -> f32 {
        let shared = self.intersection(other);
        if shared > 0.0 { shared / (self.area() + other.area() - shared) } else { 0.0 }
    }
}
