//! What is worked out from the examples' scenes alone, and the search for rules of every family.

use std::sync::OnceLock;

use ostend_base::evenly;
use ostend_lang::relational::{Feature, Formula, Range};
use ostend_scene::Scene;
use ostend_search::columnar::{Columnar, Costs, DEFAULT_BUDGET, Lengths, Panel};
use ostend_search::named::Listing;
use ostend_search::{Candidate, Confusion, Examples, Limits, Outcome, StopReason};

use super::background::Background;
use super::cues::CueTable;
use super::score::chance;
use super::{Likelihood, Noise, Settings};

/// The most examples that named rules and cues are worked out on. Their rules are then checked on all.
const STUDIED: usize = 2048;
/// How many rules of each family are weighed once the clock or a cancellation has stopped the search.
const HURRIED: usize = 8;
/// A family with less prior than this is left out.
const OUT_OF_PLAY: f32 = 0.01;

/// A rule of the open family that fits seldom costs less than this within its family, in nats.
const SHORT: f32 = 8.0;
/// A rule that fits, and is shorter than the labels by this many nats, does not fit by accident.
const CONVINCING: f32 = 30.0;
/// The same for a rule that a guided search has found.
const SURE: f32 = 10.0;

/// The prior of each family of rules; they sum to 1.
#[derive(Clone, Copy)]
pub(super) struct Families {
    /// Rules about named things.
    named: f32,
    /// Any rule of the vocabulary.
    open: f32,
    /// Sums of weak cues.
    pub cues: f32,
    /// No rule in reach.
    pub none: f32,
}

impl Families {
    /// For scenes that hold named things with the probability `natural`. What a model has learnt is of the open family.
    pub fn new(natural: f32, is_trained: bool) -> Self {
        // Stimuli are made to a rule, and photos are often labelled by judgement.
        let (cues, none) = (0.25 * natural * natural, 0.002 + 0.04 * natural);
        let named = natural * if is_trained { 0.4 } else { 0.85 };
        Self { named: named * (1.0 - cues - none), open: (1.0 - named) * (1.0 - cues - none), cues, none }
    }
}

/// Some examples' scenes, ready for any labels.
pub struct Study<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) costs: Costs<'a>,
    pub(super) families: Families,
    pub(super) background: Background<'a>,
    /// The positions of the examples that the listing and the cues are of.
    pub(super) studied: Vec<usize>,
    listing: OnceLock<Listing>,
    cues: OnceLock<CueTable>,
}

impl<'a> Study<'a> {
    /// Whether one study of so many scenes serves any labels.
    pub fn is_shared(scenes: usize) -> bool {
        scenes <= STUDIED
    }

    /// The labels matter only if the study is not [shared](Self::is_shared).
    pub fn new(examples: &Examples<'_>, settings: &'a Settings<'a>) -> Self {
        let costs = Costs::for_examples(&settings.prior, examples);
        let mut studied: Vec<usize> = (0..examples.scenes.len()).collect();
        if !Self::is_shared(studied.len()) {
            let (positives, negatives): (Vec<usize>, Vec<usize>) = studied.iter().partition(|&&at| examples.labels[at]);
            studied = evenly(&positives, STUDIED / 4).chain(evenly(&negatives, STUDIED / 4)).copied().collect();
        }
        let families = Families::new(costs.world.natural, costs.is_learnt());
        let background = Background::new(examples, &costs.world, settings.pool, settings.seed);
        Self { settings, costs, families, background, studied, listing: OnceLock::new(), cues: OnceLock::new() }
    }

    pub(super) fn likelihood(&self) -> Likelihood {
        let mut likelihood = Likelihood::new(self.settings);
        if likelihood.noise == Noise::Estimated && self.costs.world.natural < 0.5 && !self.settings.perceived {
            likelihood.noise = Noise::Designed;
        }
        likelihood
    }

    pub(super) fn cues(&self, examples: &Examples<'_>) -> &CueTable {
        self.cues.get_or_init(|| CueTable::new(examples.schema, &self.scenes(examples), &self.costs))
    }

    /// The listing, if named things are in play.
    pub(super) fn listing(&self, examples: &Examples<'_>) -> Option<&Listing> {
        let list = || Listing::new(examples.schema, &self.scenes(examples), &self.costs);
        (self.families.named >= OUT_OF_PLAY).then(|| self.listing.get_or_init(list))
    }

    pub(super) fn labels(&self, examples: &Examples<'_>) -> Vec<bool> {
        self.studied.iter().map(|&at| examples.labels[at]).collect()
    }

    fn scenes<'e>(&self, examples: &Examples<'e>) -> Vec<&'e Scene> {
        self.studied.iter().map(|&at| &examples.scenes[at]).collect()
    }

    /// The best crisp rules of every family, each at minus the log of its prior.
    pub(super) fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Outcome<Formula> {
        let likelihood = self.likelihood();
        let mut named = self.named(examples, &likelihood);
        let mut outcome = Outcome { candidates: Vec::new(), stop: StopReason::Settled, work: 0 };
        if !named.first().is_some_and(|best| self.is_unrivalled(best)) {
            outcome = self.open(examples, &likelihood, limits);
        }
        if limits.interruption().is_some() {
            [&mut named, &mut outcome.candidates].into_iter().for_each(|rules| rules.truncate(HURRIED));
        }
        outcome.candidates.extend(named);
        outcome
    }

    fn open(&self, examples: &Examples<'_>, objective: &Likelihood, limits: &Limits) -> Outcome<Formula> {
        let lengths = Lengths::new(examples, &self.costs);
        let search = |prior, limits: &Limits| {
            let mut outcome = Columnar { prior, objective }.search(examples, limits);
            for Candidate { program, cost, .. } in &mut outcome.candidates {
                *cost = lengths.surprise(program) - self.families.open.ln();
            }
            outcome
        };
        let Settings { prior, guide, .. } = self.settings;
        let mut outcome = search(guide.as_ref().unwrap_or(prior), limits);
        // A guide finds one rule sooner and overlooks its rivals, which matter unless the labels leave no doubt.
        let is_sure = outcome.candidates.iter().any(|it| it.confusion.errors() == 0 && margin(it) > SURE);
        let left = limits.budget.unwrap_or(DEFAULT_BUDGET).saturating_sub(outcome.work);
        if guide.is_some() && outcome.stop == StopReason::Settled && !is_sure && left > 0 {
            let Outcome { mut candidates, work, .. } = search(prior, &Limits { budget: Some(left), ..limits.clone() });
            candidates.retain(|new| outcome.candidates.iter().all(|old| old.program != new.program));
            outcome.candidates.extend(candidates);
            outcome.work += work;
        }
        outcome
    }

    fn named(&self, examples: &Examples<'_>, likelihood: &Likelihood) -> Vec<Candidate<Formula>> {
        let Some(listing) = self.listing(examples) else { return Vec::new() };
        let mut rules = listing.rules(&self.labels(examples), likelihood);
        rules.retain(|rule| self.costs.of(&rule.program).is_finite());
        rules.iter_mut().for_each(|rule| rule.cost -= self.families.named.ln());
        if self.studied.len() < examples.scenes.len() {
            rules.truncate(4 * HURRIED);
            check(examples, &mut rules);
        }
        rules
    }

    /// Whether a named rule fits, and is too short or too convincing for the open family to hold a rival.
    fn is_unrivalled(&self, best: &Candidate<Formula>) -> bool {
        let is_short = best.cost < SHORT - self.families.open.ln() && !self.costs.is_learnt();

        best.confusion.errors() == 0
            && best.confusion.negatives() > 0
            && self.families.named > 0.5
            && (is_short || margin(best) > CONVINCING)
    }

    /// The plain uses of the user's definitions that fit exactly.
    pub(super) fn defined(&self, examples: &Examples<'_>) -> Vec<Candidate<Formula>> {
        let uses = |definition: &Feature| {
            let call = Formula::holds(definition, &[0, 1][..definition.objects.into()]);
            let bind = |binder: fn(Range, Formula) -> Formula| match definition.objects {
                0 => call.clone(),
                1 => binder(Range::All, call.clone()),
                _ => binder(Range::All, Formula::some(Range::Others, call.clone())),
            };
            [bind(Formula::some), bind(Formula::some).negated(), bind(Formula::every)]
                .into_iter()
                .take(if definition.objects == 0 { 2 } else { 3 })
        };
        let candidate = |program| Candidate { program, cost: 0.0, confusion: Confusion::default() };
        let allowed = self.costs.entries().filter(|entry| self.settings.definitions.contains(entry));
        let mut rules: Vec<_> =
            allowed.flat_map(uses).filter(|rule| self.costs.of(rule).is_finite()).map(candidate).collect();
        let cost = (2.0 * rules.len() as f32).ln();
        check(examples, &mut rules);
        rules.into_iter().filter(|rule| rule.confusion.errors() == 0).map(|rule| Candidate { cost, ..rule }).collect()
    }
}

/// By how many nats a rule is shorter than the labels.
fn margin(rule: &Candidate<Formula>) -> f32 {
    -chance(&rule.confusion) as f32 - rule.cost
}

/// Sets the rules' confusions to those on all the examples.
pub(super) fn check(examples: &Examples<'_>, rules: &mut [Candidate<Formula>]) {
    if rules.is_empty() {
        return;
    }
    let panel = Panel::new(examples.schema, examples.scenes);
    let positives = panel.select(|at| examples.labels[at]);
    let extensions = panel.extensions(&rules.iter().map(|rule| &rule.program).collect::<Vec<_>>());
    for (rule, extension) in rules.iter_mut().zip(extensions) {
        rule.confusion = Confusion::between(&extension, &positives, panel.size());
    }
}
