//! New figures of a concept.

use ostend_base::options::{number, switch};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, SeedableRng};
use serde::Serialize;

use crate::error::within;
use crate::geometry::FigureSet;
use crate::model::Effort;
use crate::program::{interpret, parse};
use crate::token::Stimulus;
use crate::universe::MAX_TOKENS;
use crate::{Model, Result, Universe};

ostend_base::options! {
    /// How to sample figures.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct SampleOptions {
        /// How many figures.
        pub count: usize = number("N"),
        /// Draw independently, so that figures may repeat or be examples; otherwise all are new and distinct.
        pub repeats: bool = switch(),
        /// The same seed gives the same figures.
        pub seed: u64 = number("N"),
    }
    {
        /// The model; the paper's by default. Its lapses are left out, so every figure belongs to some concept.
        pub model: Model,
    }
}

impl Default for SampleOptions {
    fn default() -> Self {
        Self { model: Model::default(), count: 10, repeats: false, seed: 0 }
    }
}

/// Figures drawn from a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// Each figure's token, with its chance in one independent draw.
    pub figures: Vec<(String, f64)>,
    /// What the user should know before trusting them.
    pub warnings: Vec<String>,
}

impl Universe {
    /// Figures of the concept behind `examples`: each picks a concept from the posterior, then one of its figures.
    pub fn sample(&self, examples: &[impl AsRef<str>], options: &SampleOptions) -> Result<Sample> {
        let examples = self.read_examples(examples)?;
        let concepts = self.space().posterior(&options.model.values, &self.ids(&examples));
        let mut warnings = Stimulus::warnings(&examples);
        let mut mixture: Vec<_> = concepts.into_iter().map(|concept| (concept.extension, concept.weight)).collect();
        if mixture.is_empty() {
            warnings.push(
                "no program that these weights allow covers the examples, so each figure is a lapse: a guess".into(),
            );
            mixture.push((self.census.made_of(|_| true), 1.0));
        }
        self.sample_mixture(&mixture, &examples, options, warnings)
    }

    /// Figures of one program, given in its readable form or as an s-expression.
    pub fn sample_program(&self, program: &str, options: &SampleOptions) -> Result<Sample> {
        self.sample_mixture(&[(self.run(program)?, 1.0)], &[], options, Vec::new())
    }

    /// One token for every figure of a program, given in its readable form or as an s-expression.
    pub fn extension(&self, program: &str) -> Result<Vec<String>> {
        Ok(self.run(program)?.iter().map(|id| self.kit.name(self.census.figures[id as usize]).to_string()).collect())
    }

    fn run(&self, program: &str) -> Result<FigureSet> {
        interpret(&parse(program, self.kit.slots())?, &self.kit, &self.census)
    }

    fn sample_mixture(
        &self,
        mixture: &[(FigureSet, f64)],
        examples: &[Stimulus],
        options: &SampleOptions,
        mut warnings: Vec<String>,
    ) -> Result<Sample> {
        options.model.require_programs("make figures")?;
        let count = within("figures to sample", options.count, MAX_TOKENS)?;
        let preference = |&figure| Effort::new(&self.kit, examples, figure).preference(&options.model.values);
        let preferences: Vec<f64> = self.census.figures.iter().map(preference).collect();
        let mut chances = vec![0.0; preferences.len()];
        for (extension, weight) in mixture {
            let total: f64 = extension.iter().map(|id| preferences[id as usize]).sum();
            extension.iter().for_each(|id| chances[id as usize] += weight * preferences[id as usize] / total);
        }
        let mut rng = rand_pcg::Pcg64::seed_from_u64(options.seed);
        let drawn: Vec<usize> = if options.repeats {
            WeightedIndex::new(&chances).map_or(Vec::new(), |index| index.sample_iter(rng).take(count).collect())
        } else {
            self.ids(examples).into_iter().for_each(|id| chances[id as usize] = 0.0);
            // The order of exponential arrival times is a sample without replacement.
            let possible = chances.iter().enumerate().filter(|&(_, &chance)| chance > 0.0);
            let mut arrivals: Vec<_> =
                possible.map(|(id, chance)| ((-rng.random::<f64>().ln()).ln() - chance.ln(), id)).collect();
            arrivals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            arrivals.into_iter().take(count).map(|(_, id)| id).collect()
        };
        if drawn.len() < count {
            warnings.push(format!("the concept has only {} figures to give, not {count}", drawn.len()));
        }
        let figures =
            drawn.into_iter().map(|id| (self.kit.name(self.census.figures[id]).to_string(), chances[id])).collect();
        Ok(Sample { figures, warnings })
    }
}
