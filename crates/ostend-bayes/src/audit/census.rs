//! Every box of a data set, with what is around it.

use ostend_lang::relational::Statistic;
use ostend_scene::{BoundingBox, Scene, Schema};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Kind;

/// The share of a box that lies in the one that holds it.
const HELD: f32 = 0.6;

/// An object.
pub(super) struct Entry {
    pub scene: u32,
    pub object: u32,
    pub bounds: BoundingBox,
    /// The position and the kind of the smallest box that holds it.
    pub host: Option<(u32, u32)>,
    /// The positions of the boxes that it overlaps.
    pub company: SmallVec<[u32; 4]>,
    /// The earlier box that is most nearly the same, and how far off it is: see [`offset`].
    pub twin: Option<(u32, f32)>,
    /// How much larger than is usual for their kinds the scene's other boxes are, as a log. Near things are large.
    pub nearness: f32,
}

pub(super) struct Census<'a> {
    pub schema: &'a Schema,
    pub scenes: &'a [Scene],
    pub noun: Option<usize>,
    /// The objects of each kind, in the order of their scenes. Those with no name are a last kind.
    pub kinds: Vec<Vec<Entry>>,
}

impl<'a> Census<'a> {
    pub fn new(schema: &'a Schema, scenes: &'a [Scene], noun: Option<usize>) -> Self {
        let count = noun.map_or(0, |at| schema.attributes[at].values.len()) + 1;
        let mut census = Self { schema, scenes, noun, kinds: Vec::from_iter((0..count).map(|_| Vec::new())) };
        let mut sizes = vec![Vec::new(); count];
        for (at, scene) in scenes.iter().enumerate() {
            (0..scene.objects.len())
                .for_each(|object| sizes[census.kind(at, object)].push(size(scene.objects[object].bounds, scene)));
        }
        let usual = Vec::from_iter(sizes.into_iter().map(|it| Statistic::Median.of(it)));
        for start in (0..scenes.len()).step_by(4096) {
            let part: Vec<_> =
                (start..scenes.len().min(start + 4096)).into_par_iter().map(|at| census.entries(at, &usual)).collect();
            for entry in part.into_iter().flatten() {
                let kind = census.kind(entry.scene as usize, entry.object as usize);
                census.kinds[kind].push(entry);
            }
        }
        census
    }

    pub fn kind(&self, scene: usize, object: usize) -> Kind {
        let named = self.noun.and_then(|at| self.scenes[scene].objects[object].value(at).position());
        named.unwrap_or(self.kinds.len() - 1)
    }

    /// The boxes that one overlaps, each with its kind.
    pub fn company(&self, entry: &Entry) -> impl Iterator<Item = (Kind, BoundingBox)> {
        let (scene, objects) = (entry.scene as usize, &self.scenes[entry.scene as usize].objects);
        entry.company.iter().map(move |&at| (self.kind(scene, at as usize), objects[at as usize].bounds))
    }

    fn entries(&self, at: usize, usual: &[f32]) -> Vec<Entry> {
        let (scene, kind) = (&self.scenes[at], |object: usize| self.kind(at, object));
        let excess = Vec::from_iter(
            scene.objects.iter().enumerate().map(|(object, it)| size(it.bounds, scene) - usual[kind(object)]),
        );
        let mut sorted = Vec::from_iter(excess.iter().copied().filter(|it| it.is_finite()));
        sorted.sort_unstable_by(f32::total_cmp);
        let entry = |(object, excess): (usize, &f32)| Entry {
            scene: at as u32,
            object: object as u32,
            bounds: scene.objects[object].bounds,
            host: None,
            company: SmallVec::new(),
            twin: None,
            nearness: median_without(&sorted, *excess),
        };
        let mut entries = Vec::from_iter(excess.iter().enumerate().map(entry));
        for [a, b] in overlapping(scene) {
            for (own, other) in [(a, b), (b, a)] {
                let (entry, bounds) = (&mut entries[own], scene.objects[other].bounds);
                entry.company.push(other as u32);
                let holds = bounds.area() > 1.2 * entry.bounds.area()
                    && entry.bounds.intersection(&bounds) >= HELD * entry.bounds.area();
                if holds
                    && entry.host.is_none_or(|(known, _)| bounds.area() < scene.objects[known as usize].bounds.area())
                {
                    entry.host = Some((other as u32, kind(other) as u32));
                }
                let offset = offset(&entry.bounds, &bounds);
                if other < own && entry.twin.is_none_or(|(_, least)| offset < least) {
                    entry.twin = Some((other as u32, offset));
                }
            }
        }
        entries
    }
}

/// The log of a box's side, were it square, as a share of the image's; missing if it has no area.
pub(super) fn size(bounds: BoundingBox, scene: &Scene) -> f32 {
    Some((bounds.area() / (scene.width * scene.height)).ln() / 2.0).filter(|it| it.is_finite()).unwrap_or(f32::NAN)
}

/// How far two boxes' edges are apart, as a share of their sides. A pixel is too little to count.
fn offset(a: &BoundingBox, b: &BoundingBox) -> f32 {
    let sides = [a.width().midpoint(b.width()), a.height().midpoint(b.height())];
    let apart = a.edges().into_iter().zip(b.edges()).zip(sides.iter().cycle());
    apart.map(|((a, b), side)| ((a - b).abs() - (side / 4.0).min(1.0)).max(0.0) / side).sum()
}

/// The median of sorted numbers but for one of them, if that is a number; 0 if none is left.
fn median_without(sorted: &[f32], own: f32) -> f32 {
    let gap = if own.is_nan() { sorted.len() } else { sorted.partition_point(|it| *it < own) };
    let count = sorted.len() - usize::from(!own.is_nan());
    let at = |rank: usize| sorted[rank + usize::from(rank >= gap)];
    if count == 0 { 0.0 } else { at((count - 1) / 2).midpoint(at(count / 2)) }
}

/// The pairs of boxes that share some area, by a sweep from left to right.
fn overlapping(scene: &Scene) -> Vec<[usize; 2]> {
    let mut boxes = Vec::from_iter(scene.objects.iter().map(|it| it.bounds).zip(0..).filter(|(it, _)| !it.is_none()));
    boxes.sort_unstable_by(|a, b| a.0.x0.total_cmp(&b.0.x0).then(a.1.cmp(&b.1)));
    let mut pairs = Vec::new();
    for (at, (bounds, object)) in boxes.iter().enumerate() {
        let later = boxes[at + 1..].iter().take_while(|(it, _)| it.x0 < bounds.x1);
        // A pile of boxes would have a square number of pairs, and its first few say all that there is to say.
        pairs.extend(
            later.filter(|(it, _)| it.intersection(bounds) > 0.0).take(256).map(|(_, other)| [*object, *other]),
        );
    }
    pairs
}
