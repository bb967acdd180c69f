//! Measures how many labels `suggest`, and so the studio's *Ask me*, saves against random picks.
//!
//!     ask_gain SEEDS LABELLED...                        each input is a task
//!     ask_gain SEEDS INPUT ANNOTATIONS CONCEPTS.tsv     each line's rule, run on the annotations, labels the input
//!
//! Two thirds of a task's images may be labelled, and are the pool; the others are the test. Each run starts from one positive
//! and one negative, and answers the first question each time.

use std::collections::HashMap;

use ostend::{Control, Dataset, Label, LearnOptions, LoadOptions, Loader, Result, Rule, RuleOptions, Tally, learn};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

/// The numbers of labels at which a rule is scored.
const STEPS: [usize; 13] = [2, 4, 6, 8, 10, 12, 16, 20, 28, 40, 64, 100, 160];
/// Asking learns again after each label, so it is not taken as far.
const MOST_ASKED: usize = 20;
/// The fewest images of each label that make a task.
const FEWEST: usize = 9;

struct Run {
    candidates: Dataset,
    test: Dataset,
    options: LearnOptions,
    /// The candidates at random, after the first positive and the first negative.
    order: Vec<usize>,
}

impl Run {
    fn new(task: &Dataset, seed: u64) -> Self {
        let (mut all, random) = (Vec::from_iter(0..task.len()), &mut Pcg64::seed_from_u64(seed));
        all.shuffle(random);
        all.sort_by_key(|&at| &task.labels()[at]);
        let part = |is_test| Vec::from_iter((0..all.len()).filter(|at| (at % 3 == 2) == is_test).map(|at| all[at]));
        let (candidates, mut options) = (task.select(&part(false)), LearnOptions::default());
        match candidates.are_whole_photos() {
            true => options.forbid.push("objects".into()),
            false => options.pool = Some(candidates.clone()),
        }
        let (labels, mut order) = (candidates.labels(), Vec::from_iter(0..candidates.len()));
        order.shuffle(random);
        order.sort_by_key(|&at| at > 0 && labels[at - 1] == labels[at]);
        Self { test: task.select(&part(true)), candidates, options, order }
    }

    fn learn(&self, labelled: &[usize]) -> Result<Rule> {
        learn(&self.candidates.select(labelled), &self.options, &Control::new())
    }

    fn score(&self, rule: &Rule) -> Result<f64> {
        let mut tally = Tally::new(rule);
        tally.add(&self.test, &rule.classify(&self.test, &Control::new())?);
        Ok(100.0 * tally.balanced_accuracy().unwrap_or_default())
    }

    fn at_random(&self, steps: &[usize]) -> Result<Vec<f64>> {
        steps.iter().map(|&labels| self.score(&self.learn(&self.order[..labels.min(self.order.len())])?)).collect()
    }

    /// It takes a random image wherever there is no question.
    fn asked(&self) -> Result<Vec<f64>> {
        let (mut order, mut scores) = (self.order.clone(), Vec::new());
        for labels in STEPS[0]..=MOST_ASKED {
            let (labelled, left) = order.split_at_mut(labels.min(self.order.len()));
            let rule = self.learn(labelled)?;
            if STEPS.contains(&labels) {
                scores.push(self.score(&rule)?);
            }
            if let Some(best) = rule.suggest(&self.candidates.select(left), 1, &Control::new())?.first() {
                left[..=best.position].rotate_right(1);
            }
        }
        Ok(scores)
    }
}

/// As the studio reads it.
fn read(loader: &Loader, path: &str) -> Result<Dataset> {
    let gallery = loader.gallery(path)?;
    let part = loader.read_gallery(&gallery, &Vec::from_iter(0..gallery.ids().len()))?;
    part.scenes.with_labels(part.positions.iter().map(|&at| gallery.label(at).cloned()))
}

fn tasks(inputs: &[String]) -> Result<Vec<Dataset>> {
    let loader = Loader::new(&LoadOptions::default(), &Control::new())?;
    let ([input, annotations, concepts], true) = (inputs, inputs.iter().any(|it| it.ends_with(".tsv"))) else {
        return inputs.iter().map(|input| read(&loader, input)).collect();
    };
    let (scenes, known) = (read(&loader, input)?, loader.read(annotations)?);
    let name = |id: &str| id.rsplit('/').next().map(str::to_owned);
    let task = |line: &str| {
        let rule = Rule::parse(line.rsplit('\t').next().unwrap_or(line), &RuleOptions::for_dataset(&known))?;
        let answers = known.detailed_scenes().iter().zip(rule.classify(&known, &Control::new())?);
        let labels = HashMap::<_, _>::from_iter(answers.map(|(scene, it)| (name(&scene.id), it.label)));
        scenes.clone().with_labels(scenes.detailed_scenes().iter().map(|it| labels[&name(&it.id)].clone()))
    };
    std::fs::read_to_string(concepts)?.lines().map(task).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (seeds, inputs) = arguments.split_first().ok_or("give a number of seeds, and the inputs")?;
    let (seeds, mut tasks): (usize, _) = (seeds.parse()?, tasks(inputs)?);
    let count = |task: &Dataset, truth| task.labels().iter().filter(|it| **it == Some(Label::Truth(truth))).count();
    tasks.retain(|task| count(task, true).min(count(task, false)) >= FEWEST);
    let most = tasks.iter().map(|task| task.len() - task.len() / 3).max().ok_or("no task has enough of each label")?;
    let steps = Vec::from_iter(STEPS.into_iter().filter(|&labels| labels <= most));
    // Tasks may share their images, so no two runs share a seed.
    let runs = Vec::from_iter(tasks.iter().flat_map(|task| std::iter::repeat_n(task, seeds)).zip(0..));
    let both = |&(task, seed): &(&Dataset, u64)| {
        let run = Run::new(task, seed);
        Ok([run.at_random(&steps)?, run.asked()?])
    };
    let curves: Vec<_> = runs.iter().map(both).collect::<Result<_>>()?;
    let mean = |way: usize, step: usize| {
        Some(curves.iter().map(|it| it[way].get(step)).sum::<Option<f64>>()? / curves.len() as f64)
    };

    let random = Vec::from_iter((0..steps.len()).filter_map(|step| mean(0, step)));
    println!(
        "{} tasks\n| Labels | At random | Asked | Random labels that do as well |\n|---|---|---|---|",
        tasks.len()
    );
    for (step, labels) in steps.iter().enumerate() {
        let needed = |asked: f64| match random.iter().position(|&it| it >= asked) {
            None => format!("over {}", steps[steps.len() - 1]),
            Some(0) => steps[0].to_string(),
            Some(at) => {
                let share = (asked - random[at - 1]) / (random[at] - random[at - 1]);
                format!("{:.0}", steps[at - 1] as f64 + share * (steps[at] - steps[at - 1]) as f64)
            }
        };
        let [asked, needed] = mean(1, step).map(|it| [format!("{it:.1}"), needed(it)]).unwrap_or_default();
        println!("| {labels} | {:.1} | {asked} | {needed} |", random[step]);
    }
    Ok(())
}
