//! The features that every search tries. To add a word to the language, add its row here, or beside the specialised ones.
//!
//! Lengths are shares of the image, so a rule holds at any resolution. A feature of an object with no box is missing.

use std::sync::Arc;

use ostend_scene::{BoundingBox, Object, Scene};

use super::row::{Family, Row, Source, Values};

/// How many columns and rows the grid has.
pub const GRID: u8 = 8;

const CELL: Family = Family::new("cell", 0.0);
pub(super) const POSITION: Family = Family::new("position", 0.0);
pub(super) const EXTENT: Family = Family::new("extent", 0.0).adding_up();
pub(super) const PROPORTION: Family = Family::new("proportion", 2.25);
const DIRECTION: Family = Family::new("direction", 1.5);
pub(super) const SIZE: Family = Family::new("size", 2.25);
pub(super) const CONTACT: Family = Family::new("contact", 2.75).binding();
pub(super) const NEARNESS: Family = Family::new("nearness", 3.75).binding();
pub(super) const CONTAINMENT: Family = Family::new("containment", 4.25).binding();
pub(super) const ARRANGEMENT: Family = Family::new("arrangement", 6.0);

/// Of terms that cost the same, the search tries those of an earlier row first.
pub(super) fn rows() -> Vec<Row> {
    vec![
        cell("column", |it, scene| it.bounds.centre().0 / scene.width)
            .between("left of", "right of")
            .means("the column of the centre on an 8 × 8 grid, from 0 at the left"),
        cell("row", |it, scene| it.bounds.centre().1 / scene.height)
            .between("above", "below")
            .means("its row, from 0 at the top"),
        measure("center_x", POSITION, |it, scene| it.bounds.centre().0 / scene.width)
            .said("horizontal position")
            .means("the centre, as a share of the image's width"),
        measure("center_y", POSITION, |it, scene| it.bounds.centre().1 / scene.height)
            .said("vertical position")
            .means("the centre, as a share of the image's height"),
        measure("width", EXTENT, |it, scene| it.bounds.width() / scene.width)
            .share_of("span", "the image's width")
            .means("the box's width, as a share of the image's"),
        measure("height", EXTENT, |it, scene| it.bounds.height() / scene.height)
            .share_of("span", "the image's height")
            .means("the box's height, as a share of the image's"),
        measure("area", EXTENT, |it, scene| it.bounds.area() / (scene.width * scene.height))
            .salient(8.0)
            .share_of("cover", "the image")
            .means("the box's area, as a share of the image's"),
        measure("aspect", PROPORTION, |it, _| it.bounds.width() / it.bounds.height())
            .means("the box's width over its height, in pixels"),
        of_two("distance", Values::Number, POSITION, distance)
            .symmetric()
            .means("between the centres, as a share of the image's longer side"),
        relation("left_of", DIRECTION, |a, b, _| a.centre().0 < b.centre().0)
            .said("be left of")
            .converse("right_of", "be right of")
            .between("leftmost", "rightmost")
            .means("the centre of `x` is further left"),
        relation("above", DIRECTION, |a, b, _| a.centre().1 < b.centre().1)
            .said("be above")
            .converse("below", "be below")
            .between("topmost", "lowest")
            .means("the centre of `x` is higher"),
        relation("larger", SIZE, is_larger)
            .said("be larger than")
            .converse("smaller", "be smaller than")
            .between("largest", "smallest")
            .means("the box of `x` has the greater area, by more than rounding can explain"),
        relation("overlaps", CONTACT, |a, b, _| a.intersection(b) > 0.0)
            .said("overlap")
            .salient(5.0)
            .symmetric()
            .means("the boxes share some area"),
        relation("inside", CONTAINMENT, |a, b, _| a.area() > 0.0 && a.intersection(b) >= 0.9 * a.area())
            .said("be inside")
            .converse("contains", "contain")
            .means("90% of the box of `x` lies in that of `y`"),
        relation("near", NEARNESS, |a, b, scene| distance(a, b, scene) < 0.2)
            .said("be near")
            .symmetric()
            .means("`distance(x, y) < 0.2`"),
        Row::new("line", 0, Values::Number, ARRANGEMENT, Source::Group(fullest_line, 0.01))
            .means("the most objects that `A` holds of whose centres stand on one line, to within a distance of 0.01"),
    ]
}

pub(super) fn measure(name: &str, family: Family, of: impl Fn(&Object, &Scene) -> f32 + Send + Sync + 'static) -> Row {
    let compute = move |scene: &Scene, objects: &[usize]| {
        let object = &scene.objects[objects[0]];
        if object.bounds.is_none() { f32::NAN } else { of(object, scene) }
    };
    Row::new(name, 1, Values::Number, family, Source::Computed(Arc::new(compute)))
}

fn cell(name: &str, share: impl Fn(&Object, &Scene) -> f32 + Send + Sync + 'static) -> Row {
    let cell = move |it: &Object, scene: &Scene| f32::from(((share(it, scene) * f32::from(GRID)) as u8).min(GRID - 1));
    Row { values: Values::Cell, ..measure(name, CELL, cell) }
}

pub(super) fn of_two(
    name: &str,
    values: Values,
    family: Family,
    of: impl Fn(&BoundingBox, &BoundingBox, &Scene) -> f32 + Send + Sync + 'static,
) -> Row {
    let compute = Arc::new(
        #[inline(always)]
        move |scene: &Scene, objects: &[usize]| {
            let (a, b) = (&scene.objects[objects[0]].bounds, &scene.objects[objects[1]].bounds);
            if a.is_none() || b.is_none() { f32::NAN } else { of(a, b, scene) }
        },
    );
    Row::new(name, 2, values, family, Source::Computed(compute))
}

pub(super) fn relation(
    name: &str,
    family: Family,
    holds: impl Fn(&BoundingBox, &BoundingBox, &Scene) -> bool + Send + Sync + 'static,
) -> Row {
    of_two(name, Values::Truth, family, move |a, b, scene| holds(a, b, scene).into())
}

/// Equal boxes at different places get slightly different sides when their corners are rounded to 32 bits.
fn is_larger(a: &BoundingBox, b: &BoundingBox, _: &Scene) -> bool {
    let rounding = |it: &BoundingBox| {
        let [left, top, right, bottom] = it.edges().map(f32::abs);
        f32::EPSILON * ((left + right) * it.height() + (top + bottom) * it.width())
    };
    a.area() > b.area() && a.area() - b.area() > rounding(a) + rounding(b)
}

#[inline]
fn distance(a: &BoundingBox, b: &BoundingBox, scene: &Scene) -> f32 {
    let ((ax, ay), (bx, by)) = (a.centre(), b.centre());
    ((ax - bx).powi(2) + (ay - by).powi(2)).sqrt() / scene.width.max(scene.height)
}

/// The most of these objects whose centres lie within `tolerance` of a line through two of them.
fn fullest_line(scene: &Scene, objects: &[usize], tolerance: f32) -> Vec<usize> {
    let boxed = objects.iter().map(|&at| (at, scene.objects[at].bounds)).filter(|(_, bounds)| !bounds.is_none());
    let centres: Vec<_> = boxed.map(|(at, bounds)| (at, bounds.centre())).collect();
    let reach = tolerance * scene.width.max(scene.height);
    let pairs = centres.iter().enumerate().flat_map(|(at, first)| centres[..at].iter().map(|it| (first.1, it.1)));
    let lines = pairs.map(|(first, second)| {
        // Rounding must not depend on the order of the objects.
        let (from, to) = if first < second { (first, second) } else { (second, first) };
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length = (dx * dx + dy * dy).sqrt();
        move |&&(_, (x, y)): &&(usize, (f32, f32))| match length > 0.0 {
            true => ((x - from.0) * dy - (y - from.1) * dx).abs() <= reach * length,
            false => (x, y) == from,
        }
    });
    let fullest = lines.max_by_key(|on_line| centres.iter().filter(on_line).count());
    centres.iter().filter(|centre| fullest.is_none_or(|on_line| on_line(centre))).map(|&(at, _)| at).collect()
}
