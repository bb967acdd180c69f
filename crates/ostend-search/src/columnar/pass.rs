//! One pass of the search: fill the seed templates, then grow the most promising rules, round after round.

use std::sync::Arc;

use ostend_lang::relational::Formula;
use rustc_hash::FxHashSet;

use super::bank::Bank;
use super::circuit::Circuit;
use super::context::Context;
use super::cuts::Cuts;
use super::growth::{templates, variations};
use super::judge::{Found, Judge};
use super::leaves::Leaves;
use super::prior::Costs;
use super::scan::{Hit, Scan};
use super::seeds::{couples, seeds};
use super::shortlist::Shortlist;
use super::stock::{Source, Stock, first_pairs, most_levels};
use super::symbol::Scope;
use super::table::Table;
use super::template::{GAP, nesting};
use super::term::{Term, is_clause};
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

/// What a search returns.
pub(super) struct Kept {
    /// The best rules.
    pub fits: Shortlist<Found>,
    /// The cheapest good rules, since probes may hide how narrow they are.
    pub cheapest: Shortlist<Found>,
}

enum Job {
    /// A template, how many terms of each bank to try in it, and the gain that a lead must beat.
    Fill(Formula, usize, f32),
    /// A clause to join to another, by `and` and by `or`.
    Join(Found),
    /// Conditions on two objects, to be linked.
    Link(Term, Term),
    /// A whole rule.
    Judge(Formula),
}

pub(super) struct Pass<'a> {
    task: &'a Task<'a>,
    width: Width,
    stock: Stock,
    kept: &'a mut Kept,
    /// The rules to grow in the next round.
    leads: Shortlist<Found>,
    /// The leads that are no conjunction or disjunction, from all rounds.
    clauses: Shortlist<Found>,
    /// The fingerprints of the rules that have been grown.
    grown: FxHashSet<u64>,
}

impl<'a> Pass<'a> {
    /// Adds what a pass finds to what is `kept`. The `known` rules are judged first.
    pub fn run(task: &'a Task<'a>, width: Width, known: Vec<Formula>, kept: &'a mut Kept) {
        let list = |capacity| Shortlist::new(capacity, f32::NEG_INFINITY);
        let (leads, clauses, grown) = (list(width.beam), list(width.clauses), FxHashSet::default());
        let mut pass = Self { task, width, stock: Stock::default(), kept, leads, clauses, grown };
        known.into_iter().filter_map(|rule| task.judged(rule)).for_each(|found| pass.admit(&found, true));
        let parts = (width.breadth / 64).clamp(4, 16);
        let leaves = Leaves::new(task.examples, task.table.slots, task.costs, task.cuts, parts);
        pass.stock = Stock::new(task.table, &leaves, width.breadth, task.meter);
        let seeds = seeds(&pass.stock, task.table.slots, width.conditions);
        pass.work(seeds.into_iter().map(|(template, terms)| Job::Fill(template, terms, 0.0)).collect());
        let conditions = &pass.stock.flat.terms;
        let linked = first_pairs(conditions, conditions, width.couples, |a, b| a <= b);
        pass.work(linked.into_iter().map(|(first, second)| Job::Link(first.clone(), second.clone())).collect());
        for _ in 0..width.rounds {
            if task.meter.stop().is_some() || !pass.round() {
                break;
            }
        }
    }

    /// Grows the leads and the best fits, and joins the clauses. False if nothing was left to grow.
    fn round(&mut self) -> bool {
        let leads = std::mem::replace(&mut self.leads, Shortlist::new(self.width.beam, f32::NEG_INFINITY));
        let parents = self.kept.fits.ranked().take(self.width.fits).chain(leads.ranked());
        let parents: Vec<&Found> = parents.filter(|parent| self.grown.insert(parent.verdict.fingerprint)).collect();
        if parents.is_empty() {
            return false;
        }
        let cuts = self.task.cuts;
        let offspring = |parent: &Found| {
            let (rule, least_gain) = (parent.rule.formula(), parent.gain_to_beat());
            let fills = templates(&rule).into_iter().map(|each| Job::Fill(each, usize::MAX, least_gain));
            variations(&rule, cuts).into_iter().map(Job::Judge).chain(fills).collect::<Vec<_>>()
        };
        let mut jobs: Vec<Job> = self.task.meter.map(parents, offspring).into_iter().flatten().collect();
        let clauses: Vec<&Found> = self.clauses.ranked().collect();
        // A fingerprint's complement marks a clause as joined, apart from its being grown.
        let fresh =
            clauses.iter().take(self.width.clauses / 2).filter(|each| self.grown.insert(!each.verdict.fingerprint));
        jobs.extend(fresh.map(|&clause| Job::Join(clause.clone())));
        let terms = clauses.iter().map(|clause| clause.rule.clone()).collect();
        self.stock.clauses = Bank::new(self.task.table, 0, terms, self.task.meter);
        self.work(jobs);
        true
    }

    /// Does jobs in batches. A batch sees the lists as they stood before it, so threads cannot change the outcome.
    fn work(&mut self, jobs: Vec<Job>) {
        let (mut rest, mut size) = (jobs.into_iter(), 1);
        while rest.len() > 0 && (size == 1 || self.task.meter.stop().is_none()) {
            let found = self.task.meter.map(rest.by_ref().take(size), |job| self.done(job));
            found.iter().flatten().for_each(|(found, is_lead)| self.admit(found, *is_lead));
            size = (size + 1 + size / 2).min(512);
        }
    }

    fn admit(&mut self, found: &Found, is_lead: bool) {
        let (fingerprint, scores) = (found.verdict.fingerprint, found.verdict.worth.less(found.rule.cost));
        self.kept.fits.offer(fingerprint, scores.merit, || found.clone());
        self.kept.cheapest.offer(fingerprint, scores.fit, || found.clone());
        if is_lead && found.verdict.worth.gain > 0.0 {
            if !self.grown.contains(&fingerprint) {
                self.leads.offer(fingerprint, scores.gain, || found.clone());
            }
            if found.rule.is_clause() {
                self.clauses.offer(fingerprint, scores.gain, || found.clone());
            }
        }
    }

    /// The rules that a job finds, each with whether it may be a lead.
    fn done(&self, job: Job) -> Vec<(Found, bool)> {
        let filled = |template, objects, terms, least_gain| {
            self.filled(&Arc::new(template), objects, terms, least_gain).unwrap_or_default()
        };
        match job {
            _ if self.task.meter.interrupted() => Vec::new(),
            Job::Judge(rule) => self.task.judged(rule).map(|found| (found, true)).into_iter().collect(),
            Job::Fill(template, terms, least_gain) => filled(template, 0, terms, least_gain),
            Job::Join(clause) => {
                let rule = clause.rule.formula();
                let joins = [Formula::and([rule.clone(), GAP]), Formula::or([rule, GAP])];
                joins.into_iter().flat_map(|template| filled(template, 0, usize::MAX, clause.gain_to_beat())).collect()
            }
            Job::Link(first, second) => {
                let templates = couples(&first.formula(), &second.formula());
                templates.into_iter().flat_map(|template| filled(template, 2, usize::MAX, 0.0)).collect()
            }
        }
    }

    /// The best fillings of a template with terms about at least so many `objects`.
    fn filled(
        &self,
        template: &Arc<Formula>,
        objects: usize,
        terms: usize,
        least_gain: f32,
    ) -> Option<Vec<(Found, bool)>> {
        let Task { table, judge, costs, meter, .. } = self.task;
        let cost = costs.of(template);
        if !self.task.is_feasible(template, cost) {
            return None;
        }
        let context = Context::new(table, template)?;
        let promising = if is_clause(template) { &self.clauses } else { &self.leads };
        let per_template = 4 + self.width.beam / 16;
        let lists = [
            Shortlist::new(32, self.kept.fits.floor()),
            Shortlist::new(8, self.kept.cheapest.floor()),
            Shortlist::new(per_template, promising.floor().min(self.leads.floor())),
        ];
        let ceiling = judge.ceiling(context.bounds(table).each_ref().map(|it| &**it));
        let (mut scan, mut circuit) = (Scan::new(judge, cost, ceiling, least_gain, lists), None);
        let sources = self.stock.sources(context.depth(), context.scope, table.slots);
        for (position, Source { bank, variables }) in sources.iter().enumerate() {
            if variables.len() >= objects && bank.terms.first().is_some_and(|term| scan.has_hope(term)) {
                let circuit = circuit.get_or_insert_with(|| Circuit::new(table, &context));
                circuit.connect(table, variables);
                scan.run(circuit, position, bank, terms);
            }
        }
        let found = |(hit, is_lead): (&Hit, bool)| {
            let (source, verdict) = (&sources[hit.source], hit.verdict);
            let term = &source.bank.terms[hit.term];
            let (fingerprint, scores) = (verdict.fingerprint, verdict.worth.less(cost + term.cost));
            let wanted = match is_lead {
                true => self.leads.wants(fingerprint, scores.gain) || promising.wants(fingerprint, scores.gain),
                false => {
                    self.kept.fits.wants(fingerprint, scores.merit) || self.kept.cheapest.wants(fingerprint, scores.fit)
                }
            };
            let rule = wanted.then(|| term.moved(&source.variables, context.depth()).within(template, cost))?;
            // The bank's "others" leave out the term's own objects, and the rule's all that are bound at the gap. And in a
            // pair, a term about one object costs more than in its bank.
            if source.variables.len() < context.depth().into()
                && (context.scope == Scope::Pair || term.ranges_over_others())
            {
                return Some((self.task.judged(rule.formula())?, is_lead));
            }
            if is_lead {
                rule.remember(hit.answers.to_vec());
            }
            Some((Found { rule, verdict }, is_lead))
        };
        let fits = scan.fits.ranked().chain(scan.cheapest.ranked()).map(|hit| (hit, false));
        let found: Vec<_> = fits.chain(scan.leads.ranked().map(|hit| (hit, true))).filter_map(found).collect();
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
        let mut answers = self.table.column(&rule, 0).into_owned();
        let verdict = self.judge.verdict(&mut answers);
        let rule = Term::written(rule, cost, cost);
        rule.remember(answers);
        Some(Found { rule, verdict })
    }
}
