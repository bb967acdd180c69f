//! The three accounts of one class's labels.

use ostend_bayes::photos::{Blend, Cut, Phrasing, slope};
use ostend_bayes::statistics::mean;
use ostend_bayes::weights::log_sum_exp;
use ostend_lang::relational::{Comparison, Feature, Formula, Percept, Quantity, Range};
use ostend_scene::Label;

use super::Study;
use crate::photos::{Likeness, Views};

/// The log odds that are usual at a label's mean score. A likeness is shrunk towards 0, so it has the most.
const LIKENESS_SLOPE: f64 = 5.5;
const WORDS_SLOPE: f64 = 3.3;
const ODD_SLOPE: f64 = 1.6;
/// The log prior of odd spots. One number sorts twenty labels by chance far more often than a likeness does.
const ODD_PRIOR: f64 = -3.0;

/// A rule with its evidence.
pub(super) struct Account {
    pub rule: Formula,
    pub percept: Percept,
    /// The log of its prior, times how much better it explains the labels than chance does.
    pub evidence: f64,
    /// That of all rules of its kind, which is what kinds are compared by.
    pub of_kind: f64,
    /// Each example's log odds, had its label not been known.
    pub held_out: Vec<f64>,
    /// The log odds that a unit of the percept is worth.
    pub slope: f64,
    pub likeness: Option<Likeness>,
}

/// The variance that odd spots' distances have for no reason, however closely a few agree: they stray by a tenth.
pub(super) fn odd_jitter(distances: &[f64]) -> f64 {
    (0.1 * mean(distances).unwrap_or(0.0)).max(0.01).powi(2)
}

/// That a percept of the photo is over a threshold.
pub(super) fn over(percept: &Percept, threshold: f64) -> Formula {
    let quantity = Quantity::of(&Feature::attribute(&percept.to_string(), 0), &[]);
    // Adding 0 turns -0 into it.
    Formula::against(Comparison::Greater, quantity, ((10.0 * threshold).round() / 10.0) as f32 + 0.0)
}

/// That some spot is odder than a threshold.
pub(super) fn has_odd_spot(percept: &Percept, threshold: f64) -> Formula {
    let (quantity, threshold) = (Quantity::attribute(&percept.to_string(), 0), (100.0 * threshold).round() / 100.0);
    Formula::some(Range::All, Formula::against(Comparison::Greater, quantity, threshold as f32))
}

fn times(margins: &[f64], slope: f64) -> Vec<f64> {
    margins.iter().map(|margin| slope * margin).collect()
}

pub(super) fn words(study: &Study<'_>, labels: &[bool]) -> Vec<Account> {
    if !(study.allowed.allows("shows") && study.has_phrases()) {
        return Vec::new();
    }
    let wording = study.scores.wording(labels);
    let slope = slope(&wording.held_out, labels, WORDS_SLOPE);
    let listed = log_sum_exp(&Vec::from_iter(wording.phrasings.iter().map(|it| it.score)));
    let account = |Phrasing { sides, cut, score }: &Phrasing| {
        let [phrases, against] =
            [0, 1].map(|side| sides[side].iter().map(|&at| study.lexicon.phrases[at].clone()).collect());
        let percept = Percept::Shows { phrases, against };
        Account {
            rule: over(&percept, cut.threshold),
            percept,
            evidence: wording.evidence + score - listed,
            of_kind: wording.evidence,
            held_out: times(&wording.held_out, slope),
            // Means that are nearer than a nat differ by chance.
            slope: if cut.unit > 0.0 { slope / cut.unit.max(1.0) } else { 0.0 },
            likeness: None,
        }
    };
    wording.phrasings.iter().map(account).collect()
}

pub(super) fn likeness(class: &Label, labels: &[bool], views: &Views, blend: &Blend<'_>) -> Account {
    let (fitted, percept) = (blend.likeness(labels), Percept::Likeness(class.to_string()));
    let slope = slope(&fitted.held_out, labels, LIKENESS_SLOPE);
    Account {
        rule: over(&percept, 0.0),
        percept,
        evidence: fitted.evidence,
        of_kind: fitted.evidence,
        held_out: times(&fitted.held_out, slope),
        slope: 1.0,
        likeness: Some(views.likeness(&fitted, slope)),
    }
}

/// That the class has no spot that its examples lack; and, if there is one other label, that it has a spot that those lack.
pub(super) fn odd(study: &Study<'_>, class: &Label, labels: &[bool]) -> Vec<Account> {
    let mut others = study.labels.iter().filter(|it| *it != class);
    let other = others.next().filter(|first| others.all(|it| it == *first));
    let account = |reference: &Label| {
        let (values, percept) = (study.oddness(reference)?, Percept::Odd(reference.to_string()));
        let is_odd: Vec<bool> = study.labels.iter().map(|it| it != reference).collect();
        let jitter = odd_jitter(&values);
        let cut = Some(Cut::of(&values, &is_odd, jitter)).filter(|it| it.unit > 0.0)?;
        let margins = times(&Cut::held_out(&values, &is_odd), if reference == class { -1.0 } else { 1.0 });
        let (slope, rule) = (slope(&margins, labels, ODD_SLOPE), has_odd_spot(&percept, cut.threshold));
        Some(Account {
            rule: if reference == class { rule.negated() } else { rule },
            percept,
            evidence: cut.evidence + ODD_PRIOR,
            of_kind: cut.evidence + ODD_PRIOR,
            held_out: times(&margins, slope),
            slope: slope / cut.unit.max(jitter.sqrt()),
            likeness: None,
        })
    };
    [class].into_iter().chain(other).filter_map(account).collect()
}
