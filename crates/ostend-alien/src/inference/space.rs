//! Every extension of the grammar, with its prior as a function of the weights.

use std::collections::BTreeMap;

use ostend_bayes::weights::normalise;
use rustc_hash::FxHashMap;

use super::{Concept, Scoring, in_order, number};
use crate::geometry::{Census, FigureId, FigureSet, MAX_PARTS, ShapeId};
use crate::model::Parameters;
use crate::program::{Form, Head, Items, Program, members};

/// The hypotheses of one trial's primitives.
#[derive(Debug)]
pub(crate) struct Space {
    pub hypotheses: Vec<Hypothesis>,
    pub forms: Vec<Form>,
    pub slots: usize,
}

/// One distinct extension.
#[derive(Debug)]
pub(crate) struct Hypothesis {
    pub extension: FigureSet,
    pub sizes: [u32; MAX_PARTS],
    pub sources: Vec<Source>,
}

/// A program of an extension, whose prior is `share` times the chance of a form.
#[derive(Debug)]
pub(crate) struct Source {
    pub form: usize,
    pub share: f64,
    program: Program,
}

impl Space {
    pub fn new(census: &Census) -> Self {
        let (forms, extensions, sources) = Default::default();
        let mut builder = Builder { census, forms, extensions, sources };
        let shares = fixed_shares(census);
        builder.rigid(&shares);
        builder.combinations(&shares);
        builder.lists(&shares);
        let hypothesis = |(extension, sources)| Hypothesis { sizes: census.sizes(&extension), extension, sources };
        let hypotheses = in_order(builder.extensions).into_iter().zip(builder.sources).map(hypothesis).collect();
        Self { hypotheses, forms: in_order(builder.forms), slots: census.shapes(1).len() }
    }

    /// The hypotheses that hold all the examples.
    pub fn survivors(&self, examples: &[FigureId]) -> impl Iterator<Item = &Hypothesis> {
        self.hypotheses.iter().filter(|hypothesis| examples.iter().all(|&figure| hypothesis.extension.contains(figure)))
    }

    /// The prior mass of all the programs that the model keeps.
    pub fn mass(&self, values: &Parameters) -> f64 {
        let chances = self.chances(values);
        self.hypotheses.iter().flat_map(|hypothesis| &hypothesis.sources).map(|source| source.prior(&chances)).sum()
    }

    /// The exact posterior, each extension with its most probable program. It is empty if none is possible.
    pub fn posterior(&self, values: &Parameters, examples: &[FigureId]) -> Vec<Concept> {
        let (chances, scoring) = (self.chances(values), Scoring::new(values, examples.len()));
        let survivors: Vec<_> = self.survivors(examples).collect();
        let score = |hypothesis: &&Hypothesis| {
            let prior = hypothesis.sources.iter().map(|source| source.prior(&chances)).sum();
            scoring.log_prior(prior) + scoring.log_likelihood(hypothesis.sizes)
        };
        let weights = normalise(&survivors.iter().map(score).collect::<Vec<_>>()).unwrap_or_default();
        let concept = |(hypothesis, weight): (&Hypothesis, f64)| {
            let best = hypothesis.sources.iter().max_by(|a, b| a.prior(&chances).total_cmp(&b.prior(&chances)))?;
            (weight > 0.0).then(|| Concept {
                program: best.program.clone(),
                extension: hypothesis.extension.clone(),
                weight,
            })
        };
        survivors.into_iter().zip(weights).filter_map(concept).collect()
    }

    fn chances(&self, values: &Parameters) -> Vec<f64> {
        self.forms.iter().map(|form| form.probability(values, self.slots)).collect()
    }
}

impl Source {
    fn prior(&self, chances: &[f64]) -> f64 {
        self.share * chances[self.form]
    }
}

/// For each shape, the chance that FIXED gives it, among the shapes of as many parts.
fn fixed_shares(census: &Census) -> Vec<f64> {
    let each = 1.0 / census.shapes(1).len() as f64;
    let mut shares = vec![0.0; census.shapes(MAX_PARTS).end as usize];
    shares[..census.shapes(1).len()].fill(each);
    for base in 0..census.shapes(MAX_PARTS).start {
        for results in census.shapes(1).map(|primitive| census.joins(base, primitive)) {
            for &result in results {
                shares[result as usize] += shares[base as usize] * each / results.len() as f64;
            }
        }
    }
    shares
}

struct Builder<'a> {
    census: &'a Census,
    forms: FxHashMap<Form, usize>,
    extensions: FxHashMap<FigureSet, usize>,
    /// The programs of each extension, by its number.
    sources: Vec<Vec<Source>>,
}

impl Builder<'_> {
    fn add(&mut self, head: Head, items: &[ShapeId], share: f64, program: Program) {
        let count = |parts| items.iter().filter(|&&item| self.census.parts(item) == parts).count() as u8;
        let form = number(&mut self.forms, Form { head, items: [1, 2, 3].map(count) });
        let extension = program.extension(self.census);
        if !extension.is_empty() {
            let place = number(&mut self.extensions, extension);
            self.sources.resize_with(self.extensions.len(), Vec::new);
            self.sources[place].push(Source { form, share, program });
        }
    }

    fn rigid(&mut self, shares: &[f64]) {
        for (shape, share) in (0..).zip(shares) {
            let figures = self.census.figures_of(shape);
            for figure in figures.clone() {
                self.add(Head::Oriented, &[shape], share / figures.len() as f64, Program::Oriented(figure));
            }
        }
    }

    /// `any(...)` and `map(...)`, whose bodies are one to three arguments of up to three parts in all.
    fn combinations(&mut self, shares: &[f64]) {
        let (census, every) = (self.census, self.census.every_kind());
        // The number of variables, the other arguments, and the summed share of every order of them.
        let mut bodies: BTreeMap<(usize, Items), f64> = BTreeMap::from([((0, Items::new()), 1.0)]);
        for _ in 0..MAX_PARTS {
            let mut longer = BTreeMap::new();
            for ((variables, fixed), share) in bodies {
                let room = MAX_PARTS - variables - fixed.iter().map(|&item| census.parts(item)).sum::<usize>();
                if room == 0 {
                    continue;
                }
                *longer.entry((variables + 1, fixed.clone())).or_default() += share;
                for shape in 0..census.shapes(room).end {
                    let mut items = fixed.clone();
                    items.insert(fixed.partition_point(|&item| item < shape), shape);
                    *longer.entry((variables, items)).or_default() += share * shares[shape as usize];
                }
            }
            for (&(variables, ref fixed), &share) in &longer {
                if variables == 0 {
                    self.add(Head::Plain, fixed, share, Program::Any(fixed.clone()));
                    self.add(Head::Constant, fixed, share, Program::Any(fixed.clone()));
                    continue;
                }
                for set in 1..=every {
                    let head = Head::Map { variables, removed: (every ^ set).count_ones() as usize };
                    self.add(head, fixed, share, Program::map(variables, fixed.clone(), set));
                }
            }
            bodies = longer;
        }
    }

    fn lists(&mut self, shares: &[f64]) {
        let census = self.census;
        for has in [true, false] {
            for set in 0..=census.every_kind() {
                let head = Head::List { has, kinds: set.count_ones() as usize };
                let program = |compound: Option<ShapeId>| {
                    let items = members(set).chain(compound).collect();
                    if has { Program::Has(items) } else { Program::Only(items) }
                };
                if set != 0 {
                    self.add(head, &[], 1.0, program(None));
                }
                for compound in census.shapes(2).start..census.shapes(if set == 0 { 3 } else { 2 }).end {
                    self.add(head, &[compound], shares[compound as usize], program(Some(compound)));
                }
            }
        }
    }
}
