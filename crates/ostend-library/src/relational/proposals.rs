//! Which relational entries are worth trying.

use std::collections::BTreeMap;
use std::sync::Arc;

use ostend_lang::Term;
use ostend_lang::relational::{Definition, Formula, Parameter, Quantifier, Range, Variable};
use ostend_search::columnar::{Symbol, symbols};
use rayon::prelude::*;

use super::Relational;
use super::fragments::{Fragment, fragments, rewrite};
use super::normal::sorted;
use super::productions::{Slot, fillings};
use crate::frontier::{Frontier, Program, Solution};
use crate::grammar::Proposal;

/// How many fragments are tried in earnest at each step.
const CANDIDATES: usize = 10;
/// The least posterior probability of a solution whose fragments count.
const LEAST_PROBABILITY: f64 = 0.02;
/// The most leaves that a learnt template may add to the engine.
const MAX_LEAVES: usize = 100;

/// Where a fragment occurs, and about what an entry for it would save.
struct Tally<'a> {
    fragment: &'a Fragment,
    /// Positions of tasks and solutions, and the slot there.
    places: Vec<(usize, usize, Slot)>,
    saving: f32,
}

impl Relational {
    pub(super) fn proposals(&self, frontiers: &[Frontier], posteriors: &[Vec<f64>]) -> Vec<Proposal> {
        let places = posteriors.iter().enumerate().flat_map(|(task, posterior)| {
            (0..posterior.len()).filter(|&at| posterior[at] >= LEAST_PROBABILITY).map(move |at| (task, at))
        });
        let parts = |(task, at): (usize, usize)| {
            let mut found = Vec::new();
            fragments(frontiers[task][at].program.formula(), Slot::Scene, 0, &mut found);
            ((task, at), found)
        };
        let found: Vec<_> = places.collect::<Vec<_>>().into_par_iter().map(parts).collect();
        let mut tallies: BTreeMap<&str, Tally<'_>> = BTreeMap::new();
        for ((task, at), found) in &found {
            for (slot, fragment) in found {
                let tally = tallies.entry(&fragment.key).or_insert(Tally { fragment, places: vec![], saving: 0.0 });
                tally.places.push((*task, *at, *slot));
            }
        }
        let mut tallies: Vec<_> = tallies.into_values().collect();
        tallies.retain(|tally| tally.places.iter().any(|(task, ..)| *task != tally.places[0].0));
        for tally in &mut tallies {
            let shares = || tally.places.iter().map(|&(task, at, slot)| (posteriors[task][at] as f32, slot));
            // A guess at what a call will cost: the more often it is made, the less.
            let call = (frontiers.len() as f32 / shares().map(|(share, _)| share).sum::<f32>()).ln_1p();
            // What is dear in one slot may be cheap where it is used, as a likeness is in a pair.
            let saved = Slot::ALL.map(|slot| {
                let uses: f32 = shares().filter(|it| it.1 == slot).map(|(share, _)| share).sum();
                if uses > 0.0 { uses * (self.cost_in(slot, &tally.fragment.body) - call).max(0.0) } else { 0.0 }
            });
            tally.saving = saved.iter().sum::<f32>() - self.body_cost(&tally.fragment.definition(""));
        }
        tallies.retain(|tally| tally.saving > 0.0);
        ostend_base::sort_by(&mut tallies, |a, b| b.saving.total_cmp(&a.saving));
        tallies.iter().filter_map(|tally| self.proposal(tally.fragment, frontiers)).take(CANDIDATES).collect()
    }

    fn proposal(&self, fragment: &Fragment, frontiers: &[Frontier]) -> Option<Proposal> {
        let unnamed = fragment.definition("");
        let term = Some(unnamed.to_term()).filter(|term| self.library.welcomes(term))?;
        let library = self.library.with(term, words(&unnamed));
        let definition = Arc::new(fragment.definition(&library.entries.last()?.name));
        fillings(&definition, &library.schema).filter(|leaves| (1..=MAX_LEAVES).contains(&leaves.len()))?;
        let needs: Vec<Symbol> = symbols(&fragment.body).into_iter().filter(is_subject).collect();
        let rewritten = |old: &Solution| {
            let program = old.program.formula();
            let has = symbols(program);
            let may_match = needs.iter().all(|need| has.iter().any(|each| each.word() == need.word()));
            let new = if may_match { rewrite(program, 0, fragment, &definition) } else { program.clone() };
            old.written(Program::Formula(new))
        };
        let each = |frontier: &Frontier| frontier.iter().map(rewritten).collect();
        Some(Proposal { library, frontiers: frontiers.par_iter().map(each).collect() })
    }

    /// The cost of a definition's body, less the arguments, which each call pays for.
    pub(super) fn body_cost(&self, definition: &Definition) -> f32 {
        let slot = if definition.objects == 0 { Slot::Scene } else { Slot::Object };
        definition.body().map_or(0.0, |body| self.cost_in(slot, body))
    }

    fn cost_in(&self, slot: Slot, body: &Formula) -> f32 {
        let (chosen, costs) = (slot.symbols(body), self.costs());
        let is_open = |symbol: &Symbol| matches!(symbol, Symbol::Value(..) | Symbol::Is(_)) && is_placeholder(symbol);
        chosen.iter().filter(|symbol| !is_open(symbol)).map(|symbol| costs.of_symbol(symbol)).sum()
    }

    /// The definition with one more condition: on one of its objects, or on all the others.
    pub(super) fn narrowed(&self, definition: &Definition) -> Vec<Definition> {
        let Some(body) = definition.body() else { return Vec::new() };
        let (inner, depth) = match body {
            Formula::Quantified(Quantifier::Some, _, inner) if definition.objects == 0 => (&**inner, 1),
            _ if definition.objects > 0 => (body, definition.objects),
            _ => return Vec::new(),
        };
        // Only the attributes' tests: thresholds and cells are so many that one would always seem to help.
        let atoms = self.productions.atoms(Slot::Object).filter(|atom| !atom.names().values.is_empty());
        let tests: Vec<Formula> = atoms.flat_map(|atom| [atom.clone(), atom.clone().negated()]).collect();
        let about = |level: Variable| tests.iter().map(move |test| test.rebind(&[level], level + 1));
        let on_others = about(depth).filter(|_| depth == 1).map(|test| Formula::every(Range::Others, test));
        let simple = (0..depth).flat_map(about).filter(|test| test.parts().iter().all(|(_, bound)| *bound == 0));
        let narrowed = |condition: Formula| {
            let inner = Formula::and([inner.clone(), condition]);
            let body = if definition.objects == 0 { Formula::some(Range::All, inner) } else { inner };
            Definition::template(&definition.name, definition.parameters().to_vec(), sorted(&body))
        };
        simple.chain(on_others).map(narrowed).collect()
    }
}

/// For a definition of a kind of object, or that there is one: that one is of this kind,
/// and that all others, or a second, have none of its traits.
pub(super) fn contrasts(definition: &Definition) -> Vec<(Term, Vec<String>)> {
    let about_one = match (definition.parameters(), definition.body()) {
        ([], Some(Formula::Quantified(Quantifier::Some, _, body))) => Some(&**body),
        ([Parameter::Object], body) => body,
        _ => None,
    };
    let kind = match about_one {
        Some(Formula::And(traits)) if traits.iter().all(|each| each.parts().is_empty()) => traits,
        _ => return Vec::new(),
    };
    let (lacks, name) = (Formula::and(kind.iter().map(|each| each.rebind(&[1], 2).negated())), &*definition.name);
    let contrast = |objects, condition, words: [&str; 2]| {
        let body = sorted(&Formula::and(kind.iter().cloned().chain([condition])));
        (Definition::template("", vec![Parameter::Object; objects], body).to_term(), words.map(str::to_owned).into())
    };
    vec![
        contrast(1, Formula::every(Range::Others, lacks.clone()), ["only", name]),
        contrast(2, lacks, [name, "unlike"]),
    ]
}

fn is_placeholder(symbol: &Symbol) -> bool {
    symbol.word().is_some_and(|word| Parameter::position_of(word).is_some())
}

/// Whether a symbol says what a formula is about, as opposed to how its parts are joined.
fn is_subject(symbol: &Symbol) -> bool {
    use Symbol::{AllSame, BuiltIn, Entry, Order, PairSame, Same, Value};
    let has_subject =
        matches!(symbol, Value(..) | Same(_) | PairSame(_) | AllSame(_) | Order(_) | BuiltIn(_) | Entry(_));
    has_subject && !is_placeholder(symbol)
}

/// What a definition is about, in a few words.
pub(super) fn words(definition: &Definition) -> Vec<String> {
    let mut words = Vec::new();
    definition.body().into_iter().for_each(|body| describe(body, &mut words));
    words
}

fn describe(formula: &Formula, words: &mut Vec<String>) {
    if let Some(call) = formula.as_call() {
        words.extend(call.definition.name.split('_').map(str::to_owned));
        let named = call.names().filter(|name| Parameter::position_of(name).is_none());
        return words.extend(named.map(|name| name.to_string()));
    }
    let parts = formula.parts();
    for symbol in Slot::Object.symbols(&formula.map_parts(&mut |_, _| Formula::Constant(true))) {
        let joint = match symbol {
            Symbol::Same(_) => Some("same"),
            Symbol::Order(_) => Some("less"),
            Symbol::Not | Symbol::Every | Symbol::CountConstant | Symbol::CountCount => symbol.word(),
            Symbol::FirstPair | Symbol::Or => symbol.word(),
            _ => None,
        };
        words.extend(joint.into_iter().chain(symbol.word().filter(|_| is_subject(&symbol))).map(str::to_owned));
    }
    parts.into_iter().for_each(|(part, _)| describe(part, words));
}
