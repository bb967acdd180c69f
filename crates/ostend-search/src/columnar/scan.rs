//! The last step of the search: each term of a bank in a template's gap, against the labels, with nothing stored.

use smallvec::SmallVec;

use super::bank::Bank;
use super::circuit::{Circuit, Scratch};
use super::judge::{Judge, LEAD_COST, Margins, Verdict, Worth};
use super::shortlist::Shortlist;
use super::term::Term;
use super::vector::{CHUNK, Vector, Word, pack, set_bits, vectorised};

/// A term that did well.
pub(super) struct Hit {
    /// The position of its source.
    pub source: usize,
    /// Its own position in the bank.
    pub term: usize,
    pub verdict: Verdict,
    pub answers: SmallVec<[Word; 4]>,
}

/// The best terms for one template so far.
pub(super) struct Scan<'j> {
    judge: &'j Judge,
    /// What the template costs.
    cost: f32,
    /// The gain that a lead must beat.
    least_gain: f32,
    /// Terms that make a rule worth returning.
    pub fits: Shortlist<Hit>,
    /// Those that would, if narrowness earned nothing.
    pub cheapest: Shortlist<Hit>,
    /// Terms that make a rule worth growing.
    pub leads: Shortlist<Hit>,
    /// The word operations done, by the vector.
    pub operations: u64,
    /// The most that any term can make the template worth.
    ceiling: Worth,
    answers: Vec<Vector>,
    own: Vec<Word>,
    scratch: Scratch,
}

/// For each term of a chunk, how many positives and how many negatives pass.
type Counts = [[u32; CHUNK]; 2];

impl<'j> Scan<'j> {
    pub fn new(judge: &'j Judge, cost: f32, ceiling: Worth, least_gain: f32, lists: [Shortlist<Hit>; 3]) -> Self {
        let ([fits, cheapest, leads], (answers, own, scratch)) = (lists, Default::default());
        Self { judge, cost, least_gain, fits, cheapest, leads, operations: 0, ceiling, answers, own, scratch }
    }

    /// Whether a term from this one on could earn a place.
    #[inline(always)]
    pub fn has_hope(&self, term: &Term) -> bool {
        self.ceiling.beats(&self.bars(term.rank))
    }

    /// Tries the first `terms` of a bank, to which the circuit is connected.
    pub fn run(&mut self, circuit: &Circuit, source: usize, bank: &Bank, terms: usize) {
        let (label_words, words) = (self.judge.labelled.len(), self.judge.probes.len());
        self.answers.resize(words, Vector::default());
        self.own.resize(words, 0);
        let (on_labels, on_all) = (circuit.size(label_words) + 8 * label_words, circuit.size(words) + 100);
        let mut margins = Margins::new(self.judge, &self.bars(bank.terms[0].rank));
        vectorised(
            #[inline(always)]
            || {
                for chunk in 0..terms.min(bank.terms.len()).div_ceil(CHUNK) {
                    // Later terms cost no less, so the bars only rise.
                    let bars = self.bars(bank.terms[chunk * CHUNK].rank);
                    if !self.ceiling.beats(&bars) {
                        break;
                    }
                    let needed = margins.needed(&bars);
                    self.operations += on_labels as u64;
                    let counts @ [hits, false_alarms] = &self.on_labels(circuit, bank, chunk);
                    let hopeful = pack(
                        #[inline(always)]
                        |at| self.judge.clears(hits[at], false_alarms[at], needed),
                    );
                    let hopeful = hopeful & Word::MAX >> ((chunk + 1) * CHUNK).saturating_sub(bank.terms.len());
                    if hopeful != 0 {
                        self.operations += (on_all - on_labels.min(on_all)) as u64;
                        self.keep(circuit, source, bank, chunk, counts, hopeful);
                    }
                }
            },
        );
    }

    /// What earns a place on each list, with a term of this cost.
    #[inline(always)]
    fn bars(&self, term_cost: f32) -> Worth {
        let cost = self.cost + term_cost;
        let gain = self.leads.floor() + LEAD_COST * cost;
        Worth {
            merit: self.fits.floor() + cost,
            fit: self.cheapest.floor() + cost,
            gain: if gain > self.least_gain { gain } else { self.least_gain },
        }
    }

    #[inline(always)]
    fn on_labels(&mut self, circuit: &Circuit, bank: &Bank, chunk: usize) -> Counts {
        let (mut hits, mut false_alarms) = ([0; CHUNK], [0; CHUNK]);
        for (word, &(positives, negatives)) in self.judge.labelled.iter().enumerate() {
            let answers = circuit.run(word, bank.chunk(chunk), &mut self.scratch);
            for at in 0..CHUNK {
                hits[at] += (answers.0[at] & positives).count_ones();
                false_alarms[at] += (answers.0[at] & negatives).count_ones();
            }
            self.answers[word] = answers;
        }
        [hits, false_alarms]
    }

    /// Runs the hopeful terms on the probes too, and offers them.
    #[inline(always)]
    fn keep(&mut self, circuit: &Circuit, source: usize, bank: &Bank, chunk: usize, counts: &Counts, hopeful: Word) {
        let (judge, [hits, false_alarms], mut passing) = (self.judge, counts, [0; CHUNK]);
        for (word, &probes) in judge.probes.iter().enumerate() {
            if word >= judge.labelled.len() {
                self.answers[word] = circuit.run(word, bank.chunk(chunk), &mut self.scratch);
            }
            let answers = &self.answers[word].0;
            for at in 0..CHUNK {
                passing[at] += (answers[at] & probes).count_ones();
            }
        }
        let terms = &bank.terms[chunk * CHUNK..];
        let (bars, mut worthy) = (self.bars(terms[0].rank), 0);
        for at in set_bits(hopeful) {
            worthy |= Word::from(judge.worth(hits[at], false_alarms[at], passing[at]).beats(&bars)) << at;
        }
        for at in set_bits(worthy) {
            if !judge.worth(hits[at], false_alarms[at], passing[at]).beats(&self.bars(terms[at].cost)) {
                continue;
            }
            self.own.iter_mut().zip(&self.answers).for_each(|(own, all)| *own = all.0[at]);
            let verdict = judge.verdict(&mut self.own);
            self.offer(source, chunk * CHUNK + at, verdict, self.cost + terms[at].cost);
        }
    }

    #[inline(always)]
    fn offer(&mut self, source: usize, term: usize, verdict: Verdict, cost: f32) {
        let (fingerprint, scores) = (verdict.fingerprint, verdict.worth.less(cost));
        let hit = || Hit { source, term, verdict, answers: SmallVec::from_slice(&self.own) };
        self.fits.offer(fingerprint, scores.merit, hit);
        self.cheapest.offer(fingerprint, scores.fit, hit);
        if verdict.worth.gain > self.least_gain {
            self.leads.offer(fingerprint, scores.gain, hit);
        }
        self.operations += 8;
    }
}
