//! What scenes show, before any label is read, of the kinds of rule that are in play.

use ostend_scene::{Kind, Scene, Schema};

/// How many scenes are looked at.
const LOOKED_AT: usize = 2048;

/// Whether scenes hold things with names, as photos do, or combinations of traits, as an experiment's stimuli do.
///
/// Stimuli have several attributes whose values are drawn evenly, and objects of like size. Nothing else has all that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// The position of the attribute that names things: the categorical one with the most values in use.
    pub noun: Option<usize>,
    /// The probability that the scenes hold named things.
    pub natural: f32,
    /// The share of its image that an object covers, on average.
    pub cover: f32,
    /// The share of scenes that have the commonest number of objects over two.
    pub regularity: f32,
    /// For each of the noun's values, the chance that a rule which names a thing names this one. They sum to 1.
    pub shares: Vec<f32>,
}

impl World {
    /// The world of these scenes, leaving aside the attributes that no rule may use.
    pub fn of(schema: &Schema, scenes: &[Scene], is_usable: impl Fn(&str) -> bool) -> Self {
        let sample = || ostend_base::evenly(scenes, LOOKED_AT).flat_map(|scene| &scene.objects);
        // For each attribute that varies: its position, its values in use, and 1 if they are all as common, else less.
        let mut varied = Vec::new();
        for (at, attribute) in schema.attributes.iter().enumerate().filter(|(_, it)| is_usable(&it.name)) {
            let mut counts = vec![0.0f32; attribute.values.len()];
            sample()
                .filter_map(|object| object.value(at).position())
                .take_while(|_| !attribute.values.is_empty())
                .for_each(|value| counts[value] += 1.0);
            let (all, used) = (counts.iter().sum::<f32>(), counts.iter().filter(|&&count| count > 0.0).count());
            if used > 0 && matches!(attribute.kind, Kind::Categorical | Kind::Ordered) {
                let squares: f64 = counts.iter().map(|&count| f64::from(count).powi(2)).sum();
                varied.push((at, used, if used > 1 { all * all / squares as f32 / used as f32 } else { 0.0 }));
            }
        }
        let layout = Self { cover: cover(scenes), regularity: regularity(scenes), ..Self::default() };
        let nouns = varied.iter().rev().filter(|it| schema.attributes[it.0].kind == Kind::Categorical);
        let Some(&(noun, _, evenness)) = nouns.max_by_key(|it| it.1) else {
            return layout;
        };
        let traits: f32 = varied.iter().filter(|it| it.0 != noun).map(|it| it.2 * it.2).sum();
        let areas = sample().map(|object| object.bounds.area()).filter(|&area| area > 0.0);
        let log_odds = 3.0 + 1.2 * deviation(&areas.map(f32::ln).collect::<Vec<_>>()) - 2.0 * evenness - 3.5 * traits;
        let shares = shares(scenes, noun, schema.attributes[noun].values.len());
        Self { noun: Some(noun), natural: 1.0 / (1.0 + (-log_odds).exp()), shares, ..layout }
    }
}

fn cover(scenes: &[Scene]) -> f32 {
    let (mut covered, mut objects) = (0.0, 0);
    for scene in ostend_base::evenly(scenes, LOOKED_AT) {
        let areas = scene.objects.iter().map(|object| f64::from(object.bounds.area() / (scene.width * scene.height)));
        (covered, objects) = (covered + areas.sum::<f64>(), objects + scene.objects.len());
    }
    (covered / objects.max(1) as f64) as f32
}

fn regularity(scenes: &[Scene]) -> f32 {
    let mut sizes: Vec<usize> = scenes.iter().map(|scene| scene.objects.len()).filter(|&size| size > 2).collect();
    sizes.sort_unstable();
    sizes.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0) as f32 / scenes.len().max(1) as f32
}

/// People name common things more often: each in proportion to the scenes that have it.
fn shares(scenes: &[Scene], noun: usize, values: usize) -> Vec<f32> {
    let (mut having, mut last) = (vec![0.0f32; values], vec![usize::MAX; values]);
    for (at, scene) in scenes.iter().enumerate() {
        for value in scene.objects.iter().filter_map(|object| object.value(noun).position()) {
            having[value] += f32::from(std::mem::replace(&mut last[value], at) != at);
        }
    }

    let all: f32 = having.iter().sum();
    having.into_iter().map(|count| count / all).collect()
}

fn deviation(numbers: &[f32]) -> f32 {
    let mean = |each: &dyn Fn(f64) -> f64| {
        numbers.iter().map(|&it| each(it.into())).sum::<f64>() / numbers.len().max(1) as f64
    };
    let centre = mean(&|number| number);
    mean(&|number| (number - centre).powi(2)).sqrt() as f32
}
