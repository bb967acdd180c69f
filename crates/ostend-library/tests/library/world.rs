//! Small suites whose tasks share a known part.

use std::sync::LazyLock;

use ostend_lang::VocabularyName;
use ostend_lang::relational::{Environment, holds};
use ostend_library::{Experience, Model, Task, Training};
use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
use ostend_search::Examples;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub const COLOURS: [&str; 4] = ["red", "green", "blue", "gray"];

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new(vec![
        Attribute::categorical("color", COLOURS),
        Attribute::categorical("shape", ["cube", "ball", "cone"]),
        Attribute::categorical("finish", ["matte", "shiny"]),
    ])
});

fn scene(rng: &mut Pcg64) -> Scene {
    let count = rng.random_range(2..5);
    let object = |_| {
        let centre = (rng.random_range(5..95u8).into(), rng.random_range(5..95u8).into());
        let values = SCHEMA.attributes.iter().map(|each| Value::named(rng.random_range(0..each.values.len())));
        Object::new(BoundingBox::centred(centre, 10.0, 10.0), values)
    };
    Scene::new(String::new(), 100.0, 100.0, (0..count).map(object).collect())
}

/// So many positives of a rule, and twice as many negatives.
pub fn task(rule: &str, positives: usize, seed: u64) -> Task {
    let (formula, mut rng) = (Environment::of(&SCHEMA).parse(rule).unwrap(), Pcg64::seed_from_u64(seed));
    let labels: Vec<bool> = (0..3 * positives).map(|at| at < positives).collect();
    let example = |(at, &label): (usize, _)| {
        let found = std::iter::repeat_with(|| scene(&mut rng)).find(|scene| holds(&formula, &SCHEMA, scene) == label);
        let mut scene = found.unwrap();
        scene.id = at.to_string();
        scene
    };
    Task { name: rule.to_owned(), scenes: labels.iter().enumerate().map(example).collect(), labels }
}

pub fn examples(task: &Task) -> Examples<'_> {
    Examples { schema: &SCHEMA, scenes: &task.scenes, labels: &task.labels }
}

fn suite(rules: impl Iterator<Item = String>, positives: usize) -> Experience {
    Experience { tasks: rules.zip(0..).map(|(rule, seed)| task(&rule, positives, seed)).collect(), pool: Vec::new() }
}

/// Each task is about a shiny cube.
pub static SHINY_CUBES: LazyLock<Experience> = LazyLock::new(|| {
    let rules = COLOURS.into_iter().flat_map(|colour| {
        let cube = "some x: shape(x) = cube and finish(x) = shiny";
        ["and", "or"].map(|joint| format!("({cube}) {joint} (some x: color(x) = {colour})"))
    });
    suite(rules, 14)
});

/// Each task says that all objects have one value.
pub static ALL_ALIKE: LazyLock<Experience> = LazyLock::new(|| {
    let attributes = SCHEMA.attributes.iter();
    suite(attributes.flat_map(|at| at.values.iter().map(|value| format!("every x: {}(x) = {value}", at.name))), 8)
});

pub fn training(rounds: usize) -> Training {
    Training { rounds: Some(rounds), budget: Some(30_000_000), ..Training::default() }
}

pub fn trained(vocabulary: VocabularyName, experience: &Experience, training: &Training) -> Model {
    let mut model = Model::new(vocabulary, SCHEMA.clone());
    model.train(experience, training, &()).unwrap();
    model
}

pub static RELATIONAL: LazyLock<Model> =
    LazyLock::new(|| trained(VocabularyName::Relational, &SHINY_CUBES, &training(1)));
pub static TYPED: LazyLock<Model> = LazyLock::new(|| trained(VocabularyName::Pix2Code, &ALL_ALIKE, &training(1)));
