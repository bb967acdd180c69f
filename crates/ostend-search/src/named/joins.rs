//! The best rules that join a listing's clauses by `and` and `or`.

use ostend_lang::relational::Formula;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Listing;
use crate::columnar::{Objective, gain};
use crate::{Candidate, Confusion};

/// How many rules are kept.
const KEPT: usize = 128;
/// How many clauses are tried with each other.
const JOINED: usize = 160;
/// How many rules of each length are made longer.
const BEAM: usize = 24;
/// The most clauses of a conjunction or a disjunction.
const MOST_CLAUSES: usize = 6;
/// The chance that a conjunction or a disjunction has a further clause.
const FURTHER: f32 = 0.25;

/// A rule of listed clauses.
#[derive(Clone)]
struct Rule {
    /// Twice each clause's entry, plus one for its opposite. The first `inner` are joined the other way.
    literals: Vec<usize>,
    inner: usize,
    is_conjunction: bool,
    /// What its clauses cost, without its shape.
    cost: f32,
    answers: Vec<u64>,
    confusion: Confusion,
}

impl Rule {
    /// Minus the log of the chance of its shape, in any order of its clauses.
    fn shape(&self) -> f32 {
        shape(self.literals.len(), self.inner, self.is_conjunction)
    }
}

fn shape(clauses: usize, inner: usize, is_conjunction: bool) -> f32 {
    let (both, either, mixed) = (0.25, 0.17, 0.02_f32);
    let orders = (1..=clauses).product::<usize>() as f32;
    let chance = match (clauses, inner) {
        (1, _) => 1.0 - both - either - 2.0 * mixed,
        (_, 1..) => 2.0 * mixed,
        _ => orders * (1.0 - FURTHER) * FURTHER.powi(clauses as i32 - 2) * if is_conjunction { both } else { either },
    };
    -chance.ln()
}

struct Joiner<'a> {
    objective: &'a dyn Objective,
    positives: Vec<u64>,
    /// The confusion of a rule that is always right.
    perfect: Confusion,
    /// The fit and the gain, by true and false positives.
    marks: FxHashMap<(u32, u32), (f32, f32)>,
    kept: Vec<(f32, Rule)>,
    floor: f32,
}

impl Listing {
    /// The rules with the best fit less cost, the best first. Their costs are those of a distribution.
    pub fn rules(&self, labels: &[bool], objective: &dyn Objective) -> Vec<Candidate<Formula>> {
        let (positives, all) = (self.bits(&|at| labels[at]), self.bits(&|_| true));
        let perfect = Confusion::perfect(labels);
        let mut joiner =
            Joiner { objective, positives, perfect, marks: FxHashMap::default(), kept: Vec::new(), floor: f32::MIN };
        let mut literals = Vec::with_capacity(2 * self.entries.len());
        for (at, entry) in self.entries.iter().enumerate() {
            let (hits, false_alarms) = joiner.counts(self.answers(at).iter().copied());
            let opposite = (perfect.positives() - hits, perfect.negatives() - false_alarms);
            let both = [(hits, false_alarms), opposite].into_iter().zip(entry.chances).enumerate();
            literals.extend(
                both.filter(|(_, (counts, chance))| counts.0 > 0 && *chance > 0.0)
                    .map(|(not, (counts, chance))| (2 * at + not, counts, -chance.ln())),
            );
        }
        let mut best = |most: usize, worth: &dyn Fn(&mut Joiner<'_>, (u32, u32)) -> f32| {
            let mut ranked: Vec<_> = literals.iter().map(|it| (worth(&mut joiner, it.1) - it.2, it)).collect();
            keep_best(&mut ranked, most);
            let rule = |(_, &(literal, counts, cost)): (f32, &(usize, (u32, u32), f32))| {
                let flip = if literal % 2 == 1 { !0 } else { 0 };
                let answers =
                    self.answers(literal / 2).iter().zip(&all).map(|(word, all)| (word ^ flip) & all).collect();
                Rule {
                    literals: vec![literal],
                    inner: 0,
                    is_conjunction: true,
                    cost,
                    answers,
                    confusion: joiner.confusion(counts),
                }
            };
            ranked.into_iter().map(rule).collect::<Vec<_>>()
        };
        let alone = best(KEPT, &|joiner, counts| joiner.mark(counts).0);
        let parts = [true, false].map(|all| best(JOINED, &|joiner, counts| joiner.promise(counts, all)));
        let telling = best(BEAM, &|joiner, counts| 2.0 * joiner.mark(counts).1);
        alone.into_iter().for_each(|rule| joiner.keep(rule));
        for (is_conjunction, parts) in [true, false].into_iter().zip(&parts) {
            let mut beam = joiner.extend(parts, parts, is_conjunction, is_conjunction);
            for _ in 2..MOST_CLAUSES {
                beam = joiner.extend(&beam, parts, is_conjunction, is_conjunction);
            }
            let inner = joiner.extend(&telling, &telling, !is_conjunction, is_conjunction);
            joiner.extend(&inner, parts, is_conjunction, is_conjunction);
        }
        keep_best(&mut joiner.kept, 2 * KEPT);
        let mut seen = FxHashSet::default();
        joiner.kept.retain(|(_, rule)| seen.insert(key(rule)));
        joiner.kept.iter().take(KEPT).map(|(_, rule)| self.candidate(rule)).collect()
    }

    fn candidate(&self, rule: &Rule) -> Candidate<Formula> {
        let join = |all, literals: &[usize], first: Option<Formula>| {
            let mut literals = literals.to_vec();
            // What must be there is said before what must not, and the rarer thing first.
            let order = |literal: &usize| {
                (literal % 2, self.answers(literal / 2).iter().map(|it| it.count_ones()).sum::<u32>())
            };
            ostend_base::sort_by_key(&mut literals, order);
            let clauses = Vec::from_iter(literals.into_iter().map(|it| (self.entries[it / 2].clause, it % 2 == 1)));
            if all {
                Formula::and(first.into_iter().chain([self.words.conjunction(&clauses)]))
            } else {
                Formula::or(
                    first.into_iter().chain(clauses.into_iter().map(|(it, negated)| self.words.formula(it, negated))),
                )
            }
        };
        let (inner, outer) = rule.literals.split_at(rule.inner);
        let inner = (!inner.is_empty()).then(|| join(!rule.is_conjunction, inner, None));
        Candidate {
            program: join(rule.is_conjunction, outer, inner),
            cost: rule.cost + rule.shape(),
            confusion: rule.confusion,
        }
    }
}

impl Joiner<'_> {
    fn counts(&self, answers: impl Iterator<Item = u64>) -> (u32, u32) {
        let add = |(hits, others), (word, positives): (u64, &u64)| {
            (hits + (word & positives).count_ones(), others + (word & !positives).count_ones())
        };
        answers.zip(&self.positives).fold((0, 0), add)
    }

    fn confusion(&self, (true_positives, false_positives): (u32, u32)) -> Confusion {
        let (false_negatives, true_negatives) =
            (self.perfect.positives() - true_positives, self.perfect.negatives() - false_positives);
        Confusion { true_positives, false_positives, false_negatives, true_negatives }
    }

    fn mark(&mut self, counts: (u32, u32)) -> (f32, f32) {
        let confusion = self.confusion(counts);
        let gain = || if confusion.balanced_accuracy() > 0.5 { gain(&confusion) } else { 0.0 };
        *self.marks.entry(counts).or_insert_with(|| (self.objective.fit(&confusion), gain()))
    }

    /// What a rule is worth as a part: the fit if the rest mended all that it can, and a share of what it tells alone.
    fn promise(&mut self, (hits, false_alarms): (u32, u32), is_conjunction: bool) -> f32 {
        let mended = if is_conjunction { (hits, 0) } else { (self.perfect.positives(), false_alarms) };
        self.mark(mended).0 + self.mark((hits, false_alarms)).1
    }

    fn keep(&mut self, rule: Rule) {
        let score =
            self.mark((rule.confusion.true_positives, rule.confusion.false_positives)).0 - rule.cost - rule.shape();
        self.kept.push((score, rule));
        if self.kept.len() >= 3 * KEPT {
            self.floor = keep_best(&mut self.kept, 2 * KEPT);
        }
    }

    /// Joins each rule to each clause, keeps the best, and returns those that promise most as a part of a conjunction,
    /// if `for_conjunction`, or else of a disjunction.
    fn extend(&mut self, rules: &[Rule], clauses: &[Rule], is_conjunction: bool, for_conjunction: bool) -> Vec<Rule> {
        let (mut promising, mut bar) = (Vec::new(), f32::MIN);
        let join = |(a, b): (&u64, &u64)| if is_conjunction { a & b } else { a | b };
        for (at, rule) in rules.iter().enumerate() {
            let length = rule.literals.len();
            let inner = if length > 1 && rule.is_conjunction != is_conjunction { length } else { 0 };
            let shape = shape(length + 1, inner, is_conjunction);
            for clause in &clauses[if length == 1 { at + 1 } else { 0 }..] {
                let counts = self.counts(rule.answers.iter().zip(&clause.answers).map(join));
                let (confusion, cost) = (self.confusion(counts), rule.cost + clause.cost);
                // A clause that changes no answer can still make a rule narrower, which the size principle may pay for.
                let is_idle = confusion == rule.confusion || confusion == clause.confusion;
                if counts.0 == 0 || (is_idle && !(is_conjunction && length == 1)) {
                    continue;
                }
                let (score, promise) =
                    (self.mark(counts).0 - cost - shape, self.promise(counts, for_conjunction) - cost);
                let joined = || Rule {
                    literals: [&rule.literals[..], &clause.literals].concat(),
                    answers: rule.answers.iter().zip(&clause.answers).map(join).collect(),
                    inner,
                    is_conjunction,
                    cost,
                    confusion,
                };
                if score > self.floor {
                    self.keep(joined());
                }
                if promise > bar && !is_idle && confusion.errors() > 0 {
                    promising.push((promise, joined()));
                    if promising.len() >= 4 * BEAM {
                        bar = keep_best(&mut promising, 2 * BEAM);
                    }
                }
            }
        }
        keep_best(&mut promising, 2 * BEAM);
        let mut seen = FxHashSet::default();
        promising.into_iter().map(|(_, rule)| rule).filter(|rule| seen.insert(key(rule))).take(BEAM).collect()
    }
}

/// The same for every order of a rule's clauses.
fn key(rule: &Rule) -> (Vec<usize>, usize, bool) {
    let mut literals = rule.literals.clone();
    let (inner, outer) = literals.split_at_mut(rule.inner);
    inner.sort_unstable();
    outer.sort_unstable();
    (literals, rule.inner, rule.is_conjunction)
}

/// Keeps the `most` that score best, in order, and returns the last one's score.
fn keep_best<T>(scored: &mut Vec<(f32, T)>, most: usize) -> f32 {
    if scored.len() > 4 * most {
        let mut scores: Vec<f32> = scored.iter().map(|it| it.0).collect();
        let least = *scores.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1;
        scored.retain(|it| it.0 >= least);
    }
    ostend_base::sort_by(scored, |a, b| b.0.total_cmp(&a.0));
    scored.truncate(most);
    scored.last().map_or(f32::MIN, |it| it.0)
}
