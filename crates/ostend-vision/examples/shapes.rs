//! Measures the `shapes` extractor: its accuracy on random drawings, and its time on the image files given.
//!
//!     cargo run --release -p ostend-vision --example shapes -- [IMAGE]...

#[path = "../tests/vision/drawings.rs"]
mod drawings;

use std::path::PathBuf;
use std::time::Instant;

use drawings::{CONDITIONS, Tally};
use ostend_vision::{Extractor, Result, Shapes, is_flat_drawing, load_image};

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() { accuracy() } else { time(&paths) }
}

fn accuracy() -> Result<()> {
    println!("| Drawings | Objects | Right | False or wrong | Taken as flat |\n|---|---|---|---|---|");
    for condition in &CONDITIONS {
        let Tally { drawn, right, found, flat, images } = condition.tally(1000..1200)?;
        let percent = |count: usize, of: usize| 100.0 * count as f64 / of as f64;
        let (right, wrong, flat) = (percent(right, drawn), percent(found - right, drawn), percent(flat, images));
        println!("| {} | {drawn} | {right:.1}% | {wrong:.1}% | {flat:.1}% |", condition.name);
    }
    Ok(())
}

fn time(paths: &[PathBuf]) -> Result<()> {
    let shapes = Shapes::new();
    let (mut times, mut flat) = (Vec::new(), 0);
    for path in paths {
        // The best of three leaves out the time given to other processes.
        let mut best = f64::MAX;
        let mut count = 0;
        for _ in 0..3 {
            let start = Instant::now();
            count = shapes.extract(&load_image(path)?)?.len();
            best = best.min(start.elapsed().as_secs_f64() * 1e3);
        }
        flat += usize::from(is_flat_drawing(&load_image(path)?));
        println!("{}\t{count} objects\t{best:.1} ms", path.display());
        times.push(best);
    }
    let (mean, worst) = (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max));
    println!("{} images, {flat} flat: mean {mean:.1} ms, worst {worst:.1} ms, decoding included", times.len());
    Ok(())
}
