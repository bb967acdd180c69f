//! What each rule costs before any example is seen.

use std::collections::BTreeMap;

use ostend_lang::relational::{Feature, Formula, GRID, Name};
use ostend_scene::{Attribute, Schema};
use rustc_hash::FxHashMap;

use super::in_use::InUse;
use super::symbol::{Scope, Symbol, visit};
use crate::{Examples, World};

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
    /// What the scenes show of the kinds of rule in play.
    pub world: World,
    /// What each named thing costs, where that is not the same for all.
    nouns: FxHashMap<Symbol, f32>,
}

impl<'a> Costs<'a> {
    /// The costs where `schema` lists the values in use.
    pub fn new(prior: &'a Prior, schema: &Schema) -> Self {
        Self::counting(prior, schema, |_, _, attribute| attribute.values.len())
    }

    /// The costs where only the values that the examples have are in use.
    pub fn for_examples(prior: &'a Prior, examples: &Examples<'_>) -> Self {
        let in_use = InUse::new(examples.schema, examples.scenes);
        let mut costs = Self::counting(prior, examples.schema, |objects, at, _| in_use.positions(objects, at).count());
        let world = World::of(examples.schema, examples.scenes, |name| !costs.forbids(&Symbol::Is(name.into())));
        if let Some(Attribute { name, values, .. }) = world.noun.map(|at| &examples.schema.attributes[at]) {
            let even = (1.0 - world.natural) * (-costs.values[name.as_str()]).exp();
            let value = |value: &String| Symbol::Value(name.as_str().into(), value.as_str().into());
            let used = values.iter().zip(&world.shares).filter(|(_, share)| **share > 0.0);
            costs.nouns = used.map(|(it, share)| (value(it), -(even + world.natural * share.min(0.5)).ln())).collect();
        }
        Self { world, ..costs }
    }

    fn counting(prior: &'a Prior, schema: &Schema, values: impl Fn(u8, usize, &Attribute) -> usize) -> Self {
        let log = |count: usize| (count.max(2) as f32).ln();
        let mut counts = Vec::new();
        for (objects, list) in [(0, &schema.scene), (1, &schema.objects)] {
            counts.extend(list.attributes.iter().enumerate().map(|(at, each)| (&each.name, values(objects, at, each))));
        }
        let values = counts.iter().map(|&(name, count)| (name.as_str().into(), log(count))).collect();
        let attribute = log(counts.iter().filter(|(_, count)| *count != 1).count());
        Self { prior, attribute, values, world: World::default(), nouns: FxHashMap::default() }
    }

    /// What one choice costs, in nats; infinite if it is forbidden.
    pub fn of_symbol(&self, symbol: &Symbol) -> f32 {
        if self.forbids(symbol) {
            return f32::INFINITY;
        }
        self.prior.costs.get(symbol).copied().unwrap_or_else(|| self.default_cost(symbol))
    }

    /// Whether a choice may be made at all.
    pub fn allows(&self, symbol: &Symbol) -> bool {
        self.of_symbol(symbol).is_finite()
    }

    /// Whether a model has set any costs.
    pub fn is_learnt(&self) -> bool {
        !self.prior.costs.is_empty()
    }

    /// What one choice costs with nothing learnt.
    fn default_cost(&self, symbol: &Symbol) -> f32 {
        /// What a template's argument costs where nothing better is known.
        const ARGUMENT: f32 = 1.5;
        match symbol {
            Symbol::Value(attribute, _) => {
                self.nouns.get(symbol).or_else(|| self.values.get(attribute)).copied().unwrap_or(ARGUMENT)
            }
            // A thing that covers several cells is hardly in the one of its centre.
            Symbol::GridIs | Symbol::GridBound | Symbol::GridDiagonal | Symbol::GridSame | Symbol::GridOrder => {
                symbol.cost() + (self.world.cover * f32::from(GRID * GRID)).max(1.0).ln()
            }
            // Scenes are matched up in pairs where they were made with a fixed number of objects.
            Symbol::FirstPair => symbol.cost() + 4.0 * (1.0 - self.world.regularity),
            Symbol::Is(_) | Symbol::PairSame(_) | Symbol::Bound(_) | Symbol::Same(_) => self.attribute + symbol.cost(),
            _ => symbol.cost(),
        }
    }

    /// What a rule costs: minus its log prior, up to a constant.
    pub fn of(&self, rule: &Formula) -> f32 {
        self.within(rule, Scope::Scene)
    }

    /// What a rule saves by naming an attribute or a value again; or, if negative, pays for naming many.
    ///
    /// How often a rule draws each is unknown, with Jeffreys' prior, so the draws follow Pólya's urn.
    pub(super) fn reuse(&self, rule: &Formula) -> f32 {
        let (mut drawn, mut saved) = (Vec::<(Option<Name>, Name)>::new(), 0.0);
        visit(rule, Scope::Scene, &mut |symbol| {
            use Symbol::{AllSame, Bound, Is, Order, PairSame, Same, Value};
            let (urn, ball, cost, choices) = match &symbol {
                Value(attribute, value) if self.values.contains_key(attribute) => {
                    (Some(attribute.clone()), value, self.default_cost(&symbol), self.values[attribute])
                }
                Is(it) | Bound(it) | Same(it) | PairSame(it) | AllSame(it) | Order(it) => {
                    (None, it, self.attribute, self.attribute)
                }
                _ => return,
            };
            let earlier = || drawn.iter().filter(|it| it.0 == urn);
            let (alike, at_first) = (earlier().filter(|it| it.1 == *ball).count() as f32, choices.exp() * 0.5);
            saved += ((alike * cost.exp() + at_first) / (earlier().count() as f32 + at_first)).ln();
            drawn.push((urn, ball.clone()));
        });
        saved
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
