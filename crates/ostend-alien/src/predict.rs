//! Which figures belong with some examples, and why.

use ostend_base::options::number;
use serde::Serialize;

use crate::error::within;
use crate::geometry::FigureId;
use crate::inference::{Concept, membership};
use crate::model::{Distances, Family};
use crate::program::readable;
use crate::token::Stimulus;
use crate::{Diagnostics, Error, Model, Result, Sampler, Universe};

/// The most examples of one concept.
pub(crate) const MAX_EXAMPLES: usize = 1000;

ostend_base::options! {
    /// How to predict.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct PredictOptions {
        /// How many of the most probable programs to report.
        pub programs: usize = number("N"),
    }
    {
        /// The model; the paper's by default.
        pub model: Model,
        /// Sample programs, rather than enumerate them exactly.
        pub sampler: Option<Sampler>,
    }
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self { model: Model::default(), sampler: None, programs: 5 }
    }
}

/// A model's answers for one trial.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// Each test token, as given, with the probability of "yes".
    pub probabilities: Vec<(String, f64)>,
    /// The most probable concepts, best first. An exemplar model has none.
    pub programs: Vec<Explanation>,
    /// How the sampler did, if it ran.
    pub diagnostics: Option<Diagnostics>,
    /// What the user should know before trusting the answers.
    pub warnings: Vec<String>,
}

/// A concept, shown by the most probable of the programs that denote it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The posterior probability of all those programs together.
    pub probability: f64,
    /// How many figures belong to it.
    pub figures: usize,
    /// The program as people type it.
    pub readable: String,
    /// The program in English.
    pub english: String,
    /// The program as an s-expression.
    pub term: String,
}

impl Universe {
    /// The probability that a person who saw `examples` says "yes" to each of `tests`.
    pub fn predict(
        &self,
        examples: &[impl AsRef<str>],
        tests: &[impl AsRef<str>],
        options: &PredictOptions,
    ) -> Result<Prediction> {
        let (model, examples, stimuli) = (&options.model, self.read_examples(examples)?, self.read(tests)?);
        let (mut concepts, diagnostics) = match &options.sampler {
            Some(sampler) => {
                model.require_programs("be sampled")?;
                let (concepts, diagnostics) = sampler.posterior(&self.census, &model.values, &self.ids(&examples))?;
                (concepts, Some(diagnostics))
            }
            None if model.family == Family::Bayesian => {
                (self.space().posterior(&model.values, &self.ids(&examples)), None)
            }
            None => (Vec::new(), None),
        };
        let answer = |(text, test): (&str, &Stimulus)| {
            let distances = Distances::new(model, &self.kit, &examples, test)?;
            let membership = membership(&concepts, self.census.id(&test.figure));
            Ok((text.to_owned(), distances.answer(model.family, &model.values, membership)))
        };
        let probabilities = tests.iter().map(AsRef::as_ref).zip(&stimuli).map(answer).collect::<Result<_>>()?;

        let mut warnings = Stimulus::warnings(examples.iter().chain(&stimuli));
        if concepts.is_empty() && model.family == Family::Bayesian {
            let which = if diagnostics.is_some() { "that the sampler found" } else { "that these weights allow" };
            warnings.push(format!(
                "no program {which} covers the examples, so the answer is a lapse: \"yes\" with chance beta"
            ));
        } else if diagnostics.as_ref().is_some_and(|diagnostics| !diagnostics.converged) {
            warnings.push("the chains have not converged; take more steps, or use exact inference".into());
        }
        ostend_base::sort_by(&mut concepts, |a, b| b.weight.total_cmp(&a.weight));
        let programs = concepts.iter().take(options.programs).map(|concept| self.explain(concept)).collect();
        Ok(Prediction { probabilities, programs, diagnostics, warnings })
    }

    pub(crate) fn read_examples(&self, examples: &[impl AsRef<str>]) -> Result<Vec<Stimulus>> {
        if examples.is_empty() {
            return Err(Error::NoExamples);
        }
        within("examples", examples.len(), MAX_EXAMPLES)?;
        self.read(examples)
    }

    pub(crate) fn ids(&self, stimuli: &[Stimulus]) -> Vec<FigureId> {
        stimuli.iter().map(|stimulus| self.census.id(&stimulus.figure)).collect()
    }

    fn explain(&self, concept: &Concept) -> Explanation {
        let term = concept.program.term(&self.kit, &self.census);
        Explanation {
            probability: concept.weight,
            figures: concept.extension.iter().count(),
            readable: readable(&term),
            english: concept.program.english(&self.kit, &self.census),
            term: term.to_string(),
        }
    }
}
