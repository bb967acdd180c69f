//! The last step of the search on its own, so that a benchmark can time it.

use ostend_lang::relational::Formula;

use super::circuit::Circuit;
use super::context::Context;
use super::cuts::Cuts;
use super::judge::Judge;
use super::leaves::Leaves;
use super::scan::Scan;
use super::shortlist::Shortlist;
use super::stock::Stock;
use super::table::Table;
use super::template::{GAP, fill, some};
use super::{Allowance, Costs, Prior};
use crate::{Examples, Limits, Meter};

/// Tests `some x: A and B` against the labels, for a few terms A and a bank of terms B.
pub struct LastStep<'a> {
    table: Table<'a>,
    judge: Judge,
    stock: Stock,
    templates: Vec<Formula>,
}

impl<'a> LastStep<'a> {
    /// Builds the bank, to about `breadth` terms for each way of joining them.
    pub fn new(examples: &Examples<'a>, conditions: usize, breadth: usize) -> Self {
        let table = Table::new(examples.schema, examples.scenes.iter().collect());
        let (prior, limits, cuts) = (Prior::default(), Limits::default(), Cuts::new(examples));
        let costs = Costs::for_examples(&prior, examples);
        let leaves = Leaves::new(examples, table.slots, &costs, &cuts, 4);
        let stock = Stock::new(&table, &leaves, breadth, &Meter::new(&limits, u64::MAX));
        let beside = stock.flat.terms.iter().take(conditions);
        let templates = beside.map(|term| some(Formula::and([term.formula(), GAP]))).collect();
        Self { judge: Judge::new(&table, examples.labels, &Allowance(0)), table, stock, templates }
    }

    /// Every rule that [`Self::run`] tests.
    pub fn candidates(&self) -> impl Iterator<Item = Formula> {
        self.templates
            .iter()
            .flat_map(|template| self.stock.flat.terms.iter().map(|term| fill(template, &term.formula())))
    }

    /// How many terms A have a term B with which they fit every label.
    pub fn run(&self) -> usize {
        let fits = |template: &&Formula| {
            let Some(context) = Context::new(&self.table, template) else { return false };
            let mut circuit = Circuit::new(&self.table, &context);
            circuit.connect(&self.table, &[0]);
            // Any rule that fits is above this floor, and any with a miss below it.
            let lists = [Shortlist::new(32, -100.0), Shortlist::closed(), Shortlist::closed()];
            // As if any term might fit, so that all are tested.
            let ceiling = self.judge.ceiling([&self.table.filled(false, 0), &self.table.everywhere]);
            let mut scan = Scan::new(&self.judge, 0.0, ceiling, 0.0, lists);
            scan.run(&circuit, 0, &self.stock.flat, usize::MAX);
            scan.fits.ranked().next().is_some()
        };
        self.templates.iter().filter(fits).count()
    }
}
