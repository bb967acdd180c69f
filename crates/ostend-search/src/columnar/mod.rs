//! The columnar engine: bit-parallel search over the `relational` vocabulary.
//!
//! Scenes stand side by side in a `table`, one in each bit of a word. Small terms are built bottom-up into `bank`s. A
//! rule with a gap, a `template`, becomes a `circuit`, and a `scan` tries a whole bank in the gap against the labels. A
//! `pass` fills the `seeds`, then grows the rules that tell most about the labels; the `search` widens its passes while
//! doubt remains.

mod atoms;
mod bank;
mod circuit;
mod columns;
mod context;
mod counter;
mod cuts;
mod evaluate;
mod growth;
mod in_use;
mod judge;
mod last_step;
mod leaves;
mod lengths;
mod memo;
mod numbers;
mod objective;
mod pairs;
mod panel;
mod pass;
mod prior;
mod probes;
mod remix;
mod scan;
mod search;
mod seeds;
mod shortlist;
mod stock;
mod subset;
mod symbol;
mod table;
mod template;
mod term;
mod vector;

use ostend_lang::relational::Formula;

pub use atoms::{Constants, atoms};
pub(crate) use cuts::roundest;

pub use in_use::InUse;
pub use last_step::LastStep;
pub use lengths::Lengths;
pub(crate) use objective::gain;
pub use objective::{Allowance, Objective};
pub use panel::{Extension, Panel};
pub use prior::{Costs, Prior};
pub use probes::in_canonical_order;
pub use remix::Remix;
pub use search::DEFAULT_BUDGET;
pub use subset::{Reach, reach};
pub use symbol::{Symbol, symbols};

use crate::{Examples, Limits, Meter, Outcome};

/// The columnar engine.
#[derive(Clone, Copy)]
pub struct Columnar<'a> {
    /// Its leaves and their costs.
    pub prior: &'a Prior,
    /// How it weighs wrong answers and narrowness against cost.
    pub objective: &'a dyn Objective,
}

impl Columnar<'_> {
    /// Searches until it is done or a limit stops it.
    pub fn search(&self, examples: &Examples<'_>, limits: &Limits) -> Outcome<Formula> {
        let meter = Meter::new(limits, DEFAULT_BUDGET);
        let costs = Costs::for_examples(self.prior, examples);
        let (mut candidates, stop) = subset::search_all(examples, &costs, self.objective, &meter);
        candidates.iter_mut().for_each(|candidate| candidate.program = template::tidy(&candidate.program));
        Outcome { candidates, stop, work: meter.spent() }
    }
}
