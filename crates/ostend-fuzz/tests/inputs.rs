//! Every seed is accepted, and no input that once broke a parser does so again.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use ostend_fuzz::TARGETS;

fn listed(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn inputs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs")
}

fn is_seed(path: &Path) -> bool {
    path.file_name().unwrap().to_string_lossy().starts_with("seed-")
}

#[test]
fn seeds_are_accepted_and_finds_do_no_harm() {
    assert_eq!(listed(&inputs()).len(), TARGETS.len());
    let mut failed = Vec::new();
    for (name, target) in TARGETS {
        let paths = listed(&inputs().join(name));
        assert!(paths.iter().any(|path| is_seed(path)), "{name} has no seed");
        failed.extend(paths.into_iter().filter(|path| {
            let outcome = catch_unwind(|| target(&fs::read(path).unwrap()));
            !outcome.is_ok_and(|accepted| accepted.is_some() || !is_seed(path))
        }));
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

/// Where each run of digits and points lies.
fn numbers(text: &[u8]) -> Vec<Range<usize>> {
    let is_part = |at: usize| text.get(at).is_some_and(|byte| byte.is_ascii_digit() || *byte == b'.');
    let starts = (0..text.len()).filter(|&at| text[at].is_ascii_digit() && !is_part(at.wrapping_sub(1)));
    starts.map(|start| start..(start..).find(|&at| !is_part(at)).unwrap()).collect()
}

#[test]
fn an_extreme_number_does_no_harm_in_any_place_of_a_seed() {
    let mut failed = Vec::new();
    for (name, target) in TARGETS {
        for path in listed(&inputs().join(name)).into_iter().filter(|path| is_seed(path)) {
            let seed = fs::read(&path).unwrap();
            for place in numbers(&seed) {
                for extreme in ["1e39", "-1e39", "3e38", "1e-45", "0", "4294967295"] {
                    let input = [&seed[..place.start], extreme.as_bytes(), &seed[place.end..]].concat();
                    if catch_unwind(|| target(&input)).is_err() {
                        failed.push(format!("{extreme} at byte {} of {}", place.start, path.display()));
                    }
                }
            }
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}
