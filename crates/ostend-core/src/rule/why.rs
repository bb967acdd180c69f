//! The grounds for one answer.

use std::borrow::Cow;

use ostend_lang::relational::{Comparison, Evidence, Formula, Percept, Quantity, Reason, evidence};
use ostend_lang::{Program, pix2code};
use ostend_scene::{BoundingBox, Label, Scene, Schema, believed};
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
    /// If the rule fails for want of an object, the positions of those that come nearest.
    pub near_misses: Vec<usize>,
    /// The places at fault that are no object, in whole pixels from left, top, right and bottom: where a part is missing,
    /// and odd spots.
    pub places: Vec<[i32; 4]>,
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
        let Grounds { mut why, scene, .. } = self.grounds(dataset, position, Some(label))?;
        // An odd spot is no object of the scene as it was given.
        why.places.extend(why.objects.iter().filter(|&&at| at >= own).map(|&at| pixels(scene.objects[at].bounds)));
        why.objects.retain(|&at| at < own);
        why.near_misses.retain(|&at| at < own);
        Ok(why)
    }

    pub(crate) fn grounds<'a>(
        &self,
        dataset: &'a Dataset,
        position: usize,
        label: Option<&Label>,
    ) -> Result<Grounds<'a>> {
        let concept = self.concept_of(label);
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
        let start = match label {
            Some(Label::Class(_)) if !found.holds => "no class's rule holds, and this class is the likeliest: ",
            Some(Label::Truth(truth)) if *truth != found.holds => "the threshold overrules the rule: ",
            _ => "",
        };
        // A rule that is one number against a threshold says no more than that number.
        let bound = match &formula {
            Formula::Compare(Comparison::Greater, left, Quantity::Number(bound)) if left.is_percept() => Some(bound),
            _ => None,
        };
        let verdict = bound.map(|bound| format!(", which is {}over {bound}", if found.holds { "" } else { "not " }));
        let tell = if self.inspection.is_some() { Evidence::faults } else { Evidence::describe };
        let mut parts =
            Vec::from_iter(bound.is_none().then(|| tell(&found, &self.style_for(dataset), schema, believed)));

        let reasons = if self.inspection.is_some() { at_fault(&found) } else { found.reasons.iter().collect() };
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
            objects: Evidence::objects_of(reasons.iter().copied()).into_iter().map(|at| kept[at]).collect(),
            near_misses: reasons.iter().filter_map(|it| Some(kept[it.near_miss.as_ref()?.object])).collect(),
            places: reasons.iter().flat_map(|it| &it.vacancies).map(|it| pixels(it.bounds)).collect(),
        };
        Ok(grounds)
    }
}

/// The checks of a list that show where a fault lies. A count points at all its parts, so it serves only where no layout does.
fn at_fault(found: &Evidence) -> Vec<&Reason> {
    let is_placed = found.reasons.iter().any(|it| !it.vacancies.is_empty());
    found.reasons.iter().filter(|it| !it.holds && (!is_placed || it.amounts.is_none())).collect()
}

fn pixels(bounds: BoundingBox) -> [i32; 4] {
    bounds.edges().map(|edge| edge.round() as i32)
}

fn as_formula(program: &Program) -> Option<Formula> {
    match program {
        Program::Relational(formula) => Some(formula.clone()),
        Program::Pix2Code(program) => pix2code::formula(program.term(), program.schema()),
    }
}
