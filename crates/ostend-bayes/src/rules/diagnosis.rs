//! What to tell a person beside the rule: how far to trust it, which labels look wrong, and what may be a shortcut.

use ostend_lang::relational::Name;
use ostend_scene::{Object, Scene, Value};
use ostend_search::Examples;
use ostend_search::columnar::Panel;
use rustc_hash::FxHashMap;

use super::noise::Misses;
use super::weighing::Weighed;
use super::{Program, Suspect};

/// A rival less probable than this raises no warning of a shortcut.
const PLAUSIBLE: f64 = 0.02;
/// A label this likely to be wrong is worth a look. Rivals that each excuse one example keep it under a half.
const SUSPECT: f64 = 0.15;
/// How many pairs of indistinguishable examples are listed.
const MOST_PAIRS: usize = 100;

/// The examples that a rule gets wrong.
pub(super) fn misses<P: Program>(examples: &Examples<'_>, rule: &Weighed<P>) -> Vec<usize> {
    let mut misses = wrong_answers(examples, std::slice::from_ref(rule)).remove(0);
    misses.sort_unstable();
    misses
}

/// For each example, the probability of the rules that hold on it; and the examples whose labels are doubted.
pub(super) fn votes_and_suspects<P: Program>(
    examples: &Examples<'_>,
    rules: &[Weighed<P>],
    misses: &[Misses],
) -> (Vec<f64>, Vec<Suspect>) {
    let total: f64 = rules.iter().map(|rule| rule.probability).sum();
    let (mut against, mut doubts) = (vec![0.0; examples.labels.len()], vec![0.0; examples.labels.len()]);
    for ((rule, misses), wrong) in rules.iter().zip(misses).zip(wrong_answers(examples, rules)) {
        // A weak box may be all that is wrong.
        let unexcused = f64::from(rule.unexcused.errors()) / f64::from(rule.confusion.errors().max(1));
        for example in wrong {
            against[example] += rule.probability;
            doubts[example] += rule.probability * misses.blame * unexcused;
        }
    }
    let suspect =
        |(example, doubt): (usize, f64)| (doubt > SUSPECT).then(|| Suspect { example, probability: doubt.min(1.0) });
    let mut suspects: Vec<Suspect> = doubts.into_iter().enumerate().filter_map(suspect).collect();
    ostend_base::sort_by(&mut suspects, |a, b| b.probability.total_cmp(&a.probability));
    (
        against.into_iter().zip(examples.labels).map(|(it, &label)| if label { total - it } else { it }).collect(),
        suspects,
    )
}

/// The examples that each rule gets wrong; none for a rule that fits, or for a rival too improbable to be worth running.
fn wrong_answers<P: Program>(examples: &Examples<'_>, rules: &[Weighed<P>]) -> Vec<Vec<usize>> {
    let is_run = |&at: &usize| rules[at].confusion.errors() > 0 && (at == 0 || rules[at].probability >= 1e-3);
    let (run, mut wrong): (Vec<usize>, _) = ((0..rules.len()).filter(is_run).collect(), vec![Vec::new(); rules.len()]);
    if !run.is_empty() {
        let panel = Panel::new(examples.schema, examples.scenes);
        let positives = panel.select(|at| examples.labels[at]);
        for (&at, answers) in
            run.iter().zip(P::answers(&panel, &run.iter().map(|&at| &rules[at].rule).collect::<Vec<_>>()))
        {
            wrong[at] = panel.members(&answers.holds.difference(&positives)).collect();
        }
    }
    wrong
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
