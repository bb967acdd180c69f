//! What to tell a person beside the rule: how far to trust it, which labels look wrong, and what may be a shortcut.

use ostend_lang::relational::Name;
use ostend_scene::{Object, Scene, Value};
use ostend_search::Examples;
use ostend_search::columnar::Panel;
use rustc_hash::FxHashMap;

use super::score::{Likelihood, chance};
use super::weighing::Weighed;
use super::{Program, Suspect};
use crate::weights::log_sum_exp;

/// With fewer negatives than this the labels say next to nothing, and the rule's narrowness is the evidence.
const FEW_NEGATIVES: u32 = 3;
/// A rival less probable than this raises no warning of a shortcut.
const PLAUSIBLE: f64 = 0.02;
/// A label this likely to be wrong is worth a look. Rivals that each excuse one example keep it under a half.
const SUSPECT: f64 = 0.2;
/// How many pairs of indistinguishable examples are listed.
const MOST_PAIRS: usize = 100;

/// The log of how much better the rules explain the examples than chance does.
pub(super) fn evidence<P>(rules: &[Weighed<P>], likelihood: &Likelihood) -> f64 {
    let support = |rule: &Weighed<P>| match rule.confusion.negatives() < FEW_NEGATIVES {
        true => rule.score,
        false => likelihood.labels(&rule.confusion) - f64::from(rule.cost) - chance(&rule.confusion),
    };
    log_sum_exp(&rules.iter().map(support).collect::<Vec<_>>())
}

/// The examples that the first rule gets wrong, and those whose labels the posterior doubts.
pub(super) fn misses_and_suspects<P: Program>(
    examples: &Examples<'_>,
    rules: &[Weighed<P>],
) -> (Vec<usize>, Vec<Suspect>) {
    let heard =
        |(at, rule): &(usize, &Weighed<P>)| rule.confusion.errors() > 0 && (*at == 0 || rule.probability >= 1e-3);
    let erring: Vec<(usize, &Weighed<P>)> = rules.iter().enumerate().filter(heard).collect();
    if erring.is_empty() {
        return Default::default();
    }
    let panel = Panel::new(examples.schema, examples.scenes);
    let positives = panel.select(|at| examples.labels[at]);
    let answers = P::answers(&panel, &erring.iter().map(|(_, each)| &each.rule).collect::<Vec<_>>());
    let (mut misses, mut doubts) = (Vec::new(), vec![0.0; examples.scenes.len()]);
    for ((at, rule), answers) in erring.into_iter().zip(answers) {
        let wrong: Vec<usize> = panel.members(&answers.holds.difference(&positives)).collect();
        wrong.iter().for_each(|&example| doubts[example] += rule.probability);
        if at == 0 {
            misses = wrong;
        }
    }
    misses.sort_unstable();
    let suspect =
        |(example, doubt): (usize, f64)| (doubt > SUSPECT).then(|| Suspect { example, probability: doubt.min(1.0) });
    let mut suspects: Vec<Suspect> = doubts.into_iter().enumerate().filter_map(suspect).collect();
    ostend_base::sort_by(&mut suspects, |a, b| b.probability.total_cmp(&a.probability));
    (misses, suspects)
}

/// What a rival uses instead of something that the shown rule needs, if it is plausible and fits as well.
pub(super) fn shortcut<P: Program>(shown: &Weighed<P>, rival: &Weighed<P>) -> Vec<Name> {
    // The size principle can all but rule out a rival that is as short and fits as well, which a person should still see.
    let is_plausible = rival.probability >= PLAUSIBLE || rival.cost <= shown.cost + 1.0;
    if !is_plausible || rival.confusion.errors() > shown.confusion.errors() {
        return Vec::new();
    }
    let (own, other) = (shown.rule.features(), rival.rule.features());
    if own.is_subset(&other) { Vec::new() } else { other.difference(&own).cloned().collect() }
}

/// Pairs of a positive and a negative with the same objects.
pub(super) fn indistinguishable(examples: &Examples<'_>) -> Vec<(usize, usize)> {
    let with = |label| (0..examples.scenes.len()).filter(move |&at| examples.labels[at] == label);
    let positives: FxHashMap<_, usize> = with(true).rev().map(|at| (content(&examples.scenes[at]), at)).collect();
    let twin = |negative: usize| Some((*positives.get(&content(&examples.scenes[negative]))?, negative));
    with(false).filter_map(twin).take(MOST_PAIRS).collect()
}

/// All that a rule can read of a scene, whatever the order of its objects.
fn content(scene: &Scene) -> Vec<Vec<u32>> {
    let bits = |values: &[Value]| values.iter().map(|value| value.as_f32().to_bits()).collect::<Vec<_>>();
    let object = |object: &Object| {
        let edges = object.bounds.edges().into_iter().zip([scene.width, scene.height].repeat(2));
        edges.map(|(edge, side)| (edge / side).to_bits()).chain(bits(&object.values)).collect()
    };
    let mut content: Vec<Vec<u32>> = scene.objects.iter().map(object).collect();
    content.sort_unstable();
    content.push(bits(&scene.values));
    content
}
