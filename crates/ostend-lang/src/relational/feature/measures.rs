//! Further measures of one box, and the gaps and alignment between two.

use std::sync::Arc;

use ostend_scene::{BoundingBox, Object, Scene};

use super::built_in::{EXTENT, NEARNESS, POSITION, PROPORTION, SIZE, measure, of_two, relation};
use super::row::{Family, Row, Source, Values};

const CONFIDENCE: Family = Family::new("confidence", 2.25);
const ALIGNMENT: Family = Family::new("alignment", 5.0);
/// The share of the image's longer side within which two edges are in line.
const IN_LINE: f32 = 0.01;

pub(super) fn rows() -> Vec<Row> {
    let score = |scene: &Scene, objects: &[usize]| scene.objects[objects[0]].score;
    vec![
        Row::new("score", 1, Values::Number, CONFIDENCE, Source::Computed(Arc::new(score)))
            .means("the detector's confidence; 1 for an annotation"),
        measure("margin", POSITION, margin)
            .said("distance from the image's edge")
            .salient(3.0)
            .means("from the box to the nearest edge of the image, as a share of the image's longer side"),
        measure("left_edge", POSITION, |it, scene| it.bounds.x0 / scene.width)
            .said("left edge")
            .means("the box's left edge, as a share of the image's width"),
        measure("right_edge", POSITION, |it, scene| it.bounds.x1 / scene.width)
            .said("right edge")
            .means("its right edge, likewise"),
        measure("top_edge", POSITION, |it, scene| it.bounds.y0 / scene.height)
            .said("top edge")
            .means("its top edge, as a share of the image's height"),
        measure("bottom_edge", POSITION, |it, scene| it.bounds.y1 / scene.height)
            .said("bottom edge")
            .means("its bottom edge, likewise"),
        measure("polygon_area", EXTENT, |it, scene| polygon_area(it) / (scene.width * scene.height))
            .said("polygon area")
            .salient(6.0)
            .means("the area of its polygon, as a share of the image's"),
        measure("fill", PROPORTION, |it, _| polygon_area(it) / it.bounds.area())
            .share_of("fill", "its box")
            .said("share of its box")
            .salient(2.0)
            .means("the area of its polygon, as a share of its box's"),
        gap("gap", BoundingBox::gap)
            .said("gap between {x} and {y}")
            .salient(3.0)
            .means("between the boxes' nearest points, as a share of the image's longer side; 0 if they touch"),
        gap("gap_x", |a, b| a.gaps(b).0).said("horizontal gap between {x} and {y}").means("the same, across only"),
        gap("gap_y", |a, b| a.gaps(b).1).said("vertical gap between {x} and {y}").means("the same, down only"),
        of_two("area_ratio", Values::Number, SIZE, |a, b, _| a.area() / b.area())
            .said("area of {x} over that of {y}")
            .salient(2.0)
            .means("the area of the box of `x` over that of `y`"),
        aligned("left", |it| it.x0)
            .said("be left-aligned with")
            .means("the left edges are within 0.01 of the image's longer side"),
        aligned("right", |it| it.x1).said("be right-aligned with").means("the right edges are"),
        aligned("top", |it| it.y0).said("be top-aligned with").means("the top edges are"),
        aligned("bottom", |it| it.y1).said("be bottom-aligned with").means("the bottom edges are"),
        aligned("x", |it| it.centre().0).said("be plumb with").means("the centres are, across: one is over the other"),
        aligned("y", |it| it.centre().1).said("be level with").means("the centres are, down: they are side by side"),
    ]
}

fn margin(object: &Object, scene: &Scene) -> f32 {
    let BoundingBox { x0, y0, x1, y1 } = object.bounds;
    x0.min(y0).min(scene.width - x1).min(scene.height - y1) / scene.width.max(scene.height)
}

fn polygon_area(object: &Object) -> f32 {
    object.outline.as_ref().and_then(|outline| outline.area()).unwrap_or(f32::NAN)
}

fn gap(name: &str, of: fn(&BoundingBox, &BoundingBox) -> f32) -> Row {
    of_two(name, Values::Number, NEARNESS, move |a, b, scene| of(a, b) / scene.width.max(scene.height)).symmetric()
}

fn aligned(name: &str, edge: fn(&BoundingBox) -> f32) -> Row {
    let holds = move |a: &BoundingBox, b: &BoundingBox, scene: &Scene| {
        (edge(a) - edge(b)).abs() <= IN_LINE * scene.width.max(scene.height)
    };
    relation(&format!("aligned_{name}"), ALIGNMENT, holds).salient(0.5).symmetric()
}
