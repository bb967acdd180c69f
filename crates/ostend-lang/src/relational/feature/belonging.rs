//! Where one box lies in another, and how near. None of these depends on the image's size.

use ostend_scene::BoundingBox;

use super::built_in::{CONTACT, CONTAINMENT, NEARNESS, of_two, relation};
use super::row::{Family, Row, Values};

const PART: Family = Family::new("part", 5.0).binding();

pub(super) fn rows() -> Vec<Row> {
    const THIRD: f32 = 1.0 / 3.0;
    let (all, first, second, last) = ([0.0, 1.0], [0.0, THIRD], [THIRD, 2.0 * THIRD], [2.0 * THIRD, 1.0]);
    vec![
        relation("mostly_in", CONTAINMENT, |a, b, _| share_in(a, b) >= 0.5)
            .said("be mostly in")
            .salient(3.0)
            .means("half of the box of `x` lies in that of `y`"),
        relation("next_to", NEARNESS, is_next_to)
            .said("be next to")
            .symmetric()
            .means("the gap between the boxes is less than the shortest side of either"),
        // Things stand upright, so what is at the top or the bottom of one is the likeliest to matter.
        part("top third", all, first).salient(3.0).means("the centre of `x` lies in the top third of the box of `y`"),
        part("middle third", all, second).salient(1.5).means("in the third below that"),
        part("bottom third", all, last).salient(2.0).means("in the lowest third"),
        part("left third", first, all).salient(0.5).means("in the left third"),
        part("right third", last, all).salient(0.5).means("in the right third"),
        part("top half", all, [0.0, 0.5]).salient(1.5).means("in the top half"),
        part("bottom half", all, [0.5, 1.0]).means("in the bottom half"),
        part("left half", [0.0, 0.5], all).salient(0.5).means("in the left half"),
        part("right half", [0.5, 1.0], all).salient(0.5).means("in the right half"),
        of_two("share_in", Values::Number, CONTAINMENT, |a, b, _| share_in(a, b))
            .said("share of {x} that lies in {y}")
            .salient(2.0)
            .means("the share of the box of `x` that lies in that of `y`"),
        of_two("iou", Values::Number, CONTACT, |a, b, _| a.iou(b))
            .said("IoU of {x} and {y}")
            .symmetric()
            .means("the area that the boxes share, over the area that they cover"),
        of_two("x_within", Values::Number, PART, |a, b, _| within(a, b).0)
            .said("place of {x} across {y}")
            .salient(0.25)
            .means("the centre of `x`, from 0 at the left edge of `y` to 1 at its right"),
        of_two("y_within", Values::Number, PART, |a, b, _| within(a, b).1)
            .said("place of {x} down {y}")
            .salient(0.25)
            .means("the same, from 0 at the top of `y` to 1 at its bottom"),
    ]
}

fn part(name: &str, across: [f32; 2], down: [f32; 2]) -> Row {
    let holds = move |a: &BoundingBox, b: &BoundingBox| {
        let (x, y) = within(a, b);
        across[0] <= x && x <= across[1] && down[0] <= y && y <= down[1]
    };
    relation(&format!("in_{}", name.replace(' ', "_")), PART, move |a, b, _| holds(a, b))
        .said(&format!("be in the {name} of"))
}

fn within(a: &BoundingBox, b: &BoundingBox) -> (f32, f32) {
    let (x, y) = a.centre();
    ((x - b.x0) / b.width(), (y - b.y0) / b.height())
}

fn share_in(a: &BoundingBox, b: &BoundingBox) -> f32 {
    a.intersection(b) / a.area()
}

fn is_next_to(a: &BoundingBox, b: &BoundingBox, _: &ostend_scene::Scene) -> bool {
    a.gap(b) < a.width().min(a.height()).min(b.width()).min(b.height())
}
