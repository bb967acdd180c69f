//! Times the columnar engine's last step against the reference interpreter and against a plain vector loop, and the
//! whole search on ten times the examples.
//!
//! `cargo run --release -p ostend-search --example columnar_speed`

#[path = "../../ostend-lang/tests/lang/random.rs"]
mod random;

use std::hint::black_box;

use cpu_time::ProcessTime;
use ostend_lang::relational::{Environment, Formula, holds};
use ostend_scene::Scene;
use ostend_search::columnar::{Allowance, Columnar, LastStep, Prior};
use ostend_search::{Examples, Limits};
use rand::{Rng, SeedableRng};

const SLOTS: usize = 5;
const CONDITIONS: usize = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let schema = random::schema();
    let truth = Environment::of(&schema).parse("some x: class(x) = dog and tint(x) = dark")?;
    let mut generator = random::Generator::new(&schema, 0);
    let scenes: Vec<Scene> = (0..100_000).map(|_| generator.scene(SLOTS)).collect();
    let labels: Vec<bool> = scenes.iter().map(|scene| holds(&truth, &schema, scene)).collect();
    let first = |count| Examples { schema: &schema, scenes: &scenes[..count], labels: &labels[..count] };

    let examples = first(25);
    let step = LastStep::new(&examples, CONDITIONS, 4096);
    let rules: Vec<Formula> = step.candidates().collect();
    let fits =
        |rule: &&Formula| scenes[..25].iter().zip(&labels).all(|(scene, &label)| holds(rule, &schema, scene) == label);
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(0);
    let columns: [Vec<u32>; SLOTS] =
        std::array::from_fn(|_| (0..rules.len() / CONDITIONS).map(|_| random.random()).collect());
    let rate = |seconds: f64| rules.len() as f64 / seconds;
    let answers = |rule: &Formula| scenes[..25].iter().filter(|scene| holds(rule, &schema, scene)).count();
    let interpreter = rate(seconds(|| rules.iter().map(answers).sum::<usize>()));
    let impatient = rate(seconds(|| rules.iter().filter(fits).count()));
    let engine = rate(seconds(|| step.run()));
    let plain = rate(seconds(|| (0..CONDITIONS).map(|at| plain_loop(black_box(&columns), at)).sum::<u32>()));
    println!("candidates a second: engine {engine:.2e}, interpreter {interpreter:.2e}, plain loop {plain:.2e}");
    println!("engine / interpreter {:.0}; plain loop / engine {:.1}", engine / interpreter, plain / engine);
    println!("engine / interpreter that stops at its first miss {:.0}", engine / impatient);

    let engine = Columnar { prior: &Prior::default(), objective: &Allowance(0) };
    for count in [100, 1000, 10_000, 100_000] {
        println!("{count} examples: {:.1} ms", 1e3 * seconds(|| engine.search(&first(count), &Limits::default())));
    }
    Ok(())
}

/// The mean CPU time of a job, over half a second of runs.
fn seconds<T>(mut job: impl FnMut() -> T) -> f64 {
    let (start, mut runs) = (ProcessTime::now(), 0.0);
    while start.elapsed().as_secs_f64() < 0.5 {
        black_box(job());
        runs += 1.0;
    }
    start.elapsed().as_secs_f64() / runs
}

#[allow(unsafe_code)]
fn plain_loop(columns: &[Vec<u32>; SLOTS], condition: usize) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn avx2(columns: &[Vec<u32>; SLOTS], condition: usize) -> u32 {
            matches(columns, condition)
        }
        // SAFETY: the processor has AVX2, as just detected.
        return unsafe { avx2(columns, condition) };
    }
    matches(columns, condition)
}

/// How many terms, joined to one of them, give some fixed labels.
#[inline(always)]
fn matches(columns: &[Vec<u32>; SLOTS], condition: usize) -> u32 {
    let (labels, terms) = (black_box(0x1f), columns[0].len());
    let columns = columns.each_ref().map(|column| &column[..terms]);
    let masks = columns.map(|column| column[condition]);
    let answers = |term: usize| (0..SLOTS).fold(0, |any, slot| any | masks[slot] & columns[slot][term]);
    (0..terms).map(|term| u32::from(answers(term) == labels)).sum()
}
