//! The costs of the columnar engine as weights that can be named, refitted and corrected by the network.

use std::collections::{BTreeMap, BTreeSet};

use ostend_lang::relational::Formula;
use ostend_neural::recognition::Choice;
use ostend_search::columnar::{Costs, Symbol, symbols};
use rustc_hash::FxHashMap;

use super::productions::{Productions, Slot};
use crate::frontier::Program;
use crate::grammar::Layout;

/// How many uses of a symbol its default cost counts as.
const PSEUDO_COUNT: f32 = 1.0;
/// The same for a value: that some tasks were about red things says little about the next.
const VALUE_PSEUDO_COUNT: f32 = 20.0;
const SWEEPS: usize = 3;
/// The least cost, which keeps the number of rules under any bound finite.
const LEAST_COST: f32 = 0.25;
/// The most that the network may move a cost, so that a wrong guess delays a rule and never hides it.
const MAX_CORRECTION: f32 = 2.5;

/// Every symbol of a production.
pub(super) fn all_symbols(productions: &Productions) -> BTreeSet<Symbol> {
    productions.iter().flat_map(|production| production.symbols.iter().cloned()).collect()
}

/// Fits costs by iterative scaling: each moves until its symbol is expected as often as it is used.
///
/// The engine's costs are not normalised, and its bounds are set for their scale. So a slot keeps the total weight that
/// it has by default, and only its shares change. Symbols in `fixed` keep the cost given there.
pub(super) fn refit(
    productions: &Productions,
    defaults: &Costs<'_>,
    fixed: &BTreeMap<Symbol, f32>,
    programs: &[(&Program, f32)],
) -> BTreeMap<Symbol, f32> {
    let (mut uses, mut filled) = (FxHashMap::<Symbol, f32>::default(), [0.0; 4]);
    for &(program, weight) in programs {
        symbols(program.formula()).into_iter().for_each(|symbol| *uses.entry(symbol).or_default() += weight);
        heads(program.formula()).into_iter().for_each(|(slot, _)| filled[slot as usize] += weight);
    }
    // For each production, how often it is expected; and for each symbol, the productions that have it.
    let (mut expected, mut having) = (Vec::new(), BTreeMap::<&Symbol, Vec<usize>>::new());
    let start = |symbol: &Symbol| fixed.get(symbol).copied().unwrap_or_else(|| defaults.of_symbol(symbol));
    for slot in Slot::ALL {
        let built_in = productions.of(slot).iter().filter(|each| !matches!(each.symbols[0], Symbol::Entry(_)));
        let total: f32 = built_in.map(|each| each.weight(|symbol| defaults.of_symbol(symbol))).sum();
        let total = total.max(1.0);
        for production in productions.of(slot) {
            production.symbols.iter().for_each(|symbol| having.entry(symbol).or_default().push(expected.len()));
            expected.push(filled[slot as usize] * production.weight(start) / total);
        }
    }
    having.retain(|symbol, _| start(symbol).is_finite() && !fixed.contains_key(symbol) && start(symbol) > 0.0);
    let mut factors = vec![1.0f32; having.len()];
    for _ in 0..SWEEPS {
        for ((symbol, places), factor) in having.iter().zip(&mut factors) {
            let pseudo = if matches!(symbol, Symbol::Value(..)) { VALUE_PSEUDO_COUNT } else { PSEUDO_COUNT };
            let by_default = places.iter().map(|&place| expected[place]).sum::<f32>() / *factor;
            let fitted = (uses.get(symbol).unwrap_or(&0.0) + pseudo) / (by_default + pseudo);
            let fitted = fitted.min((start(symbol) - LEAST_COST).exp());
            places.iter().for_each(|&place| expected[place] *= fitted / *factor);
            *factor = fitted;
        }
    }
    having.keys().zip(factors).map(|(&symbol, factor)| (symbol.clone(), start(symbol) - factor.ln())).collect()
}

fn heads(program: &Formula) -> Vec<(Slot, Symbol)> {
    let mut found = Vec::new();
    Slot::Scene.heads(program, &mut found);
    found
}

/// The network's choices: the head of each slot, and the value of each attribute.
pub(super) struct Menu {
    contexts: Vec<String>,
    children: Vec<Symbol>,
    /// For each context, its children with their total weights.
    weights: Vec<Vec<(usize, f32)>>,
}

impl Menu {
    pub fn new(productions: &Productions, costs: &Costs<'_>) -> Self {
        let children: Vec<Symbol> = all_symbols(productions).into_iter().collect();
        let mut contexts: Vec<String> = Slot::ALL.map(|slot| slot.name().to_owned()).into();
        let mut weights: Vec<BTreeMap<usize, f32>> = vec![BTreeMap::new(); contexts.len()];
        for slot in Slot::ALL {
            for production in productions.of(slot) {
                let child = children.partition_point(|known| *known < production.symbols[0]);
                *weights[slot as usize].entry(child).or_default() += production.weight(|each| costs.of_symbol(each));
            }
        }
        for (child, symbol) in children.iter().enumerate() {
            let Some(context) = value_context(symbol) else { continue };
            // The values of an attribute are neighbours in the order of symbols.
            if contexts.last() != Some(&context) {
                contexts.push(context);
                weights.push(BTreeMap::new());
            }
            weights[contexts.len() - 1].insert(child, (-costs.of_symbol(symbol)).exp());
        }
        let possible = |weights: BTreeMap<_, f32>| weights.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        Self { contexts, children, weights: weights.into_iter().map(possible).collect() }
    }

    pub fn layout(&self) -> Layout {
        let mut prior = vec![0.0; self.contexts.len() * self.children.len()];
        for (row, weights) in prior.chunks_mut(self.children.len()).zip(&self.weights) {
            weights.iter().for_each(|&(child, weight)| row[child] = weight.ln());
        }
        let children = self.children.iter().map(Symbol::to_string).collect();
        Layout { contexts: self.contexts.clone(), children, prior }
    }

    pub fn choices(&self, program: &Formula) -> Vec<Choice> {
        let context_of = |symbol: &Symbol| {
            let context = value_context(symbol)?;
            self.contexts.iter().position(|known| *known == context)
        };
        let values = symbols(program).into_iter().filter_map(|symbol| Some((context_of(&symbol)?, symbol)));
        let made = heads(program).into_iter().map(|(slot, head)| (slot as usize, head)).chain(values);
        let choice = |(context, symbol): (usize, Symbol)| {
            let allowed: Vec<usize> = self.weights[context].iter().map(|&(child, _)| child).collect();
            let child = self.children.binary_search(&symbol).ok().filter(|child| allowed.contains(child))?;
            Some(Choice { context, child, allowed, count: 1.0 })
        };
        made.filter_map(choice).collect()
    }

    /// The costs as the network's logits correct them, averaged over the contexts of each symbol.
    pub fn corrected(&self, costs: &Costs<'_>, logits: &[f32]) -> BTreeMap<Symbol, f32> {
        let mut sums = vec![(0.0, 0.0); self.children.len()];
        for (weights, logits) in self.weights.iter().zip(logits.chunks(self.children.len())) {
            let highest = weights.iter().map(|&(child, _)| logits[child]).fold(f32::MIN, f32::max);
            let moved = |&(child, weight): &(usize, f32)| weight * (logits[child] - highest).exp();
            let scale = weights.iter().map(|(_, weight)| weight).sum::<f32>() / weights.iter().map(moved).sum::<f32>();
            for each @ &(child, weight) in weights {
                sums[child] = (sums[child].0 + scale * moved(each), sums[child].1 + weight);
            }
        }
        let corrected = |(symbol, (after, before)): (&Symbol, (f32, f32))| {
            let correction =
                if before > 0.0 { (after / before).ln().clamp(-MAX_CORRECTION, MAX_CORRECTION) } else { 0.0 };
            let cost = costs.of_symbol(symbol);
            (symbol.clone(), (cost - correction).max(LEAST_COST.min(cost)))
        };
        self.children.iter().zip(sums).map(corrected).filter(|(_, cost)| cost.is_finite()).collect()
    }
}

fn value_context(symbol: &Symbol) -> Option<String> {
    if let Symbol::Value(attribute, _) = symbol { Some(format!("{attribute}=")) } else { None }
}
