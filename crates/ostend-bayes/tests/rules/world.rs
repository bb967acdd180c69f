use ostend_bayes::rules::{Inference, Settings, infer};
use ostend_lang::relational::{Environment, Formula, holds};
use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
use ostend_search::{Examples, Limits};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub fn schema() -> Schema {
    Schema::new(vec![
        Attribute::categorical("class", ["dog", "cat", "hen", "fox"]),
        Attribute::categorical("tint", ["dark", "pale", "pied"]),
    ])
}

pub fn rule(text: &str) -> Formula {
    Environment::of(&schema()).parse(text).unwrap()
}

pub fn scenes(seed: u64) -> impl Iterator<Item = Scene> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    (0..200_000).map(move |id| {
        let count = random.random_range(2..5);
        let object = |_| {
            let centre = (random.random_range(10.0..90.0), random.random_range(10.0..90.0));
            let values = [4, 3].map(|values| Value::named(random.random_range(0..values)));
            Object::new(BoundingBox::centred(centre, 8.0, 8.0), values)
        };
        Scene::new(id.to_string(), 100.0, 100.0, (0..count).map(object).collect())
    })
}

/// The share of fresh scenes on which two rules agree.
pub fn agreement(a: &Formula, b: &Formula) -> f64 {
    let schema = schema();
    scenes(99).take(1000).filter(|scene| holds(a, &schema, scene) == holds(b, &schema, scene)).count() as f64 / 1000.0
}

pub struct Task {
    pub schema: Schema,
    pub scenes: Vec<Scene>,
    pub labels: Vec<bool>,
}

impl Task {
    /// The positives come first.
    pub fn new(text: &str, positives: usize, negatives: usize) -> Self {
        Self::between(text, &format!("not ({text})"), positives, negatives)
    }

    pub fn between(positive: &str, negative: &str, positives: usize, negatives: usize) -> Self {
        let schema = schema();
        let draw = |text, count| {
            let rule = rule(text);
            scenes(1).filter(|scene| holds(&rule, &schema, scene)).take(count).collect::<Vec<_>>()
        };
        let scenes = [draw(positive, positives), draw(negative, negatives)].concat();
        Self { labels: (0..scenes.len()).map(|at| at < positives).collect(), schema, scenes }
    }

    pub fn examples(&self) -> Examples<'_> {
        Examples { schema: &self.schema, scenes: &self.scenes, labels: &self.labels }
    }

    pub fn infer(&self) -> Inference<Formula> {
        infer(&self.examples(), &Settings::default(), &Limits { budget: Some(300_000_000), ..Limits::default() })
    }
}
