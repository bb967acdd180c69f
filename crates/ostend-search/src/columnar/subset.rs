//! Many examples: search on a subset, check on all, add the misses and repeat.

use ostend_base::evenly;
use ostend_lang::relational::Formula;
use ostend_scene::Scene;

use super::objective::Objective;
use super::panel::Panel;
use super::prior::Costs;
use super::probes::in_canonical_order;
use super::search::search;
use crate::{Candidate, Confusion, Examples, Meter, StopReason};

/// Up to this many examples are searched as they are.
const FEW: usize = 160;
/// How many examples the first subset has.
const FIRST: usize = 128;
/// How many misses each round adds.
const MISSES: usize = 32;
const MAX_ROUNDS: usize = 9;
/// How many of a round's rules are checked on all examples.
const CHECKED: usize = 48;

/// The best rules, with their answers on all the examples.
pub(super) fn search_all(
    examples: &Examples<'_>,
    costs: &Costs<'_>,
    objective: &dyn Objective,
    meter: &Meter<'_>,
) -> (Vec<Candidate<Formula>>, StopReason) {
    let search_among = |chosen: &[usize], known: &[Formula]| {
        let scenes: Vec<Scene> = chosen.iter().map(|&at| in_canonical_order(&examples.scenes[at])).collect();
        let labels: Vec<bool> = chosen.iter().map(|&at| examples.labels[at]).collect();
        search(&Examples { schema: examples.schema, scenes: &scenes, labels: &labels }, costs, objective, known, meter)
    };
    if examples.scenes.len() <= FEW {
        return search_among(&Vec::from_iter(0..examples.scenes.len()), &[]);
    }
    let panel = Panel::new(examples.schema, examples.scenes);
    let positives = panel.select(|at| examples.labels[at]);
    let score = |candidate: &Candidate<Formula>| objective.fit(&candidate.confusion) - candidate.cost;
    let (mut chosen, mut best) = (first_subset(examples.labels), Vec::<Candidate<Formula>>::new());
    for _ in 0..MAX_ROUNDS {
        let known: Vec<Formula> = best.iter().take(8).map(|candidate| candidate.program.clone()).collect();
        let (mut found, stop) = search_among(&chosen, &known);
        // Checking takes time too, so after an interruption only the best few are checked.
        found.truncate(if meter.interrupted() { 4 } else { CHECKED });
        found.retain(|new| best.iter().all(|old| old.program != new.program));
        let extensions = panel.extensions(&found.iter().map(|candidate| &candidate.program).collect::<Vec<_>>());
        for (candidate, extension) in found.iter_mut().zip(&extensions) {
            candidate.confusion = Confusion::between(extension, &positives, panel.size());
        }
        let before = best.first().map_or(f32::NEG_INFINITY, score);
        best.extend(found);
        ostend_base::sort_by(&mut best, |a, b| score(b).total_cmp(&score(a)));
        best.truncate(CHECKED);
        let Some(leader) = best.first().filter(|leader| score(leader) > before && stop == StopReason::Settled) else {
            return (best, stop);
        };
        let wrong = panel.extensions(&[&leader.program])[0].difference(&positives);
        let mut misses: Vec<usize> = panel.members(&wrong).filter(|at| !chosen.contains(at)).collect();
        if misses.is_empty() {
            break;
        }
        misses.sort_unstable();
        chosen.extend(evenly(&misses, MISSES));
    }
    (best, StopReason::Settled)
}

/// Examples from all over the list, half of each label if there are enough.
fn first_subset(labels: &[bool]) -> Vec<usize> {
    let (positives, negatives): (Vec<usize>, Vec<usize>) = (0..labels.len()).partition(|&at| labels[at]);
    let beside = |other: &[usize]| FIRST - other.len().min(FIRST / 2);
    evenly(&positives, beside(&negatives)).chain(evenly(&negatives, beside(&positives))).copied().collect()
}
