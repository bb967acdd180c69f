//! Many examples, or some crowded ones: search on a subset, check on all, add the misses and repeat.

use ostend_base::evenly;
use ostend_lang::relational::Formula;
use ostend_scene::Scene;

use super::in_use::{InUse, MAX_VALUES};
use super::objective::Objective;
use super::panel::Panel;
use super::prior::Costs;
use super::probes::in_canonical_order;
use super::search::search;
use super::stock::{CROWDS, most_levels};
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

/// How far the engine reaches on some examples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The most objects that a rule binds at once, if crowded scenes hold that under three; and the crowd that does.
    pub variables: Option<(u8, usize)>,
    /// The attributes of which only the commonest values are tried, and how many that is.
    pub values: Vec<(String, usize)>,
}

/// The limits that these examples meet.
pub fn reach(examples: &Examples<'_>) -> Reach {
    let (levels, in_use) = (most_levels(crowd(examples)), InUse::new(examples.schema, examples.scenes));
    let cut =
        examples.schema.attributes.iter().enumerate().filter(|(at, _)| in_use.positions(1, *at).count() > MAX_VALUES);
    Reach {
        variables: CROWDS.iter().rev().nth(usize::from(levels) - 1).map(|&crowd| (levels, crowd)),
        values: cut.map(|(_, attribute)| (attribute.name.clone(), MAX_VALUES)).collect(),
    }
}

/// The most objects of a scene that is searched on. Larger ones only check what is found, if enough others remain.
fn crowd(examples: &Examples<'_>) -> usize {
    let suffices = |most: &usize| {
        [true, false].into_iter().all(|label| {
            let within = examples.labelled(label).filter(|scene| scene.objects.len() <= *most).count();
            within >= FIRST || 4 * within >= 3 * examples.labelled(label).count()
        })
    };
    CROWDS.into_iter().find(suffices).unwrap_or(usize::MAX)
}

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
    let crowd = crowd(examples);
    let is_searched = |at: &usize| examples.scenes[*at].objects.len() <= crowd;
    let searched: Vec<usize> = (0..examples.scenes.len()).filter(is_searched).collect();
    if examples.scenes.len() == searched.len().min(FEW) {
        return search_among(&searched, &[]);
    }
    let panel = Panel::new(examples.schema, examples.scenes);
    let positives = panel.select(|at| examples.labels[at]);
    let score = |candidate: &Candidate<Formula>| objective.fit(&candidate.confusion) - candidate.cost;
    let (mut chosen, mut best) = (first_subset(searched, examples.labels), Vec::<Candidate<Formula>>::new());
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
        let mut misses: Vec<usize> =
            panel.members(&wrong).filter(|at| is_searched(at) && !chosen.contains(at)).collect();
        if misses.is_empty() {
            break;
        }
        misses.sort_unstable();
        chosen.extend(evenly(&misses, MISSES));
    }
    (best, StopReason::Settled)
}

/// Examples from all over the list, half of each label if there are enough.
fn first_subset(among: Vec<usize>, labels: &[bool]) -> Vec<usize> {
    if among.len() <= FEW {
        return among;
    }
    let (positives, negatives): (Vec<usize>, Vec<usize>) = among.into_iter().partition(|&at| labels[at]);
    let beside = |other: &[usize]| FIRST - other.len().min(FIRST / 2);
    evenly(&positives, beside(&negatives)).chain(evenly(&negatives, beside(&positives))).copied().collect()
}
