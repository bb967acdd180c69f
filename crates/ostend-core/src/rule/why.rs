//! The grounds for one answer.

use std::borrow::Cow;

use ostend_lang::relational::{Comparison, Formula, Percept, Quantity, evidence};
use ostend_lang::{Program, pix2code};
use ostend_scene::{Label, Scene, Schema, believed};
use serde::Serialize;

use super::Rule;
use crate::photos::Glance;
use crate::{Control, Dataset, Error, ErrorKind, Result};

/// Why a scene got its label.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// One line, such as `"every person overlaps a helmet" is broken by the person at (40, 80)`.
    pub text: String,
    /// The positions in the scene of the objects that make the rule true, or that break it.
    pub objects: Vec<usize>,
}

/// A [`Why`] with all that a report draws.
pub(crate) struct Grounds<'a> {
    /// Its objects are those of `scene`.
    pub why: Why,
    /// The scene as the rule read it.
    pub scene: Scene,
    pub schema: Cow<'a, Schema>,
    pub glance: Glance,
}

impl Rule {
    /// Why the scene at this position got `label` from [`Self::classify`].
    pub fn why(&self, dataset: &Dataset, position: usize, label: &Label) -> Result<Why> {
        let missing = || Error::setting(format!("there is no scene {position} among {}", dataset.len()));
        let own = dataset.detailed_scenes().get(position).ok_or_else(missing)?.objects.len();
        let mut why = self.grounds(dataset, position, Some(label))?.why;
        // An odd spot is no object of the scene as it was given, and the text says where it is.
        why.objects.retain(|&at| at < own);
        Ok(why)
    }

    pub(crate) fn grounds<'a>(
        &self,
        dataset: &'a Dataset,
        position: usize,
        label: Option<&Label>,
    ) -> Result<Grounds<'a>> {
        let concept = self.concepts.iter().find(|it| Some(&it.label()) == label).unwrap_or(&self.concepts[0]);
        let formula = as_formula(&concept.shown().program);
        let percepts = formula.as_ref().map(Formula::percepts).unwrap_or_default();
        let mut seen = self.see_part(dataset, position..position + 1, &percepts, true, &Control::new())?;
        let mut grounds = Grounds {
            why: Why::default(),
            scene: seen.scenes[0].clone(),
            schema: seen.schema,
            glance: Glance::default(),
        };
        let (mut glances, fault) = match seen.outcomes.remove(0) {
            Ok(glances) => (glances, None),
            Err(fault) => (Default::default(), Some(fault)),
        };
        let Some(formula) = formula.filter(|_| fault.is_none() && label.is_some()) else {
            grounds.why.text = fault.unwrap_or_else(|| "this program has no clauses to point at".to_owned());
            return Ok(grounds);
        };
        let (threshold, Grounds { scene, schema, why, glance }) = (self.threshold(concept, dataset), &mut grounds);
        let believed = &believed(seen.scenes, threshold)[0];
        let found = evidence(&formula, schema, believed).map_err(|error| Error::new(ErrorKind::Rule, error))?;
        self.definitions.check()?;

        let kept: Vec<_> = (0..scene.objects.len()).filter(|&at| scene.objects[at].score >= threshold).collect();
        let is_default = self.has_classes() && !found.holds;
        let start = if is_default { "no class's rule holds, and this class is the likeliest: " } else { "" };
        // A rule that is one number against a threshold says no more than that number.
        let bound = match &formula {
            Formula::Compare(Comparison::Greater, left, Quantity::Number(bound)) if left.is_percept() => Some(bound),
            _ => None,
        };
        let verdict = bound.map(|bound| format!(", which is {}over {bound}", if found.holds { "" } else { "not " }));
        let mut parts =
            Vec::from_iter(bound.is_none().then(|| found.describe(&self.style_for(dataset), schema, believed)));
        for (percept, _) in percepts.into_iter().filter(|(_, is_of_objects)| !is_of_objects) {
            let value = schema.scene.position(&percept.to_string()).map(|at| scene.value(at).as_f32());
            parts.extend(
                value.map(|value| format!("{percept} is {value:.1}{}", verdict.as_deref().unwrap_or_default())),
            );
            if let Percept::Likeness(label) = percept {
                *glance = glances.remove(&label).unwrap_or_default();
                let examples = glance.nearest.iter().map(|&at| &self.photos.memory.examples[at]);
                let named: Vec<_> = examples.map(|it| format!("{} ({})", it.id, it.label)).collect();
                parts.push(format!("the nearest examples are {}", named.join(", ")));
            }
        }
        *why = Why {
            text: format!("{start}{}", parts.join("; ")),
            objects: found.objects().into_iter().map(|at| kept[at]).collect(),
        };
        Ok(grounds)
    }
}

fn as_formula(program: &Program) -> Option<Formula> {
    match program {
        Program::Relational(formula) => Some(formula.clone()),
        Program::Pix2Code(program) => pix2code::formula(program.term(), program.schema()),
    }
}
