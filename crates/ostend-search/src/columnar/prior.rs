//! What each rule costs before any example is seen.

use std::collections::BTreeMap;

use ostend_lang::relational::{Feature, Formula, Name};
use ostend_scene::{Attribute, Schema};
use rustc_hash::FxHashMap;

use super::in_use::InUse;
use super::symbol::{Scope, Symbol, visit};
use crate::Examples;

/// The engine's leaves and their costs, as far as they differ from those that a schema alone gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prior {
    /// Learnt costs in nats, which replace the defaults. A call costs its [`Symbol::Entry`] and its arguments.
    pub costs: BTreeMap<Symbol, f32>,
    /// Rows of the table of features beyond the schema's: library entries and users' predicates, of up to two objects.
    pub entries: Vec<Feature>,
    /// Words that no rule may use, even through an entry: see [`Symbol::word`].
    pub forbidden: Vec<Name>,
}

/// A prior, applied to the attributes and values of a task.
#[derive(Clone, Debug)]
pub struct Costs<'a> {
    prior: &'a Prior,
    /// The log of the number of attributes that vary.
    attribute: f32,
    /// The log of each attribute's number of values.
    values: FxHashMap<Name, f32>,
}

impl<'a> Costs<'a> {
    /// The costs where `schema` lists the values in use.
    pub fn new(prior: &'a Prior, schema: &Schema) -> Self {
        Self::counting(prior, schema, |_, _, attribute| attribute.values.len())
    }

    /// The costs where only the values that the examples have are in use.
    pub fn for_examples(prior: &'a Prior, examples: &Examples<'_>) -> Self {
        let in_use = InUse::new(examples.schema, examples.scenes);
        Self::counting(prior, examples.schema, |objects, at, _| in_use.positions(objects, at).count())
    }

    fn counting(prior: &'a Prior, schema: &Schema, values: impl Fn(u8, usize, &Attribute) -> usize) -> Self {
        let log = |count: usize| (count.max(2) as f32).ln();
        let mut counts = Vec::new();
        for (objects, list) in [(0, &schema.scene), (1, &schema.objects)] {
            counts.extend(list.attributes.iter().enumerate().map(|(at, each)| (&each.name, values(objects, at, each))));
        }
        let values = counts.iter().map(|&(name, count)| (name.as_str().into(), log(count))).collect();
        Self { prior, attribute: log(counts.iter().filter(|(_, count)| *count != 1).count()), values }
    }

    /// What one choice costs, in nats; infinite if it is forbidden.
    pub fn of_symbol(&self, symbol: &Symbol) -> f32 {
        if self.forbids(symbol) {
            return f32::INFINITY;
        }
        self.prior.costs.get(symbol).copied().unwrap_or_else(|| self.default_cost(symbol))
    }

    /// What one choice costs with nothing learnt.
    fn default_cost(&self, symbol: &Symbol) -> f32 {
        /// What a template's argument costs where nothing better is known.
        const ARGUMENT: f32 = 1.5;
        match symbol {
            Symbol::Value(attribute, _) => self.values.get(attribute).copied().unwrap_or(ARGUMENT),
            Symbol::Is(_) | Symbol::PairSame(_) | Symbol::Bound(_) | Symbol::Same(_) => self.attribute + symbol.cost(),
            _ => symbol.cost(),
        }
    }

    /// What a rule costs: minus its log prior, up to a constant.
    pub fn of(&self, rule: &Formula) -> f32 {
        self.within(rule, Scope::Scene)
    }

    pub(super) fn within(&self, formula: &Formula, scope: Scope) -> f32 {
        let mut cost = 0.0;
        visit(formula, scope, &mut |symbol| cost += self.of_symbol(&symbol));
        cost
    }

    fn forbids(&self, symbol: &Symbol) -> bool {
        let forbidden = &self.prior.forbidden;
        !forbidden.is_empty() && symbol.word().is_some_and(|word| forbidden.iter().any(|name| &**name == word))
    }

    /// The prior's entries that use nothing forbidden.
    pub fn entries(&self) -> impl Iterator<Item = &'a Feature> {
        let forbidden = &self.prior.forbidden;
        let uses = |entry: &Feature, name: &Name| {
            Formula::holds(entry, &[0, 1][..entry.objects.into()]).names().contains(name)
        };
        self.prior.entries.iter().filter(move |entry| !forbidden.iter().any(|name| uses(entry, name)))
    }
}
