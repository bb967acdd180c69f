//! Scoring a rule's answers on the examples and the probes.

use ostend_lang::relational::Formula;

use super::bank::fingerprint;
use super::objective::{Objective, gain};
use super::table::Table;
use super::vector::{LANES, Word};
use crate::Confusion;

/// How much of its cost counts against a rule that is kept to be grown. A part of the right rule seldom pays in full.
pub(super) const LEAD_COST: f32 = 0.5;
/// How many nats narrower a rule is for each nat by which fewer probes pass it; probes keep most of a positive.
const NARROWING: f32 = 2.5;

/// What a rule's answers are worth, before its cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Verdict {
    pub confusion: Confusion,
    /// The objective's fit.
    pub fit: f32,
    /// The fit, with what narrowness earns.
    pub merit: f32,
    pub gain: f32,
    pub fingerprint: u64,
}

/// A rule that has been judged.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub rule: Formula,
    pub cost: f32,
    pub verdict: Verdict,
}

/// What one confusion is worth.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub fit: f32,
    pub size_weight: f32,
    pub gain: f32,
}

/// The labels of a table whose first scenes are examples, and whose others are probes.
pub(super) struct Judge {
    /// The positives and the negatives in each word that has examples.
    pub labelled: Vec<(Word, Word)>,
    pub positives: u32,
    pub negatives: u32,
    scenes: Vec<Word>,
    /// By true positives, then false positives.
    marks: Vec<Mark>,
    /// By how many probes pass.
    narrowness: Vec<f32>,
    /// The most merit, and the most gain, that each margin or a smaller one can have.
    ceilings: Vec<(f32, f32)>,
}

impl Judge {
    pub fn new(table: &Table<'_>, labels: &[bool], objective: &dyn Objective) -> Self {
        let with = |label| table.lanes(|lane| labels.get(lane) == Some(&label));
        let labelled = with(true).into_iter().zip(with(false)).take(labels.len().div_ceil(LANES)).collect();
        let all = Confusion::of(labels.iter().map(|&label| (true, label)));
        let (positives, negatives, probes) = (all.positives(), all.negatives(), table.scenes.len() - labels.len());
        let narrowness = (0..=probes).map(|passing| NARROWING * ((probes + 4) as f32 / (passing + 4) as f32).ln());
        let (scenes, narrowness) = (table.lanes(|_| true), narrowness.collect());
        let ceilings = vec![(f32::NEG_INFINITY, 0.0); 2 * (positives.max(1) * negatives.max(1)) as usize + 1];
        let mut judge = Self { labelled, positives, negatives, scenes, marks: Vec::new(), narrowness, ceilings };
        for (hits, false_alarms) in (0..=positives).flat_map(|hits| (0..=negatives).map(move |other| (hits, other))) {
            let (confusion, margin) = (judge.confusion(hits, false_alarms), judge.margin(hits, false_alarms));
            let gain = if margin > judge.margin(0, 0) { gain(&confusion) } else { 0.0 };
            let mark = Mark { fit: objective.fit(&confusion), size_weight: objective.size_weight(&confusion), gain };
            let (most, (merit, best_gain)) = (judge.most_merit(&mark), &mut judge.ceilings[margin as usize]);
            (*merit, *best_gain) = (merit.max(most), best_gain.max(gain));
            judge.marks.push(mark);
        }
        for at in 1..judge.ceilings.len() {
            let (before, here) = (judge.ceilings[at - 1], judge.ceilings[at]);
            judge.ceilings[at] = (before.0.max(here.0), before.1.max(here.1));
        }
        judge
    }

    /// A whole number that grows with balanced accuracy.
    #[inline(always)]
    pub fn margin(&self, hits: u32, false_alarms: u32) -> u32 {
        hits * self.negatives.max(1) + (self.negatives - false_alarms) * self.positives.max(1)
    }

    /// The least margin at which a rule can have more than this merit, or more than this gain.
    pub fn margin_needed(&self, merit: f32, gain: f32) -> u32 {
        self.ceilings.partition_point(|ceiling| ceiling.0 <= merit && ceiling.1 <= gain) as u32
    }

    #[inline(always)]
    pub fn mark(&self, hits: u32, false_alarms: u32) -> &Mark {
        &self.marks[(hits * (self.negatives + 1) + false_alarms) as usize]
    }

    /// The merit of a rule that no probe passes.
    #[inline(always)]
    pub fn most_merit(&self, mark: &Mark) -> f32 {
        mark.fit + mark.size_weight * self.narrowness[0]
    }

    /// Judges the answers of one rule, and clears their bits that stand for no scene.
    #[inline(always)]
    pub fn verdict(&self, answers: &mut [Word]) -> Verdict {
        answers.iter_mut().zip(&self.scenes).for_each(|(word, scenes)| *word &= scenes);
        let (mut hits, mut false_alarms) = (0, 0);
        for (word, (positives, negatives)) in answers.iter().zip(&self.labelled) {
            hits += (word & positives).count_ones();
            false_alarms += (word & negatives).count_ones();
        }
        let passing = answers.iter().map(|word| word.count_ones()).sum::<u32>() - hits - false_alarms;
        let &Mark { fit, size_weight, gain } = self.mark(hits, false_alarms);
        let merit = fit + size_weight * self.narrowness[passing as usize];
        Verdict { confusion: self.confusion(hits, false_alarms), fit, merit, gain, fingerprint: fingerprint(answers) }
    }

    fn confusion(&self, true_positives: u32, false_positives: u32) -> Confusion {
        let (false_negatives, true_negatives) = (self.positives - true_positives, self.negatives - false_positives);
        Confusion { true_positives, false_positives, false_negatives, true_negatives }
    }
}
