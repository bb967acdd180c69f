//! A library of the `pix2code` vocabulary: its entries are further primitives of the typed engine.

use ostend_base::{Result, evenly};
use ostend_bayes::rules::{self, Settings};
use ostend_lang::{Term, pix2code};
use ostend_neural::recognition::Choice;
use ostend_scene::{Scene, Value};
use ostend_search::typed::{self, Scenes};
use ostend_search::{Candidate, Examples, Limits, Outcome};
use rand_pcg::Pcg64;

use crate::compression::{self, Abstraction};

use crate::frontier::{Frontier, Program, Solution};
use crate::grammar::{Found, Grammar, Layout, Pace, Proposal, Request, Weighted};
use crate::library::{Entry, Library, Weights, body, refuse};

/// The name of the choice of any variable.
const VARIABLE: &str = "variable";
/// How many uses an equal weight counts as in a fit.
const PSEUDO_COUNT: f32 = 10.0;
const SWEEPS: usize = 8;
/// What each symbol of an entry costs, in nats.
const PENALTY: f32 = 1.5;
/// How many of a task's solutions compression reads, and how many of its abstractions are tried.
const COMPRESSED: usize = 2;
const CANDIDATES: usize = 16;
/// How many programs a search keeps.
const KEPT: usize = 20;
/// How many background scenes measure a program's size.
const SAMPLE: usize = 1024;
/// The most symbols of a dream.
const DREAM_SIZE: usize = 16;
/// The largest correction of a log weight that the network may ask for.
const MAX_CORRECTION: f32 = 6.0;
/// The share of it that is made. Taught by a hundred tasks, the network is too sure of itself on new ones.
const TRUST: f32 = 0.4;

pub(crate) struct Typed {
    library: Library,
    grammar: typed::Grammar,
    /// Of each child.
    names: Vec<String>,
    unigram: Vec<f32>,
    /// At `context * children + child`.
    weights: Vec<f32>,
}

impl Typed {
    pub fn new(library: Library) -> Result<Self> {
        let removed: Vec<Term> =
            library.removed.iter().flat_map(|word| pix2code::named_by(word, &library.schema)).collect();
        let primitives = pix2code::productions().into_iter().filter(|each| !removed.contains(each));
        let entries = library.entries.iter().map(|entry| (entry.name.clone(), entry.term.clone()));
        let (mut names, terms): (Vec<_>, Vec<_>) =
            primitives.map(|each| (each.to_string(), each)).chain(entries).unzip();
        names.push(VARIABLE.to_owned());
        let grammar = typed::Grammar::new(terms)?;
        let unigram: Vec<f32> = names.iter().map(|name| library.weight(name).unwrap_or(0.0)).collect();
        Ok(Self { weights: grammar.unigram(&unigram), library, grammar, names, unigram })
    }

    /// The best programs in the order that the network suggests, with their costs under the library's own weights.
    pub fn enumerate(&self, examples: &Examples<'_>, logits: Option<&[f32]>, limits: &Limits) -> Outcome<Term> {
        let mut weights = self.weights.clone();
        for (weight, logit) in weights.iter_mut().zip(logits.unwrap_or_default()) {
            *weight += TRUST * logit.clamp(-MAX_CORRECTION, MAX_CORRECTION);
        }
        let blanked = self.blanked(examples.scenes);
        let seen = Examples { scenes: blanked.as_deref().unwrap_or(examples.scenes), ..*examples };
        let mut outcome = typed::Typed::new(&self.grammar, &weights).keeping(KEPT).search(&seen, limits);
        if blanked.is_some() {
            let [seen, real] = [seen.scenes, examples.scenes].map(|scenes| Scenes::new(examples.schema, scenes));
            outcome.candidates.retain(|each| seen.answers(&each.program) == real.answers(&each.program));
        }
        outcome.candidates.iter_mut().for_each(|each| each.cost = self.cost(&Program::Term(each.program.clone())));
        outcome
    }

    /// Scenes with no value for a removed attribute, which a program could otherwise reach without its index.
    fn blanked(&self, scenes: &[Scene]) -> Option<Vec<Scene>> {
        let removed: Vec<usize> =
            self.library.removed.iter().filter_map(|word| self.library.schema.position(word)).collect();
        let mut scenes = (!removed.is_empty()).then(|| scenes.to_vec())?;
        for object in scenes.iter_mut().flat_map(|scene| &mut scene.objects) {
            removed.iter().for_each(|&attribute| object.set(attribute, Value::MISSING));
        }
        Some(scenes)
    }

    /// A term in the notation for readers, with each entry that it calls by its name.
    fn named(&self, term: &Term) -> String {
        let schema = &self.library.schema;
        let by_name = |text: String, entry: &Entry| text.replace(&pix2code::named(&entry.term, schema), &entry.name);
        self.library.entries.iter().rev().fold(pix2code::named(term, schema), by_name)
    }

    /// The text with each entry's name written out.
    fn spelled_out(&self, text: &str) -> String {
        let is_break = |character: char| character.is_whitespace() || "()".contains(character);
        let spell = |piece: &str| {
            let word = piece.trim_end_matches(is_break);
            self.library.entry(word).map_or(piece.to_owned(), |entry| format!("{}{}", entry.term, &piece[word.len()..]))
        };
        text.split_inclusive(is_break).map(spell).collect()
    }

    fn proposal(&self, abstraction: &Abstraction, frontiers: &[Frontier]) -> Option<Proposal> {
        let entry = Some(abstraction.entry()).filter(|entry| self.library.welcomes(entry))?;
        let library = self.library.with(entry.clone(), self.describe(&entry));
        let larger = Self::new(library.clone()).ok()?;
        let rewritten = |old: &Solution| {
            let new =
                abstraction.rewrite(&old.program.term()).map(Program::Term).filter(|new| larger.cost(new).is_finite());
            old.written(new.unwrap_or_else(|| old.program.clone()))
        };
        let frontiers = frontiers.iter().map(|each| each.iter().map(rewritten).collect()).collect();
        Some(Proposal { library, frontiers })
    }
}

impl Grammar for Typed {
    fn pace(&self) -> Pace {
        Pace { frontier: 5, rounds: 10, wants_time: true }
    }

    fn library(&self) -> &Library {
        &self.library
    }

    fn program(&self, term: &Term) -> Result<Program> {
        pix2code::vocabulary().check(term)?;
        Ok(Program::Term(term.clone()))
    }

    fn read(&self, text: &str) -> Result<Program> {
        Ok(Program::Term(pix2code::Program::parse(&self.spelled_out(text), &self.library.schema)?.term().clone()))
    }

    fn write(&self, program: &Program) -> String {
        self.named(&program.term())
    }

    fn read_entry(&self, text: &str) -> Result<Entry> {
        let Some((name, definition)) = text.split_once('=').map(|(name, rest)| (name.trim(), rest.trim())) else {
            return refuse("write an entry as `name = (λ (x) ...)`");
        };
        let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        // Printed variables are a letter and a number.
        let is_variable = name.chars().skip(1).all(|c| c.is_ascii_digit()) || name == "lambda";
        let is_column = pix2code::parse_entry(name, &self.library.schema).is_ok();
        if !is_word || is_variable || is_column {
            return refuse(format!("`{name}` cannot name an entry; use a new word of letters, digits and `_`"));
        }
        let term = pix2code::parse_entry(&self.spelled_out(definition), &self.library.schema)?;
        Ok(Entry { name: name.to_owned(), term, written: true })
    }

    fn write_entry(&self, position: usize) -> String {
        let entry = &self.library.entries[position];
        format!("{} = {}", entry.name, self.named(body(&entry.term)))
    }

    fn english(&self, position: usize) -> String {
        pix2code::english(&self.library.entries[position].term, &self.library.schema, &[])
    }

    fn words(&self) -> Vec<String> {
        let attributes = self.library.schema.attributes.iter();
        let names = attributes.flat_map(|attribute| std::iter::once(&attribute.name).chain(&attribute.values));
        pix2code::productions().iter().map(Term::to_string).chain(names.cloned()).collect()
    }

    fn uses(&self, program: &Program, word: &str) -> bool {
        pix2code::named_by(word, &self.library.schema).iter().any(|primitive| program.term().uses(primitive))
    }

    fn entry_uses(&self, position: usize, word: &str) -> bool {
        self.uses(&Program::Term(self.library.entries[position].term.clone()), word)
    }

    fn weights(&self) -> Vec<Weighted> {
        let weighted = |(name, &weight): (&String, &f32)| Weighted { name: name.clone(), word: None, weight };
        self.names.iter().zip(&self.unigram).map(weighted).collect()
    }

    fn cost(&self, program: &Program) -> f32 {
        self.grammar.cost(&program.term(), &self.weights).unwrap_or(f32::INFINITY)
    }

    fn entry_cost(&self, position: usize) -> f32 {
        PENALTY * body(&self.library.entries[position].term).size() as f32
    }

    /// Minorise-maximise, as for a Luce choice model: a weight is its uses over its chances.
    fn refit(&self, programs: &[(&Program, f32)]) -> Weights {
        let mut uses = vec![PSEUDO_COUNT; self.names.len()];
        let mut menus = std::collections::BTreeMap::<Vec<usize>, f32>::new();
        for &(program, weight) in programs {
            for choice in self.choices(program) {
                uses[choice.child] += weight;
                *menus.entry(choice.allowed).or_default() += weight;
            }
        }
        let fixed = |child: usize| self.library.fixed.get(&self.names[child]).map(|weight| weight.exp());
        let mut weights: Vec<f32> = (0..uses.len()).map(|child| fixed(child).unwrap_or(1.0)).collect();
        for _ in 0..SWEEPS {
            let mut chances = vec![PSEUDO_COUNT; uses.len()];
            for (allowed, count) in &menus {
                let total: f32 = allowed.iter().map(|&child| weights[child]).sum();
                allowed.iter().for_each(|&child| chances[child] += count / total);
            }
            weights = (0..uses.len()).map(|child| fixed(child).unwrap_or(uses[child] / chances[child])).collect();
        }
        self.names.iter().cloned().zip(weights.into_iter().map(f32::ln)).collect()
    }

    fn propose(&self, frontiers: &[Frontier], posteriors: &[Vec<f64>]) -> Vec<Proposal> {
        let mut programs = Vec::new();
        for (task, (frontier, posterior)) in frontiers.iter().zip(posteriors).enumerate() {
            let mut ranked: Vec<_> = frontier.iter().zip(posterior).collect();
            ostend_base::sort_by(&mut ranked, |(_, a), (_, b)| b.total_cmp(a));
            ranked.truncate(COMPRESSED);
            let total: f64 = ranked.iter().map(|(_, probability)| **probability).sum();
            for (solution, probability) in ranked.into_iter().filter(|_| total > 0.0) {
                let weight = (probability / total) as f32;
                programs.push(compression::Program { term: solution.program.term(), task, weight });
            }
        }
        // A symbol of a program costs some nats, so in symbols the penalty is less; the exact score decides.
        let settings = compression::Settings { candidates: CANDIDATES, penalty: PENALTY / 2.0, ..Default::default() };
        let abstractions = compression::propose(pix2code::vocabulary(), &programs, &settings);
        abstractions.iter().filter_map(|abstraction| self.proposal(abstraction, frontiers)).collect()
    }

    fn describe(&self, entry: &Term) -> Vec<String> {
        let text = pix2code::named(&entry.expanded().unwrap_or(entry.clone()), &self.library.schema);
        let is_telling = |word: &&str| word.chars().skip(1).any(char::is_alphabetic) && *word != "index";
        let words: Vec<String> = text.split([' ', '(', ')']).filter(is_telling).map(str::to_owned).collect();
        // A name of one word could be a primitive's.
        let is_short = words.iter().all(|word| *word == words[0]);
        words.into_iter().chain(is_short.then(|| "of".to_owned())).collect()
    }

    fn layout(&self) -> Layout {
        let name = |context: &Option<(usize, usize)>| match context {
            Some((production, argument)) => format!("{} {argument}", self.names[*production]),
            None => "root".to_owned(),
        };
        let contexts = self.grammar.contexts().iter().map(name).collect();
        Layout { contexts, children: self.names.clone(), prior: self.weights.clone() }
    }

    fn choices(&self, program: &Program) -> Vec<Choice> {
        let choice = |typed::Choice { context, child, allowed, .. }| Choice { context, child, allowed, count: 1.0 };
        self.grammar.choices(&program.term()).into_iter().flatten().map(choice).collect()
    }

    fn sample(&self, rng: &mut Pcg64, draws: usize) -> Vec<Program> {
        let engine = typed::Typed::new(&self.grammar, &self.weights);
        // Most of this vocabulary's programs are constant or fail, so it takes more of them.
        (0..4 * draws).filter_map(|_| engine.sample(rng, DREAM_SIZE)).map(Program::Term).collect()
    }

    fn run(&self, programs: &[&Program], scenes: &[Scene]) -> Vec<Option<Vec<bool>>> {
        let scenes = Scenes::new(&self.library.schema, scenes);
        programs.iter().map(|program| scenes.answers(&program.term())).collect()
    }

    fn search(&self, request: &Request<'_>, limits: &Limits) -> Found {
        let examples = &request.examples;
        let outcome = self.enumerate(examples, request.logits.as_deref(), limits);
        let pool: Vec<Scene> = evenly(&request.background, SAMPLE).cloned().collect();
        let programs: Vec<&Term> = outcome.candidates.iter().map(|each| &each.program).collect();
        let sizes = rules::sizes(examples, &programs, &Settings { pool: &pool, ..request.settings() });
        let solution = |(each, size): (Candidate<Term>, f64)| Solution {
            program: Program::Term(each.program),
            confusion: each.confusion,
            size: size as f32,
        };
        Found { solutions: outcome.candidates.into_iter().zip(sizes).map(solution).collect(), work: outcome.work }
    }
}
