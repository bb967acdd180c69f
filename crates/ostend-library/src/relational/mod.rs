//! A library of the `relational` vocabulary: its entries are leaves of the columnar engine, and its weights the prior.

mod fragments;
mod normal;
mod productions;
mod proposals;
mod weights;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use ostend_base::Result;
use ostend_bayes::rules;
use ostend_lang::Term;
use ostend_lang::relational::{Definition, English, Environment, Feature, Formula, Prepared};
use ostend_neural::recognition::Choice;
use ostend_scene::Scene;
use ostend_search::Limits;
use ostend_search::columnar::{Costs, Prior, Symbol, symbols};
use rand_pcg::Pcg64;

use self::productions::{MAX_FILLINGS, Productions, fillings};
use self::weights::Menu;
use crate::frontier::{Frontier, Program, Solution};
use crate::grammar::{Found, Grammar, Layout, Pace, Proposal, Request, Weighted};
use crate::library::{Entry, Library, Weights, refuse};

pub(crate) struct Relational {
    library: Library,
    /// One for each entry.
    pub definitions: Vec<Arc<Definition>>,
    pub prior: Prior,
    productions: Productions,
    menu: OnceLock<Menu>,
}

impl Relational {
    pub fn new(library: Library) -> Result<Self> {
        let (mut definitions, mut entries) = (Vec::new(), Vec::new());
        for entry in &library.entries {
            let known = Environment { schema: Some(&library.schema), definitions: &definitions };
            let definition = Arc::new(known.definition(&entry.name, &entry.term)?);
            if definition.objects > 2 {
                return refuse(format!("`{}` takes {} objects; an entry may take two", entry.name, definition.objects));
            }
            let Some(leaves) = fillings(&definition, &library.schema) else {
                let name = &entry.name;
                return refuse(format!("`{name}` can be called in over {MAX_FILLINGS} ways; give it fewer parameters"));
            };
            entries.extend(leaves);
            definitions.push(definition);
        }
        let productions = Productions::new(&library.schema, &entries);
        let costs = Self::named_costs(&productions, |name| library.weight(name));
        let prior = Prior { costs, entries, forbidden: library.removed.iter().map(|word| (**word).into()).collect() };
        Ok(Self { library, definitions, prior, productions, menu: OnceLock::new() })
    }

    /// The prior as the recognition network corrects it for one task.
    pub fn guide(&self, logits: &[f32]) -> Prior {
        Prior { costs: self.menu().corrected(&self.costs(), logits), ..self.prior.clone() }
    }

    fn costs(&self) -> Costs<'_> {
        Costs::new(&self.prior, &self.library.schema)
    }

    fn menu(&self) -> &Menu {
        self.menu.get_or_init(|| Menu::new(&self.productions, &self.costs()))
    }

    fn environment(&self) -> Environment<'_> {
        Environment { schema: Some(&self.library.schema), definitions: &self.definitions }
    }

    /// The costs that these weights give to the symbols that they name.
    fn named_costs(productions: &Productions, weight: impl Fn(&str) -> Option<f32>) -> BTreeMap<Symbol, f32> {
        let cost = |symbol: Symbol| weight(&symbol.to_string()).map(|weight| (symbol, -weight));
        weights::all_symbols(productions).into_iter().filter_map(cost).collect()
    }

    fn mentions(&self, formula: &Formula, word: &str) -> bool {
        formula.names().contains(word)
            || symbols(&formula.inlined(formula.free_levels())).iter().any(|each| each.word() == Some(word))
    }
}

impl Grammar for Relational {
    fn pace(&self) -> Pace {
        Pace { frontier: 12, rounds: 4, wants_time: false }
    }

    fn library(&self) -> &Library {
        &self.library
    }

    fn program(&self, term: &Term) -> Result<Program> {
        Ok(Program::Formula(self.environment().formula(term)?))
    }

    fn read(&self, text: &str) -> Result<Program> {
        Ok(Program::Formula(self.environment().parse(text)?))
    }

    fn write(&self, program: &Program) -> String {
        program.formula().to_string()
    }

    fn read_entry(&self, text: &str) -> Result<Entry> {
        match &self.environment().parse_definitions(text)?[..] {
            [only] => Ok(Entry { name: only.name.to_string(), term: only.to_term(), written: true }),
            _ => refuse("give one entry at a time"),
        }
    }

    fn write_entry(&self, position: usize) -> String {
        self.definitions[position].to_string()
    }

    fn english(&self, position: usize) -> String {
        English::of(&self.library.schema).meaning(&self.definitions[position])
    }

    fn words(&self) -> Vec<String> {
        let symbols = weights::all_symbols(&self.productions);
        let built_in = symbols.iter().filter(|symbol| !matches!(symbol, Symbol::Entry(_)));
        let attributes = self.library.schema.attributes.iter().map(|attribute| attribute.name.as_str());
        let features = Feature::built_in().iter().map(|feature| &*feature.name);
        built_in.filter_map(Symbol::word).chain(attributes).chain(features).map(str::to_owned).collect()
    }

    fn uses(&self, program: &Program, word: &str) -> bool {
        self.mentions(program.formula(), word)
    }

    fn entry_uses(&self, position: usize, word: &str) -> bool {
        self.definitions[position].body().is_some_and(|body| self.mentions(body, word))
    }

    fn weights(&self) -> Vec<Weighted> {
        let costs = self.costs();
        let weighted = |symbol: Symbol| Weighted {
            name: symbol.to_string(),
            word: symbol.word().map(str::to_owned),
            weight: 0.0 - costs.of_symbol(&symbol),
        };
        weights::all_symbols(&self.productions).into_iter().map(weighted).collect()
    }

    fn cost(&self, program: &Program) -> f32 {
        self.costs().of(program.formula())
    }

    fn entry_cost(&self, position: usize) -> f32 {
        self.body_cost(&self.definitions[position])
    }

    fn refit(&self, programs: &[(&Program, f32)]) -> Weights {
        let defaults = Prior { forbidden: self.prior.forbidden.clone(), ..Prior::default() };
        let fixed = Self::named_costs(&self.productions, |name| self.library.fixed.get(name).copied());
        let costs = weights::refit(&self.productions, &Costs::new(&defaults, &self.library.schema), &fixed, programs);
        costs.iter().map(|(symbol, cost)| (symbol.to_string(), -cost)).collect()
    }

    fn propose(&self, frontiers: &[Frontier], posteriors: &[Vec<f64>]) -> Vec<Proposal> {
        self.proposals(frontiers, posteriors)
    }

    fn narrowings(&self, position: usize) -> Vec<Term> {
        self.narrowed(&self.definitions[position]).iter().map(Definition::to_term).collect()
    }

    fn conjectures(&self) -> Vec<(Term, Vec<String>)> {
        self.definitions.iter().flat_map(|definition| proposals::contrasts(definition)).collect()
    }

    fn describe(&self, entry: &Term) -> Vec<String> {
        let others: Vec<_> = self.definitions.iter().filter(|known| known.to_term() != *entry).cloned().collect();
        let known = Environment { definitions: &others, ..self.environment() };
        known.definition("", entry).map(|definition| proposals::words(&definition)).unwrap_or_default()
    }

    fn layout(&self) -> Layout {
        self.menu().layout()
    }

    fn choices(&self, program: &Program) -> Vec<Choice> {
        self.menu().choices(program.formula())
    }

    fn sample(&self, rng: &mut Pcg64, draws: usize) -> Vec<Program> {
        let cumulative = self.productions.cumulative(&self.costs());
        (0..draws).filter_map(|_| self.productions.sample(&cumulative, rng)).map(Program::Formula).collect()
    }

    fn run(&self, programs: &[&Program], scenes: &[Scene]) -> Vec<Option<Vec<bool>>> {
        let answers = |program: &&Program| {
            let prepared = Prepared::new(program.formula(), &self.library.schema);
            scenes.iter().map(|scene| prepared.holds(scene).ok()).collect()
        };
        programs.iter().map(answers).collect()
    }

    fn search(&self, request: &Request<'_>, limits: &Limits) -> Found {
        let guide = request.logits.as_ref().map(|logits| self.guide(logits));
        let settings = rules::Settings { prior: self.prior.clone(), guide, ..request.settings() };
        let rules::Inference { hypotheses, work, .. } = rules::infer(&request.examples, &settings, limits);
        let solution = |each: rules::Hypothesis<Formula>| Solution {
            program: Program::Formula(each.rule),
            confusion: each.confusion,
            size: each.size as f32,
        };
        Found { solutions: hypotheses.into_iter().map(solution).collect(), work }
    }
}
