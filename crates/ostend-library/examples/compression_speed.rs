//! Compresses 500 `pix2code` programs from the prior, and prints them with the result for `scripts/compare_stitch.py`.

use std::time::Instant;

use ostend_lang::{Node, Term, pix2code};
use ostend_library::compression::{Program, Settings, compress};
use ostend_search::typed::{Grammar, Typed};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde_json::json;

const PROGRAMS: usize = 500;
const ENTRIES: usize = 5;
/// The prior hardly ever gives a long program, so each joins this many short ones.
const CLAUSES: usize = 4;
const SIZES: std::ops::RangeInclusive<usize> = 4..=16;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let grammar = Grammar::new(pix2code::productions())?;
    let (engine, mut rng) = (Typed::new(&grammar, &grammar.uniform()), Pcg64::seed_from_u64(0));
    let drawn = std::iter::repeat_with(|| engine.sample(&mut rng, *SIZES.end())).flatten();
    let mut clauses = drawn.filter_map(|term| match term.node() {
        Node::Lambda(body) if SIZES.contains(&term.size()) => Some(body.clone()),
        _ => None,
    });
    let both = |a: Term, b: Term| Term::apply(Term::primitive("and"), [a, b]);
    let terms = std::iter::from_fn(|| clauses.by_ref().take(CLAUSES).reduce(both).map(Term::lambda)).take(PROGRAMS);
    let mut programs: Vec<_> = terms.enumerate().map(|(task, term)| Program { term, task, weight: 1.0 }).collect();
    let texts = |programs: &[Program]| programs.iter().map(|each| each.term.to_string()).collect::<Vec<_>>();
    let size = |programs: &[Program]| programs.iter().map(|each| each.term.size()).sum::<usize>();
    let (original, before) = (texts(&programs), size(&programs));

    let start = Instant::now();
    let entries = compress(pix2code::vocabulary(), &mut programs, &Settings::default(), ENTRIES).len();
    let (seconds, after) = (start.elapsed().as_secs_f64(), size(&programs));
    println!(
        "{}",
        json!({"programs": original, "entries": entries, "seconds": seconds, "before": before, "after": after})
    );
    Ok(())
}
