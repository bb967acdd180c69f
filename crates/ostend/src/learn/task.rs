//! Examples and a pool, checked and stated in one schema.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ostend_bayes::rules::{self, Noise, Settings};
use ostend_scene::{Conformer, Label, Scene, Schema};
use ostend_search::Examples;

use crate::input::believed;
use crate::rule::{Example, Separating, Sketch, style};
use crate::words::some_of;
use crate::{Control, Dataset, Error, LearnOptions, Negatives, Result};

/// The most classes that one rule may tell apart. Each is a search of its own.
const MOST_CLASSES: usize = 1000;

pub(super) struct Task<'a> {
    /// The examples' schema, with any further values of the pool.
    pub schema: Schema,
    pub scenes: Cow<'a, [Scene]>,
    pub pool: Cow<'a, [Scene]>,
    /// `true` alone, or the classes in order of name.
    pub classes: Vec<Label>,
    /// The usual score threshold, if boxes have scores and the user set none.
    pub usual_threshold: Option<f32>,
    pub is_extracted: bool,
}

impl<'a> Task<'a> {
    pub fn new(examples: &'a Dataset, options: &'a LearnOptions, control: &Control) -> Result<Self> {
        let classes = classes(examples).map_err(|cause| Error::input(format!("{}: {cause}", examples.name())))?;
        let (schema, pool) = match &options.pool {
            Some(pool) => restated_pool(examples, pool, control)?,
            None => {
                let learnt =
                    options.model.as_ref().map(|model| model.0.background(examples.schema(), examples.scenes()));
                (examples.schema().clone(), learnt.unwrap_or_default().into())
            }
        };
        let threshold = options.score_threshold;
        let has_scores = || examples.objects().any(|object| object.score < 1.0);
        let usual_threshold = (threshold.is_none() && has_scores()).then(|| examples.usual_threshold());
        // A detector's pool may come with annotated examples, which give no threshold to infer.
        let of_pool = options.pool.as_ref().filter(|_| usual_threshold.is_none()).map(Dataset::usual_threshold);
        Ok(Self {
            schema,
            scenes: believed(examples.scenes().into(), threshold.unwrap_or(0.0)),
            pool: believed(pool, threshold.or(of_pool).unwrap_or(0.0)),
            classes,
            usual_threshold,
            is_extracted: examples.extractor().is_some(),
        })
    }

    pub fn examples<'b>(&'b self, labels: &'b [bool]) -> Examples<'b> {
        Examples { schema: &self.schema, scenes: &self.scenes, labels }
    }

    /// What an inference assumes, in either vocabulary.
    pub fn settings(&self, options: &LearnOptions) -> Settings<'_> {
        Settings {
            pool: &self.pool,
            negatives: match options.negatives {
                Some(Negatives::Random) => rules::Negatives::Random,
                Some(Negatives::NearMisses) => rules::Negatives::NearMisses,
                None => match &options.model {
                    Some(model) => rules::Negatives::Worth(model.0.k().into()),
                    None => rules::Negatives::Estimated,
                },
            },
            noise: options.noise.map_or(Noise::Estimated, Noise::Rate),
            seed: options.seed,
            cheapest: options.cheapest,
            ..Settings::default()
        }
    }

    pub fn separating(&self, rules::Separating { scene, made_up, shown }: rules::Separating) -> Separating {
        let sketch = Sketch::of(&scene, &self.schema, &style(Some(&self.schema), self.is_extracted));
        Separating { scene: sketch, id: (!made_up).then_some(scene.id), shown }
    }

    pub fn example(&self, position: usize) -> Example {
        Example { position, id: self.scenes[position].id.clone() }
    }

    /// How many examples hold no object that scores at least `threshold`.
    pub fn empty_scenes(&self, threshold: f32) -> usize {
        self.scenes.iter().filter(|scene| scene.objects.iter().all(|object| object.score < threshold)).count()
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

fn restated_pool<'a>(examples: &Dataset, pool: &'a Dataset, control: &Control) -> Result<(Schema, Cow<'a, [Scene]>)> {
    let refuse = |cause: String| Err(Error::input(format!("{}: {cause}", pool.name())));
    if pool.objects().next().is_none() {
        return refuse("the pool holds no objects; give scenes like those that the rule will meet, or no pool".into());
    }
    if pool.schema() == examples.schema() {
        return Ok((pool.schema().clone(), pool.scenes().into()));
    }
    let names = |schema: &Schema| some_of(schema.attributes.iter().map(|it| format!("`{}`", it.name)), 8);
    let used = examples.schema().attributes.iter().filter(|attribute| examples.has_values_of(&attribute.name));
    let (shared, lacking): (Vec<_>, Vec<_>) = used.partition(|attribute| pool.has_values_of(&attribute.name));
    if shared.is_empty() && !lacking.is_empty() {
        return refuse(format!(
            "the pool has another schema ({}) than the examples ({}); read both the same way",
            names(pool.schema()),
            names(examples.schema())
        ));
    }
    for attribute in lacking {
        let (pool, name) = (pool.name(), &attribute.name);
        control.warn(format_args!(
            "{pool}: the pool lacks `{name}`, so rules about it will seem more telling than they are"
        ));
    }
    for attribute in shared.iter().filter(|attribute| !attribute.values.is_empty()) {
        let of_pool = pool.schema().attribute(&attribute.name).into_iter().flat_map(|it| &it.values);
        if of_pool.filter_map(|value| attribute.position(value)).next().is_none() {
            let (pool, name) = (pool.name(), &attribute.name);
            control.warn(format_args!(
                "{pool}: the pool has none of the examples' values of `{name}`; is it the right pool?"
            ));
        }
    }
    let conformer = Conformer::new(pool.schema(), examples.schema());
    let mut scenes = pool.scenes().to_vec();
    scenes.iter_mut().for_each(|scene| conformer.apply(scene));
    Ok((conformer.schema().clone(), scenes.into()))
}
