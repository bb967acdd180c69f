//! Choosing what to label next.

use ostend_scene::{Scene, Schema};
use ostend_search::columnar::Panel;
use rustc_hash::FxHashMap;

use super::posterior::{Posterior, answers};

/// A set of the posterior's rules, one in each bit.
type Rules = u64;

/// A scene whose label would tell much.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Its position in the pool.
    pub scene: usize,
    /// What its label is expected to tell, in bits, once the earlier suggestions are labelled.
    pub bits: f64,
    /// The posterior probability of `true`.
    pub probability: f64,
    /// The position of the most probable rule that a label of `true` would leave standing.
    pub if_true: usize,
    /// The same for a label of `false`.
    pub if_false: usize,
}

/// Up to `count` scenes of the pool on which the rules all run and some disagree, the most telling first.
pub fn suggest(posterior: &Posterior<'_>, schema: &Schema, pool: &[Scene], count: usize) -> Vec<Suggestion> {
    let rules = &posterior.rules[..posterior.rules.len().min(Rules::BITS as usize)];
    let total: f64 = rules.iter().map(|(_, weight)| weight).sum();
    let weights: Vec<f64> = rules.iter().map(|(_, weight)| (weight / total).max(1e-12)).collect();
    let panel = Panel::new(schema, pool);
    let (mut holding, mut runs): (Vec<Rules>, _) = (vec![0; pool.len()], vec![true; pool.len()]);
    for (rule, answers) in answers(&panel, rules).iter().enumerate() {
        panel.members(&answers.holds).for_each(|scene| holding[scene] |= 1 << rule);
        answers.fails.iter().flat_map(|fails| panel.members(fails)).for_each(|scene| runs[scene] = false);
    }
    let members = |set: Rules| (0..weights.len()).filter(move |rule| set >> rule & 1 == 1);
    let mass = |set: Rules| members(set).map(|rule| weights[rule]).sum::<f64>();
    let likeliest = |set: Rules| members(set).min_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    let mut disputed: Vec<usize> = (0..pool.len())
        .filter(|&at| runs[at] && likeliest(holding[at]).and(likeliest(!holding[at])).is_some())
        .collect();
    // Of scenes that split the rules alike, the one with the fewest objects is the easiest to judge.
    ostend_base::sort_by_key(&mut disputed, |&at| pool[at].objects.len());
    // The sets of rules that the labels suggested so far would not tell apart.
    let mut groups: Vec<Rules> = vec![!0];
    let mut suggestions = Vec::new();
    while suggestions.len() < count && !disputed.is_empty() {
        let mut known = FxHashMap::default();
        let mut worth = |scene: usize| {
            let yes = holding[scene];
            let bits = || groups.iter().map(|group| split_bits(mass(group & yes), mass(group & !yes))).sum::<f64>();
            *known.entry(yes).or_insert_with(|| (bits(), split_bits(mass(yes), mass(!yes))))
        };
        let ranked = disputed.iter().enumerate().map(|(at, &scene)| (at, worth(scene)));
        let Some((at, (bits, _))) = ranked.reduce(|best, next| if next.1 > best.1 { next } else { best }) else {
            break;
        };
        let scene = disputed.remove(at);
        let yes = holding[scene];
        groups = groups.iter().flat_map(|group| [group & yes, group & !yes]).filter(|&group| group != 0).collect();
        let [if_true, if_false] = [yes, !yes].map(|set| likeliest(set).unwrap_or(0));
        suggestions.push(Suggestion { scene, bits, probability: mass(yes).min(1.0), if_true, if_false });
    }
    suggestions
}

/// The entropy, in bits, of a choice between two masses, times their sum.
fn split_bits(yes: f64, no: f64) -> f64 {
    let part = |mass: f64| if mass > 0.0 { mass * ((yes + no) / mass).log2() } else { 0.0 };
    part(yes) + part(no)
}
