//! Measures the accuracy of the `shapes` extractor on random drawings.
//!
//!     cargo run --release -p ostend-vision --example shapes

#[path = "../tests/vision/drawings.rs"]
mod drawings;

use drawings::{CONDITIONS, Tally};
use ostend_base::Result;

fn main() -> Result<()> {
    println!("| Drawings | Objects | Right | False or wrong | Taken as flat |\n|---|---|---|---|---|");
    for condition in &CONDITIONS {
        let Tally { drawn, right, found, flat, images } = condition.tally(1000..1200)?;
        let percent = |count: usize, of: usize| 100.0 * count as f64 / of as f64;
        let (right, wrong, flat) = (percent(right, drawn), percent(found - right, drawn), percent(flat, images));
        println!("| {} | {drawn} | {right:.1}% | {wrong:.1}% | {flat:.1}% |", condition.name);
    }
    Ok(())
}
