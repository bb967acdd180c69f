//! The last step of the search: each term of a bank in a template's gap, against the labels, with nothing stored.

use super::bank::Bank;
use super::circuit::{Circuit, Scratch};
use super::judge::{Judge, LEAD_COST, Verdict};
use super::shortlist::Shortlist;
use super::vector::{CHUNK, Vector, Word, vectorised};

/// A term that did well: the position of its source, and its own in the bank.
pub(super) type Hit = (usize, usize, Verdict);

/// The best terms for one template so far.
pub(super) struct Scan<'j> {
    judge: &'j Judge,
    /// What the template costs.
    cost: f32,
    /// The gain that a lead must beat.
    least_gain: f32,
    /// Terms that make a rule worth returning.
    pub fits: Shortlist<Hit>,
    /// Terms that make a rule worth growing.
    pub leads: Shortlist<Hit>,
    /// The word operations done, by the vector.
    pub operations: u64,
    answers: Vec<Vector>,
    own: Vec<Word>,
    scratch: Scratch,
}

impl<'j> Scan<'j> {
    pub fn new(judge: &'j Judge, words: usize, cost: f32, least_gain: f32, [fits, leads]: [Shortlist<Hit>; 2]) -> Self {
        let (answers, own, scratch) = (vec![Vector::default(); words], vec![0; words], Scratch::default());
        Self { judge, cost, least_gain, fits, leads, operations: 0, answers, own, scratch }
    }

    /// Tries the first `terms` of a bank, to which the circuit is connected.
    pub fn run(&mut self, circuit: &Circuit, source: usize, bank: &Bank, terms: usize) {
        let (label_words, words) = (self.judge.labelled.len(), self.answers.len());
        let (on_labels, on_all) = (circuit.size(label_words) + 8 * label_words, circuit.size(words) + 100);
        vectorised(
            #[inline(always)]
            || {
                let mut needed = 0;
                for chunk in 0..terms.min(bank.terms.len()).div_ceil(CHUNK) {
                    // Later terms cost no less, so an old bar is only too low.
                    if chunk < 4 || chunk % 8 == 0 {
                        let (merit, gain) = self.bars(bank.terms[chunk * CHUNK].rank);
                        needed = self.judge.margin_needed(merit, gain);
                        if needed > self.judge.margin(self.judge.positives, 0) {
                            break;
                        }
                    }
                    self.operations += on_labels as u64;
                    let hopeful = self.hopeful(circuit, bank, chunk, needed);
                    if hopeful != 0 {
                        self.operations += (on_all - on_labels.min(on_all)) as u64;
                        self.keep(circuit, source, bank, chunk, hopeful);
                    }
                }
            },
        );
    }

    /// The merit that makes a fit, and the gain that makes a lead, with a term of this cost.
    #[inline(always)]
    fn bars(&self, term_cost: f32) -> (f32, f32) {
        let cost = self.cost + term_cost;
        (self.fits.floor() + cost, self.least_gain.max(self.leads.floor() + LEAD_COST * cost))
    }

    /// A bit for each term of a chunk whose answers on the examples could earn it a place.
    #[inline(always)]
    fn hopeful(&mut self, circuit: &Circuit, bank: &Bank, chunk: usize, needed: u32) -> u32 {
        let (judge, mut hits, mut false_alarms) = (self.judge, [0; CHUNK], [0; CHUNK]);
        for (word, &(positives, negatives)) in judge.labelled.iter().enumerate() {
            let answers = circuit.run(word, bank.cells(chunk, word), &mut self.scratch);
            for at in 0..CHUNK {
                hits[at] += (answers.0[at] & positives).count_ones();
                false_alarms[at] += (answers.0[at] & negatives).count_ones();
            }
            self.answers[word] = answers;
        }
        let mut margins = [0; CHUNK];
        for at in 0..CHUNK {
            margins[at] = judge.margin(hits[at], false_alarms[at]);
        }
        if margins.iter().fold(0, |most, &margin| most.max(margin)) < needed {
            return 0;
        }
        let mut hopeful = 0;
        for (at, term) in bank.terms[chunk * CHUNK..].iter().take(CHUNK).enumerate() {
            if margins[at] >= needed {
                let (mark, (merit, gain)) = (judge.mark(hits[at], false_alarms[at]), self.bars(term.cost));
                hopeful |= u32::from(judge.most_merit(mark) > merit || mark.gain > gain) << at;
            }
        }
        hopeful
    }

    /// Runs the hopeful terms on the probes too, and offers them.
    #[inline(always)]
    fn keep(&mut self, circuit: &Circuit, source: usize, bank: &Bank, chunk: usize, mut hopeful: u32) {
        for word in self.judge.labelled.len()..self.answers.len() {
            self.answers[word] = circuit.run(word, bank.cells(chunk, word), &mut self.scratch);
        }
        while hopeful != 0 {
            let at = hopeful.trailing_zeros() as usize;
            hopeful &= hopeful - 1;
            self.own.iter_mut().zip(&self.answers).for_each(|(own, answers)| *own = answers.0[at]);
            let (verdict, term) = (self.judge.verdict(&mut self.own), chunk * CHUNK + at);
            let cost = self.cost + bank.terms[term].cost;
            self.fits.offer(verdict.fingerprint, verdict.merit - cost, || (source, term, verdict));
            if verdict.gain > self.least_gain {
                self.leads.offer(verdict.fingerprint, verdict.gain - LEAD_COST * cost, || (source, term, verdict));
            }
            self.operations += 8;
        }
    }
}
