//! A grammar under some weights: what each rule costs in each hole, and the least that a hole can be filled for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::code::Cell;
use super::grammar::{Grammar, log_total};
use super::holes::{Hole, ROOT, Rule};

/// Minus a log probability. It is a whole number so that a program falls in one band, whatever the order of a sum.
pub(super) type Cost = i32;

pub(super) const NAT: Cost = 1024;
/// No program is ever this costly.
pub(super) const NEVER: Cost = 1000 * NAT;
/// The least cost of a rule with arguments; at no cost, a band could hold endlessly many programs.
const FLOOR: Cost = NAT / 16;

#[derive(Debug)]
pub(super) struct Table<'a> {
    pub grammar: &'a Grammar,
    pub weights: Vec<f32>,
    log_totals: Vec<f32>,
    /// For each hole, the cost of its cheapest term.
    pub least: Vec<Cost>,
    /// For each hole, the cost of the rest of the cheapest program that has it.
    pub outside: Vec<Cost>,
    /// Sorted when first needed, since a search reaches few of the holes.
    options: Vec<OnceLock<Vec<Priced<'a>>>>,
}

/// A rule in a hole.
#[derive(Debug)]
pub(super) struct Priced<'a> {
    pub rule: &'a Rule,
    pub cost: Cost,
    /// The least that its arguments add.
    pub inside: Cost,
}

impl<'a> Table<'a> {
    pub fn new(grammar: &'a Grammar, weights: &[f32]) -> Self {
        assert_eq!(weights.len(), grammar.contexts().len() * grammar.children(), "a weight for each context and child");
        let holes = &grammar.holes.holes;
        let total = |hole: &Hole| {
            log_total(&weights[hole.context * grammar.children()..], &grammar.holes.shapes[hole.shape].allowed)
        };
        let mut table = Self {
            grammar,
            weights: weights.to_vec(),
            log_totals: holes.iter().map(total).collect(),
            least: vec![NEVER; holes.len()],
            outside: vec![NEVER; holes.len()],
            options: holes.iter().map(|_| OnceLock::new()).collect(),
        };
        while table.lower_least() {}
        table.find_outside();
        table
    }

    /// The rules that can fill a hole, by the cost of their cheapest terms.
    pub fn options(&self, hole: usize) -> &[Priced<'a>] {
        self.options[hole].get_or_init(|| {
            let mut options: Vec<_> = self.priced(hole).collect();
            options.sort_by_key(|option| option.cost + option.inside);
            options
        })
    }

    fn priced(&self, hole: usize) -> impl Iterator<Item = Priced<'a>> {
        let (holes, log_total) = (&self.grammar.holes, self.log_totals[hole]);
        let (shape, row) = (holes.shape(hole), holes.holes[hole].context * self.grammar.children());
        shape.rules.iter().filter_map(move |rule| {
            let shared = if rule.child == self.grammar.productions.len() { shape.log_variables } else { 0.0 };
            let cost = (log_total - self.weights[row + rule.child] + shared) * NAT as f32;
            let inside = rule.arguments.iter().fold(0, |sum, &argument| NEVER.min(sum + self.least[argument]));
            let usable = cost.is_finite() && cost < (NEVER - inside) as f32 && !holes.redundant[row + rule.child];
            let floor = if rule.arguments.is_empty() { 0 } else { FLOOR };
            usable.then(|| Priced { rule, cost: floor.max((cost + 0.5) as Cost), inside })
        })
    }

    /// One round of Bellman-Ford, deepest holes first; whether it changed anything.
    fn lower_least(&mut self) -> bool {
        let mut changed = false;
        for hole in (0..self.least.len()).rev() {
            let least = self.priced(hole).map(|option| option.cost + option.inside).fold(NEVER, Cost::min);
            changed |= least != std::mem::replace(&mut self.least[hole], least);
        }
        changed
    }

    /// Dijkstra's algorithm over what a hole adds to the cheapest program.
    fn find_outside(&mut self) {
        let mut outside = std::mem::take(&mut self.outside);
        let mut waiting = BinaryHeap::from([Reverse((self.least[ROOT], ROOT))]);
        outside[ROOT] = 0;
        while let Some(Reverse((through, hole))) = waiting.pop() {
            if through > outside[hole] + self.least[hole] {
                continue;
            }
            for option in self.priced(hole) {
                let through = outside[hole] + option.cost + option.inside;
                for &argument in &option.rule.arguments {
                    if through - self.least[argument] < outside[argument] {
                        outside[argument] = through - self.least[argument];
                        waiting.push(Reverse((through, argument)));
                    }
                }
            }
        }
        self.outside = outside;
    }

    /// Appends a random term for a hole; `None` if the code would pass `max_size` cells.
    pub fn sample(&self, hole: usize, code: &mut Vec<Cell>, max_size: usize, rng: &mut impl Rng) -> Option<()> {
        let (options, start) = (self.options(hole), code.len());
        let probability = |cost: Cost| (-f64::from(cost) / f64::from(NAT)).exp();
        // The instances of a production share its probability, by how cheaply each can be completed.
        let share = |option: &Priced| {
            let instances = options.iter().filter(|other| other.rule.head == option.rule.head);
            let total: f64 = instances.map(|other| probability(other.inside - option.inside)).sum();
            probability(option.cost) / total
        };
        let rule = options.choose_weighted(rng, share).ok().filter(|_| start < max_size)?.rule;
        code.push(rule.head);
        rule.arguments.iter().try_for_each(|&argument| self.sample(argument, code, max_size, rng))?;
        code[start].size = u16::try_from(code.len() - start).ok()?;
        Some(())
    }
}
