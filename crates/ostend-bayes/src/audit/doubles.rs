//! Boxes that are drawn twice, or that are empty.

use rustc_hash::FxHashMap;

use super::census::{Census, Entry};
use super::{Exception, Fault, HABIT, blame};

/// How far off a second drawing of one box is, as a rule; and within what offset true neighbours are counted.
const REDRAWN: f64 = 0.12;
const NEIGHBOURS: f64 = 0.8;

pub(super) fn find(census: &Census<'_>) -> Vec<Exception> {
    let mut found = Vec::new();
    for (kind, entries) in census.kinds.iter().enumerate() {
        let twin = |it: &Entry| {
            it.twin
                .map(|(twin, offset)| (twin as usize, census.kind(it.scene as usize, twin as usize), f64::from(offset)))
        };
        // For each other kind, how many boxes have a neighbour of it, and how many nearly a copy.
        let mut counts = FxHashMap::<usize, [f64; 2]>::default();
        for (_, other, offset) in entries.iter().filter_map(twin).filter(|it| it.2 < NEIGHBOURS) {
            counts.entry(other).or_default()[usize::from(offset < 2.0 * REDRAWN)] += 1.0;
        }
        // Some kinds are drawn as points or lines.
        let has_area =
            entries.iter().filter(|it| it.bounds.area() == 0.0).count() as f64 <= 1.0 + HABIT * entries.len() as f64;
        for entry in entries {
            let (scene, object) = (entry.scene as usize, entry.object as usize);
            if has_area && entry.bounds.area() == 0.0 {
                found.push(Exception { scene, objects: vec![object], fault: Fault::Empty, score: blame(1e6) });
            }
            let Some((twin, other, offset)) = twin(entry).filter(|it| it.2 < NEIGHBOURS) else { continue };
            let ([neighbours, copies], all) = (counts[&other], entries.len() as f64);
            // Four edges must each fall near, so the density of chance offsets grows as their cube.
            let by_chance = (neighbours + 1.0) / all * 4.0 * offset.max(0.02).powi(3) / NEIGHBOURS.powi(4);
            let by_fault = (-offset / REDRAWN).exp() / REDRAWN;
            // One box under two names is less surely a fault, and not at all where that is how the data is labelled.
            let usual = if other == kind { 1.0 } else { 0.8 * ((1.0 + HABIT * all) / copies).min(1.0).powi(2) };
            found.push(Exception {
                scene,
                objects: vec![object, twin],
                fault: Fault::Doubled,
                score: usual * blame(by_fault / by_chance),
            });
        }
    }
    found
}
