//! What boxes say about objects. Lengths are shares of the image, so a rule holds at any resolution.

use ostend_scene::{BoundingBox, Scene};

/// How many columns and rows the grid has.
pub const GRID: u8 = 8;
/// The [`distance`] under which two objects are near.
pub const NEAR: f32 = 0.2;
/// How far from a line, as a [`distance`], a centre may stand unless a rule says otherwise.
pub const LINE_TOLERANCE: f32 = 0.01;
/// The share of a box that must lie in another for it to be inside.
const INSIDE: f32 = 0.9;

/// A number read from one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Measure {
    /// The grid column of the centre, from 0.
    Column,
    /// The grid row of the centre, from 0 at the top.
    Row,
    /// The centre, as a share of the image's width.
    X,
    /// The centre, as a share of the image's height.
    Y,
    /// The width, as a share of the image's.
    Width,
    /// The height, as a share of the image's.
    Height,
    /// The area, as a share of the image's.
    Area,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 7] = [Self::Column, Self::Row, Self::X, Self::Y, Self::Width, Self::Height, Self::Area];

    /// The measure of a box in this scene.
    #[inline]
    pub fn of(self, bounds: &BoundingBox, scene: &Scene) -> f32 {
        let cell = |share: f32| f32::from(((share * f32::from(GRID)) as u8).min(GRID - 1));
        match self {
            Self::Column => cell(bounds.centre().0 / scene.width),
            Self::Row => cell(bounds.centre().1 / scene.height),
            Self::X => bounds.centre().0 / scene.width,
            Self::Y => bounds.centre().1 / scene.height,
            Self::Width => bounds.width() / scene.width,
            Self::Height => bounds.height() / scene.height,
            Self::Area => bounds.area() / (scene.width * scene.height),
        }
    }
}

/// A relation between two boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    /// The first centre is left of the second.
    LeftOf,
    /// The first centre is above the second.
    Above,
    /// The first box has the greater area.
    Larger,
    /// The boxes share some area.
    Overlaps,
    /// Nine tenths of the first box lie in the second.
    Inside,
    /// The centres are less than [`NEAR`] apart.
    Near,
}

impl Relation {
    /// Every relation.
    pub const ALL: [Self; 6] = [Self::LeftOf, Self::Above, Self::Larger, Self::Overlaps, Self::Inside, Self::Near];

    /// Whether it holds of two boxes in this scene.
    #[inline]
    pub fn holds(self, a: &BoundingBox, b: &BoundingBox, scene: &Scene) -> bool {
        match self {
            Self::LeftOf => a.centre().0 < b.centre().0,
            Self::Above => a.centre().1 < b.centre().1,
            Self::Larger => a.area() > b.area(),
            Self::Overlaps => a.intersection(b) > 0.0,
            Self::Inside => a.area() > 0.0 && a.intersection(b) >= INSIDE * a.area(),
            Self::Near => distance(a, b, scene) < NEAR,
        }
    }

    /// Whether the order of the two boxes makes no difference.
    pub fn is_symmetric(self) -> bool {
        matches!(self, Self::Overlaps | Self::Near)
    }
}

/// The distance between two centres, as a share of the image's longer side.
#[inline]
pub fn distance(a: &BoundingBox, b: &BoundingBox, scene: &Scene) -> f32 {
    let ((ax, ay), (bx, by)) = (a.centre(), b.centre());
    ((ax - bx).powi(2) + (ay - by).powi(2)).sqrt() / scene.width.max(scene.height)
}

/// The most centres that lie within `tolerance` of a line through two of them.
pub fn most_on_a_line(centres: &[(f32, f32)], tolerance: f32, scene: &Scene) -> usize {
    let counts = lines(centres, tolerance, scene).map(|on_line| centres.iter().filter(|&&c| on_line(c)).count());
    counts.fold(centres.len().min(2), usize::max)
}

/// For the line through each two centres, a test of whether a point lies on it.
pub(super) fn lines(
    centres: &[(f32, f32)],
    tolerance: f32,
    scene: &Scene,
) -> impl Iterator<Item = impl Fn((f32, f32)) -> bool> {
    let reach = tolerance * scene.width.max(scene.height);
    let pairs = centres.iter().enumerate().flat_map(|(at, &first)| centres[..at].iter().map(move |&c| (first, c)));
    pairs.map(move |(first, second)| {
        // Rounding must not depend on the order of the objects.
        let (from, to) = if first < second { (first, second) } else { (second, first) };
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length = (dx * dx + dy * dy).sqrt();
        move |(x, y): (f32, f32)| match length > 0.0 {
            true => ((x - from.0) * dy - (y - from.1) * dx).abs() <= reach * length,
            false => (x, y) == from,
        }
    })
}
