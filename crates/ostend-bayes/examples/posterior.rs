//! Measures the posterior on a suite of task files: accuracy, CPU time, calibration and trust.
//!
//! `cargo run --release -p ostend-bayes --example posterior -- SUITE`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Parser;
use cpu_time::ProcessTime;
use ostend_bayes::rules::{Posterior, Settings, infer};
use ostend_lang::Program;
use ostend_scene::{Content, Label, ReadOptions, Reader, Scene, Schema, Suite};
use ostend_search::{Confusion, Examples, Limits};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

/// The command's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// The suite to measure.
    suite: PathBuf,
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

    /// Only the tasks whose names contain this.
    #[arg(long, default_value = "")]
    only: String,

    #[arg(long, default_value_t = 1)]
    threads: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(options.threads).build_global()?;
    let mut pool = Vec::new();
    for task in options.pool.as_deref().map(Suite::open).transpose()?.into_iter().flat_map(|suite| suite.tasks) {
        pool.extend(read(&task.support, false)?.1);
    }
    let settings = Settings { pool: &pool, cheapest: options.cheapest, ..Settings::default() };
    let mut tasks = Suite::open(&options.suite)?.tasks;
    tasks.retain(|task| task.name.contains(&options.only));

    let (mut accuracy, mut cpu, mut wall, mut trusted) = (0.0, 0.0, 0.0, 0.0);
    // For ten bins of probability, by how much the probabilities exceed the labels.
    let (mut excess, mut answered) = ([0.0f64; 10], 0);
    let mut random = Pcg64Mcg::seed_from_u64(0);
    for task in &tasks {
        let (schema, scenes, mut labels) = read(&task.support, options.positives)?;
        if options.shuffle {
            labels.shuffle(&mut random);
        }
        if let Some(step) = options.flip {
            labels.iter_mut().step_by(step).for_each(|label| *label ^= true);
        }
        let examples = Examples { schema: &schema, scenes: &scenes, labels: &labels };
        let start = (ProcessTime::now(), std::time::Instant::now());
        let found = infer(&examples, &settings, &Limits::default());
        cpu += 1e3 * start.0.elapsed().as_secs_f64();
        wall += 1e3 * start.1.elapsed().as_secs_f64();
        trusted += 100.0 * f64::from(found.trusted);

        let (schema, scenes, labels) = read(task.query()?, false)?;
        let programs: Vec<_> = found.hypotheses.iter().map(|it| Program::Relational(it.rule.clone())).collect();
        let rules = programs.iter().zip(found.hypotheses.iter().map(|it| it.probability)).collect();
        let answers = Posterior { rules, hedge: found.hedge.clone() }.predict(&schema, &scenes).into_iter().zip(labels);
        let answers: Vec<_> = answers.filter_map(|(answer, label)| Some((answer.ok()?, label))).collect();
        accuracy += 100.0 * Confusion::of(answers.iter().map(|(it, label)| (it.label, *label))).balanced_accuracy();
        answered += answers.len();
        for (answer, label) in answers {
            excess[((answer.probability * 10.0) as usize).min(9)] += answer.probability - f64::from(label);
        }
    }
    let [accuracy, cpu, wall, trusted] = [accuracy, cpu, wall, trusted].map(|sum| sum / tasks.len() as f64);
    println!("{} tasks, accuracy {accuracy:.2}, CPU {cpu:.1} ms, wall {wall:.1} ms", tasks.len());
    let calibration = excess.iter().map(|sum| sum.abs()).sum::<f64>() / answered as f64;
    println!("trusted {trusted:.0}%, expected calibration error {calibration:.3}");
    Ok(())
}

fn read(path: &Path, only_positives: bool) -> Result<(Schema, Vec<Scene>, Vec<bool>)> {
    let Content::Scenes { set, .. } = Reader::new(&ReadOptions::default())?.read(path)?.content else {
        bail!("{} holds images; this benchmark takes task files", path.display());
    };
    let labels = set.labels.iter().map(|label| *label == Some(Label::Truth(true)));
    let (scenes, labels) = set.scenes.into_iter().zip(labels).filter(|(_, label)| *label || !only_positives).unzip();
    Ok((set.schema, scenes, labels))
}
