//! What the examples say about rules.

use ostend_lang::relational::Name;
use ostend_scene::Scene;
use ostend_search::{Confusion, StopReason};

use super::{Expectation, Hedge};

/// A rule and how it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis<P> {
    /// The rule.
    pub rule: P,
    /// The posterior probability of it and of the rules that answer as it does on the background.
    pub probability: f64,
    /// Minus its log prior, in nats.
    pub cost: f32,
    /// Its answers on the examples.
    pub confusion: Confusion,
    /// The share of background scenes on which it holds, smoothed away from 0 and 1.
    pub size: f64,
    /// For a rival, a scene on which it and the shown rule disagree.
    pub separating: Option<Separating>,
    /// For a probable rival that fits as well as the shown rule and does without one of its attributes, the attributes
    /// that it uses instead. The examples cannot tell the two apart, so either may be a shortcut.
    pub shortcut: Vec<Name>,
}

/// A scene on which a rival and the shown rule disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct Separating {
    /// The scene. It keeps its id if it is an example or from the pool.
    pub scene: Scene,
    /// Whether Ostend made it up, so that it has no image.
    pub made_up: bool,
    /// The shown rule's answer; the rival gives the other.
    pub shown: bool,
}

/// An example whose label is probably wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// Its position among the examples.
    pub example: usize,
    /// The posterior probability that its label is wrong.
    pub probability: f64,
}

/// The result of [`super::weigh`].
#[derive(Clone, Debug, PartialEq)]
pub struct Inference<P> {
    /// The rule to show, then its rivals from the most probable down. Never empty.
    pub hypotheses: Vec<Hypothesis<P>>,
    /// What else may be true. Its probabilities and the hypotheses' sum to 1, if a card that is shown counts once.
    pub hedge: Hedge,
    /// How well the rule shown will do on new scenes.
    pub expectation: Expectation,
    /// For each example, the probability of `true`, with the cues' part worked out from the other examples.
    pub held_out: Vec<f64>,
    /// The expected balanced error that comes of showing the wrong crisp rule, which no example reveals.
    pub unseen_errors: f64,
    /// Why the search ended. Unless it settled, more budget or time may find a better rule.
    pub stop: StopReason,
    /// The work spent, in the units of the budget.
    pub work: u64,
    /// The posterior mean of the share of wrong labels.
    pub noise: f64,
    /// The positions of the examples that the shown rule gets wrong.
    pub misses: Vec<usize>,
    /// The examples that are probably mislabelled, the likeliest first; none unless the rule is trusted.
    pub suspects: Vec<Suspect>,
    /// The log of how much better rules explain the labels than chance does, in nats.
    pub evidence: f64,
    /// The same for the crisp rules, from the labels alone if both occur. It compares across readings of the scenes.
    pub plain_evidence: f64,
    /// Whether the evidence is enough for the rule to be worth trusting.
    pub trusted: bool,
    /// Pairs of a positive and a negative example whose objects are the same, so that no rule can fit both.
    pub indistinguishable: Vec<(usize, usize)>,
}

impl<P> Inference<P> {
    /// The rule to show: the one with the least expected balanced error.
    pub fn shown(&self) -> &Hypothesis<P> {
        &self.hypotheses[0]
    }
}
