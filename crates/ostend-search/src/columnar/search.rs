//! Passes of growing width over a few examples, for as long as they leave doubt.

use ostend_lang::relational::Formula;

use super::cuts::Cuts;
use super::judge::{Found, Judge};
use super::knob;
use super::objective::Objective;
use super::pass::{Pass, Task, Width};
use super::prior::Costs;
use super::probes::probes;
use super::shortlist::Shortlist;
use super::table::Table;
use super::vector::LANES;
use crate::{Candidate, Examples, Meter, StopReason};

/// How many rules a search keeps.
fn kept() -> usize {
    knob("KEPT", 192.0) as usize
}

/// The width of each pass, counted from 0.
fn width(pass: u32) -> Width {
    Width {
        breadth: (knob("BREADTH", 128.0) as usize) << (2 * pass).min(6),
        conditions: (knob("COND", 24.0) as usize) << pass.min(5),
        beam: (knob("BEAM", 3.0) as usize) << (2 * pass).min(14),
        fits: (knob("FITS", 2.0) as usize) << pass.min(5),
        rounds: knob("ROUNDS", 3.0) as usize + 2 * pass.min(3) as usize,
        clauses: (knob("CLAUSES", 48.0) as usize) << (3 * pass / 2).min(7),
    }
}

/// The description length, in nats, under which a pass is unlikely to have missed a better rule.
fn reach(pass: u32) -> f32 {
    knob("REACH", 14.0) + knob("STEP", 5.0) * pass as f32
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
    let probes = probes(examples, (count + knob("PROBES", 64.0) as usize).next_multiple_of(LANES) - count);
    let table = Table::new(examples.schema, examples.scenes.iter().chain(&probes).collect());
    let (judge, cuts) = (Judge::new(&table, examples.labels, objective), Cuts::new(examples));
    let task = Task { examples, table: &table, judge: &judge, costs, cuts: &cuts, meter };
    let flawless = judge.mark(judge.positives, 0).fit;
    let mut fits: Shortlist<Found> = Shortlist::new(kept(), f32::NEG_INFINITY);
    let (mut pass, mut shortest, mut fruitless) = (0, f32::INFINITY, 0);
    let stop = loop {
        let known = [Formula::Constant(true), Formula::Constant(false)].into_iter().chain(known.iter().cloned());
        Pass::run(&task, width(pass), known.collect(), &mut fits);
        let lengths =
            fits.ranked().map(|found| (found.cost + flawless - found.verdict.fit, found.verdict.fit >= flawless));
        let (length, fits_all) = lengths.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        fruitless = if length > shortest - 1.0 { fruitless + 1 } else { 0 };
        if let Some(stop) = meter.stop() {
            break stop;
        }
        if length <= reach(pass)
            || (fits_all && fruitless > 0 && pass >= knob("P1", 2.0) as u32)
            || (fruitless > 0 && pass >= knob("P2", 3.0) as u32)
        {
            break StopReason::Settled;
        }
        (pass, shortest) = (pass + 1, length);
    };
    let candidate =
        |found: &Found| Candidate { program: found.rule.clone(), cost: found.cost, confusion: found.verdict.confusion };
    (fits.ranked().map(candidate).collect(), stop)
}
