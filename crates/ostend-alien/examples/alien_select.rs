//! Chooses the bundled `mixture` and `drawing` models by cross-validation inside Experiment 1, and fits them to it.
//!
//! Usage: `alien_select PUBLISHED_CSV MODEL_FILE`. Experiment 2 is dropped as soon as the file is read.

use ostend_alien::{CompareOptions, DataOptions, Experiment, FitOptions, Model};

/// A named group of parameters that a candidate frees, beside the paper's four.
type Extension = (&'static str, &'static str);

const PAPER: &str = "orient config alpha beta";
const TEMPERED: Extension = ("tempered", "tp tl evidence");
const GRAMMAR: Extension = ("grammar", "open map has body var diff");
const GROWTH: Extension = ("growth", "growth");
const SIMILARITY: Extension = ("similarity", "similarity w-novel w-missing w-count w-moved w-turned");
const EFFORT: Extension = ("effort", "draw-part draw-edge draw-turn draw-copy");

const OF_ANSWERS: &[&[Extension]] = &[
    &[],
    &[TEMPERED],
    &[GROWTH],
    &[SIMILARITY],
    &[TEMPERED, GRAMMAR],
    &[TEMPERED, SIMILARITY],
    &[TEMPERED, GROWTH, SIMILARITY],
    &[TEMPERED, GRAMMAR, SIMILARITY],
];
const OF_DRAWINGS: &[&[Extension]] = &[&[], &[EFFORT], &[TEMPERED, EFFORT], &[TEMPERED, GRAMMAR, EFFORT]];
const SHRINKAGES: [f64; 3] = [0.25, 1.0, 4.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, data, out] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: alien_select PUBLISHED_CSV MODEL_FILE".into());
    };
    let mut reading = DataOptions::default();
    reading.published = true;
    let experiment = Experiment::read(data, &reading)?.select(&["E1"])?;
    let drawn = experiment.has_drawings();

    let mut candidates = Vec::new();
    for extensions in if drawn { OF_DRAWINGS } else { OF_ANSWERS } {
        let groups = std::iter::once(("paper", PAPER)).chain(extensions.iter().copied());
        let (names, parameters): (Vec<_>, Vec<_>) = groups.unzip();
        let free: Vec<_> = parameters.iter().flat_map(|group| group.split(' ')).collect();
        let free: Vec<_> = free.into_iter().filter(|&name| !(drawn && name == "beta")).collect();
        for shrinkage in SHRINKAGES {
            let name = format!("{}, shrinkage {shrinkage}", names.join(" + "));
            candidates.push(Model::default().with_free(&free)?.with_shrinkage(shrinkage)?.named(&name));
        }
    }
    let mut options = CompareOptions::default();
    (options.folds, options.restarts) = (Some(usize::MAX), 1);
    let comparison = experiment.compare(&candidates, &options)?;
    println!("{comparison}");

    let scored = candidates.into_iter().zip(&comparison.scores);
    let (best, _) = scored.max_by(|a, b| a.1.log_likelihood.total_cmp(&b.1.log_likelihood)).ok_or("no candidate")?;
    println!("chosen: {}", best.name());
    let mut options = FitOptions::default();
    options.intervals = false;
    Ok(experiment.fit(&best.named(if drawn { "drawing" } else { "mixture" }), &options)?.model.save(out)?)
}
