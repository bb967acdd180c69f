//! A rule from positives alone: a photo shows what they show, and has no spot that they all lack.

use ostend_bayes::photos::Spread;
use ostend_lang::relational::{Formula, Percept};
use ostend_scene::Label;

use super::accounts::{has_odd_spot, odd_jitter, over};
use super::concept::{diagnosis, hypothesis};
use super::{Study, remember};
use crate::learn::Learnt;
use crate::photos::Memory;
use crate::rule::Concept;
use crate::{Control, Error, LearnOptions, Result};

/// How many standard deviations past the examples' mean each threshold lies.
const ALLOWANCE: f64 = 1.5;
/// The log odds that one standard deviation is worth.
const SLOPE: f64 = 1.0;
/// The variance of a phrase's score among photos that it describes.
const WORD_VARIANCE: f64 = 4.0;

const NO_NEGATIVES: &str = "With positives alone, the thresholds rest on how much the examples vary, and nothing says how \
     well the rule will do. A few negatives will help more than anything else.";

pub(super) fn learn(study: &Study<'_>, options: &LearnOptions, control: &Control) -> Result<Learnt> {
    let (mut memory, mut parts) = (Memory::default(), Vec::new());
    let fits = study.scores.descriptions().into_iter().enumerate().filter(|_| study.allowed.allows("shows"));
    if let Some((best, _)) = fits.max_by(|a, b| a.1.total_cmp(&b.1)) {
        let spread = Spread::of(&Vec::from_iter(study.scores.rows.iter().map(|row| row[best].into())), WORD_VARIANCE);
        let percept = Percept::shows(&study.lexicon.phrases[best]);
        parts.push(over(&percept, spread.centre - ALLOWANCE * spread.deviation));
        memory.slopes.insert(percept.to_string(), (SLOPE / spread.deviation) as f32);
    }
    if let Some(values) = study.oddness(&Label::Truth(true)) {
        let (spread, percept) =
            (Spread::of(&values, odd_jitter(&values)), Percept::Odd(Label::Truth(true).to_string()));
        parts.push(has_odd_spot(&percept, spread.centre + ALLOWANCE * spread.deviation).negated());
        memory.slopes.insert(percept.to_string(), (SLOPE / spread.deviation) as f32);
    }
    if parts.is_empty() {
        return Err(Error::setting(
            "from positives alone, a rule needs `shows`, or `odd` and two photos; allow one, or add negatives",
        ));
    }
    let mut found = diagnosis(study);
    found.limits.insert(0, NO_NEGATIVES.to_owned());
    let hypotheses = vec![hypothesis(Formula::and(parts), 1.0)];
    let concept = Concept { class: None, score_threshold: None, hypotheses, diagnosis: Some(found), hedge: None };
    let mut learnt = Learnt::new(vec![concept], &[], study.examples, study.examples.detailed_schema(), options);
    remember(&mut learnt, memory, study, control)?;
    Ok(learnt)
}
