//! Examples and a pool, checked and stated in one schema.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ostend_base::words::{counted, some_of};
use ostend_bayes::rules::{self, Inference, Noise, Settings};
use ostend_lang::Program;
use ostend_scene::{Conformer, Label, Scene, Schema, believed};
use ostend_search::{Examples, Limits};

use super::forecast::Forecast;
use super::order;
use crate::photos::BELIEVED;
use crate::rule::{Concept, Diagnosis, Example, Hedge, Hypothesis, Separating, Sketch, Suspect, style};
use crate::{Control, Dataset, Error, LearnOptions, Negatives, Result, Vocabulary};

/// The most classes that one rule may tell apart. Each is a search of its own.
const MOST_CLASSES: usize = 1000;

/// Learns concepts of one task in one vocabulary.
pub(super) trait Learner {
    /// The rules for the examples whose entry in `labels` is true.
    fn learn(&self, labels: &[bool], limits: &Limits) -> Result<(Concept, Forecast)>;
}

pub(super) struct Task<'a> {
    /// The examples' schema, with any further values of the pool.
    pub given_schema: Schema,
    /// The same as the search has it, and as the scenes here refer to it.
    pub schema: Schema,
    /// For each of the scenes, its position among the examples as they were given.
    pub order: Vec<usize>,
    pub scenes: Cow<'a, [Scene]>,
    pub pool: Cow<'a, [Scene]>,
    /// `true` alone, or the classes in order of name.
    pub classes: Vec<Label>,
    /// The usual score threshold, if boxes have scores and the user set none.
    pub usual_threshold: Option<f32>,
    is_extracted: bool,
    is_levelled: bool,
}

impl<'a> Task<'a> {
    pub fn new(
        examples: &'a Dataset,
        vocabulary: Vocabulary,
        options: &'a LearnOptions,
        is_levelled: bool,
        control: &Control,
    ) -> Result<Self> {
        let classes = classes(examples).map_err(|cause| Error::input(format!("{}: {cause}", examples.name())))?;
        let (schema, scenes) = (examples.detailed_schema(), examples.detailed_scenes());
        let others = default_pool(examples, options, control);
        let (given_schema, mut pool) = match (options.pool.as_ref(), &options.model) {
            (Some(pool), _) => restated_pool(examples, pool, control)?,
            _ if !others.is_empty() => (schema.clone(), others.into()),
            (None, Some(model)) => (schema.clone(), model.0.background(schema, scenes).into()),
            (None, None) => (schema.clone(), Vec::new().into()),
        };
        let order = order::canonical(schema, scenes, examples.labels());
        let mut scenes: Vec<Scene> = order.iter().map(|&at| scenes[at].clone()).collect();
        // A `pix2code` program knows a value by its position.
        let schema =
            if vocabulary == Vocabulary::Pix2Code { given_schema.clone() } else { order::sorted(&given_schema) };
        if schema != given_schema {
            let conformer = Conformer::new(&given_schema, &schema);
            scenes.iter_mut().chain(pool.to_mut()).for_each(|scene| conformer.apply(scene));
        }
        let threshold = options.score_threshold;
        let has_scores = || examples.objects().any(|object| object.score < 1.0);
        let usual_threshold = (threshold.is_none() && has_scores()).then(|| examples.usual_threshold());
        let usual_threshold = is_levelled.then_some(BELIEVED).or(usual_threshold);
        // A detector's pool may come with annotated examples, which give no threshold to infer.
        let of_pool = options.pool.as_ref().filter(|_| usual_threshold.is_none()).map(Dataset::usual_threshold);
        Ok(Self {
            given_schema,
            schema,
            order,
            scenes: believed(scenes.into(), threshold.unwrap_or(0.0)),
            pool: believed(pool, threshold.or(of_pool).unwrap_or(0.0)),
            classes,
            usual_threshold,
            is_extracted: examples.extractor().is_some(),
            is_levelled,
        })
    }

    pub fn examples<'b>(&'b self, labels: &'b [bool]) -> Examples<'b> {
        Examples { schema: &self.schema, scenes: &self.scenes, labels }
    }

    /// What an inference assumes, in either vocabulary.
    pub fn settings(&self, options: &LearnOptions) -> Settings<'_> {
        Settings {
            pool: &self.pool,
            negatives: match (options.negatives, &options.model) {
                (Some(Negatives::Random), _) => rules::Negatives::Random,
                (Some(Negatives::NearMisses), _) => rules::Negatives::NearMisses,
                // `pix2code` programs are often only roughly right, so a `k` that was fitted with them is no guide.
                (None, Some(model)) if model.vocabulary() != Vocabulary::Pix2Code => {
                    rules::Negatives::fitted(model.0.k().into())
                }
                (None, _) => rules::Negatives::Estimated,
            },
            noise: options.noise.map_or(Noise::Estimated, Noise::Rate),
            perceived: self.is_extracted,
            keeps_threshold: self.is_levelled,
            seed: options.seed,
            cheapest: options.cheapest,
            ..Settings::default()
        }
    }

    /// What a posterior says, in the terms of a rule file.
    pub fn concept<P>(
        &self,
        found: Inference<P>,
        labels: &[bool],
        score_threshold: Option<f32>,
        program: impl Fn(P) -> Result<Program>,
    ) -> Result<(Concept, Forecast)> {
        let example = |at: usize| Example { position: self.order[at], id: self.scenes[at].id.clone() };
        let suspect = |each: rules::Suspect| Suspect { example: example(each.example), probability: each.probability };
        let is_empty = |scene: &&Scene| {
            scene.objects.iter().all(|object| object.score < score_threshold.unwrap_or(0.0))
                && scene.values.iter().all(|value| value.is_missing())
        };
        let mut diagnosis = Diagnosis {
            trusted: found.trusted,
            // JSON has no infinity.
            evidence: found.evidence.clamp(f64::MIN, f64::MAX),
            noise: found.noise,
            stop: found.stop,
            work: found.work,
            empty_scenes: self.scenes.iter().filter(is_empty).count(),
            misses: found.misses.into_iter().map(example).collect(),
            suspects: found.suspects.into_iter().map(suspect).collect(),
            indistinguishable: found.indistinguishable.into_iter().map(|(a, b)| (example(a), example(b))).collect(),
            limits: Vec::new(),
            shortcuts: Vec::new(),
            held_out: false,
        };
        ostend_base::sort_by_key(&mut diagnosis.misses, |example| example.position);
        ostend_base::sort_by_key(&mut diagnosis.indistinguishable, |(_, negative)| negative.position);
        let hypothesis = |found: rules::Hypothesis<P>| {
            Ok(Hypothesis {
                program: program(found.rule)?,
                probability: found.probability,
                confusion: Some(found.confusion),
                shortcut: found.shortcut.iter().map(ToString::to_string).collect(),
                separating: found.separating.map(|scene| self.separating(scene)),
            })
        };
        let hypotheses = found.hypotheses.into_iter().map(hypothesis).collect::<Result<_>>()?;
        let hedge = Some(Hedge::of(found.hedge));
        let (alone, held_out, unseen_errors) = (found.expectation, found.held_out, found.unseen_errors);
        let forecast =
            Forecast { alone, labels: labels.to_vec(), held_out, unseen_errors, evidence: found.plain_evidence };
        Ok((Concept { class: None, score_threshold, hypotheses, diagnosis: Some(diagnosis), hedge }, forecast))
    }

    fn separating(&self, rules::Separating { scene, made_up, shown }: rules::Separating) -> Separating {
        let sketch = Sketch::of(&scene, &self.schema, &style(Some(&self.schema), self.is_extracted));
        Separating { scene: sketch, id: (!made_up).then_some(scene.id), shown, digest: None }
    }
}

pub(crate) fn classes(examples: &Dataset) -> Result<Vec<Label>, String> {
    if let Some(position) = examples.labels().iter().position(Option::is_none) {
        return Err(format!("example {position} has no label; label it or remove it"));
    }
    let found: BTreeSet<&Label> = examples.labels().iter().flatten().collect();
    let truths = found.iter().filter(|label| matches!(label, Label::Truth(_))).count();
    match (found.len(), truths) {
        (0, _) => Err("there are no examples".to_owned()),
        (all, _) if all == truths && found.contains(&Label::Truth(true)) => Ok(vec![Label::Truth(true)]),
        (1, 1) => Err("the class `true` is empty; add at least one positive example".to_owned()),
        (_, 1..) => Err("some labels are truths and some are class names; use one kind".to_owned()),
        (1, _) => Err("every example is of one class; add another, or label them true".to_owned()),
        (all, _) if all > MOST_CLASSES => {
            Err(format!("there are {all} classes, past the limit of {MOST_CLASSES}; check which column is the label"))
        }
        _ => Ok(found.into_iter().cloned().collect()),
    }
}

/// The images that the examples' annotations describe besides the examples.
fn default_pool(examples: &Dataset, options: &LearnOptions, control: &Control) -> Vec<Scene> {
    let source = examples
        .source
        .as_ref()
        .filter(|it| options.pool.is_none() && !options.no_pool && it.detailed_schema() == examples.detailed_schema());
    let Some(others) = source.map(|all| all.without(examples)).filter(|it| it.objects().next().is_some()) else {
        return Vec::new();
    };
    let (count, name) = (counted(others.len(), "other image"), others.name());
    control.note(format_args!("the pool is {count} of {name}; --no-pool leaves them out"));
    others.detailed_scenes().to_vec()
}

fn restated_pool<'a>(examples: &Dataset, pool: &'a Dataset, control: &Control) -> Result<(Schema, Cow<'a, [Scene]>)> {
    let refuse = |cause: String| Err(Error::input(format!("{}: {cause}", pool.name())));
    if pool.objects().next().is_none() && pool.detailed_schema().scene.attributes.is_empty() {
        return refuse("the pool holds no objects; give scenes like those that the rule will meet, or no pool".into());
    }
    if pool.detailed_schema() == examples.detailed_schema() {
        return Ok((pool.detailed_schema().clone(), pool.detailed_scenes().into()));
    }
    let names = |schema: &Schema| some_of(schema.attributes.iter().map(|it| format!("`{}`", it.name)), 8);
    let used = examples.detailed_schema().attributes.iter().filter(|attribute| examples.has_values_of(&attribute.name));
    let (shared, lacking): (Vec<_>, Vec<_>) = used.partition(|attribute| pool.has_values_of(&attribute.name));
    if shared.is_empty() && !lacking.is_empty() {
        return refuse(format!(
            "the pool has another schema ({}) than the examples ({}); read both the same way",
            names(pool.detailed_schema()),
            names(examples.detailed_schema())
        ));
    }
    let warn = |doubt: String| control.warn(format_args!("{}: the pool {doubt}", pool.name()));
    let own = examples.detailed_schema().scene.attributes.iter();
    for attribute in lacking.into_iter().chain(own.filter(|it| !pool.has_own_values_of(&it.name))) {
        warn(format!("lacks `{}`, so rules about it will seem more telling than they are", attribute.name));
    }
    for attribute in shared.iter().filter(|attribute| !attribute.values.is_empty()) {
        let mut of_pool = pool.detailed_schema().attribute(&attribute.name).into_iter().flat_map(|it| &it.values);
        if of_pool.all(|value| attribute.position(value).is_none()) {
            warn(format!("has none of the examples' values of `{}`; is it the right pool?", attribute.name));
        }
    }
    pool.warn_of_losses(examples.detailed_schema(), "the examples'", control);
    let conformer = Conformer::new(pool.detailed_schema(), examples.detailed_schema());
    let mut scenes = pool.detailed_scenes().to_vec();
    scenes.iter_mut().for_each(|scene| conformer.apply(scene));
    Ok((conformer.schema().clone(), scenes.into()))
}
