//! Scenes as a rule reads them: in its schema, and with what it sees in their photos.

use std::borrow::Cow;
use std::ops::Range;

use ostend_bayes::inspection::pass_probability;
use ostend_bayes::photos::{log_odds, probability};
use ostend_bayes::rules::Prediction;
use ostend_lang::relational::{Percept, holds};
use ostend_scene::{Scene, Schema, believed};

use super::{Concept, Inspection, Rule};
use crate::photos::{Glances, Request};
use crate::{Control, Dataset, Result};

/// A box is still cropped at this share of the threshold, since probabilities allow that it may count.
pub(crate) const CROPPED: f32 = 0.6;

pub(crate) struct Seen<'a> {
    pub schema: Cow<'a, Schema>,
    /// Odd spots come after a scene's own objects.
    pub scenes: Cow<'a, [Scene]>,
    /// For each scene, any glances that were asked for, or why the rule cannot read it.
    pub outcomes: Vec<Result<Glances, String>>,
}

impl Rule {
    /// Whether it needs the photos themselves, and not only their objects.
    pub fn reads_photos(&self) -> bool {
        !self.percepts().is_empty()
    }

    /// The percepts of all its rules, each with whether it is of objects.
    pub(crate) fn percepts(&self) -> Vec<(Percept, bool)> {
        let mut all: Vec<_> = self.formulas().flat_map(|formula| formula.percepts()).collect();
        all.sort();
        all.dedup();
        all
    }

    pub(crate) fn see<'a>(&self, dataset: &'a Dataset, control: &Control) -> Result<Seen<'a>> {
        self.see_part(dataset, 0..dataset.len(), &self.percepts(), false, control)
    }

    pub(super) fn see_part<'a>(
        &self,
        dataset: &'a Dataset,
        part: Range<usize>,
        percepts: &[(Percept, bool)],
        with_glances: bool,
        control: &Control,
    ) -> Result<Seen<'a>> {
        let (mut schema, mut scenes) =
            self.restate(dataset.detailed_schema(), &dataset.detailed_scenes()[part.clone()]);
        if self.levels(dataset) {
            self.photos.memory.thresholds.level(&schema, scenes.to_mut());
        }
        let outcomes = if percepts.is_empty() {
            part.map(|at| dataset.fault(at).map_or(Ok(Glances::new()), |it| Err(it.to_owned()))).collect()
        } else {
            let (photos, floor) = (dataset.select(&Vec::from_iter(part)), CROPPED * self.lowest_threshold(dataset));
            self.photos.perceive(
                &photos,
                (schema.to_mut(), scenes.to_mut()),
                Request { percepts, floor, with_glances },
                control,
            )?
        };
        Ok(Seen { schema, scenes, outcomes })
    }

    /// Whether each name of an object has a threshold of its own on these scenes.
    pub(super) fn levels(&self, dataset: &Dataset) -> bool {
        !self.photos.memory.thresholds.is_empty()
            && self.score_threshold.is_none()
            && !self.is_of_other_extractor(dataset)
    }

    pub(crate) fn lowest_threshold(&self, dataset: &Dataset) -> f32 {
        self.concepts.iter().map(|it| self.threshold(it, dataset)).fold(1.0, f32::min)
    }

    /// Whether a probability comes from how far percepts are past their thresholds, and not from a vote of rules.
    pub(crate) fn is_graded(&self) -> bool {
        self.inspection.is_some() || !self.photos.memory.slopes.is_empty()
    }

    /// A graded concept's answer, and whether each of its rules holds.
    pub(super) fn grade(
        &self,
        concept: &Concept,
        schema: &Schema,
        scene: &Scene,
        threshold: f32,
    ) -> (Prediction, Vec<bool>) {
        let scene = &believed(std::slice::from_ref(scene).into(), threshold)[0];
        let (mut yes, mut all, mut answers) = (0.0, 0.0, Vec::new());
        for rule in &concept.hypotheses {
            let formula = rule.program.as_formula();
            answers.push(formula.is_some_and(|it| holds(it, schema, scene)));
            let slopes = &self.photos.memory.slopes;
            let chance = |formula| match self.inspection {
                Some(Inspection { examples }) => pass_probability(formula, schema, scene, slopes, examples),
                None => probability(log_odds(formula, schema, scene, slopes)),
            };
            yes += rule.probability * formula.map_or(0.5, chance);
            all += rule.probability;
        }
        (Prediction { label: answers[0], probability: if all > 0.0 { yes / all } else { 0.5 } }, answers)
    }
}
