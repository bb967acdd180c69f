//! Running a rule on scenes.

use std::borrow::Cow;

use ostend_base::words::some_of;
use ostend_bayes::rules::{self, Posterior};
use ostend_lang::RunError;
use ostend_lang::relational::{Feature, Percept};
use ostend_scene::{Attributes, Conformer, Label, Scene, Schema};
use ostend_search::Confusion;
use rayon::prelude::*;

use super::seen::Seen;
use super::{Concept, Hedge, Rule};
use crate::{Control, Dataset, Error, Result};

/// How many scenes one thread takes at a time.
const CHUNK: usize = 1024;

/// A rule's answer for one scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The shown rule's label, or that of its [threshold](crate::OperatingPoint); `None` if the rule failed on this scene.
    pub label: Option<Label>,
    /// The posterior probability of `true`; with several classes, of the class in `label`.
    pub probability: f64,
    /// With several classes, the probability of each of [`Rule::labels`]; else empty.
    pub class_probabilities: Vec<f64>,
    /// Why the rule failed on this scene, or why its photo could not be read.
    pub error: Option<String>,
    /// Whether it is set aside for a person. `label` is then only a leaning.
    pub unsure: bool,
}

impl Prediction {
    /// The probability that the label is right; 0 if there is none.
    pub fn confidence(&self) -> f64 {
        match self.label {
            None => 0.0,
            Some(Label::Truth(false)) => 1.0 - self.probability,
            Some(_) => self.probability,
        }
    }
}

/// Whether one concept's shown rule holds, and the probability that the concept does; or why there is no answer.
type Answer = Result<rules::Prediction, RunError>;

impl Rule {
    /// One prediction for each scene. Attributes and values match by name.
    ///
    /// It fails if the scenes have none of the rule's attributes, and warns of each name that they lack.
    pub fn classify(&self, dataset: &Dataset, control: &Control) -> Result<Vec<Prediction>> {
        self.check_names(dataset, control)?;
        let Seen { schema, scenes, outcomes } = self.see(dataset, control)?;
        let predictors: Vec<_> =
            self.concepts.iter().map(|it| (it, it.posterior(), self.threshold(it, dataset))).collect();
        let classify = |chunk: &[Scene]| -> Vec<Prediction> {
            let answer = |(concept, posterior, threshold): &(&Concept, Posterior<'_>, f32)| match self.is_graded() {
                true => chunk.iter().map(|scene| Ok(self.grade(concept, &schema, scene, *threshold).0)).collect(),
                false => posterior.detected(&schema, chunk, *threshold),
            };
            let answers: Vec<Vec<Answer>> = predictors.iter().map(answer).collect();
            (0..chunk.len()).map(|scene| self.decide(answers.iter().map(|of_concept| &of_concept[scene]))).collect()
        };
        let mut predictions: Vec<_> = scenes.par_chunks(CHUNK).flat_map_iter(classify).collect();
        for (prediction, outcome) in predictions.iter_mut().zip(outcomes).filter(|(_, outcome)| outcome.is_err()) {
            let even = 1.0 / self.labels().len() as f64;
            prediction.class_probabilities.fill(even);
            (prediction.label, prediction.probability, prediction.error) = (None, even, outcome.err());
        }
        predictions.iter_mut().for_each(|prediction| self.operating_point.apply(prediction));
        self.definitions.check()?;
        Ok(predictions)
    }

    /// The scenes in the rule's schema, whose orders of values the rule's `<` refers to.
    pub(super) fn restate<'a>(&self, from: &'a Schema, scenes: &'a [Scene]) -> (Cow<'a, Schema>, Cow<'a, [Scene]>) {
        let Some(own) = self.schema.as_ref().filter(|own| !(extends(from, own) && extends(&from.scene, &own.scene)))
        else {
            return (Cow::Borrowed(from), scenes.into());
        };
        let conformer = Conformer::new(from, own);
        let mut scenes = scenes.to_vec();
        scenes.iter_mut().for_each(|scene| conformer.apply(scene));
        (Cow::Owned(conformer.schema().clone()), scenes.into())
    }

    /// The score under which this rule, or that of its first class, ignores an object of these scenes. If each name of an
    /// object has its own, it is the least of those.
    pub fn score_threshold_for(&self, dataset: &Dataset) -> f32 {
        let by_name =
            self.photos.memory.thresholds.0.values().copied().reduce(f32::min).filter(|_| self.levels(dataset));
        by_name.unwrap_or_else(|| self.threshold(&self.concepts[0], dataset))
    }

    pub(super) fn is_of_other_extractor(&self, dataset: &Dataset) -> bool {
        self.extractor().zip(dataset.extractor()).is_some_and(|(own, used)| own != used.name())
    }

    /// The score under which a box is ignored. One that was inferred for another extractor's scores says nothing.
    pub(crate) fn threshold(&self, concept: &Concept, dataset: &Dataset) -> f32 {
        let inferred = concept.score_threshold.filter(|_| !self.is_of_other_extractor(dataset));
        self.score_threshold.or(inferred).unwrap_or_else(|| dataset.usual_threshold())
    }

    fn decide<'a>(&self, answers: impl Iterator<Item = &'a Answer> + Clone) -> Prediction {
        let mut prediction =
            Prediction { label: None, probability: 0.5, class_probabilities: Vec::new(), error: None, unsure: false };
        prediction.error = answers.clone().find_map(|answer| answer.as_ref().err().map(RunError::to_string));
        let mut known = answers.map(|answer| answer.as_ref().map_or((false, 0.5), |it| (it.label, it.probability)));
        let (label, probability) = if self.has_classes() {
            let (holds, shares): (Vec<bool>, Vec<f64>) = known.unzip();
            let shares =
                self.sharpness.map_or_else(|| self.by_record(&shares), |it| rules::among_classes(&shares, it.into()));
            // Reversed, because the last of equals is the greatest and the first class should win a tie.
            let best =
                (0..holds.len()).rev().max_by(|&a, &b| holds[a].cmp(&holds[b]).then(shares[a].total_cmp(&shares[b])));
            let best = best.unwrap_or_default();
            prediction.class_probabilities = shares;
            (self.concepts[best].label(), prediction.class_probabilities[best])
        } else {
            let (holds, probability) = known.next().unwrap_or_default();
            (Label::Truth(holds), probability)
        };
        Prediction { label: prediction.error.is_none().then_some(label), probability, ..prediction }
    }

    /// The classes' probabilities where nothing but each rule's record says how far to trust it.
    fn by_record(&self, shares: &[f64]) -> Vec<f64> {
        let odds = self.concepts.iter().zip(shares).map(|(it, &share)| odds(it.shown().confusion, share));
        let total: f64 = odds.clone().sum();
        odds.map(|odds| odds / total).collect()
    }

    /// A name that the input lacks makes every test of it false, which must not pass unnoticed.
    pub(super) fn check_names(&self, dataset: &Dataset, control: &Control) -> Result<()> {
        let input = dataset.name();
        let formulas = self.concepts.iter().filter_map(|concept| concept.shown().program.as_formula());
        let mut names: Vec<_> = formulas.map(|formula| formula.names()).collect();
        for list in names.iter_mut().flat_map(|it| [&mut it.attributes, &mut it.scene_attributes]) {
            list.retain(|name| Percept::named(name).is_none());
        }
        if dataset.extractor().and_then(|it| it.named_objects()).is_some_and(|it| it.is_empty())
            && names.iter().any(|it| !it.attributes.is_empty())
        {
            return Err(Error::input(format!(
                "{input}: the rule is about objects, so say how to find them: with --objects, --annotations or another --extractor"
            )));
        }
        for name in names.iter().flat_map(|names| &names.scene_attributes).filter(|it| !dataset.has_own_values_of(it)) {
            control.warn(format_args!("{input}: the rule uses `scene {name}`, but no scene has a value for it"));
        }
        if dataset.objects().next().is_none() {
            return Ok(());
        }
        let has_point =
            |name: &str| dataset.objects().any(|it| it.outline.as_ref().is_some_and(|it| it.point(name).is_some()));
        for name in names.iter().flat_map(|names| &names.points).filter(|name| !has_point(name)) {
            control.warn(format_args!("{input}: the rule uses the key point `{name}`, but no object has it"));
        }
        let is_listed = |name: &str| self.schema.as_ref().unwrap_or(dataset.detailed_schema()).position(name).is_some();
        names
            .iter_mut()
            .for_each(|it| it.attributes.retain(|name| is_listed(name) || Feature::stand_in(name).is_none()));
        let known: Vec<&str> = match &self.schema {
            Some(schema) => schema.attributes.iter().map(|attribute| attribute.name.as_str()).collect(),
            None => names.iter().flat_map(|names| &names.attributes).map(|name| &**name).collect(),
        };
        let is_foreign = !known.is_empty() && !known.iter().any(|name| dataset.has_values_of(name));
        let lacks = |name: &str| {
            let present = dataset.detailed_schema().attributes.iter().filter(|it| dataset.has_values_of(&it.name));
            let present = some_of(present.map(|attribute| format!("`{}`", attribute.name)), 8);
            let found = if present.is_empty() { "no attributes" } else { &present };
            format!("{input}: the rule uses `{name}`, but the objects have only {found}")
        };
        let refuse = |name: &str| {
            Err(Error::input(format!("{}; give an --extractor, --annotations or --schema that has it", lacks(name))))
        };
        if is_foreign && names.is_empty() {
            return refuse(known[0]);
        }
        for name in names.iter().flat_map(|names| &names.attributes).filter(|name| !dataset.has_values_of(name)) {
            if is_foreign || dataset.extractor().is_some_and(|extractor| extractor.schema().position(name).is_none()) {
                return refuse(name);
            }
            control.warn(lacks(name));
        }
        // A `pix2code` program has no names, and may read any attribute.
        let is_used = |name: &str| {
            let mut used = names.iter().flat_map(|it| it.attributes.iter().chain(&it.scene_attributes));
            names.is_empty() || used.any(|it| **it == *name)
        };
        let losses = self.schema.iter().flat_map(|own| Conformer::losses(dataset.detailed_schema(), own));
        losses.filter(|loss| is_used(&loss.attribute)).for_each(|loss| control.warn(loss.warning("the rule's")));
        for (name, value) in names.iter().flat_map(|names| &names.values) {
            let attribute = dataset.detailed_schema().attribute(name).filter(|attribute| !attribute.values.is_empty());
            // Scenes in memory list only the values that they have, so a gap matters only beside a strange value.
            let own =
                self.schema.as_ref().and_then(|schema| schema.attribute(name)).filter(|_| dataset.origin.is_none());
            let is_familiar = attribute
                .zip(own)
                .is_some_and(|(theirs, own)| theirs.values.iter().all(|it| own.position(it).is_some()));
            if !is_familiar && attribute.is_some_and(|attribute| attribute.position(value).is_none()) {
                control
                    .warn(format_args!("{input}: the rule uses `{value}`, which is not among its values of `{name}`"));
            }
        }
        Ok(())
    }
}

/// Whether every attribute and value of `base` has the same position in `schema`.
fn extends(schema: &Attributes, base: &Attributes) -> bool {
    schema.attributes.len() >= base.attributes.len()
        && (schema.attributes.iter().zip(&base.attributes))
            .all(|(it, base)| it.name == base.name && it.kind == base.kind && it.values.starts_with(&base.values))
}

/// How much likelier a rule's answer is if the scene is of its class than if not, by its record on the examples.
///
/// So where no rule holds, the class whose rule misses most of its own examples is the likeliest.
fn odds(record: Option<Confusion>, holds: f64) -> f64 {
    let record = record.unwrap_or(Confusion { true_positives: 1, true_negatives: 1, ..Confusion::default() });
    let rate = |count: u32, all: u32| (f64::from(count) + 0.5) / (f64::from(all) + 1.0);
    let likelihood = |says_yes: f64| holds * says_yes + (1.0 - holds) * (1.0 - says_yes);
    likelihood(rate(record.true_positives, record.positives()))
        / likelihood(rate(record.false_positives, record.negatives()))
}

impl Concept {
    pub(super) fn posterior(&self) -> Posterior<'_> {
        let rules = self.hypotheses.iter().map(|it| (&it.program, it.probability)).collect();
        Posterior { rules, hedge: self.hedge.as_ref().map(Hedge::in_force).unwrap_or_default() }
    }
}
