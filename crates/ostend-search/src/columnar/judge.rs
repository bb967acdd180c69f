//! Scoring a rule's answers on the examples and the probes.

use super::bank::fingerprint;
use super::objective::{Objective, gain};
use super::table::Table;
use super::term::Term;
use super::vector::{LANES, Word};
use crate::Confusion;

/// How much of its cost counts against a rule that is kept to be grown. A part of the right rule seldom pays in full.
pub(super) const LEAD_COST: f32 = 0.5;
/// How many nats narrower a rule is for each nat by which fewer probes pass it; probes keep most of a positive.
const NARROWING: f32 = 2.5;

/// What a rule's answers are worth to each of the lists that a search keeps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Worth {
    /// The objective's fit.
    pub fit: f32,
    /// The fit, with what narrowness earns.
    pub merit: f32,
    pub gain: f32,
}

impl Worth {
    const NOTHING: Self = Self { fit: f32::NEG_INFINITY, merit: f32::NEG_INFINITY, gain: f32::NEG_INFINITY };

    fn max(self, other: Self) -> Self {
        Self { fit: self.fit.max(other.fit), merit: self.merit.max(other.merit), gain: self.gain.max(other.gain) }
    }

    /// The scores of a rule of this cost.
    #[inline(always)]
    pub fn less(self, cost: f32) -> Self {
        Self { fit: self.fit - cost, merit: self.merit - cost, gain: self.gain - LEAD_COST * cost }
    }

    /// Whether it is greater in any way.
    #[inline(always)]
    pub fn beats(&self, bars: &Self) -> bool {
        (self.fit > bars.fit) | (self.merit > bars.merit) | (self.gain > bars.gain)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub confusion: Confusion,
    pub worth: Worth,
    pub fingerprint: u64,
}

/// A rule that has been judged.
#[derive(Clone)]
pub(super) struct Found {
    pub rule: Term,
    pub verdict: Verdict,
}

impl Found {
    /// The gain that a rule which is grown from it needs, to be grown in turn.
    pub fn gain_to_beat(&self) -> f32 {
        self.verdict.worth.gain + 0.01
    }
}

/// What one confusion is worth.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub fit: f32,
    pub size_weight: f32,
    pub gain: f32,
}

/// A margin, and the most that it or a smaller one can be worth.
type Ceiling = (u32, Worth);

/// The labels of a table whose first scenes are examples, and whose others are probes.
pub(super) struct Judge {
    /// The positives and the negatives in each word that has examples.
    pub labelled: Vec<(Word, Word)>,
    /// The probes in each word.
    pub probes: Vec<Word>,
    pub positives: u32,
    pub negatives: u32,
    scenes: Vec<Word>,
    /// By true positives, then false positives.
    marks: Vec<Mark>,
    /// Likewise, the most that a rule with no more true positives and no fewer false ones can be worth.
    bests: Vec<Worth>,
    /// By how many probes pass.
    narrowness: Vec<f32>,
    /// For the rules that hold on every positive, on no negative, and the rest, which are worth far less at one margin.
    ceilings: [Vec<Ceiling>; 3],
}

impl Judge {
    pub fn new(table: &Table<'_>, labels: &[bool], objective: &dyn Objective) -> Self {
        let with = |label| table.lanes(|lane| labels.get(lane).copied() == label);
        let labelled = with(Some(true)).into_iter().zip(with(Some(false))).take(labels.len().div_ceil(LANES)).collect();
        let all = Confusion::of(labels.iter().map(|&label| (true, label)));
        let (positives, negatives, probes) = (all.positives(), all.negatives(), table.scenes.len() - labels.len());
        let narrowness = (0..=probes).map(|passing| NARROWING * ((probes + 4) as f32 / (passing + 4) as f32).ln());
        let (scenes, probes, narrowness) = (table.everywhere.clone(), with(None), narrowness.collect());
        let (marks, bests, ceilings) = Default::default();
        let mut judge = Self { labelled, probes, positives, negatives, scenes, marks, bests, narrowness, ceilings };
        for (hits, false_alarms) in (0..=positives).flat_map(|hits| (0..=negatives).map(move |other| (hits, other))) {
            let (confusion, margin) = (judge.confusion(hits, false_alarms), judge.margin(hits, false_alarms));
            let gain = if margin > judge.margin(0, 0) { gain(&confusion) } else { 0.0 };
            judge.marks.push(Mark {
                fit: objective.fit(&confusion),
                size_weight: objective.size_weight(&confusion),
                gain,
            });
            let most = judge.worth(hits, false_alarms, 0);
            judge.ceilings[judge.by_kind(hits, false_alarms, [0, 1, 2]) as usize].push((margin, most));
            judge.bests.push(most);
        }
        let row = negatives as usize + 1;
        for at in (0..=positives as usize).flat_map(|hits| (hits * row..(hits + 1) * row).rev()) {
            let worse = [at.checked_sub(row), Some(at + 1).filter(|it| it % row > 0)].into_iter().flatten();
            judge.bests[at] = worse.fold(judge.bests[at], |best, other| best.max(judge.bests[other]));
        }
        for ceilings in &mut judge.ceilings {
            ostend_base::sort_by_key(ceilings, |(margin, _)| *margin);
            let mut most = Worth::NOTHING;
            ceilings.retain_mut(|(_, own)| {
                let rises = own.beats(&most);
                most = most.max(*own);
                *own = most;
                rises
            });
        }
        judge
    }

    /// A whole number that grows with balanced accuracy.
    #[inline(always)]
    fn margin(&self, hits: u32, false_alarms: u32) -> u32 {
        hits * self.negatives.max(1) + (self.negatives - false_alarms) * self.positives.max(1)
    }

    #[inline(always)]
    fn by_kind(&self, hits: u32, false_alarms: u32, [complete, pure, other]: [u32; 3]) -> u32 {
        let incomplete = if false_alarms == 0 { pure } else { other };
        if hits == self.positives { complete } else { incomplete }
    }

    /// Whether a rule has the margin that is `needed` of its kind.
    #[inline(always)]
    pub fn clears(&self, hits: u32, false_alarms: u32, needed: [u32; 3]) -> bool {
        self.margin(hits, false_alarms) >= self.by_kind(hits, false_alarms, needed)
    }

    #[inline(always)]
    pub fn mark(&self, hits: u32, false_alarms: u32) -> &Mark {
        &self.marks[(hits * (self.negatives + 1) + false_alarms) as usize]
    }

    /// For a rule that so many probes pass.
    #[inline(always)]
    pub fn worth(&self, hits: u32, false_alarms: u32, passing: u32) -> Worth {
        let &Mark { fit, size_weight, gain } = self.mark(hits, false_alarms);
        Worth { fit, merit: fit + size_weight * self.narrowness[passing as usize], gain }
    }

    /// The most that a rule can be worth if it `must` hold on some scenes, and `may` hold only on some.
    pub fn ceiling(&self, [must, may]: [&[Word]; 2]) -> Worth {
        let (mut hits, mut false_alarms) = (0, 0);
        for ((must, may), (positives, negatives)) in must.iter().zip(may).zip(&self.labelled) {
            hits += (may & positives).count_ones();
            false_alarms += (must & negatives).count_ones();
        }
        self.bests[(hits * (self.negatives + 1) + false_alarms) as usize]
    }

    /// Judges the answers of one rule, and clears their bits that stand for no scene.
    #[inline(always)]
    pub fn verdict(&self, answers: &mut [Word]) -> Verdict {
        let (mut hits, mut false_alarms, mut passing) = (0, 0, 0);
        for ((word, scenes), probes) in answers.iter_mut().zip(&self.scenes).zip(&self.probes) {
            *word &= scenes;
            passing += (*word & probes).count_ones();
        }
        for (word, (positives, negatives)) in answers.iter().zip(&self.labelled) {
            hits += (word & positives).count_ones();
            false_alarms += (word & negatives).count_ones();
        }
        let (confusion, worth) = (self.confusion(hits, false_alarms), self.worth(hits, false_alarms, passing));
        Verdict { confusion, worth, fingerprint: fingerprint(answers) }
    }

    #[inline(always)]
    fn confusion(&self, true_positives: u32, false_positives: u32) -> Confusion {
        let (false_negatives, true_negatives) = (self.positives - true_positives, self.negatives - false_positives);
        Confusion { true_positives, false_positives, false_negatives, true_negatives }
    }
}

/// The ceilings that still beat some rising bars.
pub(super) struct Margins<'j>([&'j [Ceiling]; 3]);

impl<'j> Margins<'j> {
    pub fn new(judge: &'j Judge, bars: &Worth) -> Self {
        Self(judge.ceilings.each_ref().map(|all| &all[all.partition_point(|(_, most)| !most.beats(bars))..]))
    }

    /// The least margin at which a rule of each kind can beat the bars.
    #[inline(always)]
    pub fn needed(&mut self, bars: &Worth) -> [u32; 3] {
        let mut needed = [u32::MAX; 3];
        for (ceilings, needed) in self.0.iter_mut().zip(&mut needed) {
            while let [(margin, most), rest @ ..] = *ceilings {
                if most.beats(bars) {
                    *needed = *margin;
                    break;
                }
                *ceilings = rest;
            }
        }
        needed
    }
}
