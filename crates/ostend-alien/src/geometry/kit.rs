//! The primitives of one trial, and how they fit together.

use std::cmp::Reverse;

use super::pose::Pose;
use super::{Figure, MAX_PARTS, Part, Point, Primitives};
use crate::{Error, Result};

/// The most primitives in one trial.
const MAX_SLOTS: usize = 6;
/// No two parts of a figure are this many cells apart, and twice as many still fit a part's coordinates.
const REACH: i32 = 30;

/// The letter of a trial's primitive.
pub(crate) fn letter(slot: u8) -> char {
    char::from(b'A' + slot)
}

/// The primitives of one trial.
#[derive(Debug)]
pub(crate) struct Kit {
    /// Each primitive's distinct poses.
    poses: Vec<Vec<Pose>>,
    /// For each primitive and turn, every part that attaches to it when it stands at the origin.
    neighbours: Vec<Vec<Vec<Part>>>,
    /// Each primitive's number in the standard catalogue, which keys the published attachments.
    pub standard_numbers: Vec<Option<usize>>,
    /// The most cells that any primitive of the catalogue spans, so that all its trials share one scale.
    pub catalogue_span: i32,
}

impl Kit {
    /// The kit in which A, B and so on are the primitives at `indices` of `catalogue`.
    pub fn new(catalogue: &Primitives, indices: &[usize]) -> Result<Self> {
        let refuse = |cause| Err(Error::Primitives(cause));
        if !(1..=MAX_SLOTS).contains(&indices.len()) {
            return refuse(format!("a trial has 1 to {MAX_SLOTS} primitives, such as 0,4,6,7, not {}", indices.len()));
        }
        let mut poses: Vec<Vec<Pose>> = Vec::new();
        for &index in indices {
            let Some(pose) = catalogue.0.get(index) else {
                return refuse(format!(
                    "there is no primitive {index}; they are numbered 0 to {}",
                    catalogue.0.len() - 1
                ));
            };
            match poses.iter().position(|earlier| earlier.contains(pose)).map(|slot| indices[slot]) {
                Some(same) if same == index => return refuse(format!("primitive {index} is repeated; give each once")),
                Some(same) => {
                    return refuse(format!("primitives {same} and {index} have one shape; use only one of them"));
                }
                None => poses.push(pose.turns()),
            }
        }
        let neighbours = poses.iter().map(|turns| turns.iter().map(|pose| around(pose, &poses)).collect()).collect();
        let standard_numbers = indices.iter().map(|&index| catalogue.standard_number(index)).collect();
        let catalogue_span = catalogue.0.iter().flat_map(|pose| pose.size).max().unwrap_or(1);
        Ok(Self { poses, neighbours, standard_numbers, catalogue_span })
    }

    /// The number of primitives.
    pub fn slots(&self) -> u8 {
        self.poses.len() as u8
    }

    /// Primitive `slot` after any number of turns, with its bounding box at `(x, y)`.
    pub fn part(&self, slot: u8, turns: u8, x: i8, y: i8) -> Part {
        Part { slot, turn: turns % self.poses[usize::from(slot)].len() as u8, x, y }
    }

    fn pose(&self, part: Part) -> &Pose {
        &self.poses[usize::from(part.slot)][usize::from(part.turn)]
    }

    /// The corners of `part` where it stands.
    pub fn outline(&self, part: Part) -> Vec<Point> {
        self.pose(part).outline.iter().map(|&[x, y]| [x + i32::from(part.x), y + i32::from(part.y)]).collect()
    }

    /// The whole edges that two parts share, or `None` if they overlap.
    pub fn shared_edges(&self, a: Part, b: Part) -> Option<u8> {
        self.pose(a).shared_edges(self.pose(b), [i32::from(b.x) - i32::from(a.x), i32::from(b.y) - i32::from(a.y)])
    }

    /// The figure of parts placed anywhere, each as its primitive, turns and position; or why they make none.
    pub fn assemble(&self, placed: &[(usize, u8, Point)]) -> Result<Figure> {
        let refuse = |cause: &str| Err(Error::Placement(cause.into()));
        let parts = self.localise(placed)?;
        let figure = Figure::new(parts);
        let Some(contacts) = figure.pairs().map(|[a, b]| self.shared_edges(a, b)).collect::<Option<Vec<_>>>() else {
            return refuse("two of them overlap");
        };
        // With at most three parts, enough attached pairs always connect them.
        if contacts.iter().filter(|&&edges| edges > 0).count() + 1 < placed.len() {
            return refuse("they are not all attached; each must share a whole edge with another");
        }
        Ok(figure)
    }

    /// Placed parts, moved so that the first stands at the origin.
    pub fn localise(&self, placed: &[(usize, u8, Point)]) -> Result<Vec<Part>> {
        if !(1..=MAX_PARTS).contains(&placed.len()) {
            return Err(Error::Placement(format!("there are {}; a figure has 1 to {MAX_PARTS}", placed.len())));
        }
        let part = |&(slot, turns, at): &(usize, u8, Point)| {
            let near =
                |axis: usize| at[axis].checked_sub(placed[0].2[axis]).filter(|gap| (-REACH..=REACH).contains(gap));
            let (x, y) = near(0).zip(near(1)).ok_or_else(|| Error::Placement("they are not all attached".into()))?;
            Ok(self.part(self.slot(slot)?, turns, x as i8, y as i8))
        };
        placed.iter().map(part).collect()
    }

    /// Checks that the trial has a primitive at `index`, where A is 0.
    pub fn slot(&self, index: usize) -> Result<u8> {
        let unknown = || Error::Primitives(format!("this trial has primitives 0 to {}, not {index}", self.slots() - 1));
        u8::try_from(index).ok().filter(|&slot| slot < self.slots()).ok_or_else(unknown)
    }

    /// `part` after one turn of the plane about the origin.
    pub fn turn(&self, part: Part) -> Part {
        self.part(part.slot, part.turn + 1, part.y, -part.x - self.pose(part).size[0] as i8)
    }

    /// `figure` after 0, 1, 2 and 3 turns.
    pub fn turns(&self, figure: Figure) -> [Figure; 4] {
        let mut all = [figure; 4];
        for turns in 1..4 {
            all[turns] = Figure::new(all[turns - 1].parts().iter().map(|&part| self.turn(part)));
        }
        all
    }

    /// The one turn of `figure` that stands for its shape.
    pub fn shape(&self, figure: Figure) -> Figure {
        self.turns(figure).into_iter().fold(figure, Figure::min)
    }

    /// Every place where primitive `slot` attaches to `base`: those with most shared edges first.
    pub fn placements(&self, base: &[Part], slot: u8) -> Vec<Part> {
        let beside = |anchor: &Part| {
            let (x, y) = (anchor.x, anchor.y);
            let all = self.neighbours[usize::from(anchor.slot)][usize::from(anchor.turn)].iter();
            all.filter(|part| part.slot == slot).map(move |&part| Part { x: part.x + x, y: part.y + y, ..part })
        };
        let contact = |part| base.iter().map(|&other| self.shared_edges(other, part)).sum::<Option<u8>>();
        let mut found: Vec<_> =
            base.iter().flat_map(beside).filter_map(|part| Some((Reverse(contact(part)?), part))).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|(_, part)| part).collect()
    }
}

fn around(centre: &Pose, poses: &[Vec<Pose>]) -> Vec<Part> {
    let mut parts = Vec::new();
    for (slot, turns) in (0..).zip(poses) {
        for (turn, pose) in (0..).zip(turns) {
            let offsets =
                (-pose.size[0]..=centre.size[0]).flat_map(|x| (-pose.size[1]..=centre.size[1]).map(move |y| [x, y]));
            let attached = offsets.filter(|&offset| centre.shared_edges(pose, offset).is_some_and(|edges| edges > 0));
            parts.extend(attached.map(|[x, y]| Part { slot, turn, x: x as i8, y: y as i8 }));
        }
    }
    parts
}
