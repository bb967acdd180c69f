//! Measures the posterior on a suite of task files: accuracy, CPU time, calibration, trust and the worth of `suggest`.
//!
//! `cargo run --release -p ostend-bayes --example posterior -- SUITE`

mod tasks;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use cpu_time::ProcessTime;
use ostend_bayes::rules::{Inference, Prediction, Settings, infer, suggest};
use ostend_search::{Confusion, Limits};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use tasks::{Labelled, Task};

#[derive(Parser)]
struct Options {
    /// The suites to measure.
    suites: Vec<PathBuf>,
    /// A suite whose support scenes are the pool.
    #[arg(long)]
    pool: Option<PathBuf>,
    /// Learn from the positives alone.
    #[arg(long)]
    positives: bool,
    /// Show the cheapest rule that fits.
    #[arg(long)]
    cheapest: bool,
    /// Shuffle the labels, so that no rule should be trusted.
    #[arg(long)]
    shuffle: bool,
    /// Flip one in so many labels.
    #[arg(long)]
    flip: Option<usize>,
    /// Instead, trace accuracy while this many labels are added by `suggest`, and at random.
    #[arg(long)]
    suggest: Option<usize>,
    /// Only the tasks whose names contain this.
    #[arg(long, default_value = "")]
    only: String,
    /// Only every so many tasks.
    #[arg(long, default_value_t = 1)]
    step: usize,
    /// List the tasks that score less than this.
    #[arg(long, default_value_t = 0.0)]
    under: f64,
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(options.threads).build_global()?;
    let pooled = options.pool.as_deref().map(|suite| tasks::read(suite, "", 1)).transpose()?.unwrap_or_default();
    let pool: Vec<_> = pooled.into_iter().flat_map(|task| task.support.scenes).collect();
    let settings = Settings { pool: &pool, cheapest: options.cheapest, ..Settings::default() };
    for suite in &options.suites {
        let tasks = tasks::read(suite, &options.only, options.step)?;
        match options.suggest {
            Some(labels) => trace(&tasks, &settings, labels),
            None => println!("{}: {}", suite.display(), measure(&tasks, &settings, &options)),
        }
    }
    Ok(())
}

fn measure(tasks: &[Task], settings: &Settings<'_>, options: &Options) -> String {
    let (mut accuracy, mut seconds, mut wall, mut trusted, mut work) = (0.0, 0.0, 0.0, 0.0, 0.0);
    let mut answers = Vec::new();
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for task in tasks {
        let mut support = task.support.only(|at| !options.positives || task.support.labels[at]);
        if options.shuffle {
            support.labels.shuffle(&mut random);
        }
        if let Some(step) = options.flip {
            support.labels.iter_mut().step_by(step).for_each(|label| *label ^= true);
        }
        let (cpu, clock) = (ProcessTime::now(), std::time::Instant::now());
        let inference = infer(&support.examples(), settings, &Limits::default());
        let spent = cpu.elapsed().as_secs_f64();
        wall += clock.elapsed().as_secs_f64();
        let predictions = predict(&inference, &task.query);
        let (score, shown) = (score(&predictions), inference.shown());
        if score < options.under {
            let (misses, cost, evidence) = (shown.confusion.errors(), shown.cost, inference.evidence);
            let standing =
                format!("p {:.2}, cost {cost:.1}, evidence {evidence:.1}, {misses} misses", shown.probability);
            println!("{} {score:.1} {:.0} ms, {standing}: {}", task.name, 1e3 * spent, shown.rule);
        }
        (accuracy, seconds, work) = (accuracy + score, seconds + spent, work + inference.work as f64);
        trusted += f64::from(inference.trusted);
        answers.extend(predictions);
    }
    let [accuracy, cpu, wall, trusted, work] =
        [accuracy, 1e3 * seconds, 1e3 * wall, 100.0 * trusted, 1e-6 * work].map(|sum| sum / tasks.len() as f64);
    format!(
        "{} tasks, accuracy {accuracy:.2}, CPU {cpu:.1} ms, wall {wall:.1} ms, work {work:.1}e6, trusted {trusted:.0}%, ECE {:.3}",
        tasks.len(),
        calibration_error(&answers)
    )
}

/// Starts each task from one example of each label, and takes further labels from its support and half its query.
fn trace(tasks: &[Task], settings: &Settings<'_>, labels: usize) {
    let mut curves = [vec![0.0; labels + 1], vec![0.0; labels + 1]];
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for task in tasks {
        let (mut source, test) = (task.query.only(|at| at % 2 == 0), task.query.only(|at| at % 2 == 1));
        source.scenes.extend_from_slice(&task.support.scenes);
        source.labels.extend_from_slice(&task.support.labels);
        let mut order: Vec<usize> = (0..source.scenes.len()).collect();
        order.shuffle(&mut random);
        for (asks, curve) in [true, false].into_iter().zip(&mut curves) {
            let first = |label| order.iter().copied().find(|&at| source.labels[at] == label);
            let mut known: Vec<usize> = [true, false].into_iter().filter_map(first).collect();
            for point in curve {
                let inference = infer(&source.only(|at| known.contains(&at)).examples(), settings, &Limits::default());
                *point += score(&predict(&inference, &test)) / tasks.len() as f64;
                let open: Vec<usize> = order.iter().copied().filter(|at| !known.contains(at)).collect();
                let scenes: Vec<_> = open.iter().map(|&at| source.scenes[at].clone()).collect();
                let asked = suggest(&inference.posterior(), &source.schema, &scenes, usize::from(asks));
                known.extend(open.get(asked.first().map_or(0, |suggestion| suggestion.scene)));
            }
        }
    }
    println!("labels\tsuggest\trandom");
    (0..=labels).for_each(|added| println!("{}\t{:.1}\t{:.1}", added + 2, curves[0][added], curves[1][added]));
}

fn predict(inference: &Inference, query: &Labelled) -> Vec<(Prediction, bool)> {
    let predictions = inference.posterior().predict(&query.schema, &query.scenes);
    predictions.into_iter().zip(&query.labels).filter_map(|(answer, &label)| Some((answer.ok()?, label))).collect()
}

fn score(answers: &[(Prediction, bool)]) -> f64 {
    100.0 * Confusion::of(answers.iter().map(|(answer, label)| (answer.label, *label))).balanced_accuracy()
}

/// The expected calibration error over ten bins of equal width.
fn calibration_error(answers: &[(Prediction, bool)]) -> f64 {
    let mut excess = [0.0f64; 10];
    for (Prediction { probability, .. }, label) in answers {
        excess[((probability * 10.0) as usize).min(9)] += probability - f64::from(*label);
    }
    excess.iter().map(|sum| sum.abs()).sum::<f64>() / answers.len() as f64
}
