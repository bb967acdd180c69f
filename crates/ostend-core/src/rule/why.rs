//! The grounds for one answer.

use ostend_lang::relational::{Formula, evidence};
use ostend_lang::{Program, pix2code};
use ostend_scene::{Label, believed};
use serde::Serialize;

use super::Rule;
use crate::{Dataset, Error, ErrorKind, Result};

/// Why a scene got its label.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// One line, such as `"every person overlaps a helmet" is broken by the person at (40, 80)`.
    pub text: String,
    /// The positions in the scene of the objects that make the rule true, or that break it.
    pub objects: Vec<usize>,
}

impl Rule {
    /// Why the scene at this position got `label` from [`Self::classify`].
    pub fn why(&self, dataset: &Dataset, position: usize, label: &Label) -> Result<Why> {
        let missing = || Error::setting(format!("there is no scene {position} among {}", dataset.len()));
        let original = dataset.detailed_scenes().get(position).ok_or_else(missing)?;
        let concept = self.concepts.iter().find(|concept| concept.label() == *label).unwrap_or(&self.concepts[0]);
        let Some(formula) = as_formula(&concept.shown().program) else {
            return Ok(Why { text: "this program has no clauses to point at".to_owned(), objects: Vec::new() });
        };
        let threshold = self.threshold(concept, dataset);
        let (schema, scenes) = self.restate(dataset.detailed_schema(), std::slice::from_ref(original));
        let scenes = believed(scenes, threshold);
        let found = evidence(&formula, &schema, &scenes[0]).map_err(|error| Error::new(ErrorKind::Rule, error))?;
        self.definitions.check()?;

        let kept: Vec<_> = (0..original.objects.len()).filter(|&at| original.objects[at].score >= threshold).collect();
        let is_default = self.has_classes() && !found.holds;
        let start = if is_default { "no class's rule holds, and this class is the likeliest: " } else { "" };
        Ok(Why {
            text: format!("{start}{}", found.describe(&self.style_for(dataset), &schema, &scenes[0])),
            objects: found.objects().into_iter().map(|at| kept[at]).collect(),
        })
    }
}

fn as_formula(program: &Program) -> Option<Formula> {
    match program {
        Program::Relational(formula) => Some(formula.clone()),
        Program::Pix2Code(program) => pix2code::formula(program.term(), program.schema()),
    }
}
