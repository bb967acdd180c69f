//! What a kind nearly always has: company, a count, a value.

use std::collections::BTreeSet;

use ostend_scene::Kind as AttributeKind;
use rustc_hash::FxHashMap;

use super::census::{Census, Entry};
use super::{Exception, FAULTY, Fault, Kind};

/// The least share of cases in which a habit holds, and the fewest cases.
const NEARLY_ALWAYS: f64 = 0.9;
const FEW: usize = 10;
/// However rare, an exception is true this often.
const TRUE_ANYWAY: f64 = 0.2;

/// The share of cases that keep a habit, and the probability that each of the rest is a fault; `None` if it is no habit.
fn habit(keeping: usize, all: usize) -> Option<(f32, f64)> {
    let share = keeping as f64 / all as f64;
    // Faults explain their usual share of the exceptions, and one more that chance may bring.
    let explained = (0.5 + FAULTY * all as f64) / (all - keeping) as f64;
    (all >= FEW && share >= NEARLY_ALWAYS && keeping < all)
        .then(|| (share as f32, (1.0 - TRUE_ANYWAY) * explained.tanh()))
}

/// The commonest item, and how often it comes.
fn commonest<T: Copy + Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = FxHashMap::<T, usize>::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|&(item, count)| (count, item))
}

fn exception(entry: &Entry, fault: Fault, score: f64) -> Exception {
    Exception { scene: entry.scene as usize, objects: vec![entry.object as usize], fault, score }
}

pub(super) fn find(census: &Census<'_>) -> Vec<Exception> {
    let named = census.kinds.iter().enumerate().take(census.kinds.len() - 1);
    named
        .flat_map(|(kind, entries)| {
            [alone(census, kind, entries), miscounted(census, kind, entries), unlike(census, entries)]
        })
        .flatten()
        .flatten()
        .collect()
}

fn alone(census: &Census<'_>, kind: Kind, entries: &[Entry]) -> Option<Vec<Exception>> {
    let boxed = || entries.iter().filter(|it| !it.bounds.is_none());
    let others = |entry: &Entry| {
        BTreeSet::from_iter(census.company(entry).map(|(other, _)| other).filter(|&other| other != kind))
    };
    let (partner, keeping) = commonest(boxed().flat_map(others))?;
    let (share, score) = habit(keeping, boxed().count())?;
    let lone = boxed().filter(|it| !others(it).contains(&partner));
    Some(lone.map(|it| exception(it, Fault::Alone(partner, share), score)).collect())
}

fn miscounted(census: &Census<'_>, kind: Kind, entries: &[Entry]) -> Option<Vec<Exception>> {
    let (groups, all) = (Vec::from_iter(entries.chunk_by(|a, b| a.scene == b.scene)), census.scenes.len());
    let mut found = Vec::new();
    let (usual, keeping) = commonest(groups.iter().map(|it| it.len()))?;
    if let Some((share, score)) = habit(keeping, all) {
        found.extend(groups.iter().filter(|it| it.len() != usual).map(|group| Exception {
            objects: group.iter().map(|it| it.object as usize).collect(),
            ..exception(&group[0], Fault::Count(kind, [group.len(), usual], share), score)
        }));
    }
    if let Some((share, score)) = habit(groups.len(), all) {
        let lacking = (0..all).filter(|&scene| groups.binary_search_by_key(&scene, |it| it[0].scene as usize).is_err());
        found.extend(lacking.map(|scene| Exception {
            scene,
            objects: Vec::new(),
            fault: Fault::Absent(kind, share),
            score,
        }));
    }
    Some(found)
}

/// A flag is rare by design, so only other named values count.
fn unlike(census: &Census<'_>, entries: &[Entry]) -> Option<Vec<Exception>> {
    let attributes = census.schema.attributes.iter().enumerate();
    let named = attributes.filter(|(at, it)| {
        Some(*at) != census.noun && matches!(it.kind, AttributeKind::Categorical | AttributeKind::Ordered)
    });
    let of_attribute = |(at, _)| {
        let value = |it: &Entry| census.scenes[it.scene as usize].objects[it.object as usize].value(at).position();
        let (usual, keeping) = commonest(entries.iter().filter_map(value))?;
        let (share, score) = habit(keeping, entries.len())?;
        let others = entries.iter().filter(|it| value(it) != Some(usual));
        Some(Vec::from_iter(others.map(|it| exception(it, Fault::Value([at, usual], share), score))))
    };
    Some(named.filter_map(of_attribute).flatten().collect())
}
