//! Giving the rules that a search found their posterior probabilities, and choosing the one to show.

use ostend_base::evenly;
use ostend_lang::relational::Formula;
use ostend_scene::Scene;
use ostend_search::columnar::{Extension, Panel};
use ostend_search::{Candidate, Confusion, Examples};
use rustc_hash::FxHashMap;

use super::background::Background;
use super::{Answers, Likelihood, Noise, Program, Separating, Settings, share};
use crate::weights::{log_sum_exp, normalise};

/// How many positives join the background, so that a narrow rule's size is not left to the smoothing alone.
const ADDED_POSITIVES: usize = 64;
/// How many examples tell rules apart beside the background.
const WITNESSES: usize = 512;
/// How many rules stand beside the one shown.
const MOST_RIVALS: usize = 48;
/// A rival less probable than this is dropped, unless it is among the first few.
const NEGLIGIBLE: f64 = 1e-4;
const FEWEST_RIVALS: usize = 3;
/// A rule that is shown is at least this many times as probable as the most probable one.
const CREDIBLE: f64 = 0.25;
/// The error that a nat of cost is worth, so that of two rules that answer nearly alike the shorter is shown.
const BREVITY: f64 = 0.001;

/// A rule, standing for all that answer as it does on the background and the examples.
#[derive(Clone)]
pub(super) struct Weighed<P> {
    pub rule: P,
    pub cost: f32,
    pub confusion: Confusion,
    pub size: f64,
    pub probability: f64,
    /// The log of prior times likelihood.
    pub score: f64,
    /// The log likelihood of the labels alone.
    pub labels: f64,
    /// Its record, with the misses that weak boxes excuse counted as right.
    pub unexcused: Confusion,
    pub(super) answers: Answers,
}

/// The log of the sum of the rules' weights, given the log of each.
pub(super) fn total<P>(rules: &[Weighed<P>], of: impl Fn(&Weighed<P>) -> f64) -> f64 {
    log_sum_exp(&rules.iter().map(of).collect::<Vec<_>>())
}

/// The background and some examples, ready for rules to run on.
pub(super) struct Scale<'a> {
    made_up: std::ops::Range<usize>,
    /// The background, the positives added to it, then other examples.
    pub panel: Panel<'a>,
    measured: Extension,
}

impl<'a> Scale<'a> {
    pub fn new(examples: &Examples<'a>, background: &'a Background<'a>) -> Self {
        let mut scenes: Vec<&Scene> = background.scenes().collect();
        let made_up = background.pooled.len()..scenes.len();
        let positives: Vec<&Scene> = examples.labelled(true).collect();
        scenes.extend(evenly(&positives, ADDED_POSITIVES));
        let measured = scenes.len();
        scenes.extend(evenly(examples.scenes, WITNESSES));
        let panel = Panel::new(examples.schema, scenes);
        Self { measured: panel.select(|at| at < measured), made_up, panel }
    }

    /// The scenes of the background on which each rule holds.
    pub fn extensions(&self, rules: &[&Formula]) -> Vec<Extension> {
        let background = self.panel.select(|at| at < self.made_up.end);
        self.panel.extensions(rules).iter().map(|it| it.within(&background)).collect()
    }

    /// How many scenes the background has.
    pub fn scenes(&self) -> usize {
        self.made_up.end
    }

    /// The share of the background on which each rule holds.
    pub fn sizes<P: Program>(&self, rules: &[&P]) -> Vec<f64> {
        P::answers(&self.panel, rules).iter().map(|answers| self.size(answers)).collect()
    }

    /// To fail on a scene must not make a program look narrow.
    fn size(&self, Answers { holds, fails }: &Answers) -> f64 {
        let inside: u32 = fails.iter().chain([holds]).map(|scenes| scenes.shared(&self.measured)).sum();
        share(inside as usize, self.measured.size() as usize)
    }

    /// The rules with their scores, and no probabilities yet.
    pub fn weighed<P: Program>(&self, candidates: &[Candidate<P>], likelihood: &Likelihood) -> Vec<Weighed<P>> {
        let answers = P::answers(&self.panel, &candidates.iter().map(|each| &each.program).collect::<Vec<_>>());
        let weighed = |(&Candidate { ref program, cost, confusion }, answers): (&Candidate<P>, Answers)| {
            let size = self.size(&answers);
            let score = likelihood.score(&confusion, size, cost);
            let (rule, labels) = (program.clone(), likelihood.labels(&confusion));
            Weighed { rule, cost, confusion, size, probability: 0.0, score, labels, unexcused: confusion, answers }
        };
        candidates.iter().zip(answers).map(weighed).collect()
    }

    /// The rule to show, then its rivals from the most probable down.
    pub fn rank<P>(&self, rules: Vec<Weighed<P>>, settings: &Settings<'_>) -> Vec<Weighed<P>> {
        let mut rules = ranked(merge(ranked(rules)));

        set_probabilities(&mut rules);
        let probable = rules.iter().take_while(|rule| rule.probability >= NEGLIGIBLE).count();
        rules.truncate(probable.clamp(FEWEST_RIVALS + 1, MOST_RIVALS + 1));
        set_probabilities(&mut rules);
        if !settings.cheapest {
            let shown = self.safest(&rules, settings.noise);
            rules[..=shown].rotate_right(1);
        }
        rules
    }

    /// The balanced accuracy of one rule on the background, were the other the truth.
    pub fn agreement<P>(&self, shown: &Weighed<P>, truth: &Weighed<P>) -> f64 {
        let [shown, truth] = [shown, truth].map(|rule| rule.answers.holds.within(&self.measured));
        Confusion::between(&shown, &truth, self.measured.size() as usize).balanced_accuracy()
    }

    /// The position of the rule with the least expected balanced error, were each rule the truth with its probability.
    fn safest<P>(&self, rules: &[Weighed<P>], noise: Noise) -> usize {
        let risk = |shown: usize| {
            let errors = rules.iter().map(|truth| truth.probability * (1.0 - self.agreement(&rules[shown], truth)));
            errors.sum::<f64>() + BREVITY * f64::from(rules[shown].cost)
        };
        // A rule that the posterior has all but ruled out is no answer, however near the middle it lies. Nor is a less
        // probable one that patches what a detector has missed.
        let errors = rules[0].confusion.errors();
        let allowed = if noise == Noise::Detected { errors } else { 0 }..=errors;
        let credible = (0..rules.len()).filter(|&at| {
            rules[at].probability >= CREDIBLE * rules[0].probability && allowed.contains(&rules[at].confusion.errors())
        });
        credible.map(|at| (at, risk(at))).min_by(|a: &(usize, f64), b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
    }

    /// A scene on which two rules run and disagree: a real one if there is any, with the fewest objects.
    pub fn separating<P>(&self, shown: &Weighed<P>, rival: &Weighed<P>) -> Option<Separating> {
        let (shown, rival, scenes) = (&shown.answers, &rival.answers, &self.panel.scenes);
        let without = |scenes: Extension, failed: &Extension| scenes.difference(&scenes.within(failed));
        let disputed = shown.fails.iter().chain(&rival.fails).fold(shown.holds.difference(&rival.holds), without);
        let order = |&at: &usize| (self.made_up.contains(&at), scenes[at].objects.len(), at);
        let at = self.panel.members(&disputed).min_by_key(order)?;
        let holds = self.panel.members(&shown.holds.within(&disputed)).any(|member| member == at);
        Some(Separating { scene: scenes[at].clone(), made_up: self.made_up.contains(&at), shown: holds })
    }
}

fn ranked<P>(mut rules: Vec<Weighed<P>>) -> Vec<Weighed<P>> {
    ostend_base::sort_by(&mut rules, |a, b| b.score.total_cmp(&a.score));
    rules
}

/// One rule for each extension: the first, with the weight of all.
fn merge<P>(rules: Vec<Weighed<P>>) -> Vec<Weighed<P>> {
    let (mut merged, mut seen) = (Vec::<Weighed<P>>::new(), FxHashMap::default());
    for rule in rules {
        let at = *seen.entry((rule.answers.clone(), rule.confusion.errors())).or_insert(merged.len());
        match merged.get_mut(at) {
            Some(best) => best.score = log_sum_exp(&[best.score, rule.score]),
            None => merged.push(rule),
        }
    }
    merged
}

fn set_probabilities<P>(rules: &mut [Weighed<P>]) {
    let scores: Vec<f64> = rules.iter().map(|rule| rule.score).collect();
    let probabilities = normalise(&scores).unwrap_or_else(|| vec![1.0 / scores.len() as f64; scores.len()]);
    rules.iter_mut().zip(probabilities).for_each(|(rule, probability)| rule.probability = probability);
}
