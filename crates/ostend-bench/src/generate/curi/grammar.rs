//! Sampling a concept list from CURI's grammar.

use std::collections::HashSet;

use rand::Rng;
use rayon::prelude::*;

use super::concept::{CONSTANTS, Concept, INTEGER, QUESTIONS};
use super::pool::Pool;
use crate::generate::{Random, below, random_for};

/// The lengths of the concepts that CURI lists.
const TOKENS: std::ops::RangeInclusive<usize> = 6..=14;
const BATCH: usize = 4096;

/// `count` concepts of different texts, each of which holds on some scenes but under a tenth of them.
pub(super) fn sample(count: usize, pool: &Pool, seed: u64) -> Vec<Concept> {
    let mut random = random_for(seed, "grammar", 0);
    let (mut seen, mut concepts) = (HashSet::new(), Vec::new());
    while concepts.len() < count {
        let texts = (0..BATCH).map(|_| concept(&mut random)).filter(|text| TOKENS.contains(&text.split(' ').count()));
        let fresh: Vec<_> = texts.filter(|text| seen.insert(text.clone())).collect();
        concepts.par_extend(fresh.par_iter().filter_map(|text| text.parse().ok()).filter(|one| pool.is_selective(one)));
    }
    concepts.truncate(count);
    concepts
}

fn concept(random: &mut Random) -> String {
    let body = body(2, random);
    let binds = body.split(' ').any(|token| token == "x" || token == "non-x-S");
    format!("{body} lambda S.{}", if binds { pick(&[" exists=", " for-all="], random) } else { "" })
}

fn body(depth: u32, random: &mut Random) -> String {
    match if depth == 0 { 19 } else { random.random_range(0..20) } {
        0..=6 => {
            format!("{} {} {}", body(depth - 1, random), body(depth - 1, random), pick(&["and", "and", "or"], random))
        }
        7 => format!("{} not", body(depth - 1, random)),
        _ => comparison(random),
    }
}

fn comparison(random: &mut Random) -> String {
    let at = attribute(random);
    match random.random_range(0..7) {
        0..=2 => {
            let sign = if at == 0 || at >= INTEGER { pick(&["=", ">"], random) } else { "=" };
            let mut sides = [format!("x {}", QUESTIONS[at]), value(at, random)];
            sides.rotate_left(below(2, random));
            format!("{} {sign}", sides.join(" "))
        }
        3..=5 => membership(at, pick(&["exists=", "for-all="], random), random),
        _ => {
            let other = match random.random_bool(0.7) {
                true => random.random_range(1..=3).to_string(),
                false => membership(attribute(random), "count=", random),
            };
            let mut sides = [membership(at, "count=", random), other];
            sides.rotate_left(below(2, random));
            format!("{} {}", sides.join(" "), pick(&["=", ">"], random))
        }
    }
}

/// Attributes come about as often as they have values, as in CURI's list.
fn attribute(random: &mut Random) -> usize {
    pick(&[0, 1, 1, 1, 2, 2, 3, 4, 4, 5, 5], random)
}

fn membership(at: usize, test: &str, random: &mut Random) -> String {
    format!("{} {} {} {test}", pick(&["S", "S", "non-x-S"], random), QUESTIONS[at], value(at, random))
}

fn value(at: usize, random: &mut Random) -> String {
    match (random.random_bool(0.1), at >= INTEGER) {
        (true, true) => format!("x {}", pick(&QUESTIONS[INTEGER..], random)),
        (true, false) => format!("x {}", QUESTIONS[at]),
        (false, true) => random.random_range(1..=8).to_string(),
        (false, false) => CONSTANTS[at][below(CONSTANTS[at].len(), random)].clone(),
    }
}

fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[below(choices.len(), random)]
}
