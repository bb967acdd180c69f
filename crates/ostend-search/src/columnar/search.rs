//! Passes of growing width over a few examples, for as long as they leave doubt.

use ostend_lang::relational::Formula;
use rustc_hash::FxHashSet;

use super::cuts::Cuts;
use super::judge::{Found, Judge};
use super::objective::Objective;
use super::pass::{Kept, Pass, Task, Width};
use super::prior::Costs;
use super::probes::probes;
use super::shortlist::Shortlist;
use super::table::Table;
use super::vector::LANES;
use crate::{Candidate, Examples, Meter, StopReason};

/// The work that a search may do unless its limits say otherwise: some seconds.
pub const DEFAULT_BUDGET: u64 = 5_000_000_000;
/// How many rules a search keeps.
const KEPT: usize = 256;
/// How many of the cheapest good rules it keeps besides, where narrowness counts.
const CHEAPEST: usize = 32;
/// The fewest probes that stand beside the examples.
const PROBES: usize = 32;

/// The width of each pass, counted from 0. Each takes three to eight times the work of the last.
fn width(pass: u32) -> Width {
    let further = pass.saturating_sub(3);
    let at = |all: [usize; 4], doublings: u32| all[pass.min(3) as usize] << further.min(doublings);
    Width {
        breadth: at([128, 192, 512, 2048], 2),
        conditions: at([24, 24, 48, 96], 3),
        couples: at([0, 80, 300, 1200], 4),
        beam: at([3, 3, 8, 24], 10),
        fits: at([2, 2, 3, 6], 3),
        rounds: at([2, 3, 4, 6], 0),
        clauses: at([48, 400, 1000, 2400], 2),
    }
}

/// The description length, in nats, under which a pass is unlikely to have missed a better rule.
fn reach(pass: u32) -> f32 {
    10.0 + 5.0 * pass as f32
}

/// By how many nats a rule that fits must be shorter than the labels' gain, for its fit to be no accident.
fn margin(pass: u32) -> f32 {
    if pass == 0 { 18.0 } else { 12.0 }
}

/// The best rules for examples that fit in a few words, and why the search ended. It starts from the `known` rules.
pub(super) fn search(
    examples: &Examples<'_>,
    costs: &Costs<'_>,
    objective: &dyn Objective,
    known: &[Formula],
    meter: &Meter<'_>,
) -> (Vec<Candidate<Formula>>, StopReason) {
    let count = examples.scenes.len();
    let probes = probes(examples, (count + PROBES).next_multiple_of(LANES) - count);
    let table = Table::new(examples.schema, examples.scenes.iter().chain(&probes).collect());
    let (judge, cuts) = (Judge::new(&table, examples.labels, objective), Cuts::new(examples));
    let task = Task { examples, table: &table, judge: &judge, costs, cuts: &cuts, meter };
    let perfect = judge.mark(judge.positives, 0);
    let flawless = perfect.fit;
    let list = |capacity| Shortlist::new(capacity, f32::NEG_INFINITY);
    let mut kept = Kept {
        fits: list(KEPT),
        cheapest: if perfect.size_weight > 0.0 { list(CHEAPEST) } else { Shortlist::closed() },
    };
    let (mut pass, mut shortest) = (0, f32::INFINITY);
    let (stop, is_sure) = loop {
        let known = [Formula::Constant(true), Formula::Constant(false)].into_iter().chain(known.iter().cloned());
        let run = || Pass::run(&task, width(pass), known.collect(), &mut kept);
        // From outside the pool, each of the many small parallel stages would wait for a thread to wake.
        if meter.is_long() {
            rayon::scope(|_| run())
        } else {
            run()
        }
        let fits = kept.fits.ranked().map(|found| (found.rule.cost, found.verdict.worth.fit));
        let lengths = fits.map(|(cost, fit)| (cost + flawless - fit, fit >= flawless));
        let (length, fits_all) = lengths.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        if let Some(stop) = meter.stop() {
            break (stop, false);
        }
        let is_convincing = fits_all && perfect.gain - length >= margin(pass);
        let is_fruitless = length > shortest - 1.0 && pass >= if fits_all { 1 } else { 2 };
        // A budget past the default is a request to go on looking.
        if length <= reach(pass) || is_convincing || (is_fruitless && meter.left() <= DEFAULT_BUDGET) {
            break (StopReason::Settled, is_convincing);
        }
        (pass, shortest) = (pass + 1, length);
    };
    let mut seen = FxHashSet::default();
    let found = kept.fits.ranked().chain(kept.cheapest.ranked().filter(|_| !is_sure));
    let found = found.filter(|found| seen.insert(found.verdict.fingerprint));
    let candidate = |found: &Found| {
        let program = found.rule.formula();
        Candidate { cost: costs.of(&program), program, confusion: found.verdict.confusion }
    };
    (found.map(candidate).collect(), stop)
}
