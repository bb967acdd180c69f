//! Whether the negatives were picked to resemble the positives, and what they then say of a rule.

use ostend_base::evenly;
use ostend_lang::relational::{Comparison, Formula, Quantity, Range, holds};
use ostend_scene::Scene;
use ostend_search::Examples;
use ostend_search::columnar::{Extension, InUse, Panel, atoms};
use rustc_hash::FxHashSet;

use super::weighing::{Scale, Weighed, total};
use super::{Likelihood, Negatives};
use crate::likelihood::bernoulli;

/// How many examples of each label are compared.
const COMPARED: usize = 32;
/// Negatives that share a trait with the positives beyond chance by this many nats are near misses.
const RESEMBLANCE: f64 = 3.0;
/// Two traits mark the positives out if no larger share of the background has both.
const RARE: f64 = 0.2;
/// The most traits that are paired.
const MOST_TRAITS: usize = 64;
/// How many draws from the positives' neighbourhood any number of near misses are worth.
const DRAWS: f64 = 9.0;
/// The share of near misses that no two such traits account for.
const STRAYS: f64 = 0.2;
/// How many scenes are taken to have two traits besides those of the background, which may hold none.
const UNSEEN: f64 = 5.0;

/// The likelihood for the way in which the negatives were picked. The rules, which were scored by `likelihood`, are
/// scored by that.
pub(super) fn settle<P>(
    examples: &Examples<'_>,
    scale: &Scale<'_>,
    rules: &mut [Weighed<P>],
    likelihood: Likelihood,
) -> Likelihood {
    if matches!(likelihood.negatives, Negatives::Random | Negatives::Worth(_))
        || examples.labelled(false).next().is_none()
    {
        return likelihood;
    }
    let random = likelihood.given(Negatives::Random);
    if likelihood.negatives == Negatives::NearMisses
        || have_own_rule(rules, &random)
        || resemblance(examples, |rules| scale.sizes(rules)) >= RESEMBLANCE
    {
        let near = Neighbourhood::new(examples, scale);
        for rule in rules {
            let excluded = f64::from(rule.confusion.true_negatives) / f64::from(rule.confusion.negatives());
            rule.score += DRAWS * likelihood.sizing(&rule.confusion) * excluded * near.narrowing(&rule.answers.holds);
        }
        return likelihood;
    }
    rules.iter_mut().for_each(|rule| rule.score = random.score(&rule.confusion, rule.size, rule.cost));
    random
}

/// Whether a rule for the positives and another for the negatives explain the scenes better than one rule does, with
/// negatives drawn at `random` from outside it.
fn have_own_rule<P>(rules: &[Weighed<P>], random: &Likelihood) -> bool {
    let of_both = |it: &Weighed<P>| random.score(&it.confusion, it.size, it.cost);
    let of_negatives = |it: &Weighed<P>| of_both(it) - it.score + it.labels - f64::from(it.cost);
    total(rules, |it| it.score) + total(rules, of_negatives) > total(rules, of_both)
}

/// The most nats by which some plain trait of all the positives is commoner among the negatives than in the
/// background. `sizes` gives the share of the background on which each rule holds.
pub fn resemblance(examples: &Examples<'_>, sizes: impl Fn(&[&Formula]) -> Vec<f64>) -> f64 {
    let traits = traits(examples, |body| [Formula::some, Formula::every].map(|bind| bind(Range::All, body.clone())));
    let (traits, negatives) = (Vec::from_iter(&traits), compared(examples, false));
    let all = negatives.len() as f64;
    let excess = |(passing, size): (f64, f64)| {
        let surprise = bernoulli(passing / all, passing, all - passing) - bernoulli(size, passing, all - passing);
        if passing > size * all { surprise } else { 0.0 }
    };
    let extensions = Panel::new(examples.schema, negatives).extensions(&traits);
    extensions.iter().map(|extension| f64::from(extension.size())).zip(sizes(&traits)).map(excess).fold(0.0, f64::max)
}

/// Where near misses come from. Each is drawn from the scenes that share two rare traits with the positives, less those
/// on which the rule holds. So the more of those scenes a rule takes, the likelier each of the rest.
struct Neighbourhood {
    /// For each two traits, the scenes of the background that have them, and the share of near misses that one of those is.
    kinds: Vec<(Extension, f64)>,
    /// For each negative, the kinds that it may have been drawn from, with their probabilities.
    origins: Vec<Vec<(usize, f64)>>,
}

impl Neighbourhood {
    fn new(examples: &Examples<'_>, scale: &Scale<'_>) -> Self {
        let traits = traits(examples, |body| {
            let count =
                |sign, body: Formula, number| Formula::against(sign, Quantity::Count(Range::All, body.into()), number);
            let [some, every] = [Formula::some, Formula::every].map(|bind| bind(Range::All, body.clone()));
            let [two, three] = [2.0, 3.0].map(|number| count(Comparison::AtLeast, body.clone(), number));
            [some, every, two, three, count(Comparison::AtMost, body.negated(), 1.0)]
        });
        let (traits, negatives) =
            (Vec::from_iter(evenly(&traits, MOST_TRAITS)), Panel::new(examples.schema, compared(examples, false)));
        let (having, marked, all) = (scale.extensions(&traits), negatives.extensions(&traits), scale.scenes() as f64);
        let (mut kinds, mut origins, mut seen) = (Vec::new(), vec![Vec::new(); negatives.size()], FxHashSet::default());
        for (a, b) in (0..traits.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let kind = having[a].within(&having[b]);
            let size = f64::from(kind.size());
            if size < RARE * all && seen.insert(kind.clone()) {
                let origin = (kinds.len(), all / (size + UNSEEN));
                negatives.members(&marked[a].within(&marked[b])).for_each(|at| origins[at].push(origin));
                kinds.push((kind, (1.0 - STRAYS) / (size + UNSEEN)));
            }
        }
        for origins in &mut origins {
            let total = origins.iter().map(|(_, weight)| weight).sum::<f64>() + STRAYS * kinds.len() as f64;
            origins.iter_mut().for_each(|(_, weight)| *weight /= total);
        }
        Self { kinds, origins }
    }

    /// The mean log of how much likelier a rule that `holds` on these scenes makes a negative.
    fn narrowing(&self, holds: &Extension) -> f64 {
        let taken = |(kind, each): &(Extension, f64)| each * f64::from(kind.shared(holds));
        let gains: Vec<f64> = self.kinds.iter().map(taken).map(|taken| taken / (1.0 - taken)).collect();
        let each = |origins: &Vec<(usize, f64)>| {
            origins.iter().map(|&(kind, chance)| chance * gains[kind]).sum::<f64>().ln_1p()
        };
        self.origins.iter().map(each).sum::<f64>() / self.origins.len() as f64
    }
}

/// What all the positives have, of the statements that `say` makes of an object's having a value, a column or a row.
fn traits<const N: usize>(examples: &Examples<'_>, say: impl Fn(Formula) -> [Formula; N]) -> Vec<Formula> {
    let is_plain = |atom: &Formula| {
        matches!(atom, Formula::Compare(Comparison::Equal | Comparison::Less | Comparison::Greater, ..))
    };
    let positives = compared(examples, true);
    let conditions = atoms(examples.schema, &[], 1, &InUse::new(examples.schema, positives.first().copied()));
    let is_shared = |rule: &Formula| positives.iter().all(|scene| holds(rule, examples.schema, scene));
    conditions.into_iter().filter(is_plain).flat_map(say).filter(is_shared).collect()
}

fn compared<'a>(examples: &Examples<'a>, label: bool) -> Vec<&'a Scene> {
    evenly(&Vec::from_iter(examples.labelled(label)), COMPARED).copied().collect()
}
