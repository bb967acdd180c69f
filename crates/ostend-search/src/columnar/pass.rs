//! One pass of the search: fill the seed templates, then grow the most promising rules, round after round.

use std::sync::Arc;

use ostend_lang::relational::Formula;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bank::{Bank, Term};
use super::circuit::Circuit;
use super::context::Context;
use super::cuts::Cuts;
use super::growth::{templates, variations};
use super::judge::{Found, Judge, LEAD_COST};
use super::leaves::Leaves;
use super::prior::Costs;
use super::scan::Scan;
use super::seeds::{couples, seeds};
use super::shortlist::Shortlist;
use super::stock::{Source, Stock, most_levels};
use super::table::Table;
use super::template::{GAP, fill, nesting};
use crate::{Examples, Meter};

/// How wide a pass is.
#[derive(Clone, Copy)]
pub(super) struct Width {
    /// About how many terms each way of joining gives.
    pub breadth: usize,
    /// How many terms stand beside the gap of a seed.
    pub conditions: usize,
    /// How many pairs of such terms stand around a gap between two objects.
    pub couples: usize,
    /// How many leads a round grows.
    pub beam: usize,
    /// How many fits a round grows.
    pub fits: usize,
    pub rounds: usize,
    /// How many clauses are tried with each other.
    pub clauses: usize,
}

/// What stays the same from pass to pass.
pub(super) struct Task<'a> {
    pub examples: &'a Examples<'a>,
    pub table: &'a Table<'a>,
    pub judge: &'a Judge,
    pub costs: &'a Costs<'a>,
    pub cuts: &'a Cuts,
    pub meter: &'a Meter<'a>,
}

enum Job {
    /// A template, how many terms of each bank to try in it, and the gain that a lead must beat.
    Fill(Formula, usize, f32),
    /// A template in which to try only the terms that link two objects.
    Link(Formula),
    /// A whole rule.
    Judge(Formula),
}

pub(super) struct Pass<'a> {
    task: &'a Task<'a>,
    width: Width,
    stock: Stock,
    fits: &'a mut Shortlist<Found>,
    /// The rules to grow in the next round.
    leads: Shortlist<Found>,
    /// The leads that are no conjunction or disjunction, from all rounds.
    clauses: Shortlist<Found>,
    /// The fingerprints of the rules that have been grown.
    grown: FxHashSet<u64>,
}

impl<'a> Pass<'a> {
    /// Adds what a pass finds to `fits`. The `known` rules are judged first.
    pub fn run(task: &'a Task<'a>, width: Width, known: Vec<Formula>, fits: &'a mut Shortlist<Found>) {
        let list = |capacity| Shortlist::new(capacity, f32::NEG_INFINITY);
        let (leads, clauses, grown) = (list(width.beam), list(width.clauses), FxHashSet::default());
        let mut pass = Self { task, width, stock: Stock::default(), fits, leads, clauses, grown };
        known.into_iter().filter_map(|rule| task.judged(rule)).for_each(|found| pass.admit(&found, true));
        let parts = (width.breadth / 64).clamp(4, 16);
        let leaves = Leaves::new(task.examples, task.table.slots, task.costs, task.cuts, parts);
        pass.stock = Stock::new(task.table, &leaves, width.breadth, task.meter);
        let seeds = seeds(&pass.stock, task.table.slots, width.conditions);
        pass.work(seeds.into_iter().map(|(template, terms)| Job::Fill(template, terms, 0.0)).collect());
        pass.work(couples(&pass.stock, width.couples).into_iter().map(Job::Link).collect());
        for _ in 0..width.rounds {
            if task.meter.stop().is_some() || !pass.round() {
                break;
            }
        }
    }

    /// Grows the leads and the best fits, and joins the clauses. False if nothing was left to grow.
    fn round(&mut self) -> bool {
        let leads = std::mem::replace(&mut self.leads, Shortlist::new(self.width.beam, f32::NEG_INFINITY));
        let parents = self.fits.ranked().take(self.width.fits).chain(leads.ranked());
        let parents: Vec<&Found> = parents.filter(|parent| self.grown.insert(parent.verdict.fingerprint)).collect();
        if parents.is_empty() {
            return false;
        }
        let cuts = self.task.cuts;
        let offspring = |parent: &&Found| {
            let fills =
                templates(&parent.rule).into_iter().map(|each| Job::Fill(each, usize::MAX, parent.verdict.gain + 0.01));
            variations(&parent.rule, cuts).into_iter().map(Job::Judge).chain(fills).collect::<Vec<_>>()
        };
        let mut jobs: Vec<Job> = parents.par_iter().with_min_len(8).flat_map_iter(offspring).collect();
        let clauses: Vec<&Found> = self.clauses.ranked().collect();
        // A fingerprint's complement marks a clause as joined, apart from its being grown.
        for clause in
            clauses.iter().take(self.width.clauses / 2).filter(|each| self.grown.insert(!each.verdict.fingerprint))
        {
            let joins = [Formula::and([clause.rule.clone(), GAP]), Formula::or([clause.rule.clone(), GAP])];
            jobs.extend(joins.map(|template| Job::Fill(template, usize::MAX, clause.verdict.gain + 0.01)));
        }
        let terms = clauses.iter().map(|clause| Term::new(clause.cost, clause.rule.clone())).collect();
        self.stock.clauses = Bank::new(self.task.table, 0, terms, self.task.meter);
        self.work(jobs);
        true
    }

    /// Does jobs in batches. A batch sees the lists as they stood before it, so threads cannot change the outcome.
    fn work(&mut self, jobs: Vec<Job>) {
        let (mut rest, mut size) = (&jobs[..], 1);
        while !rest.is_empty() && (size == 1 || self.task.meter.stop().is_none()) {
            let batch;
            (batch, rest) = rest.split_at(size.min(rest.len()));
            let found: Vec<_> = batch.par_iter().map(|job| self.done(job)).collect();
            found.iter().flatten().for_each(|(found, is_lead)| self.admit(found, *is_lead));
            size = (size + 1 + size / 2).min(256);
        }
    }

    fn admit(&mut self, found: &Found, is_lead: bool) {
        let (fingerprint, promise) = (found.verdict.fingerprint, found.verdict.gain - LEAD_COST * found.cost);
        self.fits.offer(fingerprint, found.verdict.merit - found.cost, || found.clone());
        if is_lead && found.verdict.gain > 0.0 {
            if !self.grown.contains(&fingerprint) {
                self.leads.offer(fingerprint, promise, || found.clone());
            }
            if is_clause(&found.rule) {
                self.clauses.offer(fingerprint, promise, || found.clone());
            }
        }
    }

    /// The rules that a job finds, each with whether it may be a lead.
    fn done(&self, job: &Job) -> Vec<(Found, bool)> {
        match job {
            _ if self.task.meter.interrupted() => Vec::new(),
            Job::Judge(rule) => self.task.judged(rule.clone()).map(|found| (found, true)).into_iter().collect(),
            Job::Fill(template, terms, least_gain) => self.filled(template, 0, *terms, *least_gain).unwrap_or_default(),
            Job::Link(template) => self.filled(template, 2, usize::MAX, 0.0).unwrap_or_default(),
        }
    }

    /// The best fillings of a template with terms about at least so many `objects`.
    fn filled(&self, template: &Formula, objects: usize, terms: usize, least_gain: f32) -> Option<Vec<(Found, bool)>> {
        let Task { table, judge, costs, meter, .. } = self.task;
        let cost = costs.of(template);
        if !self.task.is_feasible(template, cost) {
            return None;
        }
        let context = Context::new(table, template)?;
        let mut circuit = Circuit::new(table, &context);
        let promising = if is_clause(template) { &self.clauses } else { &self.leads };
        let per_template = 4 + self.width.beam / 16;
        let lists = [
            Shortlist::new(32, self.fits.floor()),
            Shortlist::new(per_template, promising.floor().min(self.leads.floor())),
        ];
        let mut scan = Scan::new(judge, table.words, cost, least_gain, lists);
        let sources = self.stock.sources(context.depth(), context.scope, table.slots);
        let suits = |source: &Source<'_>| source.variables.len() >= objects && !source.bank.terms.is_empty();
        for (position, source) in sources.iter().enumerate().filter(|(_, source)| suits(source)) {
            circuit.connect(table, &source.variables);
            scan.run(&circuit, position, source.bank, terms);
        }
        let hits = scan.fits.ranked().map(|hit| (hit, false)).chain(scan.leads.ranked().map(|hit| (hit, true)));
        let found = hits.filter_map(|(&(source, term, verdict), is_lead)| {
            let (source, fingerprint) = (&sources[source], verdict.fingerprint);
            let term = &source.bank.terms[term];
            let (score, promise) = (verdict.merit - cost - term.cost, verdict.gain - LEAD_COST * (cost + term.cost));
            let wanted = match is_lead {
                true => self.leads.wants(fingerprint, promise) || promising.wants(fingerprint, promise),
                false => self.fits.wants(fingerprint, score),
            };
            let rule = wanted.then(|| fill(template, &term.formula.rebind(&source.variables, context.depth())))?;
            // The bank's "others" leave out the term's own objects, and the rule's all that are bound at the gap.
            if source.variables.len() < context.depth().into() && term.formula.ranges_over_others() {
                return Some((self.task.judged(rule)?, is_lead));
            }
            Some((Found { cost: costs.of(&rule), rule, verdict }, is_lead))
        });
        let found: Vec<_> = found.collect();
        meter.spend(2 * table.effort(template, 0) + 4 * scan.operations + 1000 * found.len() as u64);
        Some(found)
    }
}

impl Task<'_> {
    fn is_feasible(&self, rule: &Formula, cost: f32) -> bool {
        cost.is_finite() && nesting(rule) <= most_levels(self.table.slots) && self.table.can_tabulate(rule, 0)
    }

    fn judged(&self, rule: Formula) -> Option<Found> {
        let cost = self.costs.of(&rule);
        if !self.is_feasible(&rule, cost) {
            return None;
        }
        self.meter.spend(self.table.effort(&rule, 0));
        let verdict = self.judge.verdict(&mut Arc::unwrap_or_clone(self.table.answers(&rule)));
        Some(Found { rule, cost, verdict })
    }
}

fn is_clause(rule: &Formula) -> bool {
    !matches!(rule, Formula::And(_) | Formula::Or(_))
}
