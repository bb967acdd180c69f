//! What each rule costs before any example is seen.

use std::collections::BTreeMap;

use ostend_lang::relational::{Argument, Call, Formula, Meaning, Name, Relation, Variable};
use ostend_scene::Schema;
use rustc_hash::FxHashMap;

use super::leaves::values_in_use;
use super::symbol::{Scope, Symbol, visit};
use crate::Examples;

/// A further leaf for the engine: a call of a library entry or of a user's predicate, with its arguments filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The call, with the levels `0..objects` free.
    pub formula: Formula,
    /// How many objects it is about: none, one or two.
    pub objects: Variable,
}

/// The engine's leaves and their costs, as far as they differ from those that a schema alone gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prior {
    /// Learnt costs in nats, which replace the defaults. A call costs its [`Symbol::Entry`] and its arguments.
    pub costs: BTreeMap<Symbol, f32>,
    /// Leaves beyond the vocabulary's own.
    pub entries: Vec<Entry>,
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
        let log = |count: usize| (count.max(2) as f32).ln();
        let varying = schema.attributes.iter().filter(|attribute| attribute.values.len() != 1).count();
        let values = schema.attributes.iter().map(|each| (each.name.as_str().into(), log(each.values.len())));
        Self { prior, attribute: log(varying), values: values.collect() }
    }

    /// The costs where only the values that the examples have are in use.
    pub fn for_examples(prior: &'a Prior, examples: &Examples<'_>) -> Self {
        let mut schema = examples.schema.clone();
        for (attribute, in_use) in schema.attributes.iter_mut().zip(values_in_use(examples.schema, examples.scenes)) {
            attribute.values = in_use.iter().map(|&(at, _)| attribute.values[at].clone()).collect();
        }
        Self::new(prior, &schema)
    }

    /// What one choice costs, in nats; infinite if it is forbidden.
    pub fn of_symbol(&self, symbol: &Symbol) -> f32 {
        if self.forbids(symbol) {
            return f32::INFINITY;
        }
        self.prior.costs.get(symbol).copied().unwrap_or_else(|| self.default_cost(symbol))
    }

    /// What one choice costs with nothing learnt.
    pub fn default_cost(&self, symbol: &Symbol) -> f32 {
        match symbol {
            Symbol::And | Symbol::Some => 0.75,
            Symbol::Or | Symbol::Implies | Symbol::No | Symbol::FirstPair => 1.5,
            Symbol::Not => 1.0,
            Symbol::Every => 0.5,
            Symbol::NotEvery => 2.5,
            Symbol::NestOthers => 1.25,
            Symbol::NestAll => 1.75,
            Symbol::CountConstant => 5.0,
            Symbol::CountCount => 4.5,
            Symbol::Line => 6.0,
            Symbol::FurtherPair => 0.25,
            Symbol::Is(_) | Symbol::PairSame(_) => self.attribute,
            Symbol::Value(attribute, _) => self.values.get(attribute).copied().unwrap_or(ARGUMENT),
            Symbol::Bound(_) => self.attribute + 2.5,
            Symbol::Same(_) => self.attribute + 1.0,
            Symbol::AllSame(_) | Symbol::Entry(_) => 3.0,

            Symbol::Order(_) | Symbol::GridDiagonal => 4.0,
            Symbol::GridIs => 3.25,
            Symbol::GridBound => 4.25,
            Symbol::GridSame => 3.5,
            Symbol::GridOrder => 5.5,
            Symbol::Threshold => 7.0,
            Symbol::Measure(_) => 0.0,
            Symbol::Relation(name) if &**name == Relation::Near.name() => 3.75,
            Symbol::Relation(name) if &**name == Relation::Inside.name() => 4.25,
            Symbol::Relation(_) => 2.25,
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
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        let forbidden = &self.prior.forbidden;
        self.prior.entries.iter().filter(|entry| !forbidden.iter().any(|name| entry.formula.names().contains(name)))
    }
}

/// What a template's argument costs, in nats, where nothing better is known.
const ARGUMENT: f32 = 1.5;

/// The choices that a call's arguments make.
pub(super) fn argument_symbols(call: &Call) -> Vec<Symbol> {
    let chosen = |argument: &Argument| match argument {
        Argument::Object(_) => None,
        Argument::Attribute(name) => Some(Symbol::Is(name.clone())),
        Argument::Value(value) => Some(value_symbol(call, value)),
        Argument::Number(_) => Some(Symbol::Value(call.definition.name.clone(), "number".into())),
    };
    call.arguments.iter().filter_map(chosen).collect()
}

/// A value costs what it does in the definition's body, where its attribute is known.
fn value_symbol(call: &Call, value: &Name) -> Symbol {
    let within = match call.meaning() {
        Meaning::Formula(body) => super::symbols(&body),
        Meaning::External(_) => Vec::new(),
    };
    let found = within.into_iter().find(|symbol| matches!(symbol, Symbol::Value(_, used) if used == value));
    found.unwrap_or_else(|| Symbol::Value(call.definition.name.clone(), value.clone()))
}
